#include "mgmoments/analysis/group_file.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"
#include "mgmoments/io/text/table_reader.hpp"

namespace mgmoments::analysis {
namespace {

/// Finds the nodes that the rows of a file name.
class NodeFinder {
 public:
  /// Labels as write_groups spells them come first, so that its files always read back.
  explicit NodeFinder(const Network& network) : has_sides_(network.space.model().is_bipartite()) {
    const std::vector<std::string>& labels = network.labels;
    const auto of = [&](NodeId node) -> NodeByLabel& {
      return node < network.space.row_count() ? rows_ : columns_;
    };
    for (NodeId node = 0; node < labels.size(); ++node) {
      of(node).emplace(io::spreadsheet_safe(labels[node]), node);
    }
    for (NodeId node = 0; node < labels.size(); ++node) of(node).try_emplace(labels[node], node);
  }

  bool knows(const std::string& label) const {
    return rows_.contains(label) || columns_.contains(label);
  }

  /// `side` may be empty. place() opens a message.
  template <typename Place>
  std::optional<NodeId> find(const std::string& label, std::string_view side, Place place) const {
    if (has_sides_ && !side.empty() && !boost::iequals(side, "row") &&
        !boost::iequals(side, "column")) {
      throw InputError("{}: the side '{}' is neither row nor column", place(), side);
    }
    const auto row = rows_.find(label);
    const auto column = columns_.find(label);
    const bool is_row = row != rows_.end() && !(has_sides_ && boost::iequals(side, "column"));
    const bool is_column = column != columns_.end() && !boost::iequals(side, "row");
    if (is_row && is_column) {
      throw InputError(
          "{}: '{}' names both a row and a column; give a header that names 'label', 'group' and "
          "'side', which is row or column",
          place(), label);
    }
    if (is_row) return row->second;
    return is_column ? std::optional(column->second) : std::nullopt;
  }

 private:
  using NodeByLabel = std::unordered_map<std::string, NodeId>;

  bool has_sides_;
  NodeByLabel rows_;
  NodeByLabel columns_;
};

struct GroupColumns {
  std::size_t label = 0;
  std::size_t group = 1;
  std::size_t width = 2;
  bool has_header = false;
  std::size_t side = 2;  ///< `width` if there is none
};

GroupColumns group_columns(const std::vector<std::string>& first_row, const NodeFinder& nodes) {
  const auto column = [&](std::string_view name) {
    const auto is_it = [&](const std::string& field) { return boost::iequals(field, name); };
    return static_cast<std::size_t>(std::ranges::find_if(first_row, is_it) - first_row.begin());
  };
  const GroupColumns named{column("label"), column("group"), first_row.size(), true,
                           column("side")};
  if (std::max(named.label, named.group) < named.width) return named;
  return {.has_header = first_row.size() == 2 && !nodes.knows(first_row[0])};
}

}  // namespace

NamedGroups named_groups(const std::vector<std::string>& group_of_node) {
  NamedGroups groups;
  std::unordered_map<std::string_view, GroupId> numbers;
  for (const std::string& name : group_of_node) {
    const auto [entry, is_new] = numbers.try_emplace(name, static_cast<GroupId>(numbers.size()));
    if (is_new) groups.names.push_back(name);
    groups.partition.push_back(entry->second);
  }
  return groups;
}

NamedGroups read_groups(const std::filesystem::path& path, const Network& network,
                        const Monitor& monitor) {
  const std::vector<std::string>& labels = network.labels;
  const std::string file = path.filename().string();
  const std::vector<io::TableRow> rows = io::read_table(path);
  if (rows.empty()) throw InputError("{} is empty: it needs a label and a group on each row", file);
  const NodeFinder nodes(network);
  const GroupColumns columns = group_columns(rows[0].fields, nodes);

  std::vector<std::string> group_of_node(labels.size());
  std::vector<std::string_view> strangers;
  for (const auto& [line, fields, written_width] :
       std::span(rows).subspan(columns.has_header ? 1 : 0)) {
    if (fields.size() > columns.width) {
      throw InputError(
          "{}, line {}: {} fields; give two columns, or a header that names 'label' and 'group'",
          file, line, fields.size());
    }
    if (fields.size() <= std::max(columns.label, columns.group) || fields[columns.group].empty()) {
      throw InputError("{}, line {}: a row needs both a label and a group", file, line);
    }
    const auto node =
        nodes.find(fields[columns.label], columns.side < fields.size() ? fields[columns.side] : "",
                   [&, at = line] { return fmt::format("{}, line {}", file, at); });
    if (!node) {
      strangers.emplace_back(fields[columns.label]);
      continue;
    }
    std::string& group = group_of_node[*node];
    if (!group.empty() && group != fields[columns.group]) {
      throw InputError("{}, line {}: the node '{}' is in both '{}' and '{}'", file, line,
                       labels[*node], group, fields[columns.group]);
    }
    group = fields[columns.group];
  }

  if (const auto missing = std::ranges::find(group_of_node, ""); missing != group_of_node.end()) {
    throw InputError("{} gives no group for {} of the {} nodes, such as '{}'", file,
                     std::ranges::count(group_of_node, ""), labels.size(),
                     labels[missing - group_of_node.begin()]);
  }
  if (!strangers.empty()) {
    monitor.note(fmt::format("{}: passed over {} label(s) not in the network, such as '{}'", file,
                             strangers.size(), strangers[0]));
  }
  return named_groups(group_of_node);
}

}  // namespace mgmoments::analysis
