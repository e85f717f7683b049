#include <memory>
#include <nlohmann/json.hpp>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/reading_options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/io/summary.hpp"

namespace mgmoments::cli {

void add_info_command(CLI::App& app, Context& /*context*/) {
  struct Arguments {
    NetworkInput input;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("info", "Show how a network file is read, or what a result file holds");
  add_network_input(command, arguments->input);
  command.get_option("INPUT")->description("A network, a degree sequence or a result file");
  add_json_flag(command, arguments->json);
  command.callback([arguments] {
    print_summary(io::summarize_file(arguments->input.path, arguments->input.options),
                  arguments->json);
  });
}

}  // namespace mgmoments::cli
