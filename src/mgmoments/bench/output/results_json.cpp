#include "mgmoments/bench/output/results_json.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>
#include <type_traits>

#include "mgmoments/bench/standings.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/io/summary.hpp"

namespace mgmoments::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 4> spellings(Status /*of*/) {
  return {"done", "unconverged", "failed", "not_run"};
}

constexpr std::array<std::string_view, 3> spellings(TimeToBeat::Kind /*of*/) {
  return {"measured", "extrapolated", "at_least"};
}

// Each record lists its fields once, for writing and reading alike: field(key, member).

template <typename Record, typename Type>
concept Is = std::is_same_v<std::remove_const_t<Record>, Type>;

void list_fields(Is<Failure> auto& of, auto& field) {
  field("error", of.error);
  field("skipped", of.skipped);
}

void list_fields(Is<Spread> auto& of, auto& field) {
  field("median", of.median);
  field("min", of.min);
  field("max", of.max);
}

void list_fields(Is<MomentScore> auto& of, auto& field) {
  auto& errors = of.errors;
  field("mean_error", errors.mean.value);
  field("max_error", errors.max.value);
  field("mass_error", errors.mass.value);
  field.if_present("rms_error", errors.rms.value);
  field("noise_floor", errors.noise_floor);
  field("resolved", errors.mean.resolved);
  field("max_resolved", errors.max.resolved);
  field("mass_resolved", errors.mass.resolved);
  field.if_present("rms_resolved", errors.rms.resolved);
  field.if_present("mean_bound", errors.mean.bound);
  field.if_present("max_bound", errors.max.bound);
  field.if_present("mass_bound", errors.mass.bound);
  field.if_present("rms_bound", errors.rms.bound);
  field.if_present("mean_threshold", errors.mean.threshold);
  field.if_present("max_threshold", errors.max.threshold);
  field.if_present("mass_threshold", errors.mass.threshold);
  field.if_present("rms_threshold", errors.rms.threshold);
  field("resolving_accuracy", of.resolving_accuracy);
  field("resolving_draws", of.resolving_draws);
}

template <typename Record>
  requires Is<Record, Score> || Is<Record, RepeatedScore>
void list_fields(Record& of, auto& field) {
  list_fields(of.omega, field);
  field("chi", of.chi);
  field("sigma", of.sigma);
  field("wall_seconds", of.wall_seconds);
  field("cpu_seconds", of.cpu_seconds);
  field("by_node", of.by_node);
  field("notes", of.notes);
  field("file", of.file);
}

void list_fields(Is<Request> auto& of, auto& field) {
  field("mean_error", of.accuracy.mean_error);
  field("max_error", of.accuracy.max_error);
  field("draws", of.draws);
  field("resolve", of.resolve);
}

void list_fields(Is<TruthSummary> auto& of, auto& field) {
  field("sampler", of.sampler);
  field("mean_se", of.mean_se);
  field("max_se", of.max_se);
  field("noise_floor", of.noise_floor);
  field("wall_seconds", of.wall_seconds);
  field("cpu_seconds", of.cpu_seconds);
  field("converged", of.converged);
  field("chains", of.chains);
  field("draws", of.draws);
  field("max_rhat", of.max_rhat);
  field("notes", of.notes);
  field("file", of.file);
  field("reused", of.reused);
  field("asked", of.asked);
}

void list_fields(Is<CaseOrigin> auto& of, auto& field) {
  field("name", of.name);
  field("reading", of.reading);
  field("credit", of.credit);
}

void list_fields(Is<CaseHeading> auto& of, auto& field) {
  field("name", of.name);
  field("status", of.status);
  field.model(of.model);
  field("nodes", of.nodes);
  field("rows", of.rows);
  field("columns", of.columns);
  field("edges", of.edges);
  field("classes", of.classes);
  field("max_degree", of.max_degree);
  field("density", of.density);
  field("source", of.source);
}

void list_fields(Is<Machine> auto& of, auto& field) {
  field("cpu", of.cpu);
  field("cores", of.cores);
  field("memory_bytes", of.memory_bytes);
  field("system", of.system);
}

