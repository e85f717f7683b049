#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/io/networks/options.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/text/table_reader.hpp"

namespace mgmoments::io {

/// What each column of an edge list holds.
struct EdgeColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> time;
  std::optional<std::size_t> direction;   ///< Gephi's Type, or our own with "bipartite"
  std::optional<std::size_t> dictionary;  ///< networkx's {'weight': 3}
  std::string weight_key;                 ///< in that dictionary; empty for none
  bool lacks_weight_key = false;          ///< so far: a later row may bring one
  std::string time_key;
  bool directed = false;
  bool has_only_directions = false;  ///< in that column, as it is headed "directed"
  bool has_names = false;
  bool may_end_early = false;  ///< a row may leave out its weight
  std::optional<KonectHeader> konect;
  std::vector<std::string> numeric_end_names;
  std::size_t least_width = 2;
  std::size_t most_width = 2;
  std::vector<std::string> header;  ///< the header row, which joined files repeat
  std::string description;
};

/// Takes the header row off the table. Throws InputError where the columns are ambiguous.
EdgeColumns find_edge_columns(TableReader& table, const ReadOptions& options);

/// Visits the keys and values of networkx's {'weight': 3}. Throws InputError on any other text.
void for_each_in_dictionary(std::string_view text,
                            const std::function<void(std::string_view, std::string_view)>& visit);

}  // namespace mgmoments::io
