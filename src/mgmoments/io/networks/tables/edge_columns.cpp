#include "mgmoments/io/networks/tables/edge_columns.hpp"

#include <algorithm>
#include <set>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/tables/doubts.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

constexpr std::string_view kNameColumns =
    "name them in order with --columns, from source, target, weight, time and skip";

EdgeAttribute describe_attribute(const TableReader& table, const std::string& name,
                                 std::size_t column) {
  std::set<std::string_view> values = table.distinct(column);
  std::erase_if(values, is_missing);
  const auto is_truth = [](std::string_view text) { return parse_truth(text).has_value(); };
  const auto is_false = [](std::string_view text) { return folded(text) == "false"; };
  const auto is_zero = [](std::string_view text) { return parse_presence(text) == 0; };
  const bool holds_truths = !values.empty() && (std::ranges::all_of(values, is_truth) ||
                                                std::ranges::any_of(values, is_false));
  return {name, table.is_numeric(column) || holds_truths, std::ranges::any_of(values, is_zero)};
}

/// Finds by their names the columns that have no role yet.
void choose_named_columns(const TableReader& table, ColumnNames names, const ReadOptions& options,
                          bool takes_rest, EdgeColumns& columns) {
  std::vector<EdgeAttribute> attributes;
  std::vector<std::size_t> places;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (column == columns.source || column == columns.target || column == columns.time) continue;
    const EdgeAttribute attribute = describe_attribute(table, names[column], column);
    const std::string name = folded(names[column]);
    if (name == "directed" || (is_one_of(name, "type edgetype direction") && !attribute.numeric)) {
      columns.direction = column;
      columns.has_only_directions = name == "directed";
      continue;
    }
    attributes.push_back(attribute);
    places.push_back(column);
  }
  if (options.names_weight() ? !names.empty() || !columns.weight : takes_rest && !columns.weight) {
    const auto weight = choose_weight(attributes, options);
    if (weight && columns.weight && columns.weight != places[*weight]) {
      throw InputError("--columns and --weight name different columns");
    }
    if (weight) columns.weight = places[*weight];
  }
  if (!takes_rest || columns.time) return;
  if (const auto time = choose_time(attributes, options)) columns.time = places[*time];
}

void assign_by_names(const TableReader& table, ColumnNames names, const ReadOptions& options,
                     EdgeColumns& columns) {
  const auto ends = choose_ends(table, names, options.weight);
  if (!ends) {
    throw InputError(
        "the header does not say which two columns are the ends of an edge; name them with "
        "--columns source=NAME,target=NAME; for a node and its neighbours a row, pass --format "
        "adjacency --header yes; and for rows by columns, --format matrix --shape bipartite");
  }
  columns.source = ends->source;
  columns.target = ends->target;
  choose_named_columns(table, names, options, true, columns);
  if (columns.weight || !lists_all_pairs(table, ends->source, ends->target)) return;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (column == ends->source || column == ends->target || table.distinct(column).size() != 2)
      continue;
    throw InputError(
        "every pair is listed, and {} could say which are edges; write it as 1 and 0 and pass "
        "--weight NAME, or, to count every row, name the ends with --columns",
        shown(names[column]));
  }
}

void assign_by_roles(const TableReader& table, ColumnNames names, const ReadOptions& options,
                     EdgeColumns& columns) {
  for (std::size_t place = 0; place < options.columns.size(); ++place) {
    const auto& [role, name] = options.columns[place];
    const std::size_t position = name.empty() ? place + 1 : parse_digits(name).value_or(0);
    const bool is_heading = position == 0 || (!name.empty() && std::ranges::count(names, name) > 0);
    const std::size_t column = is_heading ? find_name(names, name, "--columns") : position - 1;
    if (role == ColumnRole::kSource) columns.source = column;
    if (role == ColumnRole::kTarget) columns.target = column;
    if (role == ColumnRole::kWeight) columns.weight = column;
    if (role == ColumnRole::kTime) columns.time = column;
  }
  // Roles in order skip the other columns, and so do names under --weight none, but for a weight.
  const bool has_weight = std::ranges::any_of(names, is_weight_name);
  const bool takes_rest =
      !options.columns.front().name.empty() && (!options.ignores_weights() || has_weight);
  choose_named_columns(table, names, options, takes_rest, columns);
}

