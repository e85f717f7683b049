#pragma once

#include <string>
#include <vector>

#include "mgmoments/runs/setup.hpp"
#include "mgmoments/samplers/statistics/summary.hpp"

/// From what the chains say of a Problem to a Result on the input's own nodes.
namespace mgmoments::runs {

/// With its names and record, and no moments yet.
Result blank_truth(const Network& network, const Setup& setup);

/// The moments of the only graph there is, with errors of 0.
void fill_single_graph(Result& result);

/// Isolated nodes, which the summary lacks, get zeros.
void fill_from_summary(samplers::Summary summary, const samplers::CellMap& cells, Result& result);

/// Why the errors of a summary cannot be trusted; empty if they can.
std::vector<std::string> shortcomings(const samplers::Summary& summary, bool past_warm_up);

bool within(const Accuracy& reached, const Accuracy& wanted);

}  // namespace mgmoments::runs
