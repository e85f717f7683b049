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
    bool cite = false;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("info", "Show how a network file is read, or what a result file holds");
  add_network_input(command, arguments->input);
  command.get_option("INPUT")->description("A network, a degree sequence or a result file");
  command.add_flag("--cite", arguments->cite,
                   "What to cite for a result file, with a digest of its content");
  add_json_flag(command, arguments->json);
  command.callback([arguments] {
    const auto& [path, options] = arguments->input;
    print_summary(arguments->cite ? io::citation_of(path) : io::summarize_file(path, options),
                  arguments->json);
  });
}

}  // namespace mgmoments::cli
