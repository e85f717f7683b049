#include "mgmoments/estimators/refinement/row_law.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <ranges>

// The chance of the row's sum is a contour integral of its generating function, over a shift t of
// all the log-odds. A moment given that sum is the mean, along the contour, of the shifted moment.

namespace mgmoments::estimators {
namespace {

using Complex = std::complex<double>;

constexpr double kLeastLogWeight = -18;
constexpr int kMostCirclePoints = 64;
constexpr double kDescentStep = 0.25;
constexpr int kDescentPoints = 24;
constexpr int kMostNewtonSteps = 200;

// These keep their relative accuracy near 0, and skip the library's care for infinities.
Complex complex_expm1(Complex t) {
  const double half_sine = std::sin(t.imag() / 2);
  const double grown = std::expm1(t.real());
  return {grown - 2 * half_sine * half_sine * (1 + grown), (1 + grown) * std::sin(t.imag())};
}

Complex complex_log1p(Complex z) {
  if (std::norm(z) < 1e-6) return z * (1.0 - z * (0.5 - z * (1.0 / 3 - z * 0.25)));
  return {std::log1p(std::max(2 * z.real() + std::norm(z), -1 + 1e-16)) / 2,
          std::atan2(z.imag(), 1 + z.real())};
}

Complex quotient(Complex top, Complex bottom) {
  return top * std::conj(bottom) / std::norm(bottom);
}

struct ContourPoint {
  Complex growth;  // exp(t) - 1
  Complex weight;
};

class RowIntegral {
 public:
  RowIntegral(EntryLaw law, const std::vector<RowEntries>& entries, double degree)
      : law_(law), entries_(entries), degree_(degree), means_(entries.size()) {
    find_saddle();
  }

  std::vector<EntryInRow> moments() const {
    const std::vector<ContourPoint> points = contour();
    const auto heaviest =
        static_cast<std::size_t>(std::ranges::max_element(means_) - means_.begin());
    std::vector<Sums> sums(means_.size());
    Sums others;  // of the whole row but one heaviest entry
    double mass = 0;
    std::array<double, 2> growth{};  // of an edge and of a loop
    for (const ContourPoint& point : points) {
      Complex others_rise = 0;
      Complex others_variance = 0;
      for (std::size_t k = 0; k < means_.size(); ++k) {
        const Complex rise = mean_rise(k, point.growth);
        const Complex variance = law_.variance(means_[k] + rise);
        sums[k].add(point.weight, rise, variance);
        const double count = entries_[k].count - (k == heaviest ? 1 : 0);
        others_rise += count * ends(k) * rise;
        others_variance += count * ends(k) * ends(k) * variance;
      }
      others.add(point.weight, others_rise, others_variance);
      mass += point.weight.real();
      growth[0] += (point.weight * point.growth).real();
      growth[1] += (point.weight * point.growth * (2.0 + point.growth)).real();
    }
    std::vector<EntryInRow> row;
    for (std::size_t k = 0; k < means_.size(); ++k) {
      const double mean = means_[k] + sums[k].rise / mass;
      // An entry that dominates its row keeps only the variance of the others.
      const bool dominates =
          k == heaviest && 2 * ends(k) * ends(k) * law_.variance(means_[k]) > variance_;
      const double rise = growth.at(entries_[k].ends == 2 ? 1 : 0) / mass;
      row.push_back(
          {means_[k], mean, is_geometric() ? law_.odds(means_[k]) * (1 + rise) : mean,
           dominates ? others.variance(mass) / (ends(k) * ends(k)) : sums[k].variance(mass)});
    }
    return row;
  }

 private:
  struct Sums {
    double rise = 0;
    double square = 0;

    void add(Complex weight, Complex mean_rise, Complex own_variance) {
      rise += (weight * mean_rise).real();
      square += (weight * (mean_rise * mean_rise + own_variance)).real();
    }
    double variance(double mass) const { return square / mass - rise * rise / (mass * mass); }
  };

  bool is_geometric() const { return law_.s() > 0; }
  double ends(std::size_t k) const { return entries_[k].ends; }
  Complex own_growth(std::size_t k, Complex growth) const {
    return entries_[k].ends == 1 ? growth : growth * (2.0 + growth);
  }

  // Sets the means for log-odds lowered by `fall` from a largest of 0, and gives their sum.
  double set_means(double top, double fall) {
    double sum = 0;
    variance_ = 0;
    for (std::size_t k = 0; k < means_.size(); ++k) {
      const double cost = std::min(ends(k) * top - entries_[k].log_odds + ends(k) * fall, 700.0);
      means_[k] = 1 / (std::expm1(cost) + (1 - law_.s()));
      sum += entries_[k].count * ends(k) * means_[k];
      variance_ += entries_[k].count * ends(k) * ends(k) * law_.variance(means_[k]);
    }
    return sum;
  }

