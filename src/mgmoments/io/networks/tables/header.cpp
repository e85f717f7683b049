#include "mgmoments/io/networks/tables/header.hpp"

#include <algorithm>
#include <tuple>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// The words of a source and a target, in turn. No two nodes would be called by the first kind.
constexpr std::string_view kCertainEndWords =
    "source target from to src dst src dest src tgt src trg src target source destination source "
    "dest origin destination origin dest sender receiver sender recipient ego alter citing cited "
    "winner loser actor recipient sources targets";
constexpr std::string_view kLikelyEndWords = "tail head i j u v 1 2 a b x y start end parent child";

constexpr std::size_t kMaxNamedColumns = 200;

/// Whether two folded names differ only by the words, as user1id and user2id do. Times such as
/// start and end, or fromdate and todate, are no ends.
bool pair_up(std::string_view source, std::string_view target,
             std::span<const std::string_view> words) {
  if (source.size() + words[1].size() != target.size() + words[0].size()) return false;
  for (std::size_t at = source.find(words[0]); at != source.npos;
       at = source.find(words[0], at + 1)) {
    const std::string front(source.substr(0, at));
    const std::string back(source.substr(at + words[0].size()));
    if (target != fmt::format("{}{}{}", front, words[1], back)) continue;
    const std::string stem = front + back;
    if (stem.empty()) return !is_one_of(words[0], "1 start");
    return is_letter(stem.front()) && !is_time_name(stem) &&
           (front.empty() || back.empty() || words[0] == "1");
  }
  return false;
}

/// Every pair of names that pair up, from the left.
std::vector<EndColumns> find_end_pairs(ColumnNames names) {
  std::vector<EndColumns> pairs;
  if (names.size() > kMaxNamedColumns) return pairs;
  std::vector<std::string> keys;
  for (const std::string& name : names) keys.push_back(folded(name));
  FieldSplitter splitter;
  for (const bool certain : {true, false}) {
    splitter.split(certain ? kCertainEndWords : kLikelyEndWords);
    for (std::span<const std::string_view> words = splitter.fields(); !words.empty();
         words = words.subspan(2)) {
      for (std::size_t source = 0; source < keys.size(); ++source) {
        for (std::size_t target = 0; target < keys.size(); ++target) {
          if (pair_up(keys[source], keys[target], words))
            pairs.push_back({source, target, certain});
        }
      }
    }
  }
  std::ranges::sort(pairs, {}, [](const EndColumns& pair) {
    return std::tuple(pair.source, pair.target, !pair.certain);
  });
  return pairs;
}

/// Whether the rows below hold labels like the first row's, as n3 is like n1.
bool has_kin_below(const TableReader& table, const EndColumns& ends) {
  const std::string family = label_family(table.sample().front()[ends.source]);
  const auto is_kin = [&](std::string_view label) {
    return is_word(label) && label_family(label) == family;
  };
  return std::ranges::any_of(table.sample().subspan(1), [&](const TableRow& row) {
    return is_kin(row[ends.source]) || is_kin(row[ends.target]);
  });
}

/// Whether the columns have several names in common, as the ends of edges do.
bool share_names(const TableReader& table, std::span<const std::size_t> columns) {
  std::set<std::string_view> seen;
  std::set<std::string_view> shared;
  for (const std::size_t column : columns) {
    for (const std::string_view value : table.distinct(column)) {
      const bool is_name = is_word(value) && is_letter(value.front()) && !parse_truth(value);
      if (is_name && !seen.insert(value).second) shared.insert(value);
    }
  }
  return shared.size() > 1;
}

}  // namespace

std::string label_family(std::string_view label) {
  std::string name = folded(label);
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  name.resize(digits < name.size() || name.empty() ? digits : name.size() - 1);
  return name;
}

std::optional<EndColumns> find_ends(ColumnNames names) {
  const std::vector<EndColumns> pairs = find_end_pairs(names);
  if (pairs.empty()) return std::nullopt;
  return *std::ranges::max_element(pairs, {}, &EndColumns::certain);
}

