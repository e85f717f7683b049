#include "mgmoments/io/text/table_reader.hpp"

#include <algorithm>
#include <map>

#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

constexpr std::size_t kSampleFields = 60'000;
constexpr std::size_t kMaxTitleRows = 20;
constexpr std::size_t kMaxLinesInField = 200;
constexpr std::size_t kMaxKeptComments = 1000;

/// Returns how many fields went.
template <typename Field>
std::size_t erase_empty_columns(std::vector<Field>& row, const std::vector<bool>& is_empty) {
  std::size_t kept = 0;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (column >= is_empty.size() || !is_empty[column]) {
      std::swap(row[kept++], row[column]);
    } else if (!row[column].empty()) {
      throw InputError("column {} is empty in the rows above, but not here", column + 1);
    }
  }
  const std::size_t erased = row.size() - kept;
  row.resize(kept);
  return erased;
}

}  // namespace

TableReader::TableReader(TextInput& input, TableTidying tidying)
    : input_(input), splitter_(detect_dialect(input.peek(), tidying.is_ragged, tidying.delimiter)) {
  for (std::size_t held = 0; held < kSampleFields || sample_.size() < 4; held += fields().size()) {
    sample_is_whole_ = !read_row();
    if (sample_is_whole_) break;
    sample_.push_back({input_.line(), {fields().begin(), fields().end()}, written_width_});
  }
  input_.blame_line(0);
  if (tidying.empty_columns) find_empty_columns();
  survey_columns();
  const auto holds_target = [&](const TableRow& row) {
    return std::ranges::find(row.fields, last_comment_.fields[1]) != row.fields.end();
  };
  if (last_comment_.line > 0 && std::ranges::any_of(sample_, holds_target)) {
    require_plain_comment(last_comment_, width_);
  }
  while (tidying.titles && title_rows_ < kMaxTitleRows && starts_with_title()) skip_titles(1);
  if (sample_.empty()) return;
  comments_.resize(std::ranges::lower_bound(comment_lines_, sample().front().line) -
                   comment_lines_.begin());
}

void TableReader::find_empty_columns() {
  if (sample_.empty()) return;
  // Gaps that differ from row to row are the empty cells of a matrix, and keep their places.
  const std::vector<std::string>& last = sample_.back().fields;
  for (const TableRow& row : sample()) {
    for (std::size_t column = 0; column < std::min(last.size(), row.fields.size()); ++column) {
      const bool may_be_corner = &row == sample_.data() && row.fields[column].empty();
      if (row.fields[column].empty() != last[column].empty() && !may_be_corner) return;
    }
  }
  if (std::ranges::none_of(last, &std::string::empty)) return;
  for (const std::string& field : last) is_empty_column_.push_back(field.empty());
  for (TableRow& row : sample_)
    row.written_width -= erase_empty_columns(row.fields, is_empty_column_);
}

void TableReader::survey_columns() {
  std::map<std::size_t, std::size_t> rows_of_width;
  for (const TableRow& row : sample_) {
    const std::size_t count = ++rows_of_width[row.fields.size()];
    if (count >= rows_of_width[width_]) width_ = row.fields.size();
  }
  std::vector<std::ptrdiff_t> votes;
  for (const TableRow& row : sample().subspan(std::min(sample_.size() / 2, kMaxTitleRows))) {
    votes.resize(std::max(votes.size(), row.fields.size()));
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      if (parse_cell(row.fields[column])) {
        votes[column] += 2;
      } else if (!is_missing(row.fields[column])) {
        votes[column] -= 1;
      }
    }
  }
  for (const std::ptrdiff_t vote : votes) numeric_.push_back(vote > 0);
}

bool TableReader::is_heading(const TableRow& row) const {
  bool has_word = false;
  for (std::size_t column = 0; column < row.fields.size(); ++column) {
    if (!is_numeric(column)) continue;
    if (parse_cell(row.fields[column])) return false;
    has_word = has_word || !is_missing(row.fields[column]);
  }
  return has_word;
}

bool TableReader::recurs(std::size_t index) const {
  const auto ends = [](const TableRow& row) {
    return std::span(row.fields).first(std::min<std::size_t>(2, row.fields.size()));
  };
  const TableRow& first = sample()[index];
  return std::ranges::any_of(sample().subspan(index + 1), [&](const TableRow& row) {
    const auto found = std::ranges::find_first_of(ends(row), ends(first));
    return found != ends(row).end() && !found->empty() && row.fields != first.fields;
  });
}

std::set<std::string_view> TableReader::distinct(std::size_t column, std::size_t first_row) const {
  std::set<std::string_view> seen;
  for (const TableRow& row : sample().subspan(first_row)) seen.insert(row[column]);
  return seen;
}

