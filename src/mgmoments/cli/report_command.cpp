#include "mgmoments/cli/commands.hpp"

namespace mgmoments::cli {

void add_report_command(CLI::App& /*app*/, Context& /*context*/) {}

}  // namespace mgmoments::cli
