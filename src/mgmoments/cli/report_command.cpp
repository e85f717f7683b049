#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "mgmoments/bench/report/report.hpp"
#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/cli/text_table.hpp"

namespace mgmoments::cli {

void add_report_command(CLI::App& app, Context& context) {
  struct Arguments {
    std::string folder;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand(
      "report", "Rebuild report.html and its figures' CSV files from a folder, without sampling");
  command.add_option("DIR", arguments->folder, "The output folder of `run` or `profile`")
      ->required();
  add_json_flag(command, arguments->json);

  command.callback([arguments, &context] {
    const bench::WrittenReport written = bench::write_report(arguments->folder, context.monitor);
    if (arguments->json) {
      print_summary({{"page", written.page.string()}, {"tables", written.tables}}, true);
    } else {
      fmt::print("Wrote {}, and {} CSV files under figures/ beside it\n",
                 printable(written.page.string()), written.tables);
    }
  });
}

}  // namespace mgmoments::cli
