#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "mgmoments/runs/agreement.hpp"
#include "mgmoments/runs/sample.hpp"

namespace mgmoments::runs {

struct VerifyOptions {
  int threads = 0;
  Ranks* ranks = nullptr;
  const Network* input = nullptr;  ///< what the result should have been made from
};

struct Verdict {
  /// False where this build lacks the result's stream version, and compared within the error bars.
  bool bit_for_bit = true;
  std::string reason;                       ///< why not bit for bit
  std::vector<MomentAgreement> agreements;  ///< likewise only then
  std::vector<std::string> differences;
  /// A run that stopped short can be reproduced too, so this is apart from verified().
  bool converged = false;
  std::vector<std::string> notes;  ///< why it has not
  std::vector<std::string> not_checked;

  bool verified() const { return differences.empty(); }
};

/// Recomputes a ground truth from its own record, at about the cost it first had, and compares.
/// A stop throws Interrupted. Only rank 0 calls this, while the others are in serve_runs().
Verdict verify(const Result& stored, const VerifyOptions& options,
               const samplers::Registry& samplers, const Monitor& monitor = {});

nlohmann::ordered_json verdict_json(const Verdict& verdict, const Result& stored);

}  // namespace mgmoments::runs
