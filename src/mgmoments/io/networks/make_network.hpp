#pragma once

#include <functional>
#include <string_view>

#include "mgmoments/core/network.hpp"
#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/options.hpp"

namespace mgmoments::io {

/// The network that an input stands for under the options: the rules of docs/input.md on sides,
/// directions, weights, loops and the model. Where those drop or round something, `on_change` gets
/// the line on how it was read. Throws InputError for an input that fits no model, or not
/// the one asked for.
Network make_network(Listing listing, const ReadOptions& options,
                     const std::function<void(std::string_view)>& on_change = nullptr);

}  // namespace mgmoments::io
