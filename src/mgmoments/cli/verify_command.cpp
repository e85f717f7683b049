#include "mgmoments/cli/commands.hpp"

namespace mgmoments::cli {

void add_verify_command(CLI::App& /*app*/, Context& /*context*/) {}

}  // namespace mgmoments::cli
