#include <algorithm>

#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

bool holds_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool opens_gml_graph(std::string_view text) {
  for (std::size_t at = text.find("graph"); at != std::string_view::npos;
       at = text.find("graph", at + 1)) {
    if (trimmed(text.substr(at + 5)).starts_with('[')) return true;
  }
  return false;
}

}  // namespace

void refuse_format(std::string_view format) {
  throw InputError("this is {}, which is not read; save the network as an edge list or as GraphML",
                   format);
}

NetworkFormat sniff_format(std::string_view head) {
  std::string_view line;
  for (head = trimmed(head);; head = trimmed(head.substr(line.size()))) {
    line = head.substr(0, head.find_first_of("\r\n"));
    if (line.empty() || !holds_text("%#/", line.substr(0, 1))) break;
    if (line[0] == '%' && folded(line).starts_with("matrixmarketmatrix")) {
      return NetworkFormat::kMatrixMarket;
    }
  }
  const std::string word = folded(line.substr(0, line.find_first_of(" \t[{")));
  if (line.starts_with('*') && is_one_of(word, "vertices network")) return NetworkFormat::kPajek;
  if (line.starts_with('<')) {
    if (holds_text(head, "<gexf")) return NetworkFormat::kGexf;
    if (holds_text(head, "<graphml") || line.starts_with("<?xml")) return NetworkFormat::kGraphMl;
    if (is_one_of(word, "doctype html")) throw InputError("this is a web page, not a network");
  }
  if (is_one_of(word, "graph creator version comment") && opens_gml_graph(head)) {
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
  return NetworkFormat::kAuto;
}

}  // namespace mgmoments::io
