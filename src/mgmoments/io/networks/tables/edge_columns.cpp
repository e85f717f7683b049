#include "mgmoments/io/networks/tables/edge_columns.hpp"

#include <algorithm>
#include <limits>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/tables/dictionary.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/networks/tables/values.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

constexpr std::string_view kNameColumns =
    "name them in order with --columns, from source, target, weight, time and skip";

/// R's write.table leaves its column of row names without a heading.
bool has_unheaded_row_names(const TableReader& table, std::size_t names) {
  return names + 1 == table.width() && has_distinct_starts(table.sample());
}

void choose_named_columns(const TableReader& table, ColumnNames names, const ReadOptions& options,
                          EdgeColumns& columns) {
  const auto is_end = [&](std::size_t at) { return at == columns.source || at == columns.target; };
  std::vector<EdgeAttribute> attributes;
  std::vector<std::size_t> places;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (is_end(column)) continue;
    if (is_one_of(folded(names[column]), "type edgetype direction")) columns.direction = column;
    attributes.push_back({names[column], table.is_numeric(column)});
    places.push_back(column);
  }
  if (const auto weight = choose_weight(attributes, options)) columns.weight = places[*weight];
  if (const auto time = choose_time(attributes, options)) columns.time = places[*time];
}

void assign_by_names(const TableReader& table, ColumnNames names, const ReadOptions& options,
                     EdgeColumns& columns) {
  auto ends = find_ends(names);
  if (ends && !ends->unique && ends->source + ends->target != 1) ends.reset();
  if (!ends) {
    std::vector<std::size_t> unknown;
    for (std::size_t column = 0; column < names.size(); ++column) {
      const std::string& name = names[column];
      const bool is_known = folded(name).empty() || is_weight_name(name) || is_time_name(name) ||
                            folded(name) == folded(options.weight);
      if (!is_known || names.size() == 2) unknown.push_back(column);
    }
    if (unknown.size() != 2) {
      throw InputError("the header does not say which two columns are the ends of an edge; {}",
                       kNameColumns);
    }
    ends = {unknown[0], unknown[1]};
    columns.has_unlike_ends = true;
  }
  columns.source = ends->source;
  columns.target = ends->target;
  choose_named_columns(table, names, options, columns);
}

void assign_by_roles(const TableReader& table, ColumnNames names, const ReadOptions& options,
                     EdgeColumns& columns) {
  for (std::size_t column = 0; column < options.columns.size(); ++column) {
    const ColumnRole role = options.columns[column];
    if (role == ColumnRole::kSource) columns.source = column;
    if (role == ColumnRole::kTarget) columns.target = column;
    if (role == ColumnRole::kWeight && !options.ignores_weights()) columns.weight = column;
    if (role == ColumnRole::kTime) columns.time = column;
  }
  // The header still says where the directions are, and what --weight means.
  ReadOptions weight_only;
  weight_only.weight = options.weight.empty() || columns.weight ? "none" : options.weight;
  EdgeColumns named = columns;
  choose_named_columns(table, names, weight_only, named);
  columns.direction = named.direction;
  if (!columns.weight) columns.weight = named.weight;
  if (columns.weight && !options.weight.empty() && !names.empty() &&
      (*columns.weight >= names.size() ||
       folded(names[*columns.weight]) != folded(options.weight))) {
    throw InputError("--columns and --weight name different columns");
  }
}

void assign_dictionary(const TableReader& table, const ReadOptions& options, EdgeColumns& columns) {
  std::vector<EdgeAttribute> attributes;
  for (const TableRow& row : table.sample()) {
    if (row.fields.size() != 3 || attributes.size() > 100) continue;
    for (DictionaryReader entries(row.fields.back()); entries.next();) {
      auto known = std::ranges::find(attributes, entries.key(), &EdgeAttribute::name);
      if (known == attributes.end()) known = attributes.insert(known, {std::string(entries.key())});
      known->numeric = known->numeric || parse_number(entries.value());
    }
  }
  columns.dictionary = 2;
  if (const auto weight = choose_weight(attributes, options)) {
    columns.weight_key = attributes[*weight].name;
  } else if (!options.ignores_weights()) {
    columns.weight_key = "weight";
  }
  if (const auto time = choose_time(attributes, options)) columns.time_key = attributes[*time].name;
}

void assign_unnamed(TableReader& table, std::size_t first, const ReadOptions& options,
                    EdgeColumns& columns) {
  require_unnamed_weights(options, "a list without a header", "header from-time to-time");
  const std::size_t count = table.width() - std::min(first, table.width());
  columns.source = first;
  columns.target = first + 1;
  if (count > 2 && !options.ignores_weights()) columns.weight = first + 2;
  if (konect_kind(table) && count <= 4) {
    if (count == 4) columns.time = first + 3;
    return;
  }
  if (count < 3) return;
  const std::span<const TableRow> rows = table.sample();
  const auto is_whole = [&](const TableRow& row) { return row.fields.size() == table.width(); };
  const auto whole = rows.first(std::ranges::find_if_not(rows, is_whole) - rows.begin());
  const bool is_third_unknown = !table.is_numeric(first + 2) &&
                                (options.weight.empty() || third_column_holds_nodes(whole, first));
  if (count > 3 || is_third_unknown) {
    throw InputError("the {} columns have no names{}; {}", count,
                     count == 3 ? ", and the third is no weight" : "", kNameColumns);
  }
  if (options.weight == "weight") return;
  if (could_be_time_first(whole, first)) {
    throw InputError(
        "the 3 columns could be a time and two nodes, or two nodes and a weight; choose with "
        "--columns time,source,target or --columns source,target,weight");
  }
  if (!could_be_times(whole, first)) return;
  if (!options.ignores_weights()) {
    throw InputError(
        "the third column could be times or weights; choose with --columns source,target,time or "
        "--columns source,target,weight");
  }
  columns.time = first + 2;
}