bool TableReader::starts_with_title() const {
  if (sample().size() < 2) return false;
  const TableRow& row = sample().front();
  const std::size_t size = row.fields.size();
  if (!is_word(row.fields.front()) || (size < 3 && recurs(0))) return false;
  // R heads a vector with x, and leaves the names beside it without a heading.
  if (size == 1 && width_ == 2 && is_one_of(folded(row.fields[0]), "x degree degrees deg"))
    return false;
  if (size == 1 && width_ > 1) return true;
  const TableRow& below = sample()[1];
  if (is_heading(below) && size != below.fields.size()) return is_numeric(0) || !recurs(0);
  // R leaves its row names without a heading, and a delimited table's last columns may be empty.
  if (size == width_ || size + 1 == width_) return false;
  return is_numeric(0) && (dialect().is_spaced() || size > below.written_width);
}

void TableReader::skip_titles(std::size_t rows) {
  next_sample_ += rows;
  title_rows_ += rows;
}

std::string TableReader::remarks() const {
  const auto skipped = [](std::size_t count, std::string_view noun) {
    return count == 0 ? "" : "; " + count_of(count, noun) + " skipped";
  };
  return skipped(title_rows_, "title row") + skipped(inner_comments_, "later comment");
}

bool TableReader::next() {
  if (next_sample_ == sample_.size()) return read_row();
  const TableRow& row = sample_[next_sample_++];
  splitter_.fields().assign(row.fields.begin(), row.fields.end());
  written_width_ = row.written_width;
  input_.blame_line(row.line);
  return true;
}

bool TableReader::read_row() {
  std::vector<std::string_view>& row = splitter_.fields();
  for (std::string_view line; input_.next_line(line);) {
    if (line.empty() || !is_digit(line.front())) {
      const std::string_view content = trimmed(line);
      if (sample_.empty() && content.size() == 5 && content.starts_with("sep=")) continue;
      if (dialect().is_comment(content)) {
        pass_comment(content);
        continue;
      }
    }
    split_row(line);
    if (!splitter_.doubtful().empty()) {
      throw InputError("{} could be a label or end in a comment; quote it, or remove the comment",
                       shown(splitter_.doubtful()));
    }
    written_width_ = row.size();
    while (!row.empty() && row.back().empty()) row.pop_back();
    // A spreadsheet quotes a comment that holds a delimiter.
    if (row.empty() || (row.size() == 1 && row.front().starts_with("# "))) continue;
    if (!is_empty_column_.empty()) written_width_ -= erase_empty_columns(row, is_empty_column_);
    return true;
  }
  return false;
}

void TableReader::split_row(std::string_view line) {
  if (splitter_.split(line)) return;
  const std::size_t first_line = input_.line();
  joined_lines_ = line;
  bool closed = false;
  for (std::size_t count = 0; count < kMaxLinesInField && !closed; ++count) {
    if (joined_lines_.size() > kMaxLineBytes || !input_.next_line(line)) break;
    joined_lines_.append("\n").append(line);
    closed = line.find('"') != std::string_view::npos && splitter_.split(joined_lines_);
  }
  input_.blame_line(first_line);
  if (!closed || dialect().is_spaced()) {
    throw InputError("a quote is never closed");
  }
}

void TableReader::pass_comment(std::string_view comment) {
  TableRow as_row;
  const bool is_joined = comment.size() > 1 && !is_blank(comment[1]) && comment[1] != comment[0];
  if (is_joined && splitter_.split(comment) && fields().size() > 1 && !fields()[1].empty()) {
    // Among numbers, "#1,2" is an edge commented out, and "#not yet" a remark.
    const bool has_label = is_word(fields()[0].substr(1));
    const bool is_among_numbers = sample_.empty()
                                      ? !has_label && !is_word(fields()[1])
                                      : std::ranges::none_of(sample_.back().fields, is_word);
    if (!is_among_numbers || has_label != is_word(fields()[1])) {
      as_row = {input_.line(), {fields().begin(), fields().end()}};
    }
  }
  if (sample_.empty()) {
    last_comment_ = std::move(as_row);
  } else {
    require_plain_comment(as_row, sample_.back().written_width);
    ++inner_comments_;
  }
  if (width_ > 0 || sample_.size() > kMaxTitleRows || comments_.size() == kMaxKeptComments) return;
  comment_lines_.push_back(input_.line());
  comment.remove_prefix(std::min(comment.size(), comment.find_first_not_of("#%/")));
  comments_.emplace_back(trimmed(comment));
}

void TableReader::require_plain_comment(const TableRow& comment, std::size_t width) {
  if (comment.fields.empty() || (comment.fields.size() != width && !dialect().is_ragged)) return;
  input_.blame_line(comment.line);
  throw InputError(
      "{} could start a comment or a row; put a space after the {}, or quote the label",
      shown(comment.fields.front()), comment.fields.front().front());
}

std::vector<TableRow> read_table(const std::filesystem::path& path) {
  TextInput input(path);
  return input.locating_errors([&] {
    std::vector<TableRow> rows;
    for (TableReader table(input); table.next();) {
      std::ranges::for_each(table.fields(), require_utf8);
      rows.push_back({input.line(), {table.fields().begin(), table.fields().end()}});
    }
    return rows;
  });
}

}  // namespace mgmoments::io
