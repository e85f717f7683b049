#include "mgmoments/bench/suite/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "mgmoments/bench/scoring/external.hpp"

namespace mgmoments::bench {
namespace {

/// A list of distinct entries of the registry.
template <typename Entry>
std::vector<std::string> names_in(const Setting& list, const Registry<Entry>& registry) {
  std::vector<std::string> names;
  for (const Setting& element : list.elements()) {
    std::string name = element.text();
    element.blame("", [&] { registry.at(name); });
    if (std::ranges::find(names, name) != names.end()) {
      throw element.error(fmt::format("'{}' is listed twice", name));
    }
    names.push_back(std::move(name));
  }
  return names;
}

void refuse_both(const Setting& table, std::string_view first, std::string_view second) {
  if (table.find(first) && table.find(second)) {
    throw table.at(second).error(fmt::format("give either '{}' or '{}'", first, second));
  }
}

/// A key that is absent, true, false or a table: whether it is on.
bool is_on(const std::optional<Setting>& setting) {
  return setting && (setting->is_table() || setting->flag());
}

/// Checks the keys that exclude each other, and spells the samplers one way.
Setting normalized(Setting table) {
  refuse_both(table, "sampler", "samplers");
  refuse_both(table, "accuracy", "draws");
  if (const auto list = table.find("samplers")) {
    const std::vector<Setting> samplers = list->elements();
    table.put((samplers.size() == 1 ? samplers.front() : *list).renamed("sampler"));
  }
  return table;
}

}  // namespace

Keys sampling_keys() {
  return {"seed", "sampler", "samplers", "accuracy", "draws", "chains", "time_limit"};
}

Keys inherited_keys() {
  Keys keys = sampling_keys();
  keys.insert(keys.end(), {"shape", "model", "loops", "estimators", "profile"});
  return keys;
}

Setting with_defaults(Setting case_table, const Setting& suite_table) {
  Setting table = normalized(std::move(case_table));
  const Setting defaults = normalized(suite_table);
  const bool own_accuracy = table.find("accuracy").has_value();
  for (const std::string& key : inherited_keys()) {
    const auto inherited = defaults.find(key);
    if (!inherited || (key == "draws" && own_accuracy)) continue;
    if (!table.find(key)) {
      table.put(*inherited);
    } else if (key == "accuracy" && inherited->is_table() && table.at(key).is_table()) {
      Setting accuracy = *inherited;
      for (const Setting& bound : table.at(key).members()) accuracy.put(bound);
      table.put(accuracy);
    }
  }
  return table;
}

bool asks_to_resolve(const Setting& table) {
  const auto accuracy = table.find("accuracy");
  if (!accuracy || !accuracy->is_text()) return false;
  if (accuracy->text() == "resolve") return true;
  throw accuracy->error(
      R"('accuracy' must be "resolve", or a table such as { mean_error = 0.001 })");
}

runs::SampleOptions read_sampling(const Setting& table, const samplers::Registry& samplers) {
  runs::SampleOptions options;
  for (const Setting& member : table.members()) {
    const std::string& key = member.key();
    if (key == "seed") options.seed = member.whole(0);
    if (key == "chains") options.chains = member.whole(1);
    if (key == "draws") options.draws = member.whole(1);
    if (key == "time_limit") options.time_limit = member.positive_number();
    if (key == "sampler" && member.text() != samplers::kAutoSampler) {
      options.sampler = names_in(member, samplers).front();
    }
  }
  if (asks_to_resolve(table)) {
    constexpr double kSecondsToResolve = 60;
    options.accuracy = {0.01, 0.1};
    options.time_limit = options.time_limit.value_or(kSecondsToResolve);
  } else if (const auto accuracy = table.find("accuracy")) {
    accuracy->allow({"mean_error", "max_error"});
    for (const Setting& bound : accuracy->members()) {
      Accuracy& asked = options.accuracy;
      (bound.key() == "mean_error" ? asked.mean_error : asked.max_error) = bound.positive_number();
    }
  }
  return options;
}

std::vector<std::string> read_estimators(const Setting& table, const Contenders& contenders) {
  const auto list = table.find("estimators");
  return list ? names_in(*list, contenders) : contenders.names();
}

std::optional<ProfileSettings> read_profile(const Setting& table,
                                            const samplers::Registry& samplers) {
  const auto setting = table.find("profile");
  if (!is_on(setting)) return std::nullopt;
  ProfileSettings profile;
  if (!setting->is_table()) return profile;
  setting->allow({"samplers", "seconds", "repeats"});
  for (const Setting& member : setting->members()) {
    if (member.key() == "samplers") profile.samplers = names_in(member, samplers);
    if (member.key() == "seconds") profile.seconds = member.positive_number();
    if (member.key() == "repeats") profile.repeats = member.whole(1, kMaxRepeats);
  }
  return profile;
}

std::optional<analysis::VignetteOptions> read_vignette(const Setting& table,
                                                       const estimators::Registry& estimators) {
  const auto setting = table.find("vignette");
  if (!is_on(setting)) return std::nullopt;
  analysis::VignetteOptions vignette;
  if (!setting->is_table()) return vignette;
  setting->allow({"nulls", "max_groups", "starts"});
  for (const Setting& member : setting->members()) {
    if (member.key() == "nulls") vignette.nulls = names_in(member, estimators);
    if (member.key() == "max_groups") vignette.max_groups = member.whole(2);
    if (member.key() == "starts") vignette.starts = member.whole(1);
  }
  if (vignette.nulls.empty()) throw setting->error("'nulls' is an empty list");
  return vignette;
}

void add_externals(const Setting& suite_table, const std::filesystem::path& folder,
                   Contenders& contenders) {
  const auto externals = suite_table.find("external");
  if (!externals) return;
  for (const Setting& external : externals->members()) {
    external.allow({"command", "by_degree", "time_limit"});
    const Setting command = external.at("command");
    if (!command.is_list() || command.elements().empty()) {
      throw command.error(
          R"('command' must be a list of words, such as ["python3", "mine.py", "{output}"])");
    }
    Process process{{}, std::filesystem::absolute(folder), std::nullopt};
    for (const Setting& word : command.elements()) process.arguments.push_back(word.text());
    if (const auto limit = external.find("time_limit")) {
      process.time_limit = limit->positive_number();
    }
    const auto by_degree = external.find("by_degree");
    const Indexing indexing =
        by_degree && by_degree->flag() ? Indexing::kByClass : Indexing::kByNode;
    command.blame("",
                  [&] { contenders.add(external_contender(external.key(), process, indexing)); });
  }
}

}  // namespace mgmoments::bench
