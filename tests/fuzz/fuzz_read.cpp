// Any bytes must give a consistent network or an InputError, with or without options.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <string>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/read.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace {

/// A few bytes may validly declare millions of isolated nodes, which only slows the search.
bool may_declare_many_nodes(const std::string& text) {
  const auto both_digits = [](char c, char) { return mgmoments::io::is_digit(c); };
  return text.find_first_of("%*#") != std::string::npos &&
         !std::ranges::search_n(text, 5, '0', both_digits).empty();
}

void check_reading(const std::string& text, const mgmoments::io::ReadOptions& options) {
  std::string line;
  try {
    const mgmoments::Network network = mgmoments::io::parse_network("f", text, options);
    const mgmoments::GraphSpace& space = network.space;
    std::set<std::pair<bool, std::string>> labels;  // with their sides
    for (std::size_t node = 0; node < network.labels.size(); ++node) {
      labels.emplace(node < space.row_count(), network.labels[node]);
    }
    if (labels.size() != space.node_count()) std::abort();
    line = network.provenance.reading;
    if (line.find('\n') != std::string::npos) std::abort();
    for (const std::string& label : network.labels) line += label;
  } catch (const mgmoments::InputError& error) {
    line = error.what();
  }
  mgmoments::io::require_utf8(line);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace io = mgmoments::io;
  const std::string text(data, data + size);
  if (may_declare_many_nodes(text)) return -1;
  check_reading(text, {});

  // The size picks the options, so that any network file is a seed as it is.
  io::ReadOptions options;
  if (size % 2 == 0) options.format = static_cast<io::NetworkFormat>(size / 2 % 13);
  if (size % 3 == 0) io::set_read_option(options, "weight_unit", "0.5");
  if (size % 5 == 1) io::set_read_option(options, "symmetrize", "max");
  if (size % 7 == 0) io::set_read_option(options, "header", size % 4 < 2 ? "yes" : "no");
  if (size % 11 == 0)
    io::set_read_option(options, "columns",
                        size % 4 < 2 ? "time,source,target,weight" : "source=to,target=3");
  if (size % 13 == 0) io::set_read_option(options, "weight", size % 4 < 2 ? "none" : "w");
  if (size % 17 == 0) io::set_read_option(options, "to_time", size % 4 < 2 ? "9" : "2020-01-01");
  if (size % 19 == 0) io::set_read_option(options, "model", "simple");
  if (size % 9 < 3) options.shape = mgmoments::kShapes[size % 9];
  if (size % 10 == 3) options.loops = mgmoments::Loops::kKeep;
  check_reading(text, options);
  return 0;
}
