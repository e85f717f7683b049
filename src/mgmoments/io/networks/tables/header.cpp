#include "mgmoments/io/networks/tables/header.hpp"

#include <algorithm>
#include <array>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

using EndWords = std::array<std::string_view, 2>;

constexpr std::size_t kCertainEndWords = 18;
constexpr auto kEndWords = std::to_array<std::string_view>({"source target",
                                                            "from to",
                                                            "src dst",
                                                            "src dest",
                                                            "src tgt",
                                                            "src trg",
                                                            "src target",
                                                            "source destination",
                                                            "source dest",
                                                            "origin destination",
                                                            "origin dest",
                                                            "sender receiver",
                                                            "sender recipient",
                                                            "ego alter",
                                                            "citing cited",
                                                            "winner loser",
                                                            "actor recipient",
                                                            "sources targets",
                                                            "tail head",
                                                            "i j",
                                                            "u v",
                                                            "1 2",
                                                            "a b",
                                                            "x y",
                                                            "start end",
                                                            "parent child"});

constexpr std::size_t kMaxNamedColumns = 200;

/// Whether two folded names differ only by the words, as user1id and user2id do. Times such as
/// start and end, or fromdate and todate, are no ends.
bool pair_up(std::string_view source, std::string_view target, const EndWords& words) {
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

/// Whether the rows below hold labels like the first row's, as n3 is like n1.
bool has_kin_below(const TableReader& table, const EndColumns& ends) {
  const std::string& name = table.sample().front().fields[ends.source];
  const std::string family = label_family(name);
  return std::ranges::any_of(table.sample().subspan(1), [&](const TableRow& row) {
    return std::ranges::any_of(std::array{ends.source, ends.target}, [&](std::size_t column) {
      return column < row.fields.size() && is_word(row.fields[column]) &&
             label_family(row.fields[column]) == family;
    });
  });
}

}  // namespace

std::string label_family(std::string_view label) {
  std::string name = folded(label);
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  name.resize(digits < name.size() || name.empty() ? digits : name.size() - 1);
  return name;
}

std::vector<EndColumns> find_end_pairs(ColumnNames names) {
  std::vector<EndColumns> pairs;
  if (names.size() > kMaxNamedColumns) return pairs;
  std::vector<std::string> keys;
  for (const std::string& name : names) keys.push_back(folded(name));
  for (std::size_t source = 0; source < keys.size(); ++source) {
    for (std::size_t target = 0; target < keys.size(); ++target) {
      const auto words = std::ranges::find_if(kEndWords, [&](std::string_view both) {
        const std::size_t gap = both.find(' ');
        return pair_up(keys[source], keys[target], {both.substr(0, gap), both.substr(gap + 1)});
      });
      if (words == kEndWords.end()) continue;
      pairs.push_back({source, target, words < kEndWords.begin() + kCertainEndWords});
    }
  }
  return pairs;
}

std::optional<EndColumns> find_ends(ColumnNames names) {
  const std::vector<EndColumns> pairs = find_end_pairs(names);
  if (pairs.empty()) return std::nullopt;
  return *std::ranges::max_element(pairs, {}, &EndColumns::certain);
}

std::optional<std::size_t> find_degree_column(ColumnNames names) {
  return find_named(names, "degree degrees deg outdegree outdegrees");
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
    if (names.size() != table.width() && (!is_delimited || names.size() != table.first_width()))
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

void require_joined_first_row(TableReader& table, const TableRow& first, std::size_t count,
                              const Listing& listing) {
  const auto is_name = [](const std::string& field) { return field.size() > 2 && is_word(field); };
  const auto has_digit = [&](std::size_t node) {
    return std::ranges::any_of(listing.labels[node], is_digit);
  };
  if (count < 2 || listing.labels.size() <= count || !std::ranges::all_of(first.fields, is_name) ||
      (has_digit(0) && has_digit(count))) {
    return;
  }
  const auto keeps_it_apart = [&](const PairSums& pair) {
    return pair.low >= count || (pair.high < count && pair.edges[0] + pair.edges[1] == 1);
  };
  if (listing.arcs.pairs.all_of(keeps_it_apart)) refuse_first_row(table, first, "a header");
}

void refuse_first_row(TableReader& table, const TableRow& first, std::string_view reading) {
  table.input().blame_line(first.line);
  throw InputError("the first row could be an edge or {}; choose with --header no or --header yes",
                   reading);
}

}  // namespace mgmoments::io