std::optional<EndColumns> choose_ends(const TableReader& table, ColumnNames names,
                                      std::string_view weight) {
  std::vector<std::size_t> others;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string name = folded(names[column]);
    const bool is_known = is_one_of(name, " x index unnamed0") || is_weight_name(name) ||
                          is_time_name(name) || name == folded(weight);
    if (!is_known || names.size() == 2) others.push_back(column);
  }
  const std::vector<EndColumns> pairs = find_end_pairs(names);
  if (pairs.empty())
    return others.size() == 2 ? std::optional(EndColumns{others[0], others[1]}) : std::nullopt;
  const EndColumns ends = pairs.front();
  const std::string source = folded(names[ends.source]);
  for (const EndColumns& pair : pairs) {
    // Such as node1_sex beside node1, which says something of that end.
    const std::string name = folded(names[pair.source]);
    if (pair.source == ends.source && pair.target != ends.target) return std::nullopt;
    if (!name.starts_with(source) && !name.ends_with(source)) return std::nullopt;
    std::erase_if(others, [&](std::size_t at) { return at == pair.source || at == pair.target; });
  }
  // Columns to the right can rival only ends that could be years, as from and to can.
  const bool could_be_years = source != "source" && table.is_numeric(ends.source);
  const auto rivals_end =
      could_be_years ? others.end() : std::ranges::lower_bound(others, ends.source);
  if (share_names(table, {others.begin(), rivals_end})) return std::nullopt;
  if (source == "source") return ends;
  // Attributes follow the ends, are no third of their kind, and have fewer values than they do.
  const auto variety = [&](std::size_t column) { return table.distinct(column).size(); };
  const std::size_t of_ends = std::max(variety(ends.source), variety(ends.target));
  const bool is_plain =
      is_one_of(source, kCertainEndWords) || (ends.certain && source.ends_with("id"));
  const std::string third = source.ends_with('1') ? source.substr(0, source.size() - 1) + '3' : "-";
  std::size_t doubts = 0;
  for (const std::size_t column : others) {
    if (column < ends.source || folded(names[column]) == third) {
      doubts += ends.certain ? 1 : 2;
    } else if (variety(column) > of_ends && !(is_plain && table.is_numeric(column))) {
      ++doubts;
    }
  }
  return doubts < 2 ? std::optional(ends) : std::nullopt;
}

std::optional<std::size_t> find_degree_column(ColumnNames names) {
  return find_named(names, "degree degrees deg outdegree outdegrees indegree indegrees");
}

