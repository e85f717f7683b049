#include "mgmoments/analysis/group_file.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <string_view>
#include <unordered_map>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"
#include "mgmoments/io/text/table.hpp"

namespace mgmoments::analysis {
namespace {

using NodeByLabel = std::unordered_map<std::string, NodeId>;

/// Labels as write_groups spells them come first, so that its files always read back.
NodeByLabel nodes_by_label(const std::vector<std::string>& labels) {
  NodeByLabel nodes(labels.size());
  for (NodeId node = 0; node < labels.size(); ++node) {
    nodes.emplace(io::spreadsheet_safe(labels[node]), node);
  }
  for (NodeId node = 0; node < labels.size(); ++node) nodes.try_emplace(labels[node], node);
  return nodes;
}

struct GroupColumns {
  std::size_t label = 0;
  std::size_t group = 1;
  std::size_t width = 2;
  bool has_header = false;
};

GroupColumns group_columns(const std::vector<std::string>& first_row, const NodeByLabel& nodes) {
  const auto column = [&](std::string_view name) {
    const auto is_it = [&](const std::string& field) { return boost::iequals(field, name); };
    return static_cast<std::size_t>(std::ranges::find_if(first_row, is_it) - first_row.begin());
  };
  const GroupColumns named{column("label"), column("group"), first_row.size(), true};
  if (std::max(named.label, named.group) < named.width) return named;
  return {.has_header = first_row.size() == 2 && !nodes.contains(first_row[0])};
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

NamedGroups read_groups(const std::filesystem::path& path, const std::vector<std::string>& labels,
                        const Monitor& monitor) {
  const std::string file = path.filename().string();
  const std::vector<io::TableRow> rows = io::read_table(path);
  if (rows.empty()) throw InputError("{} is empty: it needs a label and a group on each row", file);
  const NodeByLabel nodes = nodes_by_label(labels);
  const GroupColumns columns = group_columns(rows[0].fields, nodes);

  std::vector<std::string> group_of_node(labels.size());
  std::vector<std::string_view> strangers;
  for (const auto& [line, fields] : std::span(rows).subspan(columns.has_header ? 1 : 0)) {
    if (fields.size() > columns.width) {
      throw InputError(
          "{}, line {}: {} fields; give two columns, or a header that names 'label' and 'group'",
          file, line, fields.size());
    }
    if (fields.size() <= std::max(columns.label, columns.group) || fields[columns.group].empty()) {
      throw InputError("{}, line {}: a row needs both a label and a group", file, line);
    }
    const auto node = nodes.find(fields[columns.label]);
    if (node == nodes.end()) {
      strangers.emplace_back(fields[columns.label]);
      continue;
    }
    std::string& group = group_of_node[node->second];
    if (!group.empty() && group != fields[columns.group]) {
      throw InputError("{}, line {}: the node '{}' is in both '{}' and '{}'", file, line,
                       labels[node->second], group, fields[columns.group]);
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

void write_groups(const io::OutputFile& output, const std::vector<std::string>& labels,
                  const Partition& partition) {
  output.write_stream([&](std::ostream& stream) {
    io::CsvWriter csv(stream);
    csv.header({"label", "group"});
    for (std::size_t node = 0; node < labels.size(); ++node) {
      csv.text(labels[node]).integer(partition[node]).end_row();
    }
  });
}

}  // namespace mgmoments::analysis
