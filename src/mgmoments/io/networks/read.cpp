#include "mgmoments/io/networks/read.hpp"

#include <utility>

#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/networks/make_network.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/networks/tables/tables.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"

namespace mgmoments::io {
namespace {

Listing read_table(TextInput& input, const ReadOptions& options) {
  TableReader table(input,
                    {.titles = options.header != false, .empty_columns = options.columns.empty()});
  if (table.sample().empty()) throw InputError("the file is empty: it holds no degrees or edges");
  if (options.header != false) skip_to_header(table);
  const NetworkFormat format =
      options.format == NetworkFormat::kAuto ? classify_table(table, options) : options.format;
  if (format == NetworkFormat::kDegrees) return read_degree_list(table, options);
  if (format == NetworkFormat::kMatrix) return read_adjacency_matrix(table, options);
  return read_edge_list(table, options);
}

Listing read_in_format(TextInput& input, const std::string& name, ReadOptions options) {
  if (options.format == NetworkFormat::kAuto) options.format = sniff_format(name, input.peek());
  switch (options.format) {
    case NetworkFormat::kMatrixMarket:
      return read_matrix_market(input, options);
    case NetworkFormat::kPajek:
      return read_pajek(input, options);
    case NetworkFormat::kGml:
      return read_gml(input, options);
    case NetworkFormat::kGraphMl:
    case NetworkFormat::kGexf:
      return read_graph_xml(input, options);
    case NetworkFormat::kSimplices:
      return read_simplex_lines(input, options);
    case NetworkFormat::kAdjacency:
    case NetworkFormat::kSif:
      return read_neighbours(input, options);
    default:
      Listing listing = read_table(input, options);
      remove_spreadsheet_guards(listing.labels);
      return listing;
  }
}

Listing read_text_listing(TextInput& input, const ReadOptions& options) {
  return input.locating_errors([&] {
    std::string name = std::filesystem::path(input.name()).filename().string();
    Listing listing = read_in_format(input, name, options);
    listing.provenance.name = std::move(name);
    listing.provenance.checksum = input.checksum();
    listing.path = input.name();
    return listing;
  });
}

}  // namespace

Listing read_listing(const std::filesystem::path& path, const ReadOptions& options,
                     const Monitor& monitor) {
  if (options.format == NetworkFormat::kAuto || options.format == NetworkFormat::kSimplices) {
    if (auto listing = read_simplex_files(path, options, monitor)) return std::move(*listing);
  }
  TextInput input(path, monitor);
  return read_text_listing(input, options);
}

Network read_network(const std::filesystem::path& path, const ReadOptions& options,
                     const Monitor& monitor) {
  return make_network(read_listing(path, options, monitor), options);
}

Network parse_network(std::string name, std::string bytes, const ReadOptions& options) {
  TextInput input(std::move(name), std::move(bytes));
  return make_network(read_text_listing(input, options), options);
}

}  // namespace mgmoments::io
