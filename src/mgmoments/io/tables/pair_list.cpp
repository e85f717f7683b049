#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <ostream>

#include "mgmoments/io/hdf5/writer.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"
#include "mgmoments/io/tables/node_tables.hpp"
#include "mgmoments/io/tables/npy.hpp"
#include "mgmoments/io/tables/table_parts.hpp"

namespace mgmoments::io {
namespace {

/// The node pairs of a list, found in a time that follows their number rather than n².
class ListedPairs {
 public:
  ListedPairs(const ClassMatrix& values, const DegreeSequence& degrees,
              std::optional<double> at_least)
      : degrees_(degrees),
        listed_(degrees.pairs().table<char>(0)),
        members_(column_axis(degrees).class_count),
        end_counts_(degrees.class_count()) {
    for (std::size_t node = degrees.first_column(); node < degrees.node_count(); ++node) {
      members_[degrees.class_of(node)].push_back(node);
    }
    const ClassPairs pairs = degrees.pairs();
    pairs.for_each([&](std::size_t a, std::size_t b) {
      if (at_least && !(values(a, b) >= *at_least)) return;
      listed_(a, b) = 1;
      count_ += pairs.count(a, b);
      for (const std::size_t end : pairs.classes_of(a, b)) end_counts_[end] += pairs.count(a, b);
    });
  }

  std::size_t count() const { return count_; }
  std::size_t count(std::size_t a, std::size_t b) const {
    return listed_(a, b) != 0 ? degrees_.pairs().count(a, b) : 0;
  }
  /// How often the list names a node.
  std::size_t mentions(std::size_t node) const {
    const std::size_t a = degrees_.class_of(node);
    return end_counts_[a] / degrees_.classes()[a].size;
  }

  /// Calls visit(source, targets) for each row, with the nodes of its listed columns, ascending.
  void for_each(const std::function<void(std::size_t, std::span<const std::size_t>)>& visit) const {
    std::vector<std::size_t> targets;
    for (std::size_t source = 0; source < degrees_.row_count(); ++source) {
      if (mentions(source) == 0) continue;
      targets.clear();
      if (mentions(source) >= degrees_.column_count() / 16) {
        scan_columns(source, targets);
      } else {
        gather_classes(source, targets);
      }
      visit(source, targets);
    }
  }

 private:
  bool is_listed(std::size_t source, std::size_t target) const {
    const auto [a, b] = degrees_.cell_of(source, target);
    return degrees_.has_pair(source, target) && listed_(a, b) != 0;
  }
  std::size_t first_target(std::size_t source) const {
    return degrees_.model().is_undirected() ? source : degrees_.first_column();
  }

  void scan_columns(std::size_t source, std::vector<std::size_t>& targets) const {
    for (std::size_t target = first_target(source); target < degrees_.node_count(); ++target) {
      if (is_listed(source, target)) targets.push_back(target);
    }
  }

  void gather_classes(std::size_t source, std::vector<std::size_t>& targets) const {
    for (std::size_t b = 0; b < members_.size(); ++b) {
      if (listed_(degrees_.class_of(source), b) == 0) continue;
      targets.insert(targets.end(), std::ranges::lower_bound(members_[b], first_target(source)),
                     members_[b].end());
    }
    std::erase(targets, source);
    if (source >= degrees_.first_column() && is_listed(source, source)) targets.push_back(source);
    std::ranges::sort(targets);
  }

  const DegreeSequence& degrees_;
  PairTable<char> listed_;
  std::vector<std::vector<std::size_t>> members_;  ///< of each class of columns
  std::vector<std::size_t> end_counts_;
  std::size_t count_ = 0;
};

struct PairListing {
  const std::vector<NamedMatrix>& columns;
  const DegreeSequence& degrees;
  const std::vector<std::string>& labels;
  ListedPairs pairs;

