#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "mgmoments/bench/report/report.hpp"
#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/standings_text.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/cli/text_table.hpp"
#include "mgmoments/io/output_file.hpp"

namespace mgmoments::cli {

void add_report_command(CLI::App& app, Context& context) {
  struct Arguments {
    std::string folder;
    std::string table;
    bool force = false;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand(
      "report", "Rebuild report.html and its figures' CSV files from a folder, without sampling");
  command.add_option("DIR", arguments->folder, "The output folder of `run` or `profile`")
      ->required();
  command
      .add_option("--table", arguments->table,
                  "Write only the table of errors and times, as .tex or .md")
      ->type_name("FILE");
  add_force_flag(command, arguments->force);
  add_json_flag(command, arguments->json);

  command.callback([arguments, &context] {
    if (!arguments->table.empty()) {
      const std::string text =
          paper_table(bench::read_results(arguments->folder).cases, arguments->table);
      io::OutputFile(arguments->table, arguments->force).write_text(text);
      if (arguments->json) {
        print_summary({{"table", arguments->table}}, true);
      } else {
        fmt::print("Wrote {}\n", printable(arguments->table));
      }
      return;
    }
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
