#include "mgmoments/cli/commands.hpp"

namespace mgmoments::cli {

void add_test_command(CLI::App& /*app*/, Context& /*context*/) {}

}  // namespace mgmoments::cli
