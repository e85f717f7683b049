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
  /// Whether it weighs swaps by a Weighting, and repeats by CellTerms::repeat.
  bool weighs = false;
  /// Whether the pairs that avoid the top hub are measured by the odds of an edge to land there, in
  /// place of controls.
  bool lands_edges = false;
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
  std::uint16_t level = 0;      ///< the controls count swaps of 2^level edges at once
  std::uint16_t weighting = 0;  ///< its place among the model's
  float weight = 0;
  float presence = 0;
  float square = 0;
  float gain = 0;  ///< of the first and third controls; 0 if the cell has none
  float presence_gain = 0;
  float repeat = 1;  ///< what a repeat of the HeavyCorner counts for, beside the controlled draw
};

/// A chance excess in a node's neighbours makes its controls too weak, by about that share times
/// the entry's mean. So each swap counts 1 + slope times that share for either node of the pair.
/// The share is taken with the swap half done, which is the same graph in both directions, and so
/// the controls keep their mean of zero.
struct Weighting {
  std::size_t level = 0;
  double slope = 0;
  /// An excess of edges makes the controls too strong. Each edge of unlike colours that a swap
  /// takes away multiplies its weight by this.
  double per_edge = 1;
  std::size_t first_class = 0;  ///< no cell of an earlier class has it
};

/// What a summary must know of a cell's control.
struct CellResponse {
  /// What the first term takes of an excess in either node's row.
  float to_row = 0;
  /// How far an event that has not been seen yet would move that term.
  float to_event = 1;
};

/// The terms and coefficients that the fit suggests. They change the variance, never a mean.
struct ControlModel {
  /// `source` must outlive this.
  ControlModel(const Problem& source, const Measuring& measuring);

  /// Swaps of 2^level edges are counted among the classes from this one up: none, if no cell uses
  /// that level.
  std::size_t first_class(std::size_t level) const { return first_classes[level]; }
  std::size_t level_count() const { return first_classes.size(); }

  /// What one neighbour more adds to the weight of a swap, at a node of class a.
  float slope_by_neighbour(const Weighting& weighting, std::size_t a) const {
    return static_cast<float>(weighting.slope / neighbours[weighting.level][a]);
  }

  const Problem& problem;
  HeavyCorner corner;
  PairTable<CellTerms> terms;
  PairTable<CellResponse> responses;
  std::vector<std::size_t> first_classes;
  std::vector<Weighting> weightings;
  std::vector<std::vector<double>> neighbours;  ///< as fitted, by level and margin
};

/// Each sets the gains and responses of one law.
void fit_step_controls(const Measuring& measuring, ControlModel& model);
void fit_stub_controls(ControlModel& model);
void fit_simple_controls(ControlModel& model);

}  // namespace mgmoments::samplers