void assign_dictionary(const TableReader& table, const ReadOptions& options, EdgeColumns& columns) {
  std::vector<EdgeAttribute> attributes;
  for (const TableRow& row : table.sample()) {
    if (row.fields.size() != 3 || attributes.size() > 100) continue;
    for_each_in_dictionary(row[2], [&](std::string_view key, std::string_view value) {
      auto known = std::ranges::find(attributes, key, &EdgeAttribute::name);
      if (known == attributes.end()) known = attributes.insert(known, {std::string(key)});
      known->numeric = known->numeric || parse_number(value);
    });
  }
  columns.dictionary = 2;
  const bool may_come_later = options.names_weight() && !table.sample_is_whole();
  const auto weight = may_come_later ? std::nullopt : choose_weight(attributes, options);
  columns.weight_key = weight           ? attributes[*weight].name
                       : may_come_later ? options.weight
                                        : "weight";
  columns.lacks_weight_key = !weight;
  if (const auto time = choose_time(attributes, options)) columns.time_key = attributes[*time].name;
}

void assign_unnamed(TableReader& table, std::size_t first, const ReadOptions& options,
                    EdgeColumns& columns) {
  require_unnamed_weights(options, "a list without a header", "header times");
  const std::size_t count = table.width() - std::min(first, table.width());
  columns.source = first;
  columns.target = first + 1;
  columns.may_end_early = columns.konect || options.format == NetworkFormat::kNcol;
  if (count > 2 || columns.may_end_early) columns.weight = first + 2;
  if (columns.konect && count > 3) columns.time = first + 3;
  if (columns.konect && !columns.konect->has_counts()) {
    if (options.ignores_weights()) columns.weight.reset();
    if (!options.weight.empty()) return;
    throw InputError(
        "KONECT's kind {} holds signs or ratings, which count no edges; choose --weight none, or "
        "--weight weight to count them all the same",
        shown(columns.konect->weights));
  }
  if (count < 3 || columns.may_end_early) return;
  const std::span<const TableRow> rows = table.sample();
  const auto is_whole = [&](const TableRow& row) { return row.fields.size() == table.width(); };
  // A weighted list with a row of another length is refused at that line.
  if (table.is_numeric(first + 2) && !std::ranges::all_of(rows, is_whole)) return;
  const bool has_word_between = table.is_numeric(first) && !table.is_numeric(first + 1);
  const auto meet = [&](std::size_t one, std::size_t other) {
    const std::set<std::string_view> values = table.distinct(first + one);
    return std::ranges::any_of(rows,
                               [&](auto& row) { return values.contains(row[first + other]); });
  };
  // A third word is a mere fact about the edge only if the first two are its ends.
  const bool could_be_node = !describe_attribute(table, "", first + 2).numeric &&
                             (!meet(0, 1) || meet(0, 2) || meet(1, 2));
  if (count > 3 || could_be_node || (!table.is_numeric(first + 2) && options.weight.empty()) ||
      (has_word_between && options.weight != "weight")) {
    throw InputError(
        "the {} columns have no names; {}, or pass --format adjacency for a node and its "
        "neighbours a row, or --format sif for those with a relation between",
        count, kNameColumns);
  }
  if (options.weight == "weight") return;
  if (could_be_time_first(rows, first)) {
    throw InputError(
        "the 3 columns could be a time and two nodes, or two nodes and a weight; choose with "
        "--columns time,source,target or --columns source,target,weight; for a node and its "
        "neighbours a row, pass --format adjacency; and for rows by columns, --format matrix "
        "--shape bipartite");
  }
  if (!could_be_times(rows, first)) return;
  if (!options.ignores_weights() || describe_attribute(table, "", first + 2).has_zeros) {
    throw InputError(
        "the third column could be times or weights; choose with --columns source,target,time or "
        "--columns source,target,weight");
  }
  columns.time = std::exchange(columns.weight, std::nullopt);
}

