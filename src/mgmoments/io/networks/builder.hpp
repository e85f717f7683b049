#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/core/network.hpp"
#include "mgmoments/io/networks/options.hpp"
#include "mgmoments/io/networks/pair_tally.hpp"

namespace mgmoments::io {

/// The rules on weights, loops, directions and time windows, which every format shares.
class NetworkBuilder {
 public:
  /// `description` starts the line that says how the input was read.
  NetworkBuilder(const ReadOptions& options, std::string description);

  /// Adds a clause to that line.
  void remark(std::string_view clause);

  /// Whether a time lies in the window, and true without one.
  bool admits(std::string_view time) { return !options_.has_window() || is_in_window(time); }

  /// `directed` means that the input declares it so, or that it is a cell of a matrix.
  void add(NodeId source, NodeId target, double weight, bool directed) {
    if (weight != 1 || options_.weight_unit) check_weight(weight);
    if (source == target) {
      loops_ += weight;
    } else if (weight > 0) {
      pairs_.add(source, target, weight, directed);
    }
  }

  /// A matrix entry, which under `--weight none` is one edge unless it is 0.
  void add_cell(NodeId row, NodeId column, double value);

  /// Keeps two events in opposite directions from passing for one edge that is listed twice.
  void note_time(NodeId source, NodeId target, std::size_t time_hash);
  static std::size_t hash_time(std::string_view time) {
    return std::hash<std::string_view>{}(time);
  }

  Network finish(std::vector<std::string> labels);

 private:
  bool is_in_window(std::string_view time);
  void check_weight(double weight);
  std::array<Symmetrize, 2> settle_directions(const std::vector<std::string>& labels);
  void remark_on_window();

  const ReadOptions& options_;
  std::string reading_;
  PairTally pairs_;
  double loops_ = 0;
  bool weighted_ = false;
  std::uint64_t time_balance_ = 0;
  std::uint64_t times_seen_ = 0;
  std::uint64_t times_admitted_ = 0;
  double earliest_ = 0;
  double latest_ = 0;
};

/// Throws InputError unless the text is a finite number.
double parse_weight(std::string_view text);

inline constexpr std::string_view kOneModeRemedy =
    "if all nodes are of one kind, pass --one-mode yes";

/// Throws the InputError for a network whose `evidence` says that it has two kinds of node.
[[noreturn]] void refuse_bipartite(std::string_view evidence, std::string_view remedy = {});
[[noreturn]] void refuse_marked_sides(std::string_view first, std::string_view second);

/// Throws InputError unless it is a whole number from 0 to kMaxDegree.
Degree checked_degree(double degree);

/// The end of the line that says how an input was read.
std::string size_of(const DegreeSequence& degrees);

}  // namespace mgmoments::io