std::optional<std::size_t> find_named(ColumnNames names, std::string_view words) {
  const auto found = std::ranges::find_if(
      names, [&](const std::string& name) { return is_one_of(folded(name), words); });
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

bool is_total_name(std::string_view name) {
  return is_one_of(folded(name), "total totals grandtotal sum all");
}

bool are_default_names(ColumnNames names) {
  return std::ranges::all_of(names, [](const std::string& name) {
    const std::string family = label_family(name);
    return !name.empty() && is_digit(name.back()) &&
           (family.empty() || is_one_of(family, "v x var col column"));
  });
}

std::optional<Sides> named_sides(ColumnNames names, const SideNodes& ends) {
  if (find_ends(names) || are_default_names(names)) return std::nullopt;
  return Sides{Sides::Basis::kPossible,
               fmt::format("its header joins {} to {}", shown(names[0]), shown(names[1])), ends};
}

void skip_to_header(TableReader& table) {
  const std::span<const TableRow> rows = table.sample();
  for (std::size_t index = 0; index + 1 < rows.size() && index < 10; ++index) {
    const std::vector<std::string>& names = rows[index].fields;
    if (std::ranges::none_of(names, is_word)) return;
    const auto ends = find_ends(names);
    const bool fits = names.size() + 1 >= table.width() &&
                      (names.size() <= table.width() || !table.dialect().is_spaced());
    const bool heads_degrees = find_degree_column(names) && table.is_heading(rows[index]);
    if (fits && (heads_degrees || (ends && ends->certain && !table.recurs(index)))) {
      table.skip_titles(index);
      return;
    }
  }
}

bool heads_row_names(const TableReader& table) {
  const ColumnNames names = table.sample().front().fields;
  return names.front().empty() && (names[1] == "0" || (is_word(names[1]) && !table.recurs(0)));
}

bool has_header_row(const TableReader& table) {
  const TableRow& first = table.sample().front();
  const auto ends = find_ends(first.fields);
  const bool has_no_number = std::ranges::none_of(
      first.fields, [](const std::string& name) { return parse_cell(name).has_value(); });
  if (ends && ends->certain && has_no_number) return true;
  if (table.sample().size() == 1) return has_no_number && find_degree_column(first.fields);
  if (heads_row_names(table)) return true;
  if (table.recurs(0)) return false;
  if (table.is_heading(first)) return true;
  const auto is_coded = [](const TableRow& row) {
    return std::ranges::any_of(row[0], is_digit) && std::ranges::any_of(row[1], is_digit);
  };
  // Two names over many codes such as s1 and b7.
  if (table.sample().size() > 20 &&
      std::ranges::none_of(std::string(first[0]).append(first[1]), is_digit) &&
      std::ranges::all_of(table.sample().subspan(1), is_coded))
    return true;
  // pandas numbers columns that have no names.
  if (first.fields.size() > 1 && first.fields[0] == "0" && first.fields[1] == "1") {
    return !table.dialect().is_spaced() && !table.is_numeric(0) && !table.is_numeric(1);
  }
  return ends && has_no_number && !has_kin_below(table, *ends);
}

std::optional<std::vector<std::string>> commented_header(const TableReader& table) {
  const auto comment = std::find_if(table.comments().rbegin(), table.comments().rend(),
                                    [](const std::string& text) { return !folded(text).empty(); });
  if (comment == table.comments().rend()) return std::nullopt;
  const std::string_view text = std::string_view(*comment).substr(comment->find(':') + 1);
  for (const char delimiter : {table.dialect().delimiter, '\t', ',', ' '}) {
    FieldSplitter splitter({delimiter});
    if (!splitter.split(text)) continue;
    std::vector<std::string> names(splitter.fields().begin(), splitter.fields().end());
    const bool is_delimited = delimiter != ' ' && delimiter == table.dialect().delimiter;
    if (names.size() != table.width() &&
        (!is_delimited || names.size() != table.sample()[0].written_width))
      continue;
    const auto ends = find_ends(names);
    if (ends ? ends->certain && ends->source + 1 == ends->target
             : find_degree_column(names).has_value())
      return names;
    // Over a square table of numbers, "# a b c d" labels a matrix.
    const bool is_square =
        table.sample_is_whole() ? table.sample().size() == names.size() : names.size() > 100;
    if (is_square && names.size() > 2 &&
        std::ranges::none_of(table.sample().back().fields, is_word) && !is_time_name(names[0]))
      continue;
    const auto is_name = [&](const std::string& name) {
      return is_word(name) && (delimiter == '\t' || name.find(' ') == std::string::npos);
    };
    if (ends ? ends->source + 1 == ends->target || is_delimited
             : is_delimited && names.size() > 1 && std::ranges::all_of(names, is_name)) {
      return names;
    }
  }
  return std::nullopt;
}

std::optional<KonectHeader> konect_header(const TableReader& table) {
  FieldSplitter splitter;
  const std::vector<std::string_view>& words = splitter.fields();
  if (!table.comments().empty()) splitter.split(table.comments().front());
  if (words.empty() || words.size() > 3 || !is_one_of(words[0], "sym asym bip")) return {};
  KonectHeader header{
      std::string(words[0]), std::string(words.size() > 1 ? words[1] : "unweighted"), {}};
  if (header.has_counts() &&
      !is_one_of(header.weights, "unweighted positive posweighted multiposweighted")) {
    throw InputError("KONECT's kind {} is not read; list the edges that exist at one time",
                     shown(header.weights));
  }
  splitter.split(table.comments().size() > 1 ? std::string_view(table.comments()[1]) : "");
  if (std::ranges::none_of(words, is_word)) header.counts.assign(words.begin(), words.end());
  return header;
}

}  // namespace mgmoments::io
