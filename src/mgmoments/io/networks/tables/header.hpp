#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/text/strings.hpp"
#include "mgmoments/io/text/table_reader.hpp"

namespace mgmoments::io {

using ColumnNames = std::span<const std::string>;

/// The two columns whose names pair up, as source and target do, or actor1 and actor2.
struct EndColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  bool certain = false;  ///< no nodes would be called so
};

/// The first such pair that is certain, or else the first.
std::optional<EndColumns> find_ends(ColumnNames names);

/// The ends of an edge list, if no other two columns could be them, by their names or by their
/// values. `weight` names a column that is none.
std::optional<EndColumns> choose_ends(const TableReader& table, ColumnNames names,
                                      std::string_view weight);

/// The first name that is one of the `words`, once folded.
std::optional<std::size_t> find_named(ColumnNames names, std::string_view words);
std::optional<std::size_t> find_degree_column(ColumnNames names);

/// Whether a spreadsheet, R or pandas labels a total so.
bool is_total_name(std::string_view name);

/// A label without the number or the single letter that ends it.
std::string label_family(std::string_view label);

/// Names that say nothing, such as V1, V2, V3.
bool are_default_names(ColumnNames names);

/// Users and items are both numbered from 1, so only the names of two numeric `ends` can show that
/// they differ in kind.
std::optional<Sides> named_sides(ColumnNames names, const SideNodes& ends);

/// Skips whatever stands above a header that names the ends of edges, or degrees.
void skip_to_header(TableReader& table);

/// Whether the first row leaves a column of row names unheaded, as R and pandas do.
bool heads_row_names(const TableReader& table);

/// Whether the first row of an edge list is a header.
bool has_header_row(const TableReader& table);

/// The names in a last comment such as "# source, target, weight" or "# node degree".
std::optional<std::vector<std::string>> commented_header(const TableReader& table);

/// The first comments of a KONECT file: "% sym positive", and perhaps "% LINES NODES NODES".
struct KonectHeader {
  std::string shape;  ///< sym, asym or bip
  std::string weights;
  std::vector<std::string> counts;

  /// Signs and ratings are no counts, and their 0 is an edge like any other.
  bool has_counts() const {
    return !is_one_of(weights, "signed multisigned weighted multiweighted");
  }
};

/// Throws InputError for a kind of weights that is not read.
std::optional<KonectHeader> konect_header(const TableReader& table);

}  // namespace mgmoments::io
