#include <algorithm>
#include <array>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/tables/doubts.hpp"
#include "mgmoments/io/networks/tables/edge_columns.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/networks/tables/tables.hpp"

namespace mgmoments::io {
namespace {

/// Rows are parsed a batch ahead of their lookups, while the nodes are fetched from memory.
class EdgeListReader {
 public:
  EdgeListReader(TableReader& table, const ReadOptions& options)
      : table_(table),
        options_(options),
        columns_(find_edge_columns(table, options)),
        builder_(options, Listing::Form::kList, columns_.description) {
    builder_.needs_all_ends =
        columns_.konect || columns_.direction || options.asked_shape() == Shape::kBipartite;
  }

  Listing read() {
    const TableRow first_row = table_.sample().front();
    for (; table_.next(); ++rows_) {
      if (!std::ranges::equal(table_.fields(), columns_.header)) parse_row();
      if (held_ == batch_.size()) add_batch();
    }
    add_batch();
    if (options_.format == NetworkFormat::kAuto) require_no_footer(first_row);
    table_.input().blame_line(0);
    if (columns_.lacks_weight_key && options_.names_weight()) {
      throw InputError("--weight {} is on no edge", shown(options_.weight));
    }
    if (const auto alike = find_lookalikes(nodes_.labels())) {
      builder_.listing().remark(fmt::format("{} and {} are different nodes",
                                            shown(nodes_.labels()[alike->first]),
                                            shown(nodes_.labels()[alike->second])));
    }
    const bool is_first_row_unsure = !columns_.has_names && !options_.header && !columns_.konect;
    if (is_first_row_unsure && could_count_the_rest(first_row)) {
      refuse_first_row(table_, first_row, "the numbers of nodes and edges");
    }
    if (columns_.konect) follow_konect(*columns_.konect);
    Listing listing = builder_.finish(std::move(nodes_).take_labels(), table_.remarks());
    if (is_first_row_unsure) require_joined_first_row(table_, first_row, 2, listing);
    if (!columns_.numeric_end_names.empty())
      listing.sides = named_sides(columns_.numeric_end_names, listing.ends);
    if (is_bipartite_) listing.sides = {Sides::Basis::kDeclared, "it says so", listing.ends};
    return listing;
  }

 private:
  struct Row {
    NodeIndex::Key source;
    NodeIndex::Key target;
    double weight = 1;
    Direction direction = Direction::kUnsaid;
    Moment when;
    std::size_t line = 0;
  };

  /// Whether a first row such as "34 78" counts the nodes and the edges below it.
  bool could_count_the_rest(const TableRow& first) const {
    const auto node_count = parse_digits(first.fields.front());
    if (rows_ < 4 || !node_count || parse_digits(first.fields.back()) != rows_ - 1) return false;
    // Matrix Market without its first line starts "34 34 78".
    if (first.fields.size() == 3 && first.fields[0] != first.fields[1]) return false;
    return std::ranges::all_of(nodes_.labels(), [&](const std::string& label) {
      return label == first.fields.back() ||
             parse_digits(label).value_or(*node_count + 1) <= node_count;
    });
  }

  /// A last row must not bring in a total, or the only caption, word or number among the labels,
  /// or count the nodes and edges. If it stands apart, its labels must be written like the others.
  void require_no_footer(const TableRow& first) {
    const auto earlier = std::span(nodes_.labels()).first(nodes_before_row_);
    const auto added = std::span(nodes_.labels()).subspan(nodes_before_row_);
    if (earlier.size() < 3 || added.empty()) return;
    const bool follows_gap = lines_[0] + 2 == first.line + rows_ && lines_[1] > lines_[0] + 1;
    const bool is_apart = follows_gap || added.size() == 2;
    const auto kind = [is_apart](const std::string& label) {
      return std::array{is_word(label), label.ends_with(':') || label.find(": ") != label.npos,
                        is_apart && label[0] >= 'a' && label[0] <= 'z',
                        is_apart && label.find_first_of(" ()") != label.npos};
    };
    const auto is_odd = [&](const std::string& label) {
      return is_total_name(label) || std::ranges::find(earlier, kind(label), kind) == earlier.end();
    };
    const bool counts = first.fields.size() == 2 && parse_digits(added.back()) == rows_ - 1 &&
                        parse_digits(nodes_.labels()[last_source_]) == earlier.size();
    if (!counts && std::ranges::none_of(added, is_odd)) return;
    table_.input().blame_line(lines_[1]);
    throw InputError(
        "the last row, with {}, could be a footer; remove it, or pass --format edges if it is an "
        "edge",
        shown(added.front()));
  }

