#include "mgmoments/io/networks/tables/header.hpp"

#include <algorithm>
#include <array>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

struct EndWords {
  std::string_view source;
  std::string_view target;
  bool certain;
};

constexpr std::array<EndWords, 27> kEndWords = {{
    {"source", "target", true},
    {"from", "to", true},
    {"src", "dst", true},
    {"src", "dest", true},
    {"src", "tgt", true},
    {"src", "trg", true},
    {"src", "target", true},
    {"source", "destination", true},
    {"source", "dest", true},
    {"origin", "destination", true},
    {"origin", "dest", true},
    {"sender", "receiver", true},
    {"sender", "recipient", true},
    {"ego", "alter", true},
    {"citing", "cited", true},
    {"winner", "loser", true},
    {"actor", "recipient", true},
    {"sources", "targets", true},
    {"tail", "head", false},
    {"i", "j", false},
    {"u", "v", false},
    {"1", "2", false},
    {"a", "b", false},
    {"x", "y", false},
    {"start", "end", false},
    {"row", "col", false},
    {"parent", "child", false},
}};

constexpr std::size_t kMaxNamedColumns = 200;

/// What two names share if they differ only by the words, at the front or at the back.
std::optional<std::string_view> shared_stem(std::string_view source, std::string_view target,
                                            const EndWords& words) {
  if (source.size() + words.target.size() != target.size() + words.source.size() ||
      source.size() < words.source.size()) {
    return std::nullopt;
  }
  const std::size_t size = source.size() - words.source.size();
  if (source.ends_with(words.source) && target.ends_with(words.target) &&
      source.substr(0, size) == target.substr(0, size)) {
    return source.substr(0, size);
  }
  if (source.starts_with(words.source) && target.starts_with(words.target) &&
      source.substr(words.source.size()) == target.substr(words.target.size())) {
    return source.substr(words.source.size());
  }
  // Such as user1_id and user2_id.
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(source, target).in1 - source.begin());
  if (words.source == "1" && source.substr(at).starts_with('1') &&
      target.substr(at).starts_with('2') && source.substr(at + 1) == target.substr(at + 1)) {
    return source.substr(0, at);
  }
  return std::nullopt;
}

/// Lower is better; nothing for names such as start and end, or from_date and to_date.
std::optional<int> rank_of_ends(std::string_view stem, const EndWords& words) {
  if (!stem.empty() && (is_time_name(stem) || !is_letter(stem.front()))) return std::nullopt;
  if (stem.empty() && is_one_of(words.source, "1 start")) return std::nullopt;
  return (words.certain ? 0 : 2) + (stem.empty() ? 0 : 1);
}

/// A label without the number or the single letter that ends it.
std::string label_family(std::string_view label) {
  std::string name = folded(label);
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  name.resize(digits < name.size() || name.empty() ? digits : name.size() - 1);
  return name;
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

/// Whether the name is one of the nouns, or its plural, its id or its name.
bool is_name_of(std::string_view name, std::string_view nouns) {
  const std::string key = folded(name);
  return std::ranges::any_of(std::array<std::string_view, 4>{"", "s", "id", "name"}, [&](auto end) {
    return key.ends_with(end) && is_one_of(key.substr(0, key.size() - end.size()), nouns);
  });
}

bool is_member_name(std::string_view name) {
  return is_name_of(name,
                    "id name node vertex person user customer actor author student member "
                    "character friend partner contact neighbor neighbour follower plant");
}

/// Things that members belong to or choose.
bool is_affiliation_name(std::string_view name) {
  return is_name_of(name,
                    "item movie film product event group club community cluster class paper "
                    "article document tag label pollinator");
}

bool is_node_name(std::string_view name) {
  return is_member_name(name) || is_affiliation_name(name);
}

}  // namespace

bool name_two_modes(std::string_view source, std::string_view target) {
  return (is_member_name(source) && is_affiliation_name(target)) ||
         (is_member_name(target) && is_affiliation_name(source));
}

std::optional<EndColumns> find_ends(ColumnNames names) {
  if (names.size() > kMaxNamedColumns) return std::nullopt;
  std::vector<std::string> keys;
  for (const std::string& name : names) keys.push_back(folded(name));
  std::optional<EndColumns> best;
  int best_rank = 0;
  for (const EndWords& words : kEndWords) {
    for (std::size_t source = 0; source < keys.size(); ++source) {
      for (std::size_t target = 0; target < keys.size(); ++target) {
        const auto stem = shared_stem(keys[source], keys[target], words);
        const auto rank = stem ? rank_of_ends(*stem, words) : std::nullopt;
        if (!rank) continue;
        if (!best || *rank < best_rank) {
          best = {source, target, words.certain, true};
          best_rank = *rank;
        } else if (*rank == best_rank) {
          best->unique = false;
        }
      }
    }
  }
  return best;
}

std::optional<std::size_t> find_degree_column(ColumnNames names) {
  const auto found = std::ranges::find_if(
      names, [](const std::string& name) { return is_one_of(folded(name), "degree degrees deg"); });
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
  if (table.is_heading(first) || std::ranges::all_of(first.fields, is_node_name)) return true;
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
    if (!splitter.split(text) || splitter.fields().size() != table.width()) continue;
    std::vector<std::string> names(splitter.fields().begin(), splitter.fields().end());
    const auto ends = find_ends(names);
    if (!ends && find_degree_column(names)) return names;
    // Over a square table, "# a b c d" labels a matrix.
    const bool is_square = table.sample().size() == table.width() || table.width() > 6;
    const bool heads_edges = !is_square || (names.size() == 3 && is_time_name(names[0]));
    if (ends && ends->source + 1 == ends->target && (ends->certain || heads_edges)) return names;
  }
  return std::nullopt;
}

std::optional<std::string> konect_kind(const TableReader& table) {
  if (table.comments().empty()) return std::nullopt;
  FieldSplitter splitter;
  splitter.split(table.comments().front());
  const std::vector<std::string_view>& words = splitter.fields();
  if (words.empty() || words.size() > 3 || !is_one_of(words[0], "sym asym bip"))
    return std::nullopt;
  return std::string(words[0]);
}

}  // namespace mgmoments::io
