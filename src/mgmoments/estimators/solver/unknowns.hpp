#pragma once

#include <cstddef>
#include <vector>

#include "mgmoments/estimators/solver/hub_coordinates.hpp"

namespace mgmoments::estimators {

/// The numbers from which the solver's means follow. Each form keeps them accurate where its law
/// needs it. The split must outlive it.
class Unknowns {
 public:
  virtual ~Unknowns() = default;

  /// Gives the means among the rest and with the hub, once the log-odds have fallen by `length`
  /// times `step`, which is in hub coordinates. False outside the law's domain.
  virtual bool try_step(const std::vector<double>& step, double length, ClassMatrix& means,
                        std::vector<double>& with_hub) = 0;
  /// Makes the last point tried the start of the next steps.
  virtual void keep_step() = 0;
  /// Whether that fall is exact at any length, and not to first order only.
  virtual bool steps_are_straight() const { return true; }
};

/// For geometric entries, whose odds can be within 1e-9 of their limit. The unknowns are means: of
/// the hub with each class of the rest and, last, of the two largest nodes of the rest. They fix
/// every other mean through sums of positive terms.
class HubMeans final : public Unknowns {
 public:
  explicit HubMeans(const HubSplit& split);

  bool try_step(const std::vector<double>& step, double length, ClassMatrix& means,
                std::vector<double>& with_hub) override;
  void keep_step() override { kept_ = tried_; }
  bool steps_are_straight() const override { return false; }
  std::vector<double> x() const;

 private:
  const HubSplit& split_;
  std::size_t second_;  // the classes of the second and third largest nodes
  std::size_t third_;
  std::vector<double> kept_;
  std::vector<double> tried_;
  double shift_factor_ = 1;  // the hub's x, squared
};

/// For Bernoulli and Poisson entries: each class's x, with an exponent of its own, since in a
/// nested graph x grows by some factor from each node to the next.
class Fugacities final : public Unknowns {
 public:
  explicit Fugacities(const HubSplit& split);

  bool try_step(const std::vector<double>& step, double length, ClassMatrix& means,
                std::vector<double>& with_hub) override;
  void keep_step() override { kept_ = tried_; }
  std::vector<double> x() const { return unscaled(kept_); }

 private:
  struct Scaled {
    double fraction = 1;
    int exponent = 0;
  };

  static std::vector<double> unscaled(const std::vector<Scaled>& scaled);

  const HubSplit& split_;
  std::vector<Scaled> kept_;  // by class
  std::vector<Scaled> tried_;
};

/// For means of any law that are given: a factor on their odds for each node.
class ScaledMeans final : public Unknowns {
 public:
  /// They are those that try_step() is first handed.
  explicit ScaledMeans(const HubSplit& split);

  bool try_step(const std::vector<double>& step, double length, ClassMatrix& means,
                std::vector<double>& with_hub) override;
  void keep_step() override;

 private:
  const HubSplit& split_;
  ClassMatrix saved_;  // empty while every step can be taken back
  std::vector<double> saved_with_hub_;
  std::vector<double> base_;  // the fall at which those were saved, or else of the last step
  bool starts_anew_ = false;  // from the means last given out
  std::vector<double> kept_;  // the fall in the log-odds so far, in hub coordinates
  std::vector<double> tried_;
};

/// Geometric means of the fitted form, which meet the degrees if those are equal on each side.
ClassMatrix geometric_start(const FreePart& part);

}  // namespace mgmoments::estimators
