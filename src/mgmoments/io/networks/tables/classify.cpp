#include <algorithm>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/tables/doubts.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/networks/tables/tables.hpp"
#include "mgmoments/io/text/matrix.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// The sample of a table, seen as a matrix.
struct MatrixGuess {
  MatrixFrame frame;
  std::span<const TableRow> rows;
  std::size_t columns = 0;

  MatrixGuess(const TableReader& table, std::optional<bool> header)
      : frame(detect_frame(table, header)), rows(table.sample().subspan(frame.has_header)) {
    std::size_t width = table.width();
    for (const TableRow& row : rows) width = std::max(width, row.fields.size());
    columns = width - frame.has_row_labels;
    if (!table.dialect().is_spaced() && columns + 1 == rows.size() && is_triangle()) ++columns;
  }

  std::string_view cell(std::size_t row, std::size_t column) const {
    return rows[row][column + frame.has_row_labels];
  }

  bool is_triangle() const { return rows.size() > 1 && cell(0, 0).empty() && cell(1, 1).empty(); }

  bool is_numeric() const {
    const auto has_numbers = [&](const TableRow& row) {
      return row.written_width > 1 &&
             std::ranges::all_of(std::span(row.fields).subspan(frame.has_row_labels),
                                 [](const std::string& text) {
                                   return !is_word(text) || (text.size() > 1 && parse_truth(text));
                                 });
    };
    return 2 * std::ranges::count_if(rows, has_numbers) > std::ssize(rows);
  }

  bool has_empty_diagonal() const {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (parse_cell(cell(row, row)).value_or(0) != 0) return false;
    }
    return true;
  }

  bool is_symmetric() const {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t column = 0; column < row; ++column) {
        if (parse_cell(cell(row, column)) != parse_cell(cell(column, row))) return false;
      }
    }
    return true;
  }
};

[[noreturn]] void refuse_list_or_matrix(std::size_t side) {
  throw InputError(
      "a table of {0} by {0} numbers could be an edge list or a matrix; choose with --format edges "
      "or --format matrix, and for rows by columns add --shape bipartite",
      side);
}

bool is_unlabelled_matrix(const MatrixGuess& guess, const ReadOptions& options) {
  const std::size_t side = guess.columns;
  if (side > 4 || (side == 4 && options.asked_shape())) return true;
  const bool is_plausible = guess.has_empty_diagonal() || (side > 2 && guess.is_symmetric());
  if (side == 4 && is_plausible) return true;
  if (side == 4 || is_plausible || options.symmetrize ||
      (side == 3 && !options.asked_model().is_undirected()))
    refuse_list_or_matrix(side);
  return false;
}

bool is_matrix(const TableReader& table, const ReadOptions& options) {
  if (table.sample().size() < 2) return false;
  const MatrixGuess guess(table, options.header);
  if (guess.columns < 2 || !guess.is_numeric()) return false;
  const std::vector<std::string>& first = table.sample().front().fields;
  const bool has_named_rows = guess.frame.has_row_labels && is_word(guess.rows.back().fields[0]);
  const auto ends = guess.frame.has_header ? find_ends(first) : std::nullopt;
  if (ends && ends->certain && !(has_named_rows && table.recurs(0))) return false;
  if (guess.frame.has_header && has_named_rows) {
    // A list names a node in several rows, or has a column of weights.
    return first[0].empty() ||
           (table.distinct(0, 1).size() == guess.rows.size() &&
            (guess.columns > 2 || !is_weight_name(first.back()) || first.back().size() == 1));
  }

  const bool is_square = table.sample_is_whole() ? guess.rows.size() == guess.columns
                                                 : guess.rows.size() <= guess.columns;
  if (!is_square) {
    const bool is_ragged = table.dialect().is_spaced() && guess.columns > table.width();
    const bool has_ends = ends && label_family(first[ends->source]) != label_family(first.back());
    const bool has_attribute =
        guess.frame.has_header && std::ranges::any_of(first, [](const std::string& name) {
          return name.size() > 1 && (is_weight_name(name) || is_time_name(name));
        });
    return guess.columns > 3 && !is_ragged && !has_ends && !has_attribute &&
           (!guess.frame.has_header || guess.frame.has_row_labels);
  }
  if (!table.sample_is_whole()) return true;
  if (!guess.frame.has_header && !guess.frame.has_row_labels) {
    return is_unlabelled_matrix(guess, options);
  }
  if (guess.columns > 3) return true;
  if (guess.frame.has_row_labels || std::ranges::any_of(first, is_word)) {
    return guess.has_empty_diagonal() || (guess.columns == 3 && guess.is_symmetric());
  }
  // pandas heads a matrix with 0,1,2, which could as well be an edge.
  if (!table.dialect().is_spaced() && guess.has_empty_diagonal() && guess.is_symmetric()) {
    refuse_list_or_matrix(guess.columns);
  }
  return false;
}

