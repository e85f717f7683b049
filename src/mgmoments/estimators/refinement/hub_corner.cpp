#include "mgmoments/estimators/refinement/hub_corner.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "mgmoments/core/random.hpp"

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kMostHubs = 16;
constexpr std::size_t kLeastOthers = 20;
constexpr double kLeverageSampled = 0.04;
constexpr double kLeastSpread = 1.5;  // a count's mean over its standard deviation
constexpr std::size_t kScheduledLines = 2048;
constexpr std::size_t kBatches = 32;
constexpr double kTrialMoves = 1e5;
constexpr double kMostMoves = 2.2e7;
constexpr double kNanosecondsPerMove = 50;
// On few nodes, chains on the whole graph make better use of the time.
constexpr double kMostMovesForEachNode = 3e4;
// Standard errors from a trial are rough, so the run aims below what is allowed.
constexpr double kSpareMoves = 1.7;
constexpr std::size_t kMovesBetweenDraws = 32;

struct Hub {
  std::size_t of_class = 0;
  std::size_t rank = 0;  // in its class
};

// The cell of two hubs, or of one's loop, if they may meet.
std::optional<std::array<std::size_t, 2>> cell_of(const FreePart& part, const Hub& high,
                                                  const Hub& low) {
  const std::size_t a = high.of_class;
  const std::size_t b = low.of_class;
  if (a == b && high.rank == low.rank) {
    if (!part.model.has_loops()) return std::nullopt;
    return std::array{part.classes.size(), a};
  }
  if (part.partners(a, b) == 0 || (part.twin_of(a) == b && high.rank == low.rank)) {
    return std::nullopt;
  }
  return std::array{std::max(a, b), std::min(a, b)};
}

// The precision of the hubs' weights to the others, given the degrees of those.
std::optional<Eigen::MatrixXd> outside_precision(const FreePart& part, const ClassMatrix& variances,
                                                 const std::vector<Hub>& hub_nodes) {
  // Each hub stands alone, and then each other class as one.
  std::vector<std::size_t> classes;
  classes.reserve(hub_nodes.size() + part.classes.size());
  for (const Hub& hub : hub_nodes) classes.push_back(hub.of_class);
  for (std::size_t a = 0; a < part.classes.size(); ++a) {
    if (std::ranges::count(hub_nodes, a, &Hub::of_class) == 0) classes.push_back(a);
  }
  const auto hubs = static_cast<Eigen::Index>(hub_nodes.size());
  const auto side = static_cast<Eigen::Index>(classes.size());
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(side, side);
  for (Eigen::Index i = hubs; i < side; ++i) {
    const std::size_t a = classes[static_cast<std::size_t>(i)];
    const auto size = static_cast<double>(part.classes[a].size);
    if (part.model.has_loops()) covariance(i, i) += 4 * size * variances(part.classes.size(), a);
    for (Eigen::Index j = 0; j <= i; ++j) {
      const std::size_t b = classes[static_cast<std::size_t>(j)];
      const double pairs =
          j < hubs ? part.partners(b, a) : size * part.partners(a, b) / (i == j ? 2 : 1);
      if (pairs == 0) continue;
      for (const Eigen::Index row : {i, j}) {
        for (const Eigen::Index column : {i, j})
          covariance(row, column) += pairs * either_way(variances, a, b);
      }
    }
  }
  // No entry among the hubs sees the singular direction.
  if (part.has_sides()) covariance(hubs - 1, hubs - 1) *= 2;
  const Eigen::LLT<Eigen::MatrixXd> factors(covariance);
  if (factors.info() != Eigen::Success) return std::nullopt;
  return factors.solve(Eigen::MatrixXd::Identity(side, hubs)).topRows(hubs);
}

bool is_wanted(const Moments& noise_allowed, std::size_t a, std::size_t b) {
  return std::ranges::any_of(kMomentFields, [&](const MomentField& field) {
    return (noise_allowed.*field.matrix)(a, b) < kMostRelativeError;
  });
}

