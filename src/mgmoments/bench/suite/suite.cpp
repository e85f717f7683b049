#include "mgmoments/bench/suite/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "mgmoments/bench/profile/profile_case.hpp"
#include "mgmoments/bench/suite/options.hpp"
#include "mgmoments/bench/suite/sources.hpp"

namespace mgmoments::bench {
namespace {

Keys joined(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

/// A bipartite graph has no loops, so a sweep over both leaves out that combination.
bool is_no_model(const SweepPoint& point) {
  const auto chose = [&](std::string_view key, std::string_view text) {
    return std::ranges::any_of(point.chosen, [&](const Setting& choice) {
      return choice.key() == key && choice.text() == text;
    });
  };
  return chose("shape", "bipartite") && chose("loops", "keep");
}

/// Every combination of a case's lists, its generator's included.
std::vector<SweepPoint> case_points(const Setting& table) {
  const Setting source = source_setting(table);
  if (source.key() == "truth") return sweep(table, {"truth"});
  const Keys swept{"input", "shape", "model", "loops", "seed", "sampler"};
  std::vector<SweepPoint> points;
  for (const SweepPoint& own : source.key() == "generator"
                                   ? sweep(source, generator_keys(source))
                                   : std::vector<SweepPoint>{{source, {}}}) {
    Setting resolved = table;
    resolved.put(own.table);
    for (SweepPoint& point : sweep(resolved, swept)) {
      point.chosen.insert(point.chosen.begin(), own.chosen.begin(), own.chosen.end());
      if (!is_no_model(point)) points.push_back(std::move(point));
    }
  }
  return points;
}

/// The case's name, or else what its source suggests. A list of files suggests none.
std::string group_name(const Setting& table) {
  if (const auto name = table.find("name")) {
    if (name->text().empty()) throw name->error("'name' is empty");
    return name->text();
  }
  const Setting source = source_setting(table);
  if (source.key() == "generator") return source.at("kind").text();
  if (source.key() != "input" && source.key() != "truth") return "degrees";
  return source.is_list() ? "" : plain_stem(source.text());
}

class SuiteReader {
 public:
  SuiteReader(Setting root, const std::filesystem::path& file, const SuiteSelection& selection,
              const Methods& methods, const Monitor& monitor)
      : file_(file),
        folder_(file.has_parent_path() ? file.parent_path() : "."),
        root_(std::move(root)),
        selection_(selection),
        methods_(methods),
        monitor_(monitor),
        suite_{plain_stem(file), "", contenders_of(methods), {}} {}

  Suite read() && {
    root_.allow(joined({"title", "case", "external"}, inherited_keys()));
    if (const auto title = root_.find("title")) suite_.title = title->text();
    add_externals(root_, folder_, suite_.contenders);
    check_defaults();
    const auto cases = root_.find("case");
    const auto tables = cases ? cases->elements() : std::vector<Setting>();
    // Every key first: reading the networks takes longer.
    const Keys keys =
        joined({"name", "vignette", "optional"}, joined(source_keys(), inherited_keys()));
    for (const Setting& table : tables) table.allow(keys);
    for (const Setting& table : tables) add_cases(table);
    for (const std::string& name : selection_.cases) require_known(name, names_.contains(name));
    for (const auto& input : selection_.inputs) require_known(input.first, false);
    if (suite_.cases.empty()) throw InputError("{}: there is no [[case]] to run", file_.string());
    return std::move(suite_);
  }

 private:
  /// Even those that every case overrides.
  void check_defaults() const {
    for (const SweepPoint& point : sweep(with_defaults(root_, root_), {"seed", "sampler"})) {
      read_sampling(point.table, methods_.samplers);
    }
    read_estimators(root_, suite_.contenders);
    read_profile(root_, methods_.samplers);
  }

  void require_known(const std::string& name, bool known) const {
    if (known || groups_.contains(name)) return;
    throw InputError("{} has no case named '{}'", file_.string(), name);
  }

  bool is_selected(const std::string& name) const {
    return selection_.cases.empty() || std::ranges::count(selection_.cases, name) > 0;
  }

  /// Whether the case is optional and its file is not there.
  bool is_left_out(const Setting& table) const {
    const auto optional = table.find("optional");
    if (!optional || !optional->flag()) return false;
    const Setting source = source_setting(table);
    return (source.key() == "input" || source.key() == "truth") &&
           !std::filesystem::exists(folder_ / source.text());
  }

  void add_cases(Setting table) {
    const std::string group = group_name(table);
    groups_.insert(group);
    if (const auto input = selection_.inputs.find(group); input != selection_.inputs.end()) {
      table.put("input", std::filesystem::absolute(input->second).string());
    }
    for (const std::string& key : sampling_keys()) {
      if (!table.find("truth") || !table.find(key)) continue;
      throw table.at(key).error(fmt::format("'{}' does not apply: a 'truth' is not sampled", key));
    }
    for (const SweepPoint& point : case_points(with_defaults(table, root_))) {
      Sweep place{group, {}};
      for (const Setting& choice : point.chosen) {
        place.parameters.emplace_back(choice.key(), choice.scalar());
      }
      const std::string name = case_name(place);
      if (!names_.insert(name).second) {
        throw table.error(fmt::format("two cases are named '{}': give each its own 'name'", name));
      }
      suite_.all_names.push_back(name);
      if (!is_selected(name) && !is_selected(group)) continue;
      if (!selection_.inputs.contains(group) && is_left_out(point.table)) {
        monitor_.note(fmt::format(
            "{0}: left out, since its file is absent; give it with --input {1}=PATH", name, group));
        continue;
      }
      suite_.cases.emplace_back(read_case(name, point.table)).sweep = std::move(place);
      if (monitor_.stop_requested()) throw Interrupted();
    }
  }

  Case read_case(const std::string& name, const Setting& table) const {
    const bool sampled = !table.find("truth");
    const runs::SampleOptions sampling =
        sampled ? read_sampling(table, methods_.samplers) : runs::SampleOptions();
    Case read{.name = name,
              .source = read_source(table, folder_, sampling.seed),
              .sampling = sampling,
              .estimators = read_estimators(table, suite_.contenders),
              .profile = read_profile(table, methods_.samplers),
              .vignette = read_vignette(table, methods_.estimators),
              .may_count = !table.find("sampler") && !sampling.draws && !sampling.chains,
              .resolves = sampled && !sampling.draws && asks_to_resolve(table)};
    const Network& network = read.source.network;
    if (read.vignette && !network.graph) {
      throw table.at("vignette").error("a vignette needs edges, and this case has only degrees");
    }
    if (read.vignette && !network.space.model().is_undirected()) {
      throw table.at("vignette")
          .error("a vignette is of an undirected network: `communities` takes any");
    }
    if (read.profile) {
      table.at("profile").blame(
          name, [&] { samplers_to_time(*read.profile, network.space.model(), methods_.samplers); });
    }
    if (sampled) {
      table.blame(name, [&] { runs::check_options(network.space, sampling, methods_.samplers); });
    }
    return read;
  }

  std::filesystem::path file_;
  std::filesystem::path folder_;
  Setting root_;
  const SuiteSelection& selection_;
  const Methods& methods_;
  const Monitor& monitor_;
  Suite suite_;
  std::set<std::string> names_;
  std::set<std::string> groups_;
};

}  // namespace

Suite read_suite(const std::filesystem::path& file, const SuiteSelection& selection,
                 const Methods& methods, const Monitor& monitor) {
  return SuiteReader(Setting::read(file), file, selection, methods, monitor).read();
}

Suite suite_of_keys(const nlohmann::ordered_json& keys, const std::filesystem::path& file,
                    const SuiteSelection& selection, const Methods& methods,
                    const Monitor& monitor) {
  return SuiteReader(Setting::from_json(keys), file, selection, methods, monitor).read();
}

}  // namespace mgmoments::bench
