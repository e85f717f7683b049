#pragma once

#include <functional>
#include <string>

#include "mgmoments/bench/methods.hpp"
#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/result.hpp"

namespace mgmoments::bench {

/// A user's matrix is unfit. The message does not name it: whoever knows its name does.
class BadMatrix : public InputError {
 public:
  using InputError::InputError;
};

/// The estimator is not for the network's model.
class OtherModel : public InputError {
 public:
  using InputError::InputError;
};

/// An estimate, ready to be scored.
struct Submission {
  Result result;         ///< by class; its times are NaN where nobody took them
  Moments by_node = {};  ///< if it came by node: these are scored, and `result` holds their means
};

/// An estimator of any kind: built in, added by a program, or a command or a file of the user's.
struct Contender {
  std::string name;
  std::function<Submission(const Network&, const Monitor&)> submit;
};

using Contenders = Registry<Contender>;

/// Both kinds of estimator in `methods`, which must outlive the answer.
Contenders contenders_of(const Methods& methods);

/// An untimed submission of a user's moments, by class.
Submission submission_by_class(const Network& network, Moments moments);

/// Likewise by node: see node_pairs.hpp. Throws BadMatrix if the rows or columns are plainly in
/// another order than the nodes.
Submission submission_by_node(const Network& network, Moments moments);

}  // namespace mgmoments::bench
