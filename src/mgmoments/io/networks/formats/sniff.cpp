#include <algorithm>
#include <set>

#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/text/fields.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

bool holds_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool opens_gml_list(std::string_view text, std::string_view key) {
  for (std::size_t at = text.find(key); at != text.npos; at = text.find(key, at + 1)) {
    if (trimmed(text.substr(at + key.size())).starts_with('[')) return true;
  }
  return false;
}

/// Refuses the formats whose lines could pass for edges, degrees or neighbours.
void refuse_lookalike_lists(std::string_view head) {
  constexpr std::size_t kMostLines = 5000;
  FieldSplitter splitter;
  const std::vector<std::string_view>& words = splitter.fields();
  std::vector<std::string> first;
  std::set<std::string, std::less<>> starts;
  std::set<std::size_t> widths;
  std::size_t rows = 0;         // below the first, with the empty ones
  std::size_t filled_rows = 0;  // up to the last that is not empty
  std::size_t numbers = 0;
  const bool is_headed = head.starts_with("# ");
  while (!head.empty() && rows < kMostLines) {
    const std::string_view line = trimmed(head.substr(0, head.find('\n')));
    head.remove_prefix(std::min(head.size() - 1, head.find('\n')) + 1);
    if (is_headed && line.starts_with("# ") && starts.contains(line.substr(2)))
      refuse_format("LGL");
    if (line == "#" && starts.size() == rows + 1) {
      // TGF lists each node once, and then edges between them.
      splitter.split(head.substr(0, head.find('\n')));
      if (words.size() > 1 && starts.contains(words[0]) && starts.contains(words[1]))
        refuse_format("TGF");
    }
    if (line.starts_with('#') || line.starts_with('%') || !splitter.split(line)) continue;
    if (words.size() > 1 && words[1].starts_with('{') && line.ends_with('}') && first.size() == 2 &&
        parse_digits(first[1])) {
      refuse_format("a multiline adjacency list");
    }
    if (!words.empty()) starts.emplace(words[0]);
    if (first.empty()) {
      first.assign(words.begin(), words.end());
      continue;
    }
    ++rows;
    numbers += static_cast<std::size_t>(
        std::ranges::count_if(words, [](auto word) { return !is_word(word); }));
    if (words.empty()) continue;
    widths.insert(words.size());
    filled_rows = rows;
  }
  // METIS gives the numbers of nodes and edges, and then each node's neighbours.
  if (first.size() < 2 || first.size() > 4 || widths.empty()) return;
  if (first.size() > 2 && first[2].find_first_not_of("01") != std::string::npos) return;
  const std::uint64_t nodes = parse_digits(first[0]).value_or(0);
  const std::uint64_t ends = 2 * parse_digits(first[1]).value_or(0);
  const bool fits = widths.size() > 1 ? numbers >= ends : numbers == ends && *widths.begin() > 2;
  if (head.empty() ? nodes > 2 && filled_rows <= nodes && nodes <= rows && fits
                   : rows < nodes && widths.size() > 2)
    refuse_format("METIS");
}

}  // namespace

void refuse_format(std::string_view format) {
  throw InputError("this is {}, which is not read; save the network as an edge list or as GraphML",
                   format);
}

NetworkFormat sniff_format(std::string_view name, std::string_view head) {
  if (name.ends_with(".gz")) name.remove_suffix(3);
  const std::string ending = folded(name.substr(std::min(name.size(), name.rfind('.'))));
  if (name.starts_with("hyperedges-")) return NetworkFormat::kSimplices;
  if (ending == "sif") return NetworkFormat::kSif;
  if (ending == "ncol") return NetworkFormat::kNcol;
  if (is_one_of(ending, "lgl tgf metis"))
    refuse_format(ending == "lgl" ? "LGL" : ending == "tgf" ? "TGF" : "METIS");
  const std::string_view whole = head;
  std::string_view line;
  for (head = trimmed(head);; head = trimmed(head.substr(line.size()))) {
    line = head.substr(0, head.find_first_of("\r\n"));
    if (line.empty() || !holds_text("%#/", line.substr(0, 1))) break;
    if (line[0] == '%' && folded(line).starts_with("matrixmarketmatrix")) {
      return NetworkFormat::kMatrixMarket;
    }
  }
  const std::string word = folded(line.substr(0, line.find_first_of(" \t[{")));
  if (line.starts_with('*') && is_one_of(word, "vertices network description"))
    return NetworkFormat::kPajek;
  if (line.starts_with('<')) {
    if (holds_text(head, "<gexf")) return NetworkFormat::kGexf;
    if (holds_text(head, "<graph") || line.starts_with("<?xml")) return NetworkFormat::kGraphMl;
    if (is_one_of(word, "doctype html")) throw InputError("this is a web page, not a network");
  }
  if (opens_gml_list(head, "graph") &&
      (is_one_of(word, "graph creator version comment") || opens_gml_list(head, "node"))) {
    return NetworkFormat::kGml;
  }
  if (line.starts_with("version ") && holds_text(line, "git-lfs")) {
    throw InputError("this is a Git LFS pointer; fetch the file itself with git lfs pull");
  }
  const bool opens_json = line.starts_with('{') || line.starts_with("[[") ||
                          line.starts_with("[{") || trimmed(line) == "[";
  if (opens_json) refuse_format("JSON");
  if (is_one_of(word, "graph digraph strict") && holds_text(head.substr(0, 200), "{") &&
      !holds_text(line, "{'") && !holds_text(line, "{}")) {
    refuse_format("a Graphviz file");
  }
  const std::string start = folded(head.substr(0, 12));
  if (word == "dl" && start.starts_with("dln") && holds_text(head.substr(0, 20), "=")) {
    refuse_format("a UCINET file");
  }
  if (line.starts_with("nodedef>")) refuse_format("a GDF file");
  refuse_lookalike_lists(whole);
  return ending == "adjlist" ? NetworkFormat::kAdjacency : NetworkFormat::kAuto;
}

}  // namespace mgmoments::io
