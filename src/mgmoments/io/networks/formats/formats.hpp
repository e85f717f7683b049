#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/options.hpp"
#include "mgmoments/io/text/input.hpp"

namespace mgmoments::io {

/// The format that a file's name or start declares, or kAuto for a table. Throws InputError on one
/// that is known and not read, such as JSON.
NetworkFormat sniff_format(std::string_view name, std::string_view head);

[[noreturn]] void refuse_format(std::string_view format);

Listing read_matrix_market(TextInput& input, const ReadOptions& options);
Listing read_pajek(TextInput& input, const ReadOptions& options);
Listing read_gml(TextInput& input, const ReadOptions& options);
/// GraphML or GEXF.
Listing read_graph_xml(TextInput& input, const ReadOptions& options);

/// An adjacency list or SIF: a node and its neighbours a line.
Listing read_neighbours(TextInput& input, const ReadOptions& options);

/// One simplex a line.
Listing read_simplex_lines(TextInput& input, const ReadOptions& options);

/// NAME-nverts.txt, NAME-simplices.txt and NAME-times.txt, each perhaps gzipped, from any one of
/// them, their folder or their common start. None if the path is no part of such a set.
std::optional<Listing> read_simplex_files(const std::filesystem::path& path,
                                          const ReadOptions& options, const Monitor& monitor);

}  // namespace mgmoments::io
