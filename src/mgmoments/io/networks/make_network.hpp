#pragma once

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/network.hpp"
#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/options.hpp"

namespace mgmoments::io {

/// The network that an input stands for under the options: the rules of docs/input.md on sides,
/// directions, weights, loops and the model. Where those drop or round something, the monitor gets
/// the line on how it was read as a note. Throws InputError for an input that fits no model, or not
/// the one asked for.
Network make_network(Listing listing, const ReadOptions& options, const Monitor& monitor = {});

}  // namespace mgmoments::io
