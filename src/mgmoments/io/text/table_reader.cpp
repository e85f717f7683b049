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

}  // namespace

TableReader::TableReader(TextInput& input, Rows rows)
    : input_(input), splitter_(detect_dialect(input.peek())) {
  for (std::size_t held = 0; held < kSampleFields || sample_.size() < 4; held += fields().size()) {
    sample_is_whole_ = !read_row();
    if (sample_is_whole_) break;
    sample_.push_back({input_.line(), {fields().begin(), fields().end()}});
    sample_widths_.push_back(written_width_);
  }
  input_.blame_line(0);
  drop_margin();
  survey_columns();
  while (rows == Rows::kRegular && title_rows_ < kMaxTitleRows && starts_with_title())
    skip_titles(1);
}

void TableReader::drop_margin() {
  const auto indent = [](const TableRow& row) {
    const auto filled = std::ranges::find_if_not(row.fields, &std::string::empty);
    return static_cast<std::size_t>(filled - row.fields.begin());
  };
  if (sample_.empty()) return;
  margin_ = indent(sample_.back());
  if (std::ranges::any_of(sample_, [&](const TableRow& row) { return indent(row) < margin_; })) {
    margin_ = 0;
  }
  for (std::size_t row = 0; row < sample_.size(); ++row) {
    std::vector<std::string>& cells = sample_[row].fields;
    cells.erase(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(margin_));
    sample_widths_[row] -= margin_;
  }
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

bool TableReader::starts_with_title() const {
  if (sample().size() < 2) return false;
  const TableRow& row = sample().front();
  const std::size_t size = row.fields.size();
  if (!is_word(row.fields.front()) || (size < 3 && recurs(0))) return false;
  if (size == 1 && width_ > 1) return true;
  const TableRow& below = sample()[1];
  if (is_heading(below) && size != below.fields.size()) return is_numeric(0) || !recurs(0);
  // R leaves its row names without a heading, and a delimited table's last columns may be empty.
  if (size == width_ || size + 1 == width_) return false;
  return is_numeric(0) && (dialect().is_spaced() || size > sample_widths_[next_sample_ + 1]);
}

void TableReader::skip_titles(std::size_t rows) {
  next_sample_ += rows;
  title_rows_ += rows;
}

bool TableReader::next() {
  if (next_sample_ == sample_.size()) return read_row();
  const TableRow& row = sample_[next_sample_];
  splitter_.fields().assign(row.fields.begin(), row.fields.end());
  written_width_ = sample_widths_[next_sample_++];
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
    written_width_ = row.size();
    while (!row.empty() && row.back().empty()) row.pop_back();
    // A spreadsheet quotes a comment that holds a delimiter.
    if (row.empty() || (row.size() == 1 && row.front().starts_with("# "))) continue;
    for (std::size_t column = 0; column < margin_ && row.front().empty(); ++column) {
      row.erase(row.begin());
      --written_width_;
    }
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
  if (sample_.empty()) {
    if (comments_.size() == kMaxKeptComments) comments_.pop_back();
    comment.remove_prefix(std::min(comment.size(), comment.find_first_not_of("#%/")));
    comments_.emplace_back(trimmed(comment));
    return;
  }
  if (dialect().is_spaced() || !comment.starts_with('#') || comment.size() < 2 ||
      !is_letter(comment[1])) {
    return;
  }
  splitter_.split(comment);
  const std::vector<std::string_view>& row = fields();
  if (row.size() > 1 && row.size() == sample_widths_.back() && !row[1].empty()) {
    throw InputError("{} could be a comment or a row: put a space after the #, or quote the label",
                     shown(comment));
  }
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
