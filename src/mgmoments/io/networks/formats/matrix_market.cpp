#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/networks/formats/numbered_lines.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/sides.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

struct MarketBanner {
  bool dense = false;
  bool pattern = false;
  bool symmetric = false;
};

MarketBanner read_market_banner(TextInput& input) {
  std::string_view line;
  std::string banner;
  while (!banner.starts_with("matrixmarket") && input.next_line(line)) banner = folded(line);
  for (const std::string layout : {"coordinate", "array"}) {
    for (const std::string_view values :
         {"real", "double", "integer", "unsignedinteger", "pattern"}) {
      for (const std::string_view symmetry : {"general", "symmetric"}) {
        if (banner.starts_with(fmt::format("matrixmarketmatrix{}{}{}", layout, values, symmetry))) {
          return {layout == "array", values == "pattern", symmetry == "symmetric"};
        }
      }
    }
  }
  throw InputError(
      "the %%MatrixMarket line must declare a real, integer or pattern matrix that is general or "
      "symmetric");
}

}  // namespace

Listing read_matrix_market(TextInput& input, const ReadOptions& options) {
  require_unnamed_weights(options, "a Matrix Market file");
  const MarketBanner banner = read_market_banner(input);
  NumberedLines lines(input);
  if (!lines.next() || lines.fields().size() != (banner.dense ? 2 : 3)) {
    throw InputError("the line with the size of the matrix is missing or malformed");
  }
  const std::size_t side = parse_node_count(lines.fields()[0]);
  const std::size_t columns = parse_node_count(lines.fields()[1]);
  if (banner.symmetric && side != columns) throw InputError("a symmetric matrix must be square");
  const bool is_declared = lines.kind().find("bipartite") != std::string::npos;
  const bool has_sides =
      side != columns ||
      (!banner.symmetric && (is_declared || options.asked_shape() == Shape::kBipartite));
  const auto declared = !banner.dense      ? parse_digits(lines.fields()[2])
                        : banner.symmetric ? side * (side + 1) / 2
                                           : side * columns;
  if (!declared) throw InputError("{} is not a number of entries", shown(lines.fields()[2]));

  ListingBuilder builder(options, banner.symmetric ? Listing::Form::kGraph : Listing::Form::kMatrix,
                         "Matrix Market");
  const std::size_t width = banner.dense ? 1 : banner.pattern ? 2 : 3;
  std::uint64_t entries = 0;
  NodeId row = 0;
  NodeId column = 0;
  std::array<bool, 2> has_triangle{};
  while (lines.next()) {
    if (++entries > *declared)
      throw InputError("there are more entries than the {} declared", *declared);
    const std::size_t given = lines.fields().size();
    if (given < width || (given > width && !options.ignores_weights())) {
      throw InputError("the entry has {}, and the first line declares {}", count_of(given, "field"),
                       width);
    }
    const double value = banner.pattern ? 1 : builder.weight(lines.fields()[width - 1]);
    if (!banner.dense) {
      row = lines.node(0, side);
      column = lines.node(1, columns);
    }
    if (row != column) has_triangle[row < column] = true;
    if (banner.symmetric && has_triangle[0] && has_triangle[1]) {
      throw InputError(
          "a symmetric matrix lists one triangle, and this lists both; declare it general");
    }
    // Only --symmetrize needs the triangle that a symmetric matrix leaves out.
    const bool is_mirrored = banner.symmetric && options.symmetrize && row != column;
    builder.add_cell(row, column + (has_sides ? side : 0), value,
                     banner.symmetric && !is_mirrored ? Direction::kUnsaid : Direction::kOneWay);
    if (is_mirrored) builder.add_cell(column, row, value);
    if (banner.dense && ++row == side) {
      ++column;
      row = banner.symmetric ? column : 0;
    }
  }
  if (entries < *declared) {
    throw InputError("the file is cut short, at {} of {} entries", entries, *declared);
  }
  Listing listing = builder.finish(checked_labels({}, side, has_sides ? columns : 0, 1));
  if (options.ignores_weights()) listing.arcs.pairs.flatten();  // repeated entries are one cell
  listing.declares_undirected = banner.symmetric;
  if (has_sides) listing.sides = matrix_sides(side, columns, false);
  if (has_sides && is_declared)
    listing.sides = {Sides::Basis::kDeclared, "its comments say so", listing.sides->nodes};
  return listing;
}

}  // namespace mgmoments::io