// A slice sampler along lines, on each of which the log of the law is a parabola.
class CornerChain {
 public:
  CornerChain(const FreePart& part, const ExactRows& rows, const std::vector<Hub>& hubs,
              const Moments& noise_allowed, const Eigen::MatrixXd& precision)
      : hubs_(hubs.size()), layout_(part.pairs().layout()), entry_of_(hubs_, kNoEntry) {
    std::vector<std::pair<std::size_t, std::size_t>> all;
    std::vector<std::pair<std::size_t, std::size_t>> wanted;
    for (std::size_t i = 0; i < hubs_; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const auto cell = cell_of(part, hubs[i], hubs[j]);
        if (!cell) continue;
        const auto [a, b] = *cell;
        const double mean = rows.moments.omega(a, b);
        entry_of_(i, j) = entries_.size();
        const auto pooled =
            static_cast<std::size_t>(std::ranges::find(cells_, *cell) - cells_.begin());
        if (pooled == cells_.size()) cells_.push_back(*cell);
        entries_.push_back({pooled, mean, rows.log_odds(a, b)});
        weights_.push_back(std::round(mean));
        all.emplace_back(i, j);
        // Omega takes far more moves than sigma does.
        if (noise_allowed.omega(a, b) < kMostRelativeError) wanted.insert(wanted.end(), 4, {i, j});
        if (is_wanted(noise_allowed, a, b)) wanted.emplace_back(i, j);
        for (const std::size_t end : {i, j})
          add_pull(precision, end, weights_.back() - mean, pull_);
      }
    }
    for (std::size_t line = 0; !wanted.empty() && line < kScheduledLines; ++line) {
      const auto [i, j] =
          line % 3 == 0 ? all[line / 3 % all.size()] : wanted[random_.below(wanted.size())];
      lines_.push_back(line_through(i, j, precision));
    }
  }

  bool has_work() const { return !lines_.empty(); }

  HubCorner run(double moves, const Monitor& monitor) {
    const std::size_t between = std::min(entries_.size(), kMovesBetweenDraws);
    const auto sweeps = static_cast<std::size_t>(moves) / (kBatches * between) + 1;
    std::vector batches(kBatches, std::vector<Sums>(cells_.size()));
    for (std::vector<Sums>& batch : batches) {
      report(monitor, "refining", "sampling the hubs");
      for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
        for (std::size_t step = 0; step < between; ++step) move();
        for (std::size_t e = 0; e < entries_.size(); ++e) {
          batch[entries_[e].cell].add(weights_[e], entries_[e].centre);
        }
      }
    }
    moves_ += moves;
    return summarize(batches);
  }

 private:
  static constexpr std::size_t kNoEntry = kMostHubs * kMostHubs;
  using ByHub = std::array<double, kMostHubs>;

  struct Entry {
    std::size_t cell = 0;  // among those sampled
    double centre = 0;
    double log_odds = 0;
  };

  // Up to two entries rise together, and up to two fall.
  struct Line {
    std::size_t length = 0;
    std::array<std::size_t, 4> entries{};
    std::array<double, 4> signs{};
    ByHub ends{};  // what each hub's sum gains
    ByHub pull{};
    double slope = 0;
    double curvature = 0;
  };

  struct Sums {
    double count = 0;
    double present = 0;
    double first = 0;
    double second = 0;

    void add(double weight, double centre) {
      ++count;
      present += weight > 0 ? 1 : 0;
      first += weight - centre;
      second += (weight - centre) * (weight - centre);
    }
  };

  void add_pull(const Eigen::MatrixXd& precision, std::size_t hub, double gain, ByHub& pull) const {
    for (std::size_t other = 0; other < hubs_; ++other) {
      pull[other] +=
          gain * precision(static_cast<Eigen::Index>(other), static_cast<Eigen::Index>(hub));
    }
  }

  // The entry alone, or in a path, a triangle or a square whose signs alternate.
  Line line_through(std::size_t i, std::size_t j, const Eigen::MatrixXd& precision) {
    if (random_.below(2) == 0) std::swap(i, j);
    std::vector<std::size_t> walk{i, j};
    const std::size_t length = 1 + random_.below(4);
    for (int tries = 0; walk.size() <= length && tries < 32; ++tries) {
      const bool closes =
          walk.size() == length && length > 2 && entry_of_(walk.back(), i) != kNoEntry;
      // The larger hubs have the heavier entries, which allow the longer steps.
      const std::size_t next = closes ? i : std::max(random_.below(hubs_), random_.below(hubs_));
      const std::size_t entry = entry_of_(walk.back(), next);
      bool is_new = entry != kNoEntry &&
                    (closes || next == walk.back() || std::ranges::count(walk, next) == 0);
      for (std::size_t step = 1; step < walk.size(); ++step) {
        is_new = is_new && entry != entry_of_(walk[step - 1], walk[step]);
      }
      if (is_new) walk.push_back(next);
    }
    Line line;
    line.length = walk.size() - 1;
    for (std::size_t step = 0; step < line.length; ++step) {
      const std::size_t from = walk[step];
      const std::size_t to = walk[step + 1];
      const double sign = step % 2 == 0 ? 1 : -1;
      line.entries[step] = entry_of_(from, to);
      line.signs[step] = sign;
      line.slope += sign * entries_[line.entries[step]].log_odds;
      line.ends[from] += sign;
      line.ends[to] += sign;
    }
    for (std::size_t hub = 0; hub < hubs_; ++hub)
      add_pull(precision, hub, line.ends[hub], line.pull);
    line.curvature = std::inner_product(line.ends.begin(), line.ends.end(), line.pull.begin(), 0.0);
    return line;
  }

  void move() {
    const Line& line = lines_[next_line_];
    if (++next_line_ == lines_.size()) next_line_ = 0;
    double low = -2.0 * kMaxDegree;
    double high = 2.0 * kMaxDegree;
    if (line.curvature > 0) {
      double slope = line.slope;
      for (std::size_t hub = 0; hub < hubs_; ++hub) slope -= line.ends[hub] * pull_[hub];
      const double depth = -std::log(static_cast<double>((random_() >> 11) + 1) * 0x1p-53);
      const double reach = std::sqrt(slope * slope + 2 * line.curvature * depth);
      low = std::max(low, std::ceil(std::min(slope - reach, 0.0) / line.curvature));
      high = std::min(high, std::floor(std::max(slope + reach, 0.0) / line.curvature));
    }
    for (std::size_t step = 0; step < line.length; ++step) {
      const double weight = weights_[line.entries[step]];
      if (line.signs[step] > 0) {
        low = std::max(low, -weight);
      } else {
        high = std::min(high, weight);
      }
    }
    const double shift =
        low + static_cast<double>(random_.below(static_cast<std::uint64_t>(high - low) + 1));
    for (std::size_t step = 0; step < line.length; ++step) {
      weights_[line.entries[step]] += shift * line.signs[step];
    }
    for (std::size_t hub = 0; hub < hubs_; ++hub) pull_[hub] += shift * line.pull[hub];
  }

  HubCorner summarize(const std::vector<std::vector<Sums>>& batches) const {
    const ClassMatrix blank(layout_, kNoPair);
    HubCorner corner{
        cells_, {blank, blank, blank, {}}, {blank, blank, blank, {}}, moves_ * kNanosecondsPerMove};
    for (const Entry& entry : entries_) {
      const auto mean_and_error = [&](auto term) {
        double sum = 0;
        double squares = 0;
        for (const std::vector<Sums>& batch : batches) {
          const double value = term(batch[entry.cell]) / batch[entry.cell].count;
          sum += value;
          squares += value * value;
        }
        const double mean = sum / kBatches;
        // The spread says nothing of an event not yet seen, so one more is allowed for.
        const double one = 1 / (kBatches * batches[0][entry.cell].count);
        return std::pair(
            mean, std::sqrt(std::max(squares / kBatches - mean * mean, 0.0) / (kBatches - 1) +
                            one * one));
      };
      const auto set = [&](ClassMatrix Moments::* field, double value, double error) {
        const auto [a, b] = cells_[entry.cell];
        (corner.moments.*field)(a, b) = value;
        (corner.standard_errors.*field)(a, b) = error;
      };
      const auto shift = mean_and_error([](const Sums& sums) { return sums.first; });
      const auto chi = mean_and_error([](const Sums& sums) { return sums.present; });
      const auto variance = mean_and_error([&](const Sums& sums) {
        return sums.second - shift.first * (2 * sums.first - shift.first * sums.count);
      });
      const double sigma = std::sqrt(std::max(variance.first, variance.second));
      set(&Moments::omega, entry.centre + shift.first, shift.second);
      set(&Moments::chi, chi.first, chi.second);
      set(&Moments::sigma, sigma, variance.second / (2 * sigma));
    }
    return corner;
  }

  std::size_t hubs_;
  PairLayout layout_;
  PairTable<std::size_t> entry_of_;  // by hubs
  std::vector<std::array<std::size_t, 2>> cells_;
  std::vector<Entry> entries_;
  std::vector<double> weights_;
  ByHub pull_{};  // the precision times each hub's excess over the sum of its centres
  std::vector<Line> lines_;
  std::size_t next_line_ = 0;
  double moves_ = 0;
  RandomStream random_{1, 0, Purpose::kMoves};
};

