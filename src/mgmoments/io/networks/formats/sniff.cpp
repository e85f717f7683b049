#include <algorithm>
#include <set>
#include <utility>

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

using LineWords = std::vector<std::string>;

/// METIS gives the numbers of nodes and edges, perhaps flags for the sizes and weights that follow,
/// and then the neighbours of each node, from 1.
bool is_metis(std::span<const LineWords> lines) {
  const bool may_be_cut = lines.size() > 100;
  if (may_be_cut) lines = lines.first(lines.size() - 1);
  LineWords head = lines.front();
  if (head.size() < 2 || head.size() > 4) return false;
  head.resize(4);
  const auto number = [](const std::string& text) { return parse_digits(text).value_or(0); };
  const std::uint64_t flags = number(head[2]);
  if (flags > 111 || head[2].find_first_not_of("01") != std::string::npos) return false;
  const std::size_t start =
      flags / 100 + flags / 10 % 10 * std::max<std::size_t>(1, number(head[3]));
  std::multiset<std::pair<std::uint64_t, std::uint64_t>> arcs;
  for (std::size_t node = 1; node < lines.size(); ++node) {
    for (std::size_t at = start; at < lines[node].size(); at += 1 + flags % 2) {
      const std::uint64_t neighbour = number(lines[node][at]);
      if (neighbour == 0 || std::max<std::uint64_t>(node, neighbour) > number(head[0]))
        return false;
      arcs.emplace(node, neighbour);
    }
  }
  std::size_t mirrored = 0;
  for (const auto& [node, neighbour] : arcs) {
    if (neighbour >= lines.size()) continue;
    if (!arcs.contains({neighbour, node})) return false;
    ++mirrored;
  }
  return mirrored > 2 && (may_be_cut || mirrored == 2 * number(head[1]));
}

/// Refuses the formats whose lines could pass for edges, degrees or neighbours.
void refuse_lookalike_lists(std::string_view head) {
  constexpr std::size_t kMostLines = 5000;
  FieldSplitter splitter;
  std::vector<LineWords> lines;  // with the empty ones below the first
  std::set<std::string, std::less<>> starts;
  bool are_starts_distinct = true;
  bool follows_rule = false;
  // LGL heads the neighbours of each node, and perhaps their weights, with "# NODE".
  const auto is_heading = [](std::string_view line) {
    return line.starts_with("# ") && line.rfind(' ') == 1;
  };
  const auto could_be_neighbour = [](const LineWords& words) {
    return words.size() == 1 || (words.size() == 2 && parse_number(words[1]));
  };
  const bool is_headed = is_heading(trimmed(head.substr(0, head.find('\n'))));
  while (!head.empty() && lines.size() < kMostLines) {
    const std::string_view line = trimmed(head.substr(0, head.find('\n')));
    head.remove_prefix(std::min(head.size() - 1, head.find('\n')) + 1);
    if (is_headed && is_heading(line) && !lines.empty() && could_be_neighbour(lines.back())) {
      if (starts.contains(line.substr(2))) refuse_format("LGL");
      throw InputError(
          "this could be LGL, which is not read; if {} is only a comment, pass --format edges or "
          "--format degrees",
          shown(line));
    }
    follows_rule |= line == "#";
    if (line.starts_with('#') || line.starts_with('%') || !splitter.split(line)) continue;
    const LineWords words(splitter.fields().begin(), splitter.fields().end());
    if (!lines.empty() || !words.empty()) lines.push_back(words);
    if (words.empty()) continue;
    // TGF lists each node once, and then, below a #, edges between them.
    if (std::exchange(follows_rule, false) && are_starts_distinct && words.size() > 1 &&
        starts.contains(words[0]) && starts.contains(words[1]))
      refuse_format("TGF");
    if (words.size() > 1 && words[1].starts_with('{') && line.ends_with('}') &&
        lines[0].size() == 2 && parse_digits(lines[0][1]))
      refuse_format("a multiline adjacency list");
    are_starts_distinct &= starts.insert(words[0]).second;
  }
  if (!lines.empty() && is_metis(lines)) refuse_format("METIS");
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
