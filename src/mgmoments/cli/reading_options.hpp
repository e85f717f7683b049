#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/io/networks/make_network.hpp"
#include "mgmoments/io/networks/read.hpp"

namespace mgmoments::cli {

/// Adds a flag for each reading option, --credit included. `options` must outlive the parse.
inline void add_reading_options(CLI::App& command, io::ReadOptions& options) {
  for (const io::ReadOption& option : io::read_options()) {
    const auto set = [&options, &option](const std::string& text) {
      io::set_read_option(options, option.name, text);
    };
    command.add_option_function<std::string>(option.flag(), set, std::string(option.help))
        ->type_name(std::string(option.value))
        ->group("Reading the network");
  }
}

/// A command's network: the positional INPUT, and how to read it.
struct NetworkInput {
  std::string path;
  io::ReadOptions options;

  /// Reads the network, and states in one line how.
  Network read(const Context& context) const {
    Network network = io::read_network(path, options, context.monitor);
    context.monitor.note(network.provenance.name + ": " + network.provenance.reading);
    return network;
  }

  /// Reads once, and visits the network of each window under each of the `laws`, or else under
  /// the law that the options or the input call for.
  void for_each(const Context& context, std::span<const Law> laws,
                const std::function<void(io::Reading)>& visit) const {
    io::ReadOptions each = options;
    if (!laws.empty()) each.law = laws.size() == 1 ? std::optional(laws[0]) : std::nullopt;
    io::Listing listing = io::read_listing(path, each, context.monitor);
    const auto announce = [&](io::Reading reading) {
      const Provenance& source = reading.network.provenance;
      context.monitor.note(source.name +
                           (reading.window.empty() ? "" : ", from " + reading.window) + ": " +
                           source.reading);
      visit(std::move(reading));
    };
    for (std::size_t at = 0; at + 1 < laws.size(); ++at) {
      each.law = laws[at];
      io::for_each_network(listing, each, announce);
    }
    if (!laws.empty()) each.law = laws.back();
    io::for_each_network(std::move(listing), each, announce);
  }
};

/// Adds the required INPUT and the reading options.
inline void add_network_input(CLI::App& command, NetworkInput& input) {
  command.add_option("INPUT", input.path, "A network or a degree sequence; - is standard input")
      ->required();
  add_reading_options(command, input.options);
}

}  // namespace mgmoments::cli