  double value(const NamedMatrix& column, std::size_t source, std::size_t target) const {
    const auto [a, b] = degrees.cell_of(source, target);
    return (*column.values)(a, b);
  }
  double binary_bytes() const {
    return static_cast<double>(pairs.count()) * static_cast<double>(8 * (2 + columns.size()));
  }
};

void write_csv_pairs(const OutputFile& output, const PairListing& table) {
  const DegreeSequence& degrees = table.degrees;
  const CellTexts cells(table.columns);
  const auto names = label_fields(table.labels);
  double bytes = 0;
  for (std::size_t node = 0; node < names.size(); ++node) {
    bytes += static_cast<double>(table.pairs.mentions(node) * (names[node].size() + 1));
  }
  degrees.pairs().for_each([&](std::size_t a, std::size_t b) {
    bytes += static_cast<double>(table.pairs.count(a, b) * (cells(a, b).size() + 1));
  });
  output.require_space(bytes);
  output.write_stream([&](std::ostream& stream) {
    CsvWriter csv(stream);
    csv.text("source").text("target");
    for (const NamedMatrix& column : table.columns) csv.text(column.name);
    csv.end_row();
    table.pairs.for_each([&](std::size_t source, std::span<const std::size_t> targets) {
      for (const std::size_t target : targets) {
        csv.verbatim(names[source]).verbatim(names[target]);
        const auto [a, b] = degrees.cell_of(source, target);
        csv.verbatim(cells(a, b)).end_row();
      }
    });
  });
}

void write_npy_pairs(const OutputFile& output, const PairListing& table) {
  std::string fields = fmt::format("('source', {0}), ('target', {0})", npy_native_type("i8"));
  for (const NamedMatrix& column : table.columns) {
    fields += fmt::format(", ('{}', {})", column.name, npy_native_type("f8"));
  }
  output.require_space(table.binary_bytes());
  output.write_stream([&](std::ostream& stream) {
    stream << npy_header("[" + fields + "]", {table.pairs.count()});
    std::vector<std::uint64_t> words;
    table.pairs.for_each([&](std::size_t source, std::span<const std::size_t> targets) {
      words.clear();
      for (const std::size_t target : targets) {
        words.push_back(source);
        words.push_back(target - table.degrees.first_column());
        for (const NamedMatrix& column : table.columns) {
          words.push_back(std::bit_cast<std::uint64_t>(table.value(column, source, target)));
        }
      }
      stream << std::string_view(reinterpret_cast<const char*>(words.data()), 8 * words.size());
    });
  });
}

void write_hdf5_pairs(const OutputFile& output, const PairListing& table) {
  output.require_space(table.binary_bytes() + hdf5_overhead_bytes(table.labels));
  output.write([&](const std::filesystem::path& temporary) {
    hdf5::Writer file(temporary);
    write_labels(file, table.degrees, table.labels);
    const std::vector<std::size_t> shape{table.pairs.count()};
    std::vector<hdf5::ArrayWriter> arrays;
    arrays.reserve(2 + table.columns.size());
    for (const char* end : {"source", "target"}) {
      arrays.push_back(file.start_array(end, hdf5::Element::kSigned, shape));
    }
    for (const NamedMatrix& column : table.columns) {
      arrays.push_back(file.start_array(column.name, hdf5::Element::kReal, shape));
    }
    table.pairs.for_each([&](std::size_t source, std::span<const std::size_t> targets) {
      arrays[0].append(std::vector(targets.size(), source));
      std::vector<std::size_t> positions(targets.begin(), targets.end());
      for (std::size_t& position : positions) position -= table.degrees.first_column();
      arrays[1].append(positions);
      std::vector<double> values(targets.size());
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        std::ranges::transform(targets, values.begin(), [&](std::size_t target) {
          return table.value(table.columns[column], source, target);
        });
        arrays[2 + column].append(values);
      }
    });
    for (hdf5::ArrayWriter& array : arrays) array.finish();
    file.close();
  });
}

}  // namespace

void write_pair_list(const OutputFile& output, const std::vector<NamedMatrix>& columns,
                     const DegreeSequence& degrees, const std::vector<std::string>& labels,
                     std::optional<double> at_least) {
  const PairListing table{columns, degrees, labels, {*columns.front().values, degrees, at_least}};
  switch (table_format(output.path())) {
    case TableFormat::kCsv:
      return write_csv_pairs(output, table);
    case TableFormat::kNpy:
      return write_npy_pairs(output, table);
    case TableFormat::kHdf5:
      return write_hdf5_pairs(output, table);
  }
}

}  // namespace mgmoments::io