bool is_degree_list(const TableReader& table) {
  const std::span<const TableRow> rows = table.sample();
  const std::vector<std::string>& first = rows.front().fields;
  if (table.width() == 1 && !table.is_numeric(0)) return table.distinct(1).size() == 1;
  if (table.width() == 1 && (first.size() == 1 || !table.is_numeric(1))) return true;
  if (first.size() == 2 && heads_row_names(table)) return true;
  if (first.size() == 1 && table.width() == 2 && table.is_numeric(1) && first[0] == "x")
    return true;
  if (rows.size() == 1) {
    if (first[0].starts_with('[') && first.back().ends_with(']')) return true;
    if (std::ranges::any_of(first, is_word)) return false;
    std::vector<double> values;
    values.reserve(first.size());
    for (const std::string& text : first) values.push_back(parse_cell(text).value_or(-1));
    if (first.size() == 3 && could_be_degrees(values)) {
      throw InputError(
          "one row of 3 numbers could be degrees or a weighted edge; choose with --format degrees "
          "or --format edges");
    }
    return first.size() > 3;
  }
  return find_degree_column(first) && !find_ends(first);
}

}  // namespace

NetworkFormat classify_table(TableReader& table, const ReadOptions& options) {
  if (!options.columns.empty() || konect_header(table)) return NetworkFormat::kEdges;
  if (const auto names = commented_header(table); names && !table.is_heading(table.sample()[0])) {
    if (find_ends(*names)) return NetworkFormat::kEdges;
    if (find_degree_column(*names)) return NetworkFormat::kDegrees;
  }
  const bool is_bipartite = options.asked_shape() == Shape::kBipartite;
  if (is_degree_list(table))
    return is_bipartite && table.sample().size() == 1 ? NetworkFormat::kMatrix
                                                      : NetworkFormat::kDegrees;
  if (is_matrix(table, options)) return NetworkFormat::kMatrix;
  if (options.asked_model().is_undirected() && could_be_labelled_degrees(table)) {
    throw InputError(
        "the two columns could be an edge list, or nodes and their degrees; choose with --format "
        "edges or --format degrees");
  }
  const auto has_colon = [](const TableRow& row) { return row[0].ends_with(':'); };
  if (table.width() == 2 &&
      (has_lists_in_cells(table) || std::ranges::all_of(table.sample(), has_colon))) {
    throw InputError(
        "a row could be a node and its neighbours, or an edge; choose with --format adjacency, and "
        "--header yes if there is one, or --format edges");
  }
  if (could_be_incidence(table, is_bipartite)) {
    throw InputError(
        "the table could be a bipartite network's matrix or an edge list; choose with --format "
        "matrix --shape bipartite, or --format edges");
  }
  return NetworkFormat::kEdges;
}

std::optional<double> parse_table_number(std::string_view text, const TableReader& table,
                                         const ReadOptions& options) {
  if (const auto whole = parse_digits(text)) return static_cast<double>(*whole);
  const auto value = parse_cell(text);
  if (value && text.size() >= 5 && text.size() <= 7 && text.front() != '0' &&
      parse_digits(text.substr(text.size() - 3))) {
    const char mark = text[text.size() - 4];
    // Semicolons go with decimal commas, and with points between the thousands.
    const bool european = table.dialect().delimiter == ';';
    if ((mark == ',' || (mark == '.' && european)) && !(european && options.weight_unit)) {
      throw InputError("{} could be fractional or have a thousands separator; write it without one",
                       shown(text));
    }
  }
  return value;
}

}  // namespace mgmoments::io
