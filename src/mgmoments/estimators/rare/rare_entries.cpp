#include "mgmoments/estimators/rare/rare_entries.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "mgmoments/estimators/rare/marked_chain.hpp"

// By detailed balance, the mean chances with which the mark passes between two nearby cells, one
// way and back, give the ratio of their omegas. Least squares joins those ratios up, and the number
// of edges sets their scale. Unlike counting visits, that need not wait for the mark to cross the
// table.

namespace mgmoments::estimators {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

constexpr std::size_t kMostMarkedCells = 8000;
constexpr std::size_t kMostMarkedNodes = 1024;
constexpr double kRareChance = 0.01;
constexpr std::size_t kReach = 2;  // of the offers that are kept, in classes
constexpr std::size_t kOfferBatches = 32;
constexpr double kLeastFlow = 4;
constexpr double kLeastFlowOfCell = 40;
constexpr double kWeightOfGuess = 1e-3;
constexpr std::array kSharesOfRounds{0.05, 0.1, 0.85};

struct OfferSums {
  float offers = 0;
  float flow = 0;
};

class Offers {
 public:
  explicit Offers(const FreePart& part)
      : part_(part),
        layout_(part.pairs().layout()),
        sums_(kOfferBatches, std::vector<OfferSums>(layout_.size() * 2 * 2 * kReach)) {}

  void add(const MarkedChain::Offer& offer, std::size_t batch) {
    const std::size_t distance = std::max(offer.from, offer.to) - std::min(offer.from, offer.to);
    if (distance == 0 || distance > kReach) return;
    OfferSums& sums = sums_[batch][slot(offer.from, offer.to, offer.other)];
    ++sums.offers;
    sums.flow += static_cast<float>(offer.chance);
  }

  // Corrects the guess, and gives its relative errors.
  ClassMatrix correct(ClassMatrix& guess, double edges) const {
    const auto cells = static_cast<Index>(layout_.size());
    // The right side of the normal equations, and then each batch's part in its noise.
    Eigen::MatrixXd sides = Eigen::MatrixXd::Zero(cells, 1 + kOfferBatches);
    VectorXd flows = VectorXd::Zero(cells);
    std::vector<Eigen::Triplet<double>> terms;
    terms.reserve(cells);
    for (Index cell = 0; cell < cells; ++cell) terms.emplace_back(cell, cell, 1e-8);
    for_each_link(guess, [&](std::size_t from, std::size_t to, std::size_t other) {
      const Passage there = passage(from, to, other);
      const Passage back = passage(to, from, other);
      const bool is_known = std::min(there.flow, back.flow) >= kLeastFlow;
      const double weight = is_known ? 1 / (1 / there.flow + 1 / back.flow) : kWeightOfGuess;
      const Index first = cell_of(from, other);
      const Index second = cell_of(to, other);
      terms.insert(terms.end(), {{static_cast<int>(first), static_cast<int>(first), weight},
                                 {static_cast<int>(second), static_cast<int>(second), weight},
                                 {static_cast<int>(second), static_cast<int>(first), -weight},
                                 {static_cast<int>(first), static_cast<int>(second), -weight}});
      if (!is_known) return;
      sides.row(second) += weight * (there.logs - back.logs);
      sides.row(first) -= weight * (there.logs - back.logs);
      flows(first) += weight;
      flows(second) += weight;
    });
    Eigen::SparseMatrix<double> laplacian(cells, cells);
    laplacian.setFromTriplets(terms.begin(), terms.end());
    const Eigen::MatrixXd logs = Eigen::SimplicialLDLT<decltype(laplacian)>(laplacian).solve(sides);

    VectorXd shares = VectorXd::Zero(cells);  // of the edges
    part_.pairs().for_each([&](std::size_t a, std::size_t b) {
      guess(a, b) *= std::exp(logs(cell_of(a, b), 0));
      shares(cell_of(a, b)) = static_cast<double>(part_.count(a, b)) * guess(a, b);
    });
    const double scale = edges / shares.sum();
    shares /= shares.sum();
    const Eigen::RowVectorXd common = shares.transpose() * logs;
    const double unseen = (flows.array() < kLeastFlowOfCell).select(shares, 0).sum();
    return part_.pairs().tabulate([&](std::size_t a, std::size_t b) {
      const Index cell = cell_of(a, b);
      guess(a, b) *= scale;
      if (flows(cell) < kLeastFlowOfCell) return HUGE_VAL;
      return (logs.row(cell) - common).tail<kOfferBatches>().norm() + unseen;
    });
  }

 private:
  struct Passage {
    double flow = 0;
    // The log of its rate for each pair of nodes, and each batch's part in that log's noise.
    Eigen::Matrix<double, 1, 1 + kOfferBatches> logs;
  };

  Index cell_of(std::size_t a, std::size_t b) const {
    return static_cast<Index>(layout_.index(std::max(a, b), std::min(a, b)));
  }

