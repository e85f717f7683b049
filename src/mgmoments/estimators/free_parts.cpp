#include "mgmoments/estimators/free_parts.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <numeric>
#include <tuple>
#include <utility>

namespace mgmoments::estimators {
namespace {

bool is_column(const GraphSpace& space, std::size_t margin) {
  return space.model().is_directed() ? margin >= space.class_count()
                                     : margin < space.column_class_count();
}

// Of two margins that may meet.
bool has_free_cell(const GraphSpace& space, std::size_t margin, std::size_t other) {
  if (is_column(space, margin)) std::swap(margin, other);
  const std::size_t b = other % space.class_count();
  return space.pairs().count(margin, b) > 0 && !space.is_fixed(margin, b);
}

double with_forced(double forced, double free) {
  return forced + free;
}

double without_forced(double /*forced*/, double free) {
  return free;
}

// Two nodes of a multigraph need not meet unless they have half of the ends.
bool may_be_forced(const GraphSpace& space, std::size_t row) {
  return row == space.class_count() ||
         space.classes()[row].degree + space.max_degree() >= space.edge_count();
}

}  // namespace

// The margins that free entries join.
struct FreeParts::Groups {
  std::vector<std::vector<std::size_t>> members;
  std::vector<bool> has_sides;
  std::vector<std::size_t> of_margin;
  std::vector<bool> is_column;  // by margin, in a group with sides
};

FreeParts::FreeParts(const GraphSpace& space, Forced forced)
    : space_(&space),
      removes_least_(forced == Forced::kRemoved && space.model().law == Law::kMultigraph),
      places_(space.pairs().margin_count()) {
  check_class_count(space);
  if (space.has_single_graph()) return;
  Groups groups = find_groups();
  const std::vector<Degree> left = degrees_left(groups);
  for (std::size_t group = 0; group < groups.members.size(); ++group) {
    add_part(groups, group, left);
  }
}

// A search along the free entries, which gives each margin the side opposite its finder's.
FreeParts::Groups FreeParts::find_groups() const {
  const bool undirected = space_->model().is_undirected();
  Groups groups{
      {}, {}, std::vector<std::size_t>(places_.size()), std::vector<bool>(places_.size())};
  std::array<std::vector<std::size_t>, 2> unseen;  // the rows and the columns
  for (std::size_t margin = 0; margin < places_.size(); ++margin) {
    groups.is_column[margin] = is_column(*space_, margin);
    unseen.at(groups.is_column[margin] ? 1 : 0).push_back(margin);
  }
  if (!space_->model().is_simple()) {
    std::vector<std::size_t>& all = groups.members.emplace_back(places_.size());
    std::iota(all.begin(), all.end(), 0);
    groups.has_sides = {!undirected};
    return groups;
  }
  for (std::vector<std::size_t>& side : unseen) {
    while (!side.empty()) {
      std::vector<std::size_t> members{side.front()};
      side.erase(side.begin());
      for (std::size_t next = 0; next < members.size(); ++next) {
        const std::size_t margin = members[next];
        groups.of_margin[margin] = groups.members.size();
        std::erase_if(unseen.at(undirected || groups.is_column[margin] ? 0 : 1),
                      [&](std::size_t other) {
                        if (!has_free_cell(*space_, margin, other)) return false;
                        groups.is_column[other] = !groups.is_column[margin];
                        members.push_back(other);
                        return true;
                      });
      }
      groups.members.push_back(std::move(members));
      groups.has_sides.push_back(true);
    }
  }
  return groups;
}

// Also finds the undirected groups whose free entries do not respect the sides.
std::vector<Degree> FreeParts::degrees_left(Groups& groups) const {
  const ClassPairs pairs = space_->pairs();
  const Model& model = space_->model();
  std::vector<Degree> left(places_.size());
  for (std::size_t margin = 0; margin < left.size(); ++margin) {
    left[margin] = pairs.margin(margin).degree;
  }
  const bool only_between_groups = model.is_simple() && !model.is_undirected();
  for (std::size_t row = 0; row < pairs.layout().side; ++row) {
    const bool is_loop = row == pairs.loop_row();
    if (!model.is_simple() && !may_be_forced(*space_, row)) continue;
    const auto remove_forced = [&](std::size_t a, std::size_t b) {
      const auto [source, target] = pairs.margins_of(a, b);
      const std::size_t group = groups.of_margin[source];
      if (!space_->is_fixed(a, b)) {
        if (groups.is_column[source] == groups.is_column[target]) groups.has_sides[group] = false;
        if (!removes_least_) return;
      }
      const Degree forced = space_->least_weight(a, b);
      left[target] -= forced * (is_loop ? 2 : static_cast<Degree>(pairs.partners(b, a)));
      if (source != target) left[source] -= forced * static_cast<Degree>(pairs.partners(a, b));
    };
    pairs.for_each_in_row(row, [&](std::size_t a, std::size_t b) {
      // Every entry between the two sides of a group is free.
      if (only_between_groups && groups.of_margin[a] == groups.of_margin[pairs.margins_of(a, b)[1]])
        return;
      remove_forced(a, b);
    });
  }
  return left;
}

// Classes merge where forced edges were all that told them apart.
void FreeParts::add_part(const Groups& groups, std::size_t group, const std::vector<Degree>& left) {
  const Model& model = space_->model();
  const bool has_sides = groups.has_sides[group];
  using Key = std::tuple<bool, Degree, Degree>;  // is a row, degree, twin's degree or 0
  std::map<Key, std::vector<std::size_t>> merged;
  for (const std::size_t margin : groups.members[group]) {
    if (left[margin] == 0) continue;
    Key key{!has_sides || !groups.is_column[margin], left[margin], 0};
    if (model.is_directed() && !model.has_loops()) {
      const std::size_t twin = (margin + space_->class_count()) % left.size();
      if (groups.of_margin[twin] == group) std::get<2>(key) = left[twin];
    }
    // Fixed cells tell the classes of an undirected simple graph apart.
    if (!has_sides && model.is_simple()) std::get<1>(key) = static_cast<Degree>(margin);
    merged[key].push_back(margin);
  }
  if (merged.empty()) return;

  FreePart part{has_sides ? Model{Shape::kBipartite, model.law} : model, {}};
  std::vector<std::size_t> firsts;
  for (const auto& [key, margins] : merged) {
    DegreeClass nodes{left[margins[0]], 0};
    for (const std::size_t margin : margins) {
      nodes.size += space_->pairs().margin(margin).size;
      places_[margin] = {parts_.size(), part.classes.size()};
    }
    part.classes.push_back(nodes);
    firsts.push_back(margins[0]);
    if (!std::get<0>(key)) ++part.columns;
  }
  for (const auto& [key, margins] : merged) {
    if (std::get<2>(key) == 0) continue;
    part.twins.resize(merged.size(), FreePart::kNoTwin);
    const std::size_t twin = (margins[0] + space_->class_count()) % left.size();
    part.twins[places_[margins[0]].value_or(Place{}).index] = places_[twin].value_or(Place{}).index;
  }
  if (!has_sides) mark_fixed_cells(part, firsts);
  parts_.push_back(std::move(part));
}

void FreeParts::mark_fixed_cells(FreePart& part, const std::vector<std::size_t>& margins) const {
  const auto mark = [&](std::size_t a, std::size_t b, bool joined) {
    if (part.cells.empty()) part.cells = part.pairs().table(FreePart::Cell::kFree);
    part.cells(a, b) = joined ? FreePart::Cell::kJoined : FreePart::Cell::kApart;
  };
  if (!part.model.is_simple()) {
    if (part.model.has_loops() && part.classes[0].degree == 1) mark(margins.size(), 0, false);
    return;
  }
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    const std::size_t row = part.is_loop(a) ? space_->pairs().loop_row() : margins[a];
    if (space_->is_fixed(row, margins[b])) mark(a, b, space_->least_weight(row, margins[b]) > 0);
  });
}

