#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mgmoments/samplers/problem.hpp"

namespace mgmoments::samplers {

/// How a sampler measures, as far as the coefficients depend on it.
struct Measuring {
  /// Whether it adds controls: quantities of mean zero that cancel most of an entry's noise.
  bool controls = false;
  /// In a multigraph, node v has colour v % colours, and the controls count only the swaps whose
  /// other two nodes differ in colour. Those never coincide, so no common neighbours are counted.
  std::size_t colours = 0;
  /// What a draw costs, in lines turned, if the sampler can stir a HeavyCorner; or else 0.
  double draw_cost = 0;
  std::size_t least_corner_class = 0;
};

/// The classes from `first_class` up, whose pairs with each other the controls do little for. Each
/// draw stirs them among themselves and measures them again, `repeats` more times.
struct HeavyCorner {
  std::size_t first_class = 0;
  std::size_t repeats = 0;

  bool holds(std::size_t a, std::size_t b) const {
    return repeats > 0 && a >= first_class && b >= first_class;
  }
};

/// How one pair's weight W becomes the three terms that are summed. With V = W - least, they are V,
/// [W > 0] and (V - weight)^2, each with its control added and its value here taken away. That
/// leaves sums small enough for floats. docs/methods.md derives the controls.
struct CellTerms {
  std::int32_t least = 0;
  std::uint32_t level = 0;  ///< the controls count swaps of 2^level edges at once
  float weight = 0;
  float presence = 0;
  float square = 0;
  float gain = 0;  ///< of the first and third controls; 0 if the cell has none
  float presence_gain = 0;
};

/// What a summary must know of a cell's control.
struct CellResponse {
  /// How the first term answers to a relative excess in either node's count of swaps.
  float to_row = 0;
  /// How far an event that has not been seen yet would move that term.
  float to_event = 1;
};

/// The terms and coefficients that the fit suggests. They change the variance, never a mean.
struct ControlModel {
  /// `source` must outlive this.
  ControlModel(const Problem& source, const Measuring& measuring);

  static constexpr std::size_t kMostLevels = 31;

  /// Swaps of 2^level edges are counted among the classes from this one up: none, if no cell uses
  /// that level.
  std::size_t first_class(std::size_t level) const { return first_classes[level]; }
  std::size_t level_count() const { return first_classes.size(); }

  const Problem& problem;
  HeavyCorner corner;
  PairTable<CellTerms> terms;
  PairTable<CellResponse> responses;
  std::vector<std::size_t> first_classes;
};

/// Each sets the gains and responses of one law.
void fit_step_controls(const Measuring& measuring, ControlModel& model);
void fit_simple_controls(ControlModel& model);

}  // namespace mgmoments::samplers
