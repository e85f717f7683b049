#include "mgmoments/bench/standings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "mgmoments/estimators/registry.hpp"

namespace mgmoments::bench {
namespace {

template <typename Value>
Value& entry_named(Named<Value>& entries, const std::string& name) {
  const auto found =
      std::ranges::find(entries, name, [](const auto& entry) { return entry.first; });
  return found != entries.end() ? found->second : entries.emplace_back(name, Value()).second;
}

std::vector<Replicates> grouped_by_seed(const std::vector<CaseResult>& cases) {
  std::vector<Replicates> groups;
  std::map<std::string, std::size_t> places;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    Sweep sweep = cases[index].sweep.value_or(Sweep());
    const auto is_seed = [](const auto& parameter) { return parameter.first == "seed"; };
    const bool has_seed = std::erase_if(sweep.parameters, is_seed) > 0;
    const std::string name = has_seed ? case_name(sweep) : cases[index].heading.name;
    const std::size_t place =
        has_seed ? places.emplace(name, groups.size()).first->second : groups.size();
    if (place == groups.size()) groups.push_back({name, sweep, {}});
    groups[place].cases.push_back(index);
  }
  return groups;
}

Outcome<PooledScore> pooled(const std::vector<const Outcome<Score>*>& outcomes) {
  PooledScore pool{.mean = {.error = 0, .resolved = true}};
  const auto count = static_cast<double>(outcomes.size());
  for (const Outcome<Score>* outcome : outcomes) {
    if (const auto* failure = std::get_if<Failure>(outcome)) return *failure;
    const auto& score = std::get<Score>(*outcome);
    const Errors& errors = score.omega.errors;
    pool.mean.error += errors.mean.shown() / count;
    pool.mean.resolved = pool.mean.resolved && errors.mean.resolved;
    if (errors.mean.resolved) pool.mean.least += (errors.mean.value - errors.noise_floor) / count;
    pool.min = std::fmin(pool.min, errors.mean.shown());
    pool.max = std::fmax(pool.max, errors.mean.shown());
    pool.measured += errors.mean.value / count;
    pool.noise_floor += errors.noise_floor / count;
    pool.wall_seconds += score.wall_seconds / count;
    pool.cpu_seconds += score.cpu_seconds / count;
  }
  return pool;
}

void pool_scores(Replicates& group, const std::vector<CaseResult>& cases) {
  Named<std::vector<const Outcome<Score>*>> outcomes;
  for (const std::size_t index : group.cases) {
    for (const auto& [name, outcome] : cases[index].estimators) {
      entry_named(outcomes, name).push_back(&outcome);
    }
  }
  for (const auto& [name, each] : outcomes) group.estimators.emplace_back(name, pooled(each));
}

/// Of errors that are known or bounded. It is resolved if the bounded ones cannot move it.
PooledError at_rank(const std::vector<PooledError>& errors, double Spread::* rank) {
  const auto of = [&](const auto& figure) {
    std::vector<double> values(errors.size());
    std::ranges::transform(errors, values.begin(), figure);
    return spread_of(values).*rank;
  };
  const double error = of([](const PooledError& each) { return each.error; });
  const double without_bounds =
      of([](const PooledError& each) { return each.resolved ? each.error : 0; });
  return {error, error == without_bounds, of([](const PooledError& each) { return each.least; })};
}

/// Each estimator's score on each of some cases.
using ScoresByCase = Named<std::map<std::size_t, PooledScore>>;

std::vector<PooledError> errors_in(const std::map<std::size_t, PooledScore>& scores) {
  std::vector<PooledError> errors;
  errors.reserve(scores.size());
  for (const auto& [place, score] : scores) errors.push_back(score.mean);
  return errors;
}

void rank_scores(Standing& standing, const std::map<std::size_t, PooledScore>& scores,
                 const std::vector<Replicates>& groups) {
  standing.cases = scores.size();
  standing.typical = at_rank(errors_in(scores), &Spread::median);
  standing.worst = at_rank(errors_in(scores), &Spread::max);
  std::vector<double> times;
  for (const auto& [place, score] : scores) {
    standing.resolved += score.mean.resolved ? 1 : 0;
    if (score.mean.error == standing.worst.error && standing.worst_case.empty()) {
      standing.worst_case = groups[place].name;
    }
    if (std::isfinite(score.wall_seconds)) times.push_back(score.wall_seconds);
  }
  if (!times.empty()) standing.wall_seconds = spread_of(times).median;
}

/// Typical errors on equal terms, best first: on the cases that all have. An estimator that would
/// halve those is left out.
Named<PooledError> ranking(ScoresByCase scores, std::size_t& cases) {
  std::ranges::sort(scores, [](const auto& first, const auto& second) {
    return std::pair(second.second.size(), first.first) <
           std::pair(first.second.size(), second.first);
  });
  auto shared = scores.front().second;
  const auto keep_within = [](auto& own, const auto& other) {
    std::erase_if(own, [&](const auto& scored) { return !other.contains(scored.first); });
  };
  const std::size_t most = shared.size();
  for (const auto& [name, own] : scores) {
    auto fewer = shared;
    keep_within(fewer, own);
    if (2 * fewer.size() > most) shared = std::move(fewer);
  }
  cases = shared.size();
  Named<PooledError> ranked;
  for (auto& [name, own] : scores) {
    keep_within(own, shared);
    if (own.size() == cases) ranked.emplace_back(name, at_rank(errors_in(own), &Spread::median));
  }
  std::ranges::sort(ranked, {},
                    [](const auto& named) { return std::tie(named.second.error, named.first); });
  return ranked;
}

/// How many decimals give a positive ratio so many digits as a percentage.
int percent_decimals(double ratio, int digits) {
  return digits - 1 - static_cast<int>(std::floor(std::log10(100 * ratio)));
}

std::string verdict_error(const PooledError& own) {
  if (!own.resolved) return "below " + bound_text(own.error);
  const int decimals = own.error > 0 ? std::max(0, percent_decimals(own.error, 3)) : 0;
  return fmt::format("{:.{}f}%", 100 * own.error, decimals);
}

std::string comparison(const Named<PooledError>& ranked, std::size_t cases, std::size_t all_cases) {
  const auto& [winner, best] = ranked.front();
  const std::string of_all = cases < all_cases ? fmt::format(" of the {}", all_cases) : "";
  const std::string measure =
      cases > 1       ? fmt::format("typical mean error in ω over {}{} cases", cases, of_all)
      : all_cases > 1 ? "mean error in ω on one case"
                      : "mean error in ω";
  if (ranked.size() == 1) {
    return fmt::format("The {} is {} for {}.", measure, verdict_error(best), winner);
  }
  std::vector<std::string> level;
  for (const auto& [name, own] : ranked) {
    if (name == winner || own.least <= best.error) {
      level.push_back(fmt::format("{} for {}", verdict_error(own), name));
    }
  }
  if (level.size() > 1) {
    return fmt::format("No estimator is clearly the most accurate: the {} is {}.", measure,
                       fmt::join(level, ", and "));
  }
  const auto& [runner_up, next] = ranked[1];
  std::string ratio = "against";
  if (const double times = (best.resolved ? next.error : next.least) / best.error;
      std::isfinite(times) && times >= 1.1) {
    const double shown = times < 10 ? std::floor(10 * times) / 10 : std::floor(times);
    ratio = fmt::format("{}{} times smaller than",
                        best.resolved && next.resolved ? "" : "at least ", shown);
  }
  const std::string other =
      next.resolved ? verdict_error(next) + " for " + runner_up : runner_up + "'s";
  return fmt::format("{} is the most accurate: its {} is {}, {} {}.", winner, measure,
                     verdict_error(best), ratio, other);
}

std::string verdict_of(ScoresByCase scores, std::size_t all_cases) {
  std::erase_if(scores, [](const auto& named) {  // a count is no rival
    return estimators::method_has(named.first, &estimators::Estimator::is_exact);
  });
  if (scores.empty()) return "";
  std::size_t cases = 0;
  const Named<PooledError> ranked = ranking(scores, cases);
  std::vector<std::string> left_out;
  for (const auto& scored : scores) {
    const auto is_it = [&](const auto& named) { return named.first == scored.first; };
    if (std::ranges::none_of(ranked, is_it)) left_out.push_back(scored.first);
  }
  std::string verdict = comparison(ranked, cases, all_cases);
  if (!left_out.empty())
    verdict += fmt::format(" Scored on too few cases to rank: {}.", fmt::join(left_out, ", "));
  return verdict;
}

}  // namespace