void list_fields(Is<CurvePoint> auto& of, auto& field) {
  field("draws", of.draws);
  field("warming_up", of.warming_up);
  field("cpu_seconds", of.cpu_seconds);
  field("mean_error", of.mean_error);
  field("resolved", of.resolved);
}

void list_fields(Is<TimeToBeat> auto& of, auto& field) {
  field("cpu_seconds", of.cpu_seconds);
  field("kind", of.kind);
}

void list_fields(Is<ThreadTiming> auto& of, auto& field) {
  field("threads", of.threads);
  field("wall_seconds", of.wall_seconds);
  field("speedup", of.speedup);
}

void list_fields(Is<SolverProfile> auto& of, auto& field) {
  field("residuals", of.residuals);
}

void list_fields(Is<SamplerProfile> auto& of, auto& field) {
  field("curve", of.curve);
  field("to_beat", of.to_beat);
  field("phases", of.phases);
  field("thread_scaling", of.thread_scaling);
  field("peak_memory_bytes", of.peak_memory_bytes);
}

void list_fields(Is<Profile> auto& of, auto& field) {
  list_fields(of.heading, field);
  field("machine", of.machine);
  field("repeats", of.repeats);
  field("threads", of.threads);
  field("truth", of.truth);
  field("estimators", of.estimators);
  field("solver", of.solver);
  field("samplers", of.samplers);
}

void list_fields(Is<Sweep> auto& of, auto& field) {
  field("group", of.group);
  field("parameters", of.parameters);
}

void list_fields(Is<CaseResult> auto& of, auto& field) {
  list_fields(of.heading, field);
  field("sweep", of.sweep);
  field("truth", of.truth);
  if (of.truth) field("estimators", of.estimators);
  field("weights", of.weights);
  field("vignette", of.vignette);
  field("profile", of.profile);
  field("error", of.error);
}

void list_fields(Is<PooledError> auto& of, auto& field) {
  field("error", of.error);
  field("resolved", of.resolved);
}

void list_fields(Is<PooledScore> auto& of, auto& field) {
  field("mean", of.mean);
  field("min", of.min);
  field("max", of.max);
  field("noise_floor", of.noise_floor);
  field("wall_seconds", of.wall_seconds);
  field("cpu_seconds", of.cpu_seconds);
}

void list_fields(Is<Replicates> auto& of, auto& field) {
  field("name", of.name);
  field("cases", of.cases);
  field("estimators", of.estimators);
}

void list_fields(Is<Standing> auto& of, auto& field) {
  field("cases", of.cases);
  field("resolved", of.resolved);
  field("skipped", of.skipped);
  field("failed", of.failed);
  field("typical", of.typical);
  field("worst", of.worst);
  field("worst_case", of.worst_case);
  field("wall_seconds", of.wall_seconds);
}

void list_fields(Is<Standings> auto& of, auto& field) {
  field("verdict", of.verdict);
  field("estimators", of.estimators);
  field("replicates", of.replicates);
}

void list_fields(Is<SuiteResult> auto& of, auto& field) {
  field("suite", of.suite);
  field("title", of.title);
  field("status", of.status);
  field("program_version", of.program_version);
  field("machine", of.machine);
  field("cases", of.cases);
}

class FieldWriter {
 public:
  template <typename Value>
  static Json write(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      return name_of(value);
    } else if constexpr (std::is_aggregate_v<Value>) {
      FieldWriter fields;
      list_fields(value, fields);
      return std::move(fields.object_);
    } else {
      return value;
    }
  }

  template <typename... Values>
  static Json write(const std::variant<Values...>& choice) {
    return std::visit([](const auto& value) { return write(value); }, choice);
  }

  template <typename Value>
  static Json write(const std::vector<Value>& values) {
    Json list = Json::array();
    for (const Value& value : values) list.push_back(write(value));
    return list;
  }

  template <typename Value>
  static Json write(const Named<Value>& values) {
    Json object = Json::object();
    for (const auto& [name, value] : values) object[name] = write(value);
    return object;
  }

  template <typename Value>
  void operator()(const char* key, const Value& value) {
    object_[key] = write(value);
  }

  template <typename Value>
  void operator()(const char* key, const std::optional<Value>& value) {
    if (value) object_[key] = write(*value);
  }

  void if_present(const char* key, const auto& value) { (*this)(key, value); }

  void model(const Model& model) { object_.update(io::summarize(model)); }

 private:
  Json object_ = Json::object();
};

