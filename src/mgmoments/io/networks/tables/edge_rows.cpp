#include "mgmoments/io/networks/tables/edge_rows.hpp"

#include <algorithm>
#include <array>

#include "mgmoments/io/networks/tables/dictionary.hpp"
#include "mgmoments/io/networks/tables/tables.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// Rows are parsed a batch ahead of their lookups, while the nodes are fetched from memory.
class EdgeRowReader {
 public:
  EdgeRowReader(TableReader& table, const EdgeColumns& columns, const ReadOptions& options,
                NodeIndex& nodes, ListingBuilder& builder)
      : table_(table), columns_(columns), options_(options), nodes_(nodes), builder_(builder) {}

  EdgeRowSummary read() {
    for (; table_.next(); ++summary_.rows) {
      if (!std::ranges::equal(table_.fields(), columns_.header)) parse_row();
      if (held_ == batch_.size()) add_batch();
    }
    add_batch();
    table_.input().blame_line(0);
    return std::move(summary_);
  }

 private:
  struct Row {
    NodeIndex::Key source;
    NodeIndex::Key target;
    double weight = 1;
    bool directed = false;
    std::optional<std::size_t> time_hash;
    std::size_t line = 0;
  };

  std::string_view field(std::size_t column) {
    return column < table_.fields().size() ? table_.fields()[column] : std::string_view();
  }

  std::optional<std::string_view> value(std::optional<std::size_t> column, const std::string& key) {
    if (column) return field(*column);
    if (key.empty()) return std::nullopt;
    return dictionary_value(field(*columns_.dictionary), key);
  }

  std::string_view end_label(std::size_t column) {
    const std::string_view label = field(column);
    // Among names, NA may be Namibia.
    if (label.empty() || (label.front() == '#' && is_spreadsheet_error(label)) ||
        (!is_digit(label.front()) && table_.is_numeric(column) && is_missing(label))) {
      throw InputError("the {} is missing", column == columns_.source ? "source" : "target");
    }
    return label;
  }

  [[noreturn]] void refuse_width() {
    const std::size_t width = table_.fields().size();
    throw InputError(
        "the row has {} where {} are expected; {}", count_of(width, "field"),
        width < columns_.least_width ? columns_.least_width : columns_.most_width,
        summary_.rows == 0 && columns_.header.empty()
            ? "skip a first row with --header yes, or, for one group of nodes a row, pass "
              "--format simplices"
            : "give every row every column, and quote labels that hold spaces or delimiters");
  }

  void parse_row() {
    if (table_.written_width() < columns_.least_width ||
        table_.fields().size() > columns_.most_width) {
      refuse_width();
    }
    Row& row = batch_[held_];
    nodes_.prepare(end_label(columns_.source), row.source);
    nodes_.prepare(end_label(columns_.target), row.target);
    const auto time = value(columns_.time, columns_.time_key);
    const bool is_admitted = builder_.admits(time.value_or(""));
    AllRecords* all = builder_.all_records();
    if (!is_admitted && all == nullptr) return;
    const auto weight = value(columns_.weight, columns_.weight_key);
    row.directed =
        columns_.direction ? folded(field(*columns_.direction)) == "directed" : columns_.directed;
    if (all != nullptr) {
      all->add(field(columns_.source), field(columns_.target),
               weight ? parse_cell(*weight).value_or(1) : 1, row.directed, time.value_or(""));
    }
    if (!is_admitted) return;
    row.time_hash = time ? std::optional(Arcs::hash_time(*time)) : std::nullopt;
    row.weight = weight ? parse_table_number(*weight, table_, options_) : 1;
    row.line = table_.input().line();
    ++held_;
  }

  void add_batch() {
    for (const Row& row : std::span(batch_).first(std::exchange(held_, 0))) {
      table_.input().blame_line(row.line);
      const NodeId source = nodes_.find(row.source);
      const NodeId target = nodes_.find(row.target);
      builder_.add(source, target, row.weight, row.directed);
      if (row.time_hash) builder_.arcs().note_time(source, target, *row.time_hash);
      if (auto& sides = summary_.sides) {
        if (source == sides->size()) sides->push_back(true);
        if (target == sides->size()) sides->push_back(false);
        if (!(*sides)[source] || (*sides)[target]) sides.reset();
      }
    }
  }

  TableReader& table_;
  const EdgeColumns& columns_;
  const ReadOptions& options_;
  NodeIndex& nodes_;
  ListingBuilder& builder_;
  std::array<Row, 32> batch_;
  std::size_t held_ = 0;
  EdgeRowSummary summary_;
};

}  // namespace

EdgeRowSummary add_edge_rows(TableReader& table, const EdgeColumns& columns,
                             const ReadOptions& options, NodeIndex& nodes,
                             ListingBuilder& builder) {
  return EdgeRowReader(table, columns, options, nodes, builder).read();
}

}  // namespace mgmoments::io
