#include "mgmoments/cli/commands.hpp"

namespace mgmoments::cli {

void add_estimate_command(CLI::App& /*app*/, Context& /*context*/) {}

}  // namespace mgmoments::cli
