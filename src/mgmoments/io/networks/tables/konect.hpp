#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/text/table_reader.hpp"

namespace mgmoments::io {

/// The first comments of a KONECT file: "% sym positive", and perhaps "% LINES NODES NODES".
struct KonectHeader {
  std::string shape;  ///< sym, asym or bip
  std::string weights;
  std::vector<std::string> counts;

  /// Signs and ratings are no counts, and their 0 is an edge like any other.
  bool has_counts() const {
    return !is_one_of(weights, "signed multisigned weighted multiweighted");
  }

  /// Throws InputError unless the file has the lines that it declares, and adds its isolated nodes.
  void complete(std::size_t rows, NodeIndex& nodes, ListingBuilder& builder) const;
};

/// Throws InputError for a kind of weights that is not read.
std::optional<KonectHeader> konect_header(const TableReader& table);

}  // namespace mgmoments::io
