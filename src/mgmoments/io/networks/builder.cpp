#include "mgmoments/io/networks/builder.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

constexpr double kSecondsInDay = 86400;

/// Equal but for the last bits of a computed matrix. Whole weights within the limit never are.
bool is_same_weight(double a, double b) {
  return std::abs(a - b) <= 1e-12 * std::max(a, b);
}

/// How the pairs of one kind, edges or arcs, are listed.
struct DirectionSurvey {
  std::uint64_t pairs = 0;
  std::uint64_t both_ways = 0;
  std::uint64_t mirrored = 0;
  std::optional<std::pair<NodeId, NodeId>> unequal;  ///< an example, both ways if there is one

  void add(const PairSums& pair, const std::array<double, 2>& sums) {
    if (sums[0] == 0 && sums[1] == 0) return;
    ++pairs;
    const bool is_both_ways = sums[0] > 0 && sums[1] > 0;
    if (is_both_ways) ++both_ways;
    if (is_both_ways && is_same_weight(sums[0], sums[1])) {
      ++mirrored;
    } else if (!unequal || (is_both_ways && both_ways == mirrored + 1)) {
      unequal.emplace(pair.low, pair.high);
    }
  }
};

double join_directions(const std::array<double, 2>& sums, Symmetrize rule) {
  return rule == Symmetrize::kSum ? sums[0] + sums[1] : std::max(sums[0], sums[1]);
}

struct WeightRounding {
  std::uint64_t rounded = 0;
  std::uint64_t vanished = 0;
  double total_before = 0;
  double total_after = 0;

  double round(double units) {
    const double whole = std::round(units);
    if (!is_same_weight(units, whole)) ++rounded;
    if (whole == 0) ++vanished;
    total_before += units;
    total_after += whole;
    return whole;
  }

  std::string remark(double unit) const {
    if (rounded == 0) return fmt::format("one edge is a weight of {}, with no rounding", unit);
    return fmt::format(
        "one edge is a weight of {}, with rounding on {} ({} rounded to 0; a total of {:.8g} "
        "became {:.0f})",
        unit, count_of(rounded, "pair"), vanished, total_before, total_after);
  }
};

}  // namespace

NetworkBuilder::NetworkBuilder(const ReadOptions& options, std::string description)
    : options_(options), reading_(std::move(description)) {
  if (options.ignores_weights() && options.weight_unit) {
    throw InputError("--weight-unit does not go with --weight none");
  }
}

void NetworkBuilder::remark(std::string_view clause) {
  reading_.append("; ").append(clause);
}

bool NetworkBuilder::is_in_window(std::string_view time) {
  const auto instant = parse_instant(time);
  if (!instant) {
    throw InputError("the time {} is no number, nor a date such as 2013-12-06", shown(time));
  }
  for (const auto& end : {options_.from_time, options_.to_time}) {
    if (end && end->is_date() != instant->is_date()) {
      throw InputError("the time {} is a {}, so --from-time and --to-time must be too", shown(time),
                       instant->is_date() ? "date" : "number");
    }
  }
  earliest_ = times_seen_ == 0 ? instant->value : std::min(earliest_, instant->value);
  latest_ = times_seen_ == 0 ? instant->value : std::max(latest_, instant->value);
  ++times_seen_;
  if (options_.from_time && instant->value < options_.from_time->value) return false;
  if (const auto& to = options_.to_time) {
    const bool whole_day = to->kind == Instant::Kind::kDay;
    if (whole_day ? instant->value >= to->value + kSecondsInDay : instant->value > to->value) {
      return false;
    }
  }
  ++times_admitted_;
  return true;
}

void NetworkBuilder::check_weight(double weight) {
  weighted_ = true;
  if (!std::isfinite(weight)) throw InputError("the weight {} is not a finite number", weight);
  if (weight < 0) {
    throw InputError(
        "the weight {} is negative, and a weight counts parallel edges; --weight none ignores "
        "weights",
        weight);
  }
  if (!options_.weight_unit && weight != std::floor(weight)) {
    throw InputError(
        "the weight {} is fractional, and a count of parallel edges is an integer; say what one "
        "edge is worth with --weight-unit X, or ignore weights with --weight none",
        weight);
  }
  if (weight / options_.weight_unit.value_or(1) > static_cast<double>(kMaxDegree)) {
    throw InputError(
        "the weight {} is above the limit of {} edges at a node; say what one edge is worth with "
        "--weight-unit X, or, if it is a time, name the columns with --columns",
        weight, kMaxDegree);
  }
}

void NetworkBuilder::add_cell(NodeId row, NodeId column, double value) {
  if (value == 0) return;
  add(row, column, options_.ignores_weights() && !std::isnan(value) ? 1 : value, true);
}

void NetworkBuilder::note_time(NodeId source, NodeId target, std::size_t time_hash) {
  const auto mark = [time_hash](NodeId from, NodeId to) {
    const std::uint64_t mixed = (time_hash ^ (std::uint64_t{from} << 32 | to)) * 0x9E3779B97F4A7C15;
    return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9;
  };
  time_balance_ += mark(source, target) - mark(target, source);
}