  // Newton's method on the log of the sum, inside a bracket.
  void find_saddle() {
    const double top =
        std::ranges::max(entries_ | std::views::transform([](const RowEntries& each) {
                           return each.log_odds / each.ends;
                         }));
    double low = is_geometric() ? std::log1p(1 / degree_) / 2 : -800;
    double high = 50;
    double fall = std::max(is_geometric() ? 2 * low : low, -top);
    for (int step = 0; step < kMostNewtonSteps; ++step) {
      const double sum = set_means(top, fall);
      if (std::abs(sum - degree_) <= 1e-9 * std::sqrt(variance_)) return;
      (sum > degree_ ? low : high) = fall;
      fall += std::log(sum / degree_) * sum / variance_;
      const bool bracketed = low < fall && fall < high;
      if (!bracketed) fall = (low + high) / 2;
    }
  }

  Complex mean_rise(std::size_t k, Complex growth) const {
    growth = own_growth(k, growth);
    return quotient(law_.variance(means_[k]) * growth, 1.0 - law_.s() * means_[k] * growth);
  }

  Complex log_integrand(Complex t, Complex growth) const {
    Complex sum = -degree_ * t;
    for (std::size_t k = 0; k < means_.size(); ++k) {
      sum -= law_.s() * entries_[k].count *
             complex_log1p(-law_.s() * means_[k] * own_growth(k, growth));
    }
    return sum;
  }

  Complex log_slope(Complex growth) const {
    Complex sum = 0;
    for (std::size_t k = 0; k < means_.size(); ++k)
      sum += entries_[k].count * ends(k) * mean_rise(k, growth);
    return sum;
  }

  // The upper half of the contour: the lower is its mirror image.
  std::vector<ContourPoint> contour() const {
    // Equal steps around the circle add in the sums that differ from the degree by their number.
    const double reach = is_geometric() ? 22 * std::max(std::ranges::max(means_),
                                                        ends(means_.size() - 1) * means_.back())
                                        : 0;
    const double half_turn = std::ceil((10 + 7 * std::sqrt(variance_) + reach) / 2);
    const auto at = [&](int point) {
      return Complex(0, std::numbers::pi * (point + 0.5) / half_turn);
    };
    if (is_geometric() && half_turn > kMostCirclePoints) {
      const Complex last = at(kMostCirclePoints / 2);
      if (log_integrand(last, complex_expm1(last)).real() > kLeastLogWeight) return descent();
    }
    std::vector<ContourPoint> points;
    for (int point = 0; point < half_turn; ++point) {
      const Complex growth = complex_expm1(at(point));
      const Complex log_weight = log_integrand(at(point), growth);
      if (log_weight.real() < kLeastLogWeight) break;
      points.push_back({growth, std::exp(log_weight)});
    }
    return points;
  }

  // Where a few heavy entries dominate, the integrand fades too slowly around the circle. Along
  // the path of steepest descent it is exp(-u^2 / 2), for a real u.
  std::vector<ContourPoint> descent() const {
    Complex t = 0;
    Complex direction(0, 1 / std::sqrt(variance_));  // dt / du
    std::vector<ContourPoint> points{{0, direction.imag() / 2}};
    for (int point = 1; point <= kDescentPoints; ++point) {
      const double u = point * kDescentStep;
      Complex move = direction * kDescentStep;
      const double longest = 2 * std::abs(move);
      Complex growth;
      for (int step = 0; step < kMostNewtonSteps; ++step) {
        if (std::abs(move) > longest) move *= longest / std::abs(move);
        t = {t.real() + move.real(), std::max(t.imag() + move.imag(), t.imag() / 2)};
        growth = complex_expm1(t);
        const Complex excess = log_integrand(t, growth) + u * u / 2;
        const Complex slope = log_slope(growth);
        direction = quotient(-u, slope);
        move = quotient(-excess, slope);
        if (std::abs(excess) < 1e-7) break;
      }
      points.push_back({growth, direction * Complex(0, -std::exp(-u * u / 2))});
    }
    return points;
  }

  EntryLaw law_;
  const std::vector<RowEntries>& entries_;
  double degree_;
  std::vector<double> means_;  // at the saddle
  double variance_ = 0;        // of their sum
};

}  // namespace

std::vector<EntryInRow> condition_row(EntryLaw law, const std::vector<RowEntries>& entries,
                                      double degree) {
  return RowIntegral(law, entries, degree).moments();
}

}  // namespace mgmoments::estimators
