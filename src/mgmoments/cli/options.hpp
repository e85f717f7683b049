#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <string>

namespace mgmoments::cli {

/// For `option->transform(whole_number(least))`: CLI11 alone reads 010 as 8, and wraps -1.
inline CLI::Validator whole_number(std::uint64_t least = 0) {
  return {[least](std::string& text) -> std::string {
            std::uint64_t value = 0;
            const char* end = text.data() + text.size();
            const auto parsed = std::from_chars(text.data(), end, value);
            if (parsed.ec != std::errc{} || parsed.ptr != end || value < least) {
              return "'" + text + "' is not a whole number of " + std::to_string(least) +
                     " or more";
            }
            text = std::to_string(value);
            return {};
          },
          ""};
}

inline void add_seed_option(CLI::App& command, std::uint64_t& seed) {
  command.add_option("--seed", seed, "Seed of every random choice")
      ->transform(whole_number())
      ->capture_default_str();
}

inline void add_threads_option(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Threads (default: every core); never changes a result")
      ->transform(whole_number(1))
      ->check(CLI::Range(1, 4096).description(""));
}

inline void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON object in place of the table");
}

inline void add_force_flag(CLI::App& command, bool& force) {
  command.add_flag("--force", force, "Replace an existing output");
}

}  // namespace mgmoments::cli