class FieldReader {
 public:
  template <typename Value>
  static void read(const Json& json, Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      constexpr auto kNames = spellings(Value{});
      const auto found = std::ranges::find(kNames, json.get<std::string>());
      if (found == kNames.end()) throw InputError("{} is no status or kind", json.dump());
      value = static_cast<Value>(found - kNames.begin());
    } else if constexpr (std::is_aggregate_v<Value>) {
      FieldReader fields(json);
      list_fields(value, fields);
    } else {
      json.get_to(value);
    }
  }

  static void read(const Json& json, double& number) {
    number = json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
  }

  static void read(const Json& json, Scalar& scalar) {
    if (json.is_number_integer()) {
      scalar = json.get<std::int64_t>();
    } else if (json.is_number()) {
      scalar = json.get<double>();
    } else if (json.is_boolean()) {
      scalar = json.get<bool>();
    } else {
      scalar = json.get<std::string>();
    }
  }

  template <typename Value>
  static void read(const Json& json, Outcome<Value>& outcome) {
    if (json.contains("error")) {
      read(json, outcome.template emplace<Failure>());
    } else {
      read(json, outcome.template emplace<Value>());
    }
  }

  template <typename Value>
  static void read(const Json& json, std::vector<Value>& values) {
    for (const Json& each : json.get_ref<const Json::array_t&>()) read(each, values.emplace_back());
  }

  template <typename Value>
  static void read(const Json& json, Named<Value>& values) {
    for (const auto& [name, each] : json.get_ref<const Json::object_t&>()) {
      read(each, values.emplace_back(name, Value{}).second);
    }
  }

  template <typename Value>
  void operator()(const char* key, Value& value) {
    read(object_.at(key), value);
  }

  template <typename Value>
  void operator()(const char* key, std::optional<Value>& value) {
    if (object_.contains(key)) read(object_[key], value.emplace());
  }

  /// For what the folders of earlier versions lack.
  void if_present(const char* key, auto& value) {
    if (object_.contains(key)) read(object_[key], value);
  }

  void model(Model& model) {
    if (!object_.contains("law")) return;
    const auto name = [&](const char* key) { return object_.at(key).get<std::string>(); };
    model = {parse_shape(name("shape")), parse_law(name("law")), parse_loops(name("loops"))};
  }

 private:
  explicit FieldReader(const Json& object) : object_(object) {}

  const Json& object_;
};

template <typename Record>
Record record_from(const Json& json) {
  try {
    Record record;
    FieldReader::read(json, record);
    return record;
  } catch (const Json::exception& error) {
    throw InputError("{}", error.what());
  }
}

}  // namespace

std::string_view name_of(Status status) {
  return spellings(status).at(static_cast<std::size_t>(status));
}

std::string_view name_of(TimeToBeat::Kind kind) {
  return spellings(kind).at(static_cast<std::size_t>(kind));
}

nlohmann::ordered_json to_json(const SuiteResult& results) {
  Json json = FieldWriter::write(results);
  json["summary"] = FieldWriter::write(standings_of(results.cases));
  return json;
}

nlohmann::ordered_json to_json(const CaseResult& scored) {
  return FieldWriter::write(scored);
}

nlohmann::ordered_json to_json(const Profile& profile) {
  return FieldWriter::write(profile);
}

SuiteResult suite_from_json(const nlohmann::ordered_json& json) {
  return record_from<SuiteResult>(json);
}

CaseResult case_from_json(const nlohmann::ordered_json& json) {
  return record_from<CaseResult>(json);
}

}  // namespace mgmoments::bench