Standings standings_of(const std::vector<CaseResult>& cases) {
  Standings standings{grouped_by_seed(cases), {}, {}};
  ScoresByCase scores;
  for (std::size_t place = 0; place < standings.replicates.size(); ++place) {
    Replicates& group = standings.replicates[place];
    pool_scores(group, cases);
    for (const auto& [name, outcome] : group.estimators) {
      Standing& standing = entry_named(standings.estimators, name);
      if (const auto* failure = std::get_if<Failure>(&outcome)) {
        ++(failure->skipped ? standing.skipped : standing.failed);
      } else if (const auto& score = std::get<PooledScore>(outcome);
                 std::isfinite(score.mean.error)) {
        entry_named(scores, name).emplace(place, score);
      }
    }
  }
  for (const auto& [name, own] : scores) {
    rank_scores(entry_named(standings.estimators, name), own, standings.replicates);
  }
  standings.verdict = verdict_of(scores, standings.replicates.size());
  return standings;
}

std::string bound_text(double ratio) {
  if (!(ratio > 0)) return "0%";
  const int decimals = percent_decimals(ratio, 2);
  const double unit = std::pow(10.0, -decimals);
  return fmt::format("{:.{}f}%", std::ceil(100 * ratio / unit - 1e-9) * unit,
                     std::max(decimals, 0));
}

}  // namespace mgmoments::bench