std::array<Symmetrize, 2> NetworkBuilder::settle_directions(
    const std::vector<std::string>& labels) {
  DirectionSurvey edges;
  DirectionSurvey arcs;
  pairs_.for_each(false, [&](const PairSums& pair) {
    edges.add(pair, pair.edges);
    arcs.add(pair, pair.arcs);
  });
  const auto rule_for = [&](const DirectionSurvey& survey, bool directed) {
    if (survey.pairs == 0) return Symmetrize::kSum;
    if (options_.symmetrize && (directed || arcs.pairs == 0)) {
      remark(fmt::format("{} of both directions",
                         options_.symmetrize == Symmetrize::kSum ? "sum" : "larger"));
      return *options_.symmetrize;
    }
    if (survey.both_ways == 0) return Symmetrize::kSum;
    if (survey.mirrored == survey.pairs && time_balance_ == 0) {
      remark("every edge appears in both directions and counts once");
      return Symmetrize::kMax;
    }
    if (directed || (weighted_ && survey.both_ways == survey.pairs && time_balance_ == 0)) {
      const std::string example =
          survey.unequal ? fmt::format(", and the two directions differ, as between {} and {}",
                                       shown(labels[survey.unequal->first]),
                                       shown(labels[survey.unequal->second]))
                         : "";
      throw InputError(
          "the network is directed, with edges both ways on {}{}; the model is undirected, so "
          "choose --symmetrize sum or --symmetrize max",
          count_of(survey.both_ways, "pair"), example);
    }
    remark(fmt::format("both directions summed on {} of {}", survey.both_ways,
                       count_of(survey.pairs, "pair")));
    return Symmetrize::kSum;
  };
  return {rule_for(edges, false), rule_for(arcs, true)};
}

void NetworkBuilder::remark_on_window() {
  if (!options_.has_window()) return;
  if (times_admitted_ == 0) {
    const bool are_dates = (options_.from_time ? options_.from_time : options_.to_time)->is_date();
    throw InputError("nothing lies in the time window{}",
                     are_dates || times_seen_ == 0
                         ? ""
                         : fmt::format(": the times run from {} to {}", earliest_, latest_));
  }
  remark(
      fmt::format("{} of {} in the time window", times_admitted_, count_of(times_seen_, "record")));
}

Network NetworkBuilder::finish(std::vector<std::string> labels) {
  remark_on_window();
  if (labels.empty()) throw InputError("the network is empty");
  if (options_.ignores_weights()) remark("weights ignored");
  std::vector<Edge> edges;
  edges.reserve(pairs_.settle());
  const std::array<Symmetrize, 2> rules = settle_directions(labels);

  const double unit = options_.weight_unit.value_or(1);
  WeightRounding rounding;
  Degree divisor = 0;
  pairs_.for_each(true, [&](const PairSums& pair) {
    double weight = join_directions(pair.edges, rules[0]) + join_directions(pair.arcs, rules[1]);
    if (options_.weight_unit) weight = rounding.round(weight / unit);
    if (weight > static_cast<double>(kMaxDegree)) {
      throw InputError("{} edges join {} and {}, above the limit of {}; see --weight-unit", weight,
                       shown(labels[pair.low]), shown(labels[pair.high]), kMaxDegree);
    }
    if (weight == 0) return;
    edges.push_back({pair.low, pair.high, static_cast<Degree>(weight)});
    if (divisor != 1) divisor = std::gcd(divisor, edges.back().weight);
  });
  if (options_.weight_unit) remark(rounding.remark(unit));
  if (edges.empty() && rounding.vanished > 0) {
    throw InputError("every weight rounds to 0 edges; choose a smaller --weight-unit");
  }
  if (edges.empty() && loops_ > 0) {
    throw InputError("every edge is a self-loop, and loops lie outside the model");
  }
  if (divisor > 1 && edges.size() > 1) {
    remark(
        fmt::format("all weights share the divisor {}, and the model depends on the unit (see "
                    "--weight-unit)",
                    divisor));
  }
  const auto loops = static_cast<std::uint64_t>(std::round(std::min(loops_ / unit, 1e18)));
  if (loops > 0) remark(count_of(loops, "self-loop") + " dropped");

  Multigraph graph(labels.size(), std::move(edges));
  Network network = network_from_graph(std::move(graph), std::move(labels));
  remark(size_of(network.space));
  network.provenance.reading = std::move(reading_);
  network.provenance.credit = options_.credit;
  network.provenance.loops_dropped = loops;
  return network;
}

double parse_weight(std::string_view text) {
  if (const auto weight = parse_number(text)) return *weight;
  if (is_missing(text)) throw InputError("a weight is missing; --weight none ignores weights");
  throw InputError("the weight {} is not a finite number", shown(text));
}

void refuse_bipartite(std::string_view evidence, std::string_view remedy) {
  throw InputError("the network is bipartite ({}), and this model would join nodes of one side{}{}",
                   evidence, remedy.empty() ? "" : "; ", remedy);
}

void refuse_marked_sides(std::string_view first, std::string_view second) {
  refuse_bipartite(fmt::format("every edge joins a node marked {} to one marked {}", shown(first),
                               shown(second)),
                   kOneModeRemedy);
}

Degree checked_degree(double degree) {
  if (degree < 0) throw InputError("the degree {} is negative", degree);
  if (degree != std::floor(degree)) {
    throw InputError("the degree {} is fractional, and must be an integer", degree);
  }
  if (degree > static_cast<double>(kMaxDegree)) {
    throw InputError("the degree {} is above the limit of {}", degree, kMaxDegree);
  }
  return static_cast<Degree>(degree);
}

std::string size_of(const DegreeSequence& degrees) {
  return count_of(degrees.node_count(), "node") + ", " +
         count_of(static_cast<std::uint64_t>(degrees.edge_count()), "edge");
}

}  // namespace mgmoments::io