FreeParts::Entry FreeParts::entry_of(std::size_t a, std::size_t b) const {
  const auto [source, target] = space_->pairs().margins_of(a, b);
  const auto& row = places_[source];
  const auto& column = places_[target];
  if (row && column && row->part == column->part) {
    const FreePart& part = parts_[row->part];
    const bool is_loop = a == space_->class_count();
    const std::size_t high = is_loop ? part.classes.size() : std::max(row->index, column->index);
    const std::size_t low = std::min(row->index, column->index);
    const bool is_cell =
        !part.has_sides() || (low < part.columns && high >= part.columns && !is_loop);
    if (is_cell && part.is_free(high, low)) {
      return {removes_least_ ? space_->least_weight(a, b) : 0, true, row->part, high, low};
    }
  }
  return {space_->least_weight(a, b)};
}

bool FreeParts::leaves_all() const {
  return parts_.size() == 1 && !parts_[0].has_sides() && parts_[0].classes == space_->classes();
}

ClassMatrix FreeParts::gather(const OfPart& of_part, double (*combine)(double, double)) const {
  std::vector<const ClassMatrix*> tables(parts_.size());
  for (std::size_t part = 0; part < tables.size(); ++part) tables[part] = &of_part(part);
  const ClassPairs pairs = space_->pairs();
  ClassMatrix whole = pairs.table(kNoPair);
  const auto fill = [&](std::size_t a, std::size_t b) {
    const Entry entry = entry_of(a, b);
    const bool known = entry.is_free && !tables[entry.part]->empty();
    whole(a, b) = combine(static_cast<double>(entry.forced),
                          known ? (*tables[entry.part])(entry.a, entry.b) : 0);
  };
  for (std::size_t a = 0; a < whole.side(); ++a) {
    const std::optional<Place> row = space_->model().is_undirected() ? std::nullopt : places_[a];
    if (!row || pairs.row_end(a) == 0 || tables[row->part]->empty() ||
        (removes_least_ && may_be_forced(*space_, a))) {
      pairs.for_each_in_row(a, fill);
      continue;
    }
    // With sides, most of a row is a row of one part, in another order.
    const double* from = &(*tables[row->part])(row->index, 0);
    const auto* columns = &places_[pairs.margins_of(a, 0)[1]];
    double* to = &whole(a, 0);
    for (std::size_t b = 0, end = pairs.row_end(a); b < end; ++b) {
      if (const auto& column = columns[b]; column && column->part == row->part) {
        to[b] = from[column->index];
      } else if (pairs.count(a, b) > 0) {
        to[b] = combine(static_cast<double>(space_->least_weight(a, b)), 0);
      }
    }
    if (space_->model().is_directed() && pairs.count(a, a) == 0) to[a] = kNoPair;
  }
  return whole;
}

