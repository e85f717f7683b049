#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/core/network.hpp"
#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/options.hpp"

namespace mgmoments::io {

/// A network, and what ties it to its input.
struct Reading {
  Network network;
  std::vector<NodeId> origins;                ///< each node's place among those of the listing
  std::string window = {};                    ///< where it starts, under ReadOptions::window
  std::vector<std::string> node_values = {};  ///< by node, under ReadOptions::node_attribute
};

using ChangeNote = std::function<void(std::string_view)>;

/// Visits the network that an input stands for, by the rules of docs/input.md: one, or one for each
/// window that has edges, all under the model of the whole input. Where the rules drop or round
/// something, `on_change` gets the line on how it was read. Throws InputError for an input that
/// fits no model, or not the one asked for.
void for_each_network(Listing listing, const ReadOptions& options,
                      const std::function<void(Reading)>& visit, const ChangeNote& on_change = {});

/// The same without ReadOptions::window.
Network make_network(Listing listing, const ReadOptions& options, const ChangeNote& on_change = {});

}  // namespace mgmoments::io
