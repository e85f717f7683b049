#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mgmoments::io {

/// How a table's lines are written.
struct Dialect {
  char delimiter = ' ';      ///< a space stands for any run of blanks
  bool hash_labels = false;  ///< #word is a label, as a hashtag is, and no comment
  bool quotes_text = false;  ///< as R does, so that a bare NA is missing, and "NA" a label
  bool is_ragged = false;    ///< every field is a label, and rows differ in length

  bool is_spaced() const { return delimiter == ' '; }
  bool is_comment(std::string_view line) const;
};

/// From the first lines of a table, and its `delimiter` unless that is 0.
Dialect detect_dialect(std::string_view text, bool is_ragged, char delimiter);

/// Splits lines into fields, trimmed unless they are quoted text. Quotes are those of RFC 4180 and
/// R. From the third field on, a Python dictionary is one field. A comment at the end of a line is
/// left out.
///
/// Boost.Tokenizer cannot do this: its escaped_list_separator drops every quote that no backslash
/// precedes, so the labels "say ""hi""" and 5'10" would change without a word.
class FieldSplitter {
 public:
  explicit FieldSplitter(Dialect dialect = {}) : dialect_(dialect) {}

  const Dialect& dialect() const { return dialect_; }

  /// False if a quote is still open at the end of the line.
  bool split(std::string_view line);

  /// A field of the last line, such as `12 #A`, that may be a number and a comment.
  std::string_view doubtful() const { return doubtful_; }

  /// They last as long as the line does, and until the next split.
  std::vector<std::string_view>& fields() { return fields_; }

 private:
  enum class Quote { kClosed, kOpen, kLiteral };
  Quote take_quoted(std::string_view& rest);
  void take_bare(std::string_view text) {
    fields_.push_back(dialect_.quotes_text && text == "NA" ? "#N/A" : text);
  }
  bool take_up_to_comment(std::string_view field);
  bool split_spaced(std::string_view rest);
  bool split_delimited(std::string_view rest);
  bool ends_field(char c) const {
    return dialect_.is_spaced() ? c == ' ' || c == '\t' : c == dialect_.delimiter;
  }

  Dialect dialect_;
  std::vector<std::string_view> fields_;
  std::string unquoted_;
  std::string_view doubtful_;
};

}  // namespace mgmoments::io