/// Refuses ends that are not what they seem, whichever way the columns were found.
void require_sound_ends(const TableReader& table, const EdgeColumns& columns) {
  if (differ_by_decimal_point(table.sample(), columns.source, columns.target)) {
    throw InputError(
        "one column writes nodes as 7 and the other as 7.0, and labels are text; write them alike");
  }
  const std::vector<std::string>& row = table.sample().front().fields;
  for (const std::string_view brackets : {"()", "[]"}) {
    if (row.front().starts_with(brackets[0]) &&
        row.front().find(brackets[1]) == std::string::npos && row.back().ends_with(brackets[1])) {
      throw InputError("the rows stand in brackets, which would pass for labels; remove them");
    }
  }
}

/// Users and items are both numbered from 1, so their labels cannot show two sides.
std::optional<Sides> named_sides(ColumnNames names, const EdgeColumns& columns) {
  if (std::max(columns.source, columns.target) >= names.size()) return std::nullopt;
  const std::string& source = names[columns.source];
  const std::string& target = names[columns.target];
  if (!name_two_modes(source, target)) return std::nullopt;
  return Sides{Sides::Basis::kApparent,
               fmt::format("its header joins {} to {}", shown(source), shown(target))};
}

std::string describe_columns(const EdgeColumns& columns, ColumnNames names) {
  const auto name = [&](std::size_t column) {
    return column < names.size() ? shown(names[column]) : fmt::format("column {}", column + 1);
  };
  std::string text =
      fmt::format("edge list from {} to {}", name(columns.source), name(columns.target));
  if (columns.weight) text += ", weights in " + name(*columns.weight);
  if (!columns.weight_key.empty()) text += ", any weights under " + shown(columns.weight_key);
  if (!columns.weight && columns.weight_key.empty()) text += ", one edge a row";
  if (columns.time) text += ", times in " + name(*columns.time);
  return text;
}

}  // namespace

EdgeColumns find_edge_columns(TableReader& table, const ReadOptions& options) {
  EdgeColumns columns;
  const auto konect = konect_kind(table);
  columns.directed = konect == "asym";
  std::vector<std::string> names;
  if (options.header.value_or(has_header_row(table))) {
    names = columns.header = table.sample().front().fields;
    table.next();
    if (table.sample().empty()) throw InputError("the file is empty below its header");
    if (std::ranges::none_of(names, is_word) && !names.front().empty()) {
      columns.header.clear();
      names.clear();
    } else if (has_unheaded_row_names(table, names.size())) {
      // Under a title of that length, the first nodes would pass for row names.
      if (!find_ends(names) && options.columns.empty()) {
        throw InputError("the header is one name short of the {} columns; {}", table.width(),
                         kNameColumns);
      }
      names.insert(names.begin(), "");
    } else if (names.size() < table.width() && !find_ends(names)) {
      names.clear();
    }
  } else if (auto commented = commented_header(table); commented && !konect) {
    names = std::move(*commented);
  }

  const std::size_t first = !names.empty() && names.front().empty() ? 1 : 0;
  const std::vector<std::string>& row = table.sample().front().fields;
  if (row.size() == 3 && row.back().starts_with('{') && options.columns.empty()) {
    assign_dictionary(table, options, columns);
  } else if (!options.columns.empty()) {
    assign_by_roles(table, names, options, columns);
  } else if (are_default_names(std::span(names).subspan(first)) &&
             (names.empty() || options.weight.empty() || options.ignores_weights())) {
    assign_unnamed(table, first, options, columns);
  } else {
    assign_by_names(table, names, options, columns);
  }
  if (options.has_window() && !columns.time && columns.time_key.empty()) {
    throw InputError("a time window needs a column of times; mark it with --columns");
  }
  require_sound_ends(table, columns);
  columns.sides = konect == "bip" ? Sides{Sides::Basis::kDeclared, "its first line says bip"}
                                  : named_sides(names, columns);

  const std::size_t needed =
      1 + std::max({columns.source, columns.target, columns.weight.value_or(0),
                    columns.time.value_or(0), columns.dictionary.value_or(0)});
  const bool is_open_ended = !options.columns.empty() || options.ignores_weights();
  columns.most_width = std::max({needed, names.empty() ? table.width() : names.size()});
  // Without delimiters, a missing field shifts the others.
  columns.least_width = table.dialect().is_spaced() && !is_open_ended ? columns.most_width : needed;
  if (is_open_ended && names.empty()) columns.most_width = std::numeric_limits<std::size_t>::max();
  columns.description = describe_columns(columns, names);
  return columns;
}

}  // namespace mgmoments::io