  std::size_t slot(std::size_t from, std::size_t to, std::size_t other) const {
    const std::size_t end =
        2 * static_cast<std::size_t>(cell_of(from, other)) + (from > other ? 1 : 0);
    return end * 2 * kReach + (to > from ? kReach + to - from : from - to) - 1;
  }

  template <typename Visit>
  void for_each_link(const ClassMatrix& guess, Visit visit) const {
    const std::size_t classes = part_.classes.size();
    const auto is_free = [&](std::size_t a, std::size_t b) {
      return part_.partners(a, b) > 0 && either_way(guess, a, b) > 0;
    };
    for (std::size_t other = 0; other < classes; ++other) {
      for (std::size_t from = 0; from < classes; ++from) {
        for (std::size_t to = from + 1; to <= from + kReach && to < classes; ++to) {
          if (is_free(from, other) && is_free(to, other)) visit(from, to, other);
        }
      }
    }
  }

  Passage passage(std::size_t from, std::size_t to, std::size_t other) const {
    std::array<OfferSums, kOfferBatches> batches;
    std::ranges::transform(sums_, batches.begin(),
                           [at = slot(from, to, other)](const auto& all) { return all[at]; });
    Passage found{};
    double offers = 0;
    for (const OfferSums& sums : batches) {
      offers += sums.offers;
      found.flow += sums.flow;
    }
    if (found.flow < kLeastFlow) return found;
    const double share =
        part_.partners(from, other) / static_cast<double>(part_.classes[other].size);
    found.logs(0) = std::log(share * found.flow / offers);
    for (Index batch = 0; const OfferSums& sums : batches) {
      found.logs(++batch) = sums.flow / found.flow - sums.offers / offers;
    }
    return found;
  }

  const FreePart& part_;
  PairLayout layout_;
  std::vector<std::vector<OfferSums>>
      sums_;  // by batch, and then by cell, the end that moves, and where to
};

// Of the edges, or else of the gaps.
RareEntries sample_chances(const FreePart& part, const ClassMatrix& omega,
                           std::span<const Edge> graph, bool of_gaps, double nanoseconds,
                           const Monitor& monitor) {
  double pairs = 0;
  RareEntries found{part.pairs().tabulate([&](std::size_t a, std::size_t b) {
                      if (!part.is_free(a, b)) return 0.0;
                      pairs += static_cast<double>(part.count(a, b));
                      return of_gaps ? std::max(1 - omega(a, b), 1e-17)
                                     : std::max(omega(a, b), 1e-150);
                    }),
                    {}};
  const auto edges = static_cast<double>(edge_count(part.classes));
  MarkedChain chain(part, graph, of_gaps);
  for (const double share : kSharesOfRounds) {
    Offers offers(part);
    for (std::size_t batch = 0; batch < kOfferBatches; ++batch) {
      report(monitor, "sampling", "the rare entries");
      for (double left = share * nanoseconds / kOfferBatches; left > 0;) {
        const MarkedChain::Offer offer = chain.step(found.omega);
        left -= offer.nanoseconds;
        if (offer.to < part.classes.size()) offers.add(offer, batch);
      }
    }
    found.standard_errors = offers.correct(found.omega, of_gaps ? pairs - edges : edges);
  }
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    double& error = found.standard_errors(a, b);
    // So that a few of them reach as far as a few errors of the logarithm.
    error = found.omega(a, b) * std::expm1(6 * error) / 6;
    if (of_gaps) found.omega(a, b) = 1 - found.omega(a, b);
  });
  return found;
}

bool has_rare(const FreePart& part, const ClassMatrix& omega, bool gaps) {
  bool found = false;
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    found = found || (part.is_free(a, b) && (gaps ? 1 - omega(a, b) : omega(a, b)) < kRareChance);
  });
  return found;
}

}  // namespace

bool has_rare_entries(const FreePart& part, const ClassMatrix& omega) {
  return part.model.is_simple() && !part.model.has_loops() &&
         omega.cells().size() <= kMostMarkedCells && node_count(part.classes) <= kMostMarkedNodes &&
         (has_rare(part, omega, false) || has_rare(part, omega, true));
}

RareEntries sample_rare_entries(const FreePart& part, const ClassMatrix& omega,
                                std::span<const Edge> graph, double nanoseconds,
                                const Monitor& monitor) {
  if (const bool gaps = has_rare(part, omega, true); gaps != has_rare(part, omega, false)) {
    return sample_chances(part, omega, graph, gaps, nanoseconds, monitor);
  }
  // The promise is tighter for omega than for sigma, which alone needs the gaps.
  RareEntries found = sample_chances(part, omega, graph, false, 0.8 * nanoseconds, monitor);
  const RareEntries gaps = sample_chances(part, omega, graph, true, 0.2 * nanoseconds, monitor);
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (!std::isfinite(gaps.standard_errors(a, b)) ||
        found.standard_errors(a, b) <= gaps.standard_errors(a, b))
      return;
    found.omega(a, b) = gaps.omega(a, b);
    found.standard_errors(a, b) = gaps.standard_errors(a, b);
  });
  return found;
}

}  // namespace mgmoments::estimators
