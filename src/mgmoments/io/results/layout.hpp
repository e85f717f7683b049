#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "mgmoments/core/result.hpp"
#include "mgmoments/io/tables/axes.hpp"

// The names that writing and reading a result file must agree on.
namespace mgmoments::io::layout {

template <typename Owner, typename T>
struct Field {
  const char* name;
  T Owner::* member;
};

inline constexpr auto kProvenanceTexts = std::to_array<Field<Provenance, std::string>>({
    {"input_name", &Provenance::name},
    {"input_checksum", &Provenance::checksum},
    {"input_reading", &Provenance::reading},
    {"credit", &Provenance::credit},
});

/// Each is one attribute, with an element for each pooled run.
inline constexpr auto kStreamCounts = std::to_array<Field<StreamRange, std::uint64_t>>({
    {"seed", &StreamRange::seed},
    {"chains", &StreamRange::chains},
    {"rounds", &StreamRange::rounds},
    {"draws", &StreamRange::draws},
    {"warm_up_draws", &StreamRange::warm_up_draws},
    {"merges", &StreamRange::merges},
});

inline constexpr auto kPhases = std::to_array<Field<PhaseSeconds, double>>({
    {"warm_up_seconds", &PhaseSeconds::warm_up},
    {"moves_seconds", &PhaseSeconds::moves},
    {"measuring_seconds", &PhaseSeconds::measuring},
    {"reducing_seconds", &PhaseSeconds::reducing},
});

inline constexpr auto kDiagnostics = std::to_array<Field<Sampling, ClassMatrix>>({
    {"rhat", &Sampling::rhat},
    {"effective_samples", &Sampling::effective_samples},
});

/// Calls visit(path, field) for each column of /history, where field(record) is a reference.
void for_each_history_column(const auto& visit) {
  visit("/history/draws", [](auto& round) -> auto& { return round.draws; });
  visit("/history/mean_se", [](auto& round) -> auto& { return round.accuracy.mean_error; });
  visit("/history/max_se", [](auto& round) -> auto& { return round.accuracy.max_error; });
  visit("/history/max_rhat", [](auto& round) -> auto& { return round.max_rhat; });
  visit("/history/wall_seconds", [](auto& round) -> auto& { return round.wall_seconds; });
  visit("/history/cpu_seconds", [](auto& round) -> auto& { return round.cpu_seconds; });
}

/// A value for each node of an axis, or for each of its classes.
inline std::string node_path(const Axis& axis, std::string_view name) {
  return "/" + std::string(axis.name) + "/" + std::string(name);
}
inline std::string class_path(const Axis& axis, std::string_view name) {
  return "/by_degree" + (axis.name == "nodes" ? "/" + std::string(name) : node_path(axis, name));
}

inline std::string class_matrix_path(std::string_view name) {
  return "/by_degree/" + std::string(name);
}
/// The row of an undirected model's loops.
inline std::string loops_path(std::string_view name) {
  return "/by_degree/loops/" + std::string(name);
}

inline std::string state_path(std::string_view name) {
  return "/state/" + std::string(name);
}

}  // namespace mgmoments::io::layout
