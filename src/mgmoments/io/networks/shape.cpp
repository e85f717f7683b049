#include "mgmoments/io/networks/shape.hpp"

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/sides.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// How the pairs of one kind, edges or arcs, are listed.
struct DirectionSurvey {
  std::uint64_t pairs = 0;
  std::uint64_t both_ways = 0;
  std::uint64_t unequal = 0;  ///< of those
  double heaviest = 0;
  std::array<NodeId, 2> example{};  ///< of an unequal pair

  void add(const PairSums& pair, const std::array<double, 2>& sums) {
    if (sums[0] + sums[1] == 0 || pair.low == pair.high) return;
    ++pairs;
    heaviest = std::max({heaviest, sums[0], sums[1]});
    if (std::min(sums[0], sums[1]) == 0) return;
    ++both_ways;
    if (!is_same_weight(sums[0], sums[1]) && unequal++ == 0) example = {pair.low, pair.high};
  }
};

class ShapeChooser {
 public:
  ShapeChooser(const Listing& listing, const ReadOptions& options)
      : listing_(listing), options_(options), asked_(options.asked_shape()) {
    listing.arcs.pairs.for_each([&](const PairSums& pair) {
      edges_.add(pair, pair.edges);
      arcs_.add(pair, pair.arcs);
    });
  }

  Shaping choose() && {
    shaping_.shape = find_shape();
    shaping_.keeps_directions = shaping_.shape == Shape::kDirected;
    if (shaping_.shape == Shape::kBipartite) take_sides();
    if (!shaping_.keeps_directions) {
      shaping_.for_edges = join(edges_, false);
      shaping_.for_arcs = join(arcs_, true);
    } else if (options_.symmetrize) {
      throw InputError("--symmetrize does not go with --shape {}",
                       options_.asked_model().shape_name());
    } else if (listing_.declares_undirected && edges_.pairs > 0) {
      shaping_.edges_go_both_ways = true;
      shaping_.for_edges = join(edges_, false);
      shaping_.remarks.emplace_back("an undirected edge is an arc each way");
    }
    return std::move(shaping_);
  }

 private:
  bool is_mirrored(const DirectionSurvey& survey) const {
    return survey.both_ways == survey.pairs && survey.unequal == 0 &&
           listing_.arcs.time_balance == 0;
  }

  Shape find_shape() {
    if (asked_ == Shape::kBipartite) {
      if (options_.one_mode) throw InputError("--one-mode yes rules out a bipartite network");
      return Shape::kBipartite;
    }
    const bool is_directed = arcs_.pairs > 0 && !is_mirrored(arcs_) && !options_.symmetrize;
    const bool is_one_mode = asked_ || options_.one_mode;
    const auto sides = is_one_mode || is_directed ? listing_.sides : apparent_sides(listing_);
    if (sides && (!is_one_mode || sides->basis <= Sides::Basis::kOblong)) {
      if (is_one_mode) {
        throw InputError("the network can only be bipartite ({})", sides->evidence);
      }
      if (sides->basis == Sides::Basis::kOblong) {
        throw InputError(
            "{} is no adjacency matrix; for a table of rows by columns, pass --shape bipartite",
            sides->evidence);
      }
      if (sides->basis == Sides::Basis::kPossible) refuse_possible(*sides);
      shaping_.remarks.push_back("two sides, as " + sides->evidence);
      return Shape::kBipartite;
    }
    if (is_directed && !options_.shape && asked_ == Shape::kUndirected) {
      throw InputError("{} is for the {}, and the network is directed; see --symmetrize",
                       options_.brought->source, options_.brought->model.words());
    }
    return asked_.value_or(is_directed ? Shape::kDirected : Shape::kUndirected);
  }

  [[noreturn]] void refuse_possible(const Sides& sides) const {
    throw InputError(
        "the network could be bipartite ({}); pass --shape bipartite{}, or, if all nodes are of "
        "one kind, --shape undirected or --shape directed",
        sides.evidence,
        listing_.form == Listing::Form::kMatrix && !listing_.sides
            ? " with only the block of rows by columns"
            : "");
  }

  void take_sides() {
    shaping_.sides = required_sides(listing_);
    const std::size_t ends = shaping_.sides[0].size() + shaping_.sides[1].size();
    if (ends <= listing_.labels.size()) return;
    shaping_.keeps_directions = true;
    shaping_.remarks.push_back(count_of(ends - listing_.labels.size(), "label") + " on both sides");
  }

  /// The rule that makes one weight of a pair's two directions.
  Symmetrize join(const DirectionSurvey& survey, bool directed) {
    std::vector<std::string>& remarks = shaping_.remarks;
    if (survey.pairs == 0) return Symmetrize::kSum;
    if (options_.symmetrize && (directed || arcs_.pairs == 0)) {
      const bool sums = options_.symmetrize == Symmetrize::kSum;
      remarks.push_back(fmt::format("{} of both directions", sums ? "sum" : "larger"));
      return *options_.symmetrize;
    }
    const bool is_declared = !directed && listing_.declares_undirected;
    if (survey.both_ways == 0 || (is_declared && !listing_.declares_simple))
      return Symmetrize::kSum;
    if (is_declared || is_mirrored(survey)) {
      remarks.emplace_back("an edge in both directions counts once");
      return Symmetrize::kMax;
    }
    const bool is_weighted = listing_.arcs.are_weighted;
    const bool is_all_both_ways = survey.both_ways == survey.pairs;
    if (directed || (is_weighted && is_all_both_ways && listing_.arcs.time_balance == 0)) {
      refuse_directions(survey);
    }
    if (!is_weighted && survey.heaviest == 1 && !is_all_both_ways && !asked_) {
      throw InputError(
          "the list could be directed, with edges both ways on {} and one way on the others; pass "
          "--shape directed, or count each row with --shape undirected, or each pair once with "
          "--symmetrize max",
          count_of(survey.both_ways, "pair"));
    }
    remarks.push_back(fmt::format("both directions summed on {} of {}", survey.both_ways,
                                  count_of(survey.pairs, "pair")));
    return Symmetrize::kSum;
  }

  [[noreturn]] void refuse_directions(const DirectionSurvey& survey) const {
    const auto& [low, high] = survey.example;
    throw InputError(
        "the network is directed, with edges both ways on {}{}; keep them apart with --shape "
        "directed, or join them with --symmetrize sum or --symmetrize max",
        count_of(survey.both_ways, "pair"),
        survey.unequal == 0
            ? ""
            : fmt::format(" that differ, as between {} and {}", shown(listing_.labels[low]),
                          shown(listing_.labels[high])));
  }

  const Listing& listing_;
  const ReadOptions& options_;
  std::optional<Shape> asked_;
  DirectionSurvey edges_;
  DirectionSurvey arcs_;
  Shaping shaping_;
};

}  // namespace

Shaping choose_shape(const Listing& listing, const ReadOptions& options) {
  return ShapeChooser(listing, options).choose();
}

}  // namespace mgmoments::io