  /// Checks the lines that the file declares, and adds its isolated nodes.
  void follow_konect(const KonectHeader& header) {
    const std::vector<std::string>& counts = header.counts;
    if (!counts.empty() && parse_digits(counts[0]) != rows_) {
      throw InputError(
          "the file declares {} lines of edges and has {}; if it was cut on purpose, remove that "
          "line of counts",
          counts[0], rows_);
    }
    Listing& listing = builder_.listing();
    for (std::size_t side = 0; side < 2 && counts.size() == 3; ++side) {
      const std::size_t count = parse_node_count(counts[1 + side]);
      for (const NodeId node : listing.ends[side]) {
        if (parse_digits(nodes_.labels()[node]).value_or(0) - 1 < count) continue;
        throw InputError("the node {} is not among the {} declared, which count from 1",
                         shown(nodes_.labels()[node]), count);
      }
      for (std::size_t node = 1; node <= count; ++node)
        builder_.note_end(nodes_(std::to_string(node)), side);
    }
    listing.declares_multigraph =
        header.weights == "positive" || header.weights.starts_with("multi");
    listing.declares_simple = !listing.declares_multigraph;
    listing.declares_undirected = header.shape == "sym";
    is_bipartite_ = header.shape == "bip";
  }

  std::string_view field(std::size_t column) {
    return column < table_.fields().size() ? table_.fields()[column] : std::string_view();
  }

  std::optional<std::string_view> value(std::optional<std::size_t> column, const std::string& key) {
    if (column && columns_.may_end_early && *column >= table_.fields().size()) return std::nullopt;
    if (column) return field(*column);
    std::optional<std::string_view> found;
    if (key.empty()) return found;
    for_each_in_dictionary(field(*columns_.dictionary), [&](auto name, auto text) {
      if (name == key) found = text;
    });
    return found;
  }

  void look_for_weight_key() {
    for_each_in_dictionary(field(*columns_.dictionary), [&](auto name, auto text) {
      const EdgeAttribute attribute{std::string(name), parse_number(text).has_value()};
      if (options_.names_weight() ? name != options_.weight
                                  : !choose_weight({&attribute, 1}, options_))
        return;
      if (name != columns_.weight_key) builder_.listing().remark("weights under " + shown(name));
      columns_.weight_key = name;
      columns_.lacks_weight_key = false;
    });
  }

  std::string_view end_label(std::size_t column) {
    const std::string_view label = field(column);
    // Among names, NA may be Namibia.
    if (label.empty() || (label.front() == '#' && is_spreadsheet_error(label)) ||
        (!is_digit(label.front()) && table_.is_numeric(column) && is_missing(label))) {
      throw InputError("the {} is missing", column == columns_.source ? "source" : "target");
    }
    return label;
  }

  [[noreturn]] void refuse_width() {
    const std::size_t width = table_.fields().size();
    throw InputError(
        "the row has {} where {} are expected; quote labels that hold spaces or delimiters, {}or "
        "pass --format ncol for a weight that may be left out, --format adjacency for a node and "
        "its neighbours a row, --format sif for those with a relation between, or --format "
        "simplices for a group a row",
        count_of(width, "field"),
        width < columns_.least_width ? columns_.least_width : columns_.most_width,
        rows_ == 0 && !columns_.has_names ? "skip a first row with --header yes, " : "");
  }

  void parse_row() {
    if (table_.written_width() < columns_.least_width ||
        table_.fields().size() > columns_.most_width)
      refuse_width();
    Row& row = batch_[held_];
    nodes_.prepare(end_label(columns_.source), row.source);
    nodes_.prepare(end_label(columns_.target), row.target);
    const auto time = value(columns_.time, columns_.time_key);
    row.when = time || options_.has_window() ? builder_.moment(time.value_or("")) : Moment{};
    if (columns_.lacks_weight_key) look_for_weight_key();
    const auto weight = value(columns_.weight, columns_.weight_key);
    const auto number = weight && !options_.ignores_weights()
                            ? parse_table_number(*weight, table_, options_)
                            : std::nullopt;
    row.weight = number ? *number : weight ? builder_.weight(*weight, row.when) : 1;
    row.direction = columns_.directed ? Direction::kOneWay : Direction::kUnsaid;
    if (columns_.direction) {
      const std::string type = folded(field(*columns_.direction));
      // A column headed type may hold anything else, such as friend and kin.
      if (columns_.has_only_directions || is_one_of(type, "directed mutual"))
        row.direction = parse_direction(type);
      is_bipartite_ |= type == "bipartite";
      builder_.listing().declares_undirected |=
          type == "undirected" || (columns_.has_only_directions && parse_presence(type) == 0);
    }
    row.line = table_.input().line();
    lines_ = {lines_[1], row.line};
    ++held_;
  }

  void add_batch() {
    for (const Row& row : std::span(batch_).first(std::exchange(held_, 0))) {
      table_.input().blame_line(row.line);
      nodes_before_row_ = nodes_.size();
      last_source_ = nodes_.find(row.source);
      builder_.add(last_source_, nodes_.find(row.target), row.weight, row.direction, row.when);
    }
  }

  TableReader& table_;
  const ReadOptions& options_;
  EdgeColumns columns_;
  ListingBuilder builder_;
  NodeIndex nodes_;
  std::array<Row, 32> batch_;
  std::size_t held_ = 0;
  std::size_t rows_ = 0;
  std::size_t nodes_before_row_ = 0;
  NodeId last_source_ = 0;
  std::array<std::size_t, 2> lines_{};  ///< of the last two rows
  bool is_bipartite_ = false;
};

}  // namespace

Listing read_edge_list(TableReader& table, const ReadOptions& options) {
  return EdgeListReader(table, options).read();
}

}  // namespace mgmoments::io