/// Refuses ends that are not what they seem, whichever way the columns were found.
void require_sound_ends(const TableReader& table, const EdgeColumns& columns) {
  // As pandas does after an NA.
  const auto differs = [&](const TableRow& row) {
    const std::string_view source = row[columns.source];
    const std::string_view target = row[columns.target];
    return parse_digits(source) ? target.ends_with(".0")
                                : parse_digits(target) && source.ends_with(".0");
  };
  if (table.sample().size() > 2 && std::ranges::all_of(table.sample(), differs)) {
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

/// Takes the header off the table, and gives a name for each column, or none at all.
std::vector<std::string> take_names(TableReader& table, const ReadOptions& options,
                                    EdgeColumns& columns) {
  const TableRow& first = table.sample().front();
  const auto is_named_there = [&](const ColumnChoice& choice) {
    return is_word(choice.name) && std::ranges::count(first.fields, choice.name) > 0;
  };
  if (!options.header.value_or(has_header_row(table) ||
                               std::ranges::any_of(options.columns, is_named_there))) {
    if (!options.header && could_be_numbered_header(table)) {
      refuse_first_row(table, first, "the numbers that pandas gives to columns");
    }
    return columns.konect ? std::vector<std::string>()
                          : commented_header(table).value_or(std::vector<std::string>());
  }
  std::vector<std::string> names = first.fields;
  table.next();
  if (table.sample().empty()) throw InputError("the file is empty below its header");
  if (std::ranges::none_of(names, is_word) && !names.front().empty()) return {};
  columns.header = names;
  // R's write.table leaves its column of row names without a heading.
  if (names.size() + 1 == table.width() && table.distinct(0).size() == table.sample().size()) {
    // Under a title of that length, the first nodes would pass for row names.
    if (!find_ends(names) && options.columns.empty()) {
      throw InputError("the header is one name short of the {} columns; {}", table.width(),
                       kNameColumns);
    }
    names.insert(names.begin(), "");
  } else if (names.size() < table.width() && !find_ends(names)) {
    names.clear();
  }
  return names;
}

std::string describe_columns(const EdgeColumns& columns, ColumnNames names, bool is_weighted) {
  const auto name = [&](std::size_t column) {
    return column < names.size() ? shown(names[column]) : fmt::format("column {}", column + 1);
  };
  std::string text =
      fmt::format("edge list from {} to {}", name(columns.source), name(columns.target));
  if (is_weighted && columns.weight) {
    text += (columns.may_end_early ? ", any weights in " : ", weights in ") + name(*columns.weight);
  } else if (is_weighted && !columns.weight_key.empty()) {
    text += ", any weights under " + shown(columns.weight_key);
  } else {
    text += columns.weight ? ", one edge a row that is not 0 in " + name(*columns.weight)
                           : ", one edge a row";
  }
  if (columns.time) text += ", times in " + name(*columns.time);
  return text;
}

}  // namespace

EdgeColumns find_edge_columns(TableReader& table, const ReadOptions& options) {
  EdgeColumns columns;
  columns.konect = konect_header(table);
  columns.directed =
      columns.konect
          ? columns.konect->shape == "asym"
          : !table.comments().empty() && table.comments()[0].starts_with("Directed graph");  // SNAP
  const std::vector<std::string> names = take_names(table, options, columns);
  columns.has_names = !names.empty() || !columns.header.empty();

  const std::size_t first = !names.empty() && names.front().empty() ? 1 : 0;
  const std::vector<std::string>& row = table.sample().front().fields;
  if (row.size() == 3 && row.back().starts_with('{') && options.columns.empty()) {
    assign_dictionary(table, options, columns);
  } else if (!options.columns.empty()) {
    assign_by_roles(table, names, options, columns);
  } else if (are_default_names(std::span(names).subspan(first)) &&
             (names.empty() || !options.names_weight())) {
    assign_unnamed(table, first, options, columns);
  } else {
    assign_by_names(table, names, options, columns);
  }
  if (options.has_window() && !columns.time && columns.time_key.empty()) {
    throw InputError("a time window needs a column of times; mark it with --columns");
  }
  require_sound_ends(table, columns);
  if (std::max(columns.source, columns.target) < names.size() &&
      (table.is_numeric(columns.source) || table.is_numeric(columns.target))) {
    columns.numeric_end_names = {names[columns.source], names[columns.target]};
  }

  const std::size_t needed =
      1 + std::max({columns.source, columns.target, columns.weight.value_or(0),
                    columns.time.value_or(0), columns.dictionary.value_or(0)});
  const std::size_t unnamed =
      options.columns.empty() ? table.width() : table.sample()[0].written_width;
  columns.most_width = std::max(needed, columns.konect  ? 4
                                        : names.empty() ? unnamed
                                                        : names.size());
  // Without delimiters or names, a missing field shifts the others.
  const bool is_strict =
      table.dialect().is_spaced() ? names.empty() || options.columns.empty() : names.empty();
  columns.least_width = columns.may_end_early          ? 2
                        : is_strict && !columns.konect ? columns.most_width
                                                       : needed;
  columns.description = describe_columns(columns, names, !options.ignores_weights());
  return columns;
}

}  // namespace mgmoments::io
