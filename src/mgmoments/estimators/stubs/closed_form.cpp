#include "mgmoments/estimators/stubs/closed_form.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "mgmoments/estimators/stubs/weight_sums.hpp"

namespace mgmoments::estimators {
namespace {

// One entry of a uniform matching. docs/estimators.md has the three laws.
class MatchedEntry {
 public:
  MatchedEntry(const FreePart& part, double edges, std::size_t a, std::size_t b)
      : form_(part.has_sides()  ? Form::kTable
              : part.is_loop(a) ? Form::kLoop
                                : Form::kEdge),
        edges_(edges),
        d_(static_cast<double>(part.classes[part.is_loop(a) ? b : a].degree)),
        e_(static_cast<double>(part.classes[b].degree)),
        limit_(part.limit(a, b)) {}

  double mean() const {
    if (form_ == Form::kTable) return d_ * e_ / edges_;
    return d_ * (form_ == Form::kLoop ? (d_ - 1) / 2 : e_) / (2 * edges_ - 1);
  }

  double variance() const {
    if (form_ == Form::kTable) {
      return mean() * (edges_ - d_) * (edges_ - e_) / (edges_ * (edges_ - 1));
    }
    const double stubs = 2 * edges_;
    const double kept = form_ == Form::kLoop
                            ? (stubs - d_) * (stubs - d_ - 1)
                            : (stubs - 3) * (stubs - d_ - e_) + 2 * (d_ - 1) * (e_ - 1);
    return mean() * kept / ((stubs - 1) * (stubs - 3));
  }

  double upper_tail(Degree weight) const {
    if (weight > limit_) return 0;
    NarrowLaw law{mean(), limit_};
    if (law.is_sure(weight)) return 1;
    const double others = 2 * edges_ - d_ - e_;
    if (form_ == Form::kEdge) {
      // Few other stubs leave the entry's parity all but fixed, and only its limit knows which.
      const double gain = std::max(others / std::sqrt(d_ * e_), others * others / (d_ * e_));
      law.run_up = others > 0 ? 40 / std::log1p(gain) : static_cast<double>(limit_);
    }
    const auto below = [&](double w, double next, double second) {
      if (form_ == Form::kLoop) {
        return next * 4 * (w + 1) * (edges_ - d_ + w + 1) / ((d_ - 2 * w) * (d_ - 2 * w - 1));
      }
      const double ways = form_ == Form::kTable ? next * (edges_ - d_ - e_ + w + 1)
                                                : next * others + second * (w + 2);
      return ways * ((w + 1) / ((d_ - w) * (e_ - w)));
    };
    return law.sum(weight, below).tail;
  }

 private:
  enum class Form { kTable, kEdge, kLoop };

  Form form_;
  double edges_;
  double d_;  // the two degrees
  double e_;
  Degree limit_;
};

}  // namespace

PartEstimate closed_form(const FreePart& part, const Monitor& monitor) {
  const auto edges = static_cast<double>(edge_count(part.classes));
  const ClassMatrix blank = part.pairs().table(kNoPair);
  Moments moments{blank, blank, blank, {}};
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (b == 0 && a % 64 == 63) report(monitor, "summing");
    const MatchedEntry entry(part, edges, a, b);
    moments.omega(a, b) = entry.mean();
    moments.chi(a, b) = entry.upper_tail(1);
    moments.sigma(a, b) = std::sqrt(entry.variance());
  });
  return {std::move(moments),
          [kept = std::make_shared<const FreePart>(part), edges](std::size_t a, std::size_t b,
                                                                 Degree weight) {
            return MatchedEntry(*kept, edges, a, b).upper_tail(weight);
          },
          true};
}

}  // namespace mgmoments::estimators
