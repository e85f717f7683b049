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
        listed_(degrees.class_count()),
        members_(degrees.class_count()),
        partner_counts_(degrees.class_count()) {
    for (std::size_t node = 0; node < degrees.node_count(); ++node) {
      members_[degrees.class_of(node)].push_back(node);
    }
    degrees.pairs().for_each([&](std::size_t a, std::size_t b) {
      if (at_least && !(values(a, b) >= *at_least)) return;
      listed_(a, b) = 1;
      count_ += degrees.pairs().count(a, b);
      partner_counts_[a] += members_[b].size() - (a == b ? 1 : 0);
      if (a != b) partner_counts_[b] += members_[a].size();
    });
  }

  std::size_t count() const { return count_; }
  std::size_t count(std::size_t a, std::size_t b) const {
    return listed_(a, b) != 0 ? degrees_.pairs().count(a, b) : 0;
  }
  /// The listed pairs that a node is in.
  std::size_t partner_count(std::size_t node) const {
    return partner_counts_[degrees_.class_of(node)];
  }

  /// Calls visit(source, targets) for each node, with its listed partners after it, ascending.
  void for_each(const std::function<void(std::size_t, std::span<const std::size_t>)>& visit) const {
    std::vector<std::size_t> targets;
    const std::size_t nodes = degrees_.node_count();
    for (std::size_t source = 0; source < nodes; ++source) {
      if (partner_count(source) == 0) continue;
      const std::size_t a = degrees_.class_of(source);
      targets.clear();
      if (partner_count(source) >= nodes / 16) {
        for (std::size_t target = source + 1; target < nodes; ++target) {
          if (listed_(a, degrees_.class_of(target)) != 0) targets.push_back(target);
        }
      } else {
        for (std::size_t b = 0; b < members_.size(); ++b) {
          if (listed_(a, b) == 0) continue;
          targets.insert(targets.end(), std::ranges::upper_bound(members_[b], source),
                         members_[b].end());
        }
        std::ranges::sort(targets);
      }
      visit(source, targets);
    }
  }

 private:
  const DegreeSequence& degrees_;
  PairTable<char> listed_;
  std::vector<std::vector<std::size_t>> members_;
  std::vector<std::size_t> partner_counts_;
  std::size_t count_ = 0;
};

struct PairTable {
  const std::vector<NamedMatrix>& columns;
  const DegreeSequence& degrees;
  const std::vector<std::string>& labels;
  ListedPairs pairs;

  double value(const NamedMatrix& column, std::size_t source, std::size_t target) const {
    return (*column.values)(degrees.class_of(source), degrees.class_of(target));
  }
  double binary_bytes() const {
    return static_cast<double>(pairs.count()) * static_cast<double>(8 * (2 + columns.size()));
  }
};

void write_csv_pairs(const OutputFile& output, const PairTable& table) {
  const DegreeSequence& degrees = table.degrees;
  const CellTexts cells(table.columns);
  const auto names = label_fields(table.labels);
  double bytes = 0;
  for (std::size_t node = 0; node < names.size(); ++node) {
    bytes += static_cast<double>(table.pairs.partner_count(node) * (names[node].size() + 1));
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
        csv.verbatim(cells(degrees.class_of(source), degrees.class_of(target))).end_row();
      }
    });
  });
}

void write_npy_pairs(const OutputFile& output, const PairTable& table) {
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
        words.push_back(target);
        for (const NamedMatrix& column : table.columns) {
          words.push_back(std::bit_cast<std::uint64_t>(table.value(column, source, target)));
        }
      }
      stream << std::string_view(reinterpret_cast<const char*>(words.data()), 8 * words.size());
    });
  });
}

void write_hdf5_pairs(const OutputFile& output, const PairTable& table) {
  output.require_space(table.binary_bytes() + hdf5_overhead_bytes(table.labels));
  output.write([&](const std::filesystem::path& temporary) {
    hdf5::Writer file(temporary);
    file.texts("/nodes/label", table.labels);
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
      arrays[1].append(targets);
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
  const PairTable table{columns, degrees, labels, {*columns.front().values, degrees, at_least}};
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
