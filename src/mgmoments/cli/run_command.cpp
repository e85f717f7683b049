#include "mgmoments/cli/commands.hpp"

namespace mgmoments::cli {

void add_run_command(CLI::App& /*app*/, Context& /*context*/) {}

}  // namespace mgmoments::cli
