#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/runs/ranks.hpp"

namespace mgmoments::runs {

bool built_with_mpi();

/// The ranks that mpirun or srun started, if the command `shares_work`, all have the same
/// `arguments`, and no earlier command of the launch has used MPI. Otherwise this process alone.
/// Call it once. When rank 0 destroys its Ranks, the others return from serve_runs().
std::unique_ptr<Ranks> join_ranks(bool shares_work, const std::vector<std::string>& arguments,
                                  const std::function<void(std::string_view)>& note);

}  // namespace mgmoments::runs
