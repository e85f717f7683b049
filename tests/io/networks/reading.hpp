#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>
#include <string>
#include <vector>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/from_memory.hpp"
#include "mgmoments/io/networks/read.hpp"

namespace mgmoments::test {

/// From text such as "weight none symmetrize sum".
inline io::ReadOptions reading_options(const std::string& words) {
  io::ReadOptions options;
  std::istringstream stream(words);
  for (std::string name, value; stream >> name >> value;) io::set_read_option(options, name, value);
  return options;
}

/// "a-b:3 b-c:1 z" for edges and then isolated nodes, or "a=2 b=2" for degrees alone. An arc is
/// "a>b:3", and the entry of a row and a column "a|b:3".
inline std::string spelled(const Network& network) {
  std::string text;
  if (network.graph) {
    for (const Edge& edge : network.graph->edges()) {
      text += fmt::format(" {}{}{}:{}", network.labels[edge.source],
                          "->|"[static_cast<int>(network.space.model().shape)],
                          network.labels[edge.target], edge.weight);
    }
  }
  for (std::size_t node = 0; node < network.labels.size(); ++node) {
    const Degree degree = network.space.degrees()[node];
    if (!network.graph) text += fmt::format(" {}={}", network.labels[node], degree);
    if (network.graph && degree == 0) text += " " + network.labels[node];
  }
  return text.substr(1);
}

/// The message of the InputError that `work` throws.
template <typename Work>
std::string refusal_of(Work work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

struct ReadingCase {
  std::string text;
  std::string expected;
  const char* options = "";
};

inline Network parse_case(const ReadingCase& each) {
  return io::parse_network("f", each.text, reading_options(each.options));
}

inline void expect_networks(const std::vector<ReadingCase>& cases) {
  for (const ReadingCase& each : cases) {
    SCOPED_TRACE(each.text);
    EXPECT_NO_THROW(EXPECT_EQ(spelled(parse_case(each)), each.expected))
        << refusal_of([&] { parse_case(each); });
  }
}

inline void expect_refusals(const std::vector<ReadingCase>& cases) {
  for (const ReadingCase& each : cases) {
    EXPECT_THAT(refusal_of([&] { parse_case(each); }), testing::HasSubstr(each.expected))
        << each.text;
  }
}

template <typename Row>
std::string rows_of(int count, Row row) {
  std::string text;
  for (int index = 0; index < count; ++index) text += row(index) + "\n";
  return text;
}

inline Network edges_in_memory(const io::EdgeArrays& edges, std::vector<std::string> labels = {},
                               const io::ReadOptions& options = {}) {
  return io::make_network(io::listing_from_edges(edges, std::move(labels), options), options);
}

inline Network matrix_in_memory(std::span<const double> cells, std::size_t rows,
                                std::size_t columns, std::vector<std::string> labels = {},
                                const io::ReadOptions& options = {}) {
  std::vector<std::int64_t> sources;
  std::vector<std::int64_t> targets;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    sources.push_back(static_cast<std::int64_t>(cell / columns));
    targets.push_back(static_cast<std::int64_t>(cell % columns));
  }
  return edges_in_memory({rows, sources, targets, cells, true, {}, false, columns},
                         std::move(labels), options);
}

}  // namespace mgmoments::test
