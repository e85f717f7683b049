#pragma once

#include <string_view>
#include <vector>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/io/text/fields.hpp"
#include "mgmoments/io/text/input.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

/// The lines of Matrix Market and Pajek: fields between blanks, comments after %, nodes from 1.
class NumberedLines {
 public:
  explicit NumberedLines(TextInput& input) : input_(input) {}

  /// Moves to the next line that holds data. False at the end.
  bool next() {
    for (std::string_view line; input_.next_line(line);) {
      line = trimmed(line);
      if (line.starts_with('%') || line.starts_with('#')) {
        if (line.starts_with("% kind:")) kind_ = line;
        continue;
      }
      if (!splitter_.split(line) && !line.starts_with('*'))
        throw InputError("a quote is never closed");
      if (!fields().empty()) return true;
    }
    return false;
  }

  std::vector<std::string_view>& fields() { return splitter_.fields(); }

  /// The comment in which the SuiteSparse collection says what a matrix is.
  const std::string& kind() const { return kind_; }

  NodeId node(std::size_t field, std::size_t node_count) {
    if (field >= fields().size()) throw InputError("an edge needs two nodes");
    const auto index = parse_digits(fields()[field]);
    if (!index || *index == 0 || *index > node_count) {
      throw InputError("the node index {} is not between 1 and {}{}", shown(fields()[field]),
                       node_count, index == 0U ? ": this format counts from 1" : "");
    }
    return static_cast<NodeId>(*index - 1);
  }

 private:
  TextInput& input_;
  FieldSplitter splitter_{{' ', true}};
  std::string kind_;
};

}  // namespace mgmoments::io
