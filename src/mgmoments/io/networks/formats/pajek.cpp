#include <utility>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/networks/formats/numbered_lines.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/sides.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

class PajekReader {
 public:
  PajekReader(TextInput& input, const ReadOptions& options)
      : lines_(input), options_(options), builder_(options, Listing::Form::kGraph, "Pajek") {}

  Listing read() {
    while (lines_.next()) lines_.fields().front().starts_with('*') ? open_section() : read_line();
    close_section();
    if (!node_count_) throw InputError("the *Vertices line is missing");
    if (relations_ > 1) builder_.listing().remark(count_of(relations_, "relation") + " summed");
    Listing listing = builder_.finish(checked_labels({}, *node_count_, 0, 1));
    listing.declares_undirected = true;
    if (first_mode_ > 0) {
      listing.sides = {Sides::Basis::kMarked, "*Vertices declares two modes",
                       rows_then_columns(first_mode_, matrix_columns())};
    }
    std::vector<std::string> names(names_.empty() ? 0 : *node_count_);
    for (auto& [node, name] : names_) names[node] = std::move(name);
    name_nodes(listing, std::move(names), options_);
    return listing;
  }

 private:
  enum class Section { kNone, kVertices, kPairs, kLists, kMatrix, kAboutNodes };

  void open_section() {
    const std::vector<std::string_view>& fields = lines_.fields();
    const std::string name = folded(fields.front());
    if (name == "description") return;
    close_section();
    direction_ = name.starts_with("arcs") ? Direction::kOneWay : Direction::kUnsaid;
    if (name == "network") {
      section_ = Section::kNone;
    } else if (is_one_of(name, "partition vector permutation cluster hierarchy")) {
      section_ = Section::kAboutNodes;
    } else if (name == "vertices") {
      if (section_ != Section::kAboutNodes) open_vertices();
    } else if (!is_one_of(name, "edges arcs edgeslist arcslist matrix")) {
      throw InputError("the section {} is not read", shown(fields.front()));
    } else if (!node_count_) {
      throw InputError("the *Vertices line is missing");
    } else {
      section_ = name == "matrix"         ? Section::kMatrix
                 : name.ends_with("list") ? Section::kLists
                                          : Section::kPairs;
      if (fields.size() > 1 && fields[1].starts_with(':')) ++relations_;
    }
  }

  void open_vertices() {
    const std::vector<std::string_view>& fields = lines_.fields();
    if (node_count_) throw InputError("a second network starts here; save one network a file");
    node_count_ = parse_node_count(fields.size() > 1 ? fields[1] : "");
    const std::size_t first_side = fields.size() > 2 ? parse_digits(fields[2]).value_or(0) : 0;
    if (first_side < *node_count_) first_mode_ = first_side;
    section_ = Section::kVertices;
  }

  /// With two modes, a *Matrix has a row for each node of the first, and a column for each other.
  std::size_t matrix_columns() const { return *node_count_ - first_mode_; }
  std::size_t matrix_cells() const {
    return (first_mode_ > 0 ? first_mode_ : *node_count_) * matrix_columns();
  }

  void close_section() {
    if (section_ == Section::kMatrix && cells_ < matrix_cells()) {
      throw InputError("the *Matrix is cut short, at {}", count_of(cells_, "cell"));
    }
    cells_ = 0;
  }

  void read_line() {
    std::vector<std::string_view>& fields = lines_.fields();
    if (section_ == Section::kAboutNodes) return;
    if (section_ == Section::kNone) throw InputError("*Vertices must come first");
    const std::size_t count = *node_count_;
    if (section_ == Section::kMatrix) {
      for (const std::string_view cell : fields) {
        if (cells_ == matrix_cells()) throw InputError("the *Matrix has too many cells");
        builder_.add_cell(cells_ / matrix_columns(), first_mode_ + cells_ % matrix_columns(),
                          builder_.weight(cell));
        ++cells_;
      }
      return;
    }
    // A line may start with the number of its relation, as in "2: 1 3".
    if (section_ != Section::kVertices && fields.front().ends_with(':'))
      fields.erase(fields.begin());
    const NodeId node = lines_.node(0, count);
    if (section_ == Section::kVertices) {
      if (names_.size() == count)
        throw InputError("there are more vertices than the {} declared", count);
      require_utf8(names_.emplace_back(node, fields.size() > 1 ? fields[1] : "").second);
    } else if (section_ == Section::kPairs) {
      builder_.add(node, lines_.node(1, count), weight_of(fields), direction_);
    } else {
      for (std::size_t field = 1; field < fields.size(); ++field) {
        builder_.add(node, lines_.node(field, count), 1, direction_);
      }
    }
  }

  /// Drawing parameters or time intervals may stand in the weight's place.
  double weight_of(const std::vector<std::string_view>& fields) const {
    if (fields.size() < 3) return 1;
    const bool is_weightless =
        !is_digit(fields[2].empty() ? '0' : fields[2].front()) &&
        (fields[2].starts_with('[') ||
         is_one_of(fields[2], "c l w p s a ap lp lr lc la lphi fos font h1 h2 a1 a2 k1 k2"));
    return is_weightless ? 1 : builder_.weight(fields[2]);
  }

  NumberedLines lines_;
  const ReadOptions& options_;
  ListingBuilder builder_;
  Section section_ = Section::kNone;
  Direction direction_ = Direction::kUnsaid;
  std::optional<std::size_t> node_count_;
  std::size_t first_mode_ = 0;  ///< its nodes, where there are two modes
  std::vector<std::pair<NodeId, std::string>> names_;
  std::size_t cells_ = 0;
  std::size_t relations_ = 0;
};

}  // namespace

Listing read_pajek(TextInput& input, const ReadOptions& options) {
  require_unnamed_weights(options, "a Pajek file");
  return PajekReader(input, options).read();
}

}  // namespace mgmoments::io
