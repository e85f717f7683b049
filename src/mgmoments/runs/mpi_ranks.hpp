#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "mgmoments/runs/ranks.hpp"

namespace mgmoments::runs {

bool built_with_mpi();

/// The ranks that mpirun or srun started, or else this process alone, which never starts MPI.
/// Call it once. When rank 0 destroys its Ranks, the others return from serve_runs().
std::unique_ptr<Ranks> join_ranks(const std::function<void(std::string_view)>& note);

}  // namespace mgmoments::runs
