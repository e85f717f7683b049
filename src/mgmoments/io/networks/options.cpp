#include "mgmoments/io/networks/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/text/fields.hpp"
#include "mgmoments/io/text/input.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// The names are in the order of the enumerators.
template <typename Choice>
Choice choose_by_name(std::string_view text, std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find(names, trimmed(text));
  if (found == names.end()) {
    throw InputError("{} is not one of {}", shown(text), fmt::join(names, ", "));
  }
  return static_cast<Choice>(found - names.begin());
}

bool parse_yes_or_no(std::string_view text) {
  return choose_by_name<int>(text, {"yes", "no", "true", "false"}) % 2 == 0;
}

/// From roles in order, from names in the order source, target, weight, or from ROLE=NAME.
std::vector<ColumnChoice> parse_columns(std::string_view text) {
  FieldSplitter splitter({','});
  splitter.split(text);
  const bool are_roles = std::ranges::all_of(splitter.fields(), [](std::string_view word) {
    return is_one_of(word, "source target weight time skip");
  });
  std::vector<ColumnChoice> choices;
  int next_role = 0;
  for (const std::string_view word : splitter.fields()) {
    const std::size_t mark = word.find('=');
    ColumnChoice choice{ColumnRole::kTime, are_roles ? "" : std::string(word.substr(mark + 1))};
    if (are_roles || mark != std::string_view::npos || word.empty()) {
      choice.role = choose_by_name<ColumnRole>(word.substr(0, mark),
                                               {"source", "target", "weight", "time", "skip"});
    } else if (!is_time_name(word)) {
      choice.role = static_cast<ColumnRole>(std::min(next_role++, 2));
    }
    if (!are_roles && choice.name.empty()) throw InputError("{} names no column", shown(word));
    choices.push_back(std::move(choice));
  }
  const auto count = [&](auto role) {
    return std::ranges::count(choices, role, &ColumnChoice::role);
  };
  if (count(ColumnRole::kSource) != 1 || count(ColumnRole::kTarget) != 1 ||
      count(ColumnRole::kWeight) > 1 || count(ColumnRole::kTime) > 1) {
    throw InputError("name one source, one target, and at most one weight and one time");
  }
  return choices;
}

NetworkFormat parse_format(std::string_view text) {
  return choose_by_name<NetworkFormat>(
      text, {"auto", "degrees", "edges", "matrix", "mtx", "pajek", "gml", "graphml", "gexf",
             "simplices", "adjacency", "sif", "ncol"});
}

Symmetrize parse_symmetrize(std::string_view text) {
  return choose_by_name<Symmetrize>(text, {"sum", "max"});
}

double parse_unit(std::string_view text) {
  const double unit = parse_number(text).value_or(0);
  if (unit <= 0) throw InputError("{} is not a number above 0", shown(text));
  return unit;
}

std::string parse_weight_name(std::string_view text) {
  if (text.empty()) throw InputError("give a name, or none");
  return std::string(text);
}

template <auto kMember, auto kParse>
void set(ReadOptions& options, std::string_view text) {
  options.*kMember = kParse(trimmed(text));
}

constexpr auto kReadOptions = std::to_array<ReadOption>({
    {"model", "multigraph|simple|stubs",
     "The null model (default: simple for edges of which none are parallel)",
     set<&ReadOptions::law, parse_law>, false},
    {"shape", "undirected|directed|bipartite",
     "The kind of network (default: what the input declares or plainly is)",
     set<&ReadOptions::shape, parse_shape>, false},
    {"loops", "drop|keep", "What becomes of self-loops (default: drop)",
     set<&ReadOptions::loops, parse_loops>, false},
    {"format", "NAME",
     "auto, degrees, edges, matrix, mtx, pajek, gml, graphml, gexf, simplices, adjacency, sif or "
     "ncol",
     set<&ReadOptions::format, parse_format>},
    {"columns", "ROLES",
     "An edge list's columns, in order, as time,source,target,skip, or by name, as "
     "source=id1,target=id2",
     set<&ReadOptions::columns, parse_columns>},
    {"header", "yes|no", "Whether a table's first row is a header",
     set<&ReadOptions::header, parse_yes_or_no>},
    {"weight", "NAME|none", "The column or attribute that counts parallel edges",
     set<&ReadOptions::weight, parse_weight_name>},
    {"weight_unit", "X", "The weight that one edge is worth; the rest is rounded",
     set<&ReadOptions::weight_unit, parse_unit>},
    {"symmetrize", "sum|max", "How the two directions of a pair become one weight",
     set<&ReadOptions::symmetrize, parse_symmetrize>},
    {"from_time", "TIME", "Keep edges from this time on: a number or an ISO date",
     set<&ReadOptions::from_time, parse_instant>},
    {"to_time", "TIME", "Keep edges up to this time, inclusive",
     set<&ReadOptions::to_time, parse_instant>},
    {"one_mode", "yes|no", "Read a network that looks bipartite as one kind of node",
     set<&ReadOptions::one_mode, parse_yes_or_no>},
    {"credit", "TEXT", "Who collected the data; results and reports keep it",
     set<&ReadOptions::credit, require_utf8>, false},
});

}  // namespace

Model ReadOptions::asked_model() const {
  if (brought) return brought->model;
  return {shape.value_or(Shape::kUndirected), law.value_or(Law::kMultigraph),
          loops.value_or(Loops::kDrop)};
}

void ReadOptions::require_model_of(const BroughtModel& result) const {
  const Model& held = result.model;
  const Model asked{shape.value_or(held.shape), law.value_or(held.law), loops.value_or(held.loops)};
  if (asked == held) return;
  throw InputError("{} is for the {}, and --{} asks for the {}", result.source, held.words(),
                   asked.law != held.law       ? "model"
                   : asked.shape != held.shape ? "shape"
                                               : "loops",
                   asked.words());
}

std::string ReadOption::flag() const {
  std::string flag = "--" + std::string(name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::span<const ReadOption> read_options() {
  return kReadOptions;
}

const ReadOption* find_read_option(std::string_view name) {
  const auto found = std::ranges::find(kReadOptions, name, &ReadOption::name);
  return found == kReadOptions.end() ? nullptr : &*found;
}

void set_read_option(ReadOptions& options, std::string_view name, std::string_view text) {
  const ReadOption* option = find_read_option(name);
  if (option == nullptr) throw InputError("unknown reading option {}", shown(name));
  naming_errors(option->flag(), [&] { option->set(options, text); });
}

void require_options_among(const ReadOptions& options, std::string_view names,
                           std::string_view input) {
  const auto check = [&](bool given, std::string_view flag, std::string_view name = {}) {
    if (!given || is_one_of(name.empty() ? flag : name, names)) return;
    throw InputError("--{} does not apply to {}", flag, input);
  };
  check(!options.columns.empty(), "columns");
  check(options.header.has_value(), "header");
  check(!options.weight.empty(), "weight");
  check(options.weight_unit.has_value(), "weight-unit");
  check(options.symmetrize.has_value(), "symmetrize");
  check(options.has_window(),
        options.from_time ? "from-time"
        : options.to_time ? "to-time"
                          : "window",
        "times");
}

}  // namespace mgmoments::io
