#include "mgmoments/estimators/counting/simple_counter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <unordered_map>
#include <utility>

namespace mgmoments::estimators {
namespace {

// The recursion is one call deep for each node.
constexpr std::size_t kMostNodesCounted = 2000;
constexpr std::int64_t kWorkOfChoice = 2;
constexpr std::int64_t kWorkOfNewDegrees = 8;

// A degree and a size for each class in turn, ascending. A string is hashed and kept compactly.
using PackedClasses = std::u16string;

class SimpleCounter {
 public:
  explicit SimpleCounter(Work& work) : work_(work) {}

  // Calls visit(taken, graphs) for each way that leaves a graph in which a node of class `own`
  // takes so many neighbours from each class.
  //
  // Taking a larger degree for a smaller never loses the last graph (Kleitman and Wang, 1973). So
  // the choices run from the greediest down, and one that fails rules out those that follow it up
  // to the next change in a larger class.
  template <typename Visit>
  void for_each_choice(PackedClasses others, std::size_t own, Visit visit) {
    --others[2 * own + 1];
    const std::size_t classes = others.size() / 2;
    const auto size = [&](std::size_t c) -> int { return others[2 * c + 1]; };
    std::vector<int> taken(classes);
    int wanted = others[2 * own];
    PackedClasses left;
    for (std::size_t changed = classes; !work_.is_spent();) {
      for (std::size_t c = changed; c-- > 0;) wanted -= taken[c] = std::min(wanted, size(c));
      work_.spend(kWorkOfChoice + static_cast<std::int64_t>(classes / 4));
      remove_neighbours(others, taken, left);
      Count graphs = wanted == 0 ? count(left) : Count();
      const bool possible = !graphs.is_zero();
      if (possible) {
        for (std::size_t c = 0; c < classes; ++c) {
          if (taken[c] > 0 && taken[c] < size(c)) graphs = graphs * binomial(size(c), taken[c]);
        }
        visit(taken, graphs);
      }
      const std::size_t lowest = possible ? 0 : changed + 1;
      int room = 0;
      for (changed = 0; changed < classes; ++changed) {
        if (changed >= lowest && taken[changed] > 0 && room > wanted) break;
        room += size(changed);
        wanted += taken[changed];
      }
      if (changed == classes) return;
      --taken[changed];
      ++wanted;
    }
  }

 private:
  static void remove_neighbours(const PackedClasses& from, const std::vector<int>& taken,
                                PackedClasses& to) {
    to.clear();
    const auto append = [&to](int degree, int size) {
      if (degree == 0 || size == 0) return;
      if (to.empty() || to[to.size() - 2] != degree) to += {static_cast<char16_t>(degree), 0};
      to.back() = static_cast<char16_t>(to.back() + size);
    };
    for (std::size_t c = 0; c < taken.size(); ++c) {
      append(from[2 * c] - 1, taken[c]);
      append(from[2 * c], from[2 * c + 1] - taken[c]);
    }
  }

  Count count(const PackedClasses& degrees) {
    if (degrees.empty()) return Count(1);
    if (const auto found = known_.find(degrees); found != known_.end()) return found->second;
    work_.spend(kWorkOfNewDegrees + static_cast<std::int64_t>(degrees.size() / 4));
    Count sum;
    for_each_choice(degrees, degrees.size() / 2 - 1,
                    [&sum](const std::vector<int>&, const Count& graphs) { sum += graphs; });
    known_.emplace(degrees, sum);
    return sum;
  }

  const Count& binomial(int size, int chosen) {
    std::vector<Count>& row = binomials_[static_cast<std::size_t>(size)];
    if (row.empty()) row.emplace_back(1);
    for (auto k = static_cast<int>(row.size()); k <= chosen; ++k) {
      row.push_back(row.back() * Count(size - k + 1) / static_cast<double>(k));
    }
    return row[static_cast<std::size_t>(chosen)];
  }

  Work& work_;
  std::unordered_map<PackedClasses, Count> known_;
  std::vector<std::vector<Count>> binomials_{kMostNodesCounted};
};

}  // namespace

std::optional<PartEstimate> count_simple_graphs(const FreePart& part, Work& work) {
  if (node_count(part.classes) > kMostNodesCounted || work.is_spent()) return std::nullopt;
  PackedClasses whole;
  for (const auto& [degree, size, in_degree] : part.with_forced_edges()) {
    whole += {static_cast<char16_t>(degree), static_cast<char16_t>(size)};
  }
  SimpleCounter counter(work);
  // Both are sums of positive terms, so that sigma is accurate where an edge is nearly sure.
  PairTable<Count> joined = part.pairs().table(Count());
  PairTable<Count> apart = joined;
  Count all;
  for (std::size_t a = part.classes.size(); a-- > 0;) {
    all = Count();
    counter.for_each_choice(whole, a, [&](const std::vector<int>& taken, const Count& graphs) {
      all += graphs;
      for (std::size_t b = 0; b < part.pairs().row_end(a); ++b) {
        const double partners = part.pairs().partners(a, b);
        joined(a, b) += graphs * (taken[b] / partners);
        apart(a, b) += graphs * ((partners - taken[b]) / partners);
      }
    });
    if (work.is_spent()) return std::nullopt;
  }
  const auto share = [&](const PairTable<Count>& counts, std::size_t a, std::size_t b) {
    if (!part.is_free(a, b)) return 0.0;
    return std::clamp(counts(a, b) / all, std::numeric_limits<double>::min(), 1.0);
  };
  Moments moments;
  moments.chi = moments.omega =
      part.pairs().tabulate([&](std::size_t a, std::size_t b) { return share(joined, a, b); });
  moments.sigma = part.pairs().tabulate([&](std::size_t a, std::size_t b) {
    return std::sqrt(share(joined, a, b) * share(apart, a, b));
  });
  TailFunction tail = [chi = moments.chi](std::size_t a, std::size_t b, Degree) {
    return chi(a, b);
  };
  return PartEstimate{std::move(moments), std::move(tail), all};
}

}  // namespace mgmoments::estimators