Moments FreeParts::gather(std::vector<Moments> of_parts,
                          std::array<double (*)(double, double), 3> combine) const {
  if (leaves_all()) return std::move(of_parts[0]);
  Moments whole;
  for (std::size_t index = 0; index < kMomentFields.size(); ++index) {
    const auto field = kMomentFields.at(index).matrix;
    whole.*field =
        gather([&](std::size_t part) -> const ClassMatrix& { return of_parts[part].*field; },
               combine.at(index));
    for (Moments& moments : of_parts) moments.*field = {};
  }
  return whole;
}

Moments FreeParts::restore(std::vector<Moments> of_parts) const {
  const auto chi = [](double forced, double free) { return forced > 0 ? 1 : free; };
  return gather(std::move(of_parts), {with_forced, chi, without_forced});
}

ClassMatrix FreeParts::restore_means(const OfPart& means) const {
  return leaves_all() ? means(0) : gather(means, with_forced);
}

Moments FreeParts::restore_bounds(std::vector<Moments> of_parts) const {
  const auto chi = [](double forced, double free) { return forced > 0 ? 0 : free; };
  return gather(std::move(of_parts), {without_forced, chi, without_forced});
}

TailFunction FreeParts::restore(std::vector<TailFunction> of_parts) const {
  // The tails outlive the caller's space.
  auto space = std::make_shared<const GraphSpace>(*space_);
  FreeParts self = *this;
  self.space_ = space.get();
  return [space = std::move(space), self = std::move(self), tails = std::move(of_parts)](
             std::size_t a, std::size_t b, Degree weight) {
    if (space->model().is_undirected() && a < b) std::swap(a, b);
    if (weight <= space->least_weight(a, b)) return 1.0;
    if (weight > space->most_weight(a, b)) return 0.0;
    const Entry entry = self.entry_of(a, b);
    return tails[entry.part](entry.a, entry.b, weight - entry.forced);
  };
}

}  // namespace mgmoments::estimators