// Whether what a node of class `a` leaves to these classes is too small a count to be Gaussian.
bool has_few_outside(const FreePart& part, const Moments& moments, std::size_t a,
                     std::span<const std::size_t> outside) {
  double mean = 0;
  double variance = 0;
  for (const std::size_t b : outside) {
    const double partners = part.partners(a, b);
    if (partners == 0) continue;
    mean += partners * either_way(moments.omega, a, b);
    variance += partners * either_way(moments.sigma, a, b) * either_way(moments.sigma, a, b);
  }
  return mean <= kLeastSpread * std::sqrt(variance);
}

// By ascending degree.
std::vector<Hub> choose_hubs(const FreePart& part, const ExactRows& rows) {
  const std::size_t top = part.classes.size();
  std::vector<std::size_t> order(top);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t a) { return std::pair(part.classes[a].degree, a); });
  const std::size_t nodes = node_count(part.classes);
  std::size_t first = top;
  std::size_t count = 0;
  for (std::size_t place = top; place-- > 0;) {
    const std::size_t a = order[place];
    count += part.classes[a].size;
    if (count > kMostHubs || count + kLeastOthers > nodes) break;
    for (const std::size_t b : std::span(order).subspan(place)) {
      if (part.partners(a, b) > 0 && either_way(rows.shared_leverage, a, b) >= kLeverageSampled)
        first = place;
    }
  }
  // With sides, a larger hub can be left with less than a smaller.
  const auto leaves_few = [&](std::size_t a) {
    return (part.has_sides() || a == order[first]) &&
           has_few_outside(part, rows.moments, a, std::span(order).first(first));
  };
  while (std::ranges::any_of(std::span(order).subspan(first), leaves_few)) ++first;
  std::vector<Hub> hubs;
  for (const std::size_t a : std::span(order).subspan(first)) {
    for (std::size_t rank = 0; rank < part.classes[a].size; ++rank) hubs.push_back({a, rank});
  }
  return hubs;
}

}  // namespace

