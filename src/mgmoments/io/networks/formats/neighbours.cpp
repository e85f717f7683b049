#include <array>
#include <set>

#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/tables/doubts.hpp"

namespace mgmoments::io {

Listing read_neighbours(TextInput& input, const ReadOptions& options) {
  const bool is_sif = options.format == NetworkFormat::kSif;
  require_options_among(options, "header symmetrize", is_sif ? "SIF" : "an adjacency list");
  TableTidying tidying{.titles = false, .empty_columns = false, .is_ragged = true};
  if (is_sif) tidying.delimiter = input.peek().find('\t') == std::string_view::npos ? ' ' : '\t';
  TableReader table(input, tidying);
  if (options.header == true) table.next();
  if (table.sample().empty()) throw InputError("the file is empty");
  const TableRow first_row = table.sample().front();
  // R fills short rows with NA.
  const bool is_na_a_node = table.distinct(0).contains("NA");
  const bool has_lists = !is_sif && has_lists_in_cells(table);

  ListingBuilder builder(options, Listing::Form::kList, is_sif ? "SIF" : "adjacency list");
  NodeIndex nodes;
  NodeIndex relations;
  std::set<std::array<NodeId, 3>> interactions;  // SIF ignores one that is repeated
  std::size_t in_first_row = 0;
  for (std::vector<std::string_view> row; table.next();) {
    row = table.fields();
    if (has_lists && row.size() == 2) {
      row = items_of(row[1]);
      row.insert(row.begin(), table.fields()[0]);
    }
    if (const std::size_t colon = row[0].find(": "); !is_sif && colon != std::string_view::npos) {
      row.insert(row.begin() + 1, trimmed(row[0].substr(colon + 1)));
      row[0] = row[0].substr(0, colon);
    }
    if (!is_sif && row[0].ends_with(':')) row[0].remove_suffix(1);
    if (row[0].empty()) throw InputError("the row's own node is missing");
    if (is_sif && row.size() == 2)
      throw InputError("a row of SIF needs a source, a relation and a target");
    const NodeId source = nodes(row[0]);
    builder.note_end(source, 0);
    for (std::size_t at = is_sif ? 2 : 1; at < row.size(); ++at) {
      if (row[at].empty() || row[at] == "#N/A" || (!is_sif && row[at] == "NA" && !is_na_a_node))
        continue;
      if (row[at] == "->" || (row[at].starts_with('[') && row.back().ends_with(']') && !is_sif))
        throw InputError("{} would pass for a label; remove arrows and brackets", shown(row[at]));
      const NodeId target = nodes(row[at]);
      if (is_sif && !interactions.insert({source, relations(row[1]), target}).second) continue;
      builder.add(source, target, 1, Direction::kUnsaid);
    }
    if (in_first_row == 0) in_first_row = nodes.size();
  }
  Listing listing = builder.finish(std::move(nodes).take_labels(), table.remarks());
  if (!options.header) require_joined_first_row(table, first_row, in_first_row, listing);
  return listing;
}

}  // namespace mgmoments::io
