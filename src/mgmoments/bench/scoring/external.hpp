#pragma once

#include <string>

#include "mgmoments/bench/scoring/contender.hpp"
#include "mgmoments/bench/scoring/errors.hpp"
#include "mgmoments/bench/scoring/process.hpp"

namespace mgmoments::bench {

/// A user's program as an estimator, with the placeholders of docs/suites.md in its arguments.
/// {output} is the file where it must leave its matrix.
/// Throws InputError if there is no such program, or no {output}.
Contender external_contender(std::string name, const Process& process, Indexing indexing);

}  // namespace mgmoments::bench