std::optional<HubCorner> sample_hub_corner(const FreePart& part, const ExactRows& rows,
                                           const Moments& noise_allowed, const Monitor& monitor) {
  const std::vector<Hub> hubs = choose_hubs(part, rows);
  if (hubs.size() < 2) return std::nullopt;
  const auto precision = outside_precision(part, rows.acting_variance, hubs);
  if (!precision) return std::nullopt;
  CornerChain chain(part, rows, hubs, noise_allowed, *precision);
  if (!chain.has_work()) return std::nullopt;
  chain.run(kTrialMoves / 4, monitor);
  double moves = kTrialMoves;
  const auto nodes = static_cast<double>(node_count(part.classes));
  for (double left = std::min(kMostMoves, nodes * kMostMovesForEachNode) - moves; true;
       left -= moves) {
    HubCorner corner = chain.run(moves, monitor);
    double shortfall = 0;
    for (const auto& [a, b] : corner.cells) {
      for (const auto& [name, field] : kMomentFields) {
        const double allowed = (noise_allowed.*field)(a, b) * (rows.moments.*field)(a, b);
        shortfall = std::max(shortfall, (corner.standard_errors.*field)(a, b) / allowed);
      }
    }
    if (shortfall <= 1 || left < 1.5 * moves) return corner;
    moves = std::min(moves * shortfall * shortfall * kSpareMoves, left);
  }
}

}  // namespace mgmoments::estimators
