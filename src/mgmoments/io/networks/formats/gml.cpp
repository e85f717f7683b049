#include <algorithm>
#include <pugixml.hpp>
#include <utility>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/formats/attributed_graph.hpp"
#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

constexpr int kMaxGmlNesting = 100;

/// The names of the characters 160 to 255 of ISO 8859-1.
constexpr std::string_view kLatinEntities =
    "&nbsp;&iexcl;&cent;&pound;&curren;&yen;&brvbar;&sect;&uml;&copy;&ordf;&laquo;&not;&shy;&reg;"
    "&macr;&deg;&plusmn;&sup2;&sup3;&acute;&micro;&para;&middot;&cedil;&sup1;&ordm;&raquo;&frac14;"
    "&frac12;&frac34;&iquest;&Agrave;&Aacute;&Acirc;&Atilde;&Auml;&Aring;&AElig;&Ccedil;&Egrave;"
    "&Eacute;&Ecirc;&Euml;&Igrave;&Iacute;&Icirc;&Iuml;&ETH;&Ntilde;&Ograve;&Oacute;&Ocirc;"
    "&Otilde;&Ouml;&times;&Oslash;&Ugrave;&Uacute;&Ucirc;&Uuml;&Yacute;&THORN;&szlig;&agrave;"
    "&aacute;&acirc;&atilde;&auml;&aring;&aelig;&ccedil;&egrave;&eacute;&ecirc;&euml;&igrave;"
    "&iacute;&icirc;&iuml;&eth;&ntilde;&ograve;&oacute;&ocirc;&otilde;&ouml;&divide;&oslash;"
    "&ugrave;&uacute;&ucirc;&uuml;&yacute;&thorn;&yuml;";

/// GML writes characters as HTML does: &amp;, &#233; and &eacute;.
std::string decode_gml_entities(const std::string& written) {
  if (written.find('&') == std::string::npos) return written;
  std::string text;
  for (std::string_view rest = written; !rest.empty();) {
    const std::string_view name =
        rest.substr(0, rest[0] == '&' ? rest.substr(0, 8).find(';') + 1 : 0);
    const std::size_t at = name.empty() ? name.npos : kLatinEntities.find(name);
    text += at == name.npos
                ? std::string(1, rest[0])
                : fmt::format("&#{};", 160 + std::ranges::count(kLatinEntities.substr(0, at), ';'));
    rest.remove_prefix(at == name.npos ? 1 : name.size());
  }
  pugi::xml_document document;
  document.load_string(("<a b=\"" + text + "\"/>").c_str(), pugi::parse_escapes);
  return document.first_child().first_attribute().as_string(text.c_str());
}

class GmlReader {
 public:
  GmlReader(TextInput& input, const ReadOptions& options) : input_(input), graph_(input, options) {}

  Listing read() {
    bool has_graph = false;
    while (advance()) {
      const std::string key = take_key();
      if (key == "graph" && is_bracket('[')) {
        if (std::exchange(has_graph, true)) {
          throw InputError("a second graph starts here; save one network a file");
        }
        read_graph();
      } else {
        skip_value();
      }
    }
    if (!has_graph) throw InputError("there is no 'graph [' in this GML file");
    Listing listing = graph_.finish("GML", directed_);
    listing.declares_multigraph = is_multigraph_;
    return listing;
  }

 private:
  /// Moves to the next token. False at the end.
  bool advance() {
    for (rest_ = trimmed(rest_); rest_.empty() || rest_.front() == '#'; rest_ = trimmed(rest_)) {
      if (!input_.next_line(rest_)) return false;
    }
    quoted_ = rest_.front() == '"';
    if (quoted_) {
      read_string();
      return true;
    }
    const auto is_mark = [](char c) { return c == '[' || c == ']'; };
    const auto end = std::ranges::find_if(rest_, [&](char c) { return is_blank(c) || is_mark(c); });
    token_.assign(rest_.begin(), is_mark(rest_.front()) ? end + 1 : end);
    rest_.remove_prefix(token_.size());
    return true;
  }

  void read_string() {
    const std::size_t first_line = input_.line();
    token_.clear();
    rest_.remove_prefix(1);
    // GML has no escapes, but some programs write \"a quotation\", while "C:\" ends a string.
    for (bool is_in_quotation = false;;) {
      const std::size_t end = rest_.find('"');
      token_.append(rest_.substr(0, end));
      if (end == std::string_view::npos) {
        token_.push_back('\n');
        if (token_.size() <= kMaxLineBytes && input_.next_line(rest_)) continue;
        input_.blame_line(first_line);
        throw InputError("a quote is never closed");
      }
      rest_.remove_prefix(end + 1);
      const bool may_end = rest_.empty() || is_blank(rest_[0]) || rest_[0] == ']';
      if (!token_.ends_with('\\') || (may_end && !is_in_quotation)) break;
      token_.replace(token_.size() - 1, 1, "&quot;");
      is_in_quotation = !is_in_quotation;
    }
    token_ = decode_gml_entities(token_);
  }

  void require_token() {
    if (!advance()) throw InputError("the file is cut short: a value or a ] is missing");
  }

  bool is_bracket(char bracket) const {
    return !quoted_ && token_.size() == 1 && token_.front() == bracket;
  }

  /// Returns the token, which must be a key, and moves to its value.
  std::string take_key() {
    if (quoted_ || (!is_letter(token_.front()) && token_.front() != '_')) {
      throw InputError("{} stands where a key is expected", shown(token_));
    }
    std::string key = token_;
    require_token();
    if (is_bracket(']')) throw InputError("the key {} has no value", shown(key));
    return key;
  }

  void skip_value() {
    for (int depth = is_bracket('[') ? 1 : 0; depth > 0;) {
      require_token();
      depth += static_cast<int>(is_bracket('[')) - static_cast<int>(is_bracket(']'));
      if (depth > kMaxGmlNesting) {
        throw InputError("lists are nested deeper than the limit of {}", kMaxGmlNesting);
      }
    }
  }

  /// A node or an edge, less the lists within it. Errors blame the line on which it starts.
  void read_element(bool is_node) {
    const std::size_t first_line = input_.line();
    Attributes entries;
    for (require_token(); !is_bracket(']'); require_token()) {
      std::string key = take_key();
      if (is_bracket('[') ? key == "graph" : key == "isGroup" && token_ != "0") refuse_nesting();
      if (!is_bracket('[') || is_weight_name(key)) entries.emplace(std::move(key), token_);
      skip_value();
    }
    const auto take = [&](const char* key) {
      const auto entry = entries.extract(key);
      return entry ? entry.mapped() : "";
    };
    const std::string first = take(is_node ? "id" : "source");
    const std::string target = is_node ? "" : take("target");
    const std::string directed = take("directed");
    input_.blame_line(first_line);
    is_node ? graph_.add_node(first, "", entries)
            : graph_.add_edge(first, target, directed, entries);
  }

  void read_graph() {
    for (require_token(); !is_bracket(']'); require_token()) {
      const std::string key = take_key();
      if (key == "directed") directed_ = token_;
      if (key == "multigraph") is_multigraph_ = token_ != "0";
      is_bracket('[') && is_one_of(key, "node edge") ? read_element(key == "node") : skip_value();
    }
  }

  TextInput& input_;
  AttributedGraph graph_;
  std::string_view rest_;
  std::string token_;
  bool quoted_ = false;
  std::string directed_;
  bool is_multigraph_ = false;
};

}  // namespace

Listing read_gml(TextInput& input, const ReadOptions& options) {
  return GmlReader(input, options).read();
}

}  // namespace mgmoments::io
