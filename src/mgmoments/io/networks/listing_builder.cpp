#include "mgmoments/io/networks/listing_builder.hpp"

#include <cmath>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/sides.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

Direction parse_direction(std::string_view text) {
  const std::string name = folded(text);
  if (name == "mutual") return Direction::kMutual;
  if (is_one_of(name, "directed 1") || parse_truth(name) == true) return Direction::kOneWay;
  if (is_one_of(name, " undirected 0") || parse_truth(name) == false) return Direction::kUnsaid;
  throw InputError("the direction {} is none of directed, undirected, mutual, 1 and 0",
                   shown(text));
}

ListingBuilder::ListingBuilder(const ReadOptions& options, Listing::Form form,
                               std::string description)
    : options_(options), listing_{.form = form} {
  if (options.ignores_weights() && options.weight_unit) {
    throw InputError("--weight-unit does not go with --weight none");
  }
  listing_.provenance.reading = std::move(description);
  if (options.has_window()) listing_.timeline.emplace(options);
}

Moment ListingBuilder::moment(std::string_view time) {
  if (listing_.timeline) return moment(parse_instant(time));
  return {time.empty() ? 0 : std::hash<std::string_view>{}(time) | 1};
}

Moment ListingBuilder::moment(const Instant& time) {
  Period* period = listing_.timeline ? listing_.timeline->period_at(time) : nullptr;
  return {std::hash<double>{}(time.value) | 1, period, listing_.timeline && period == nullptr};
}

double ListingBuilder::weight(std::string_view text, const Moment& when) const {
  if (options_.ignores_weights()) return parse_presence(text);
  if (const auto number = parse_number(text)) return *number;
  if (when.is_outside || parse_truth(text)) return parse_presence(text);
  if (is_missing(text)) throw InputError("a weight is missing; --weight none ignores weights");
  throw InputError("the weight {} is not a finite number; --weight none ignores weights",
                   shown(text));
}

void ListingBuilder::note_presence(NodeId node, NodeId side, const Moment& when) {
  if (when.period == nullptr) return;
  const NodeId end = 2 * node + side;
  if (end >= last_periods_.size()) last_periods_.resize(2 * std::size_t{end} + 1);
  if (std::exchange(last_periods_[end], when.period) != when.period)
    when.period->ends.push_back(end);
}

void ListingBuilder::add_timed(NodeId source, NodeId target, double weight, Direction direction,
                               const Moment& when) {
  note_presence(source, 0, when);
  note_presence(target, 1, when);
  if (weight == 0) return;
  if (when.period != nullptr) {
    when.period->pairs.add(source, target, weight, direction != Direction::kUnsaid);
  }
  // Keeps two events in opposite directions from passing for one edge that is listed twice.
  const auto mark = [&](NodeId from, NodeId to) {
    const std::uint64_t mixed = (when.hash ^ (std::uint64_t{from} << 32 | to)) * 0x9E3779B97F4A7C15;
    return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9;
  };
  listing_.arcs.time_balance += mark(source, target) - mark(target, source);
}

void ListingBuilder::check_weight(double weight) const {
  if (!std::isfinite(weight)) throw InputError("the weight {} is not a finite number", weight);
  if (weight < 0) {
    throw InputError(
        "the weight {} is negative, and a weight counts parallel edges; --weight none ignores "
        "weights",
        weight);
  }
  if (options_.law == Law::kSimple) return;  // which asks only whether there is an edge
  if (!options_.weight_unit && weight != std::floor(weight)) {
    throw InputError(
        "the weight {} is fractional, and a count of parallel edges is an integer; say what one "
        "edge is worth with --weight-unit X, or ignore weights with --weight none",
        weight);
  }
  if (weight / options_.weight_unit.value_or(1) > static_cast<double>(kMaxDegree)) {
    throw InputError(
        "the weight {} is above the limit of {} edges at a node; say what one edge is worth with "
        "--weight-unit X, or, if it is a time, name the columns with --columns",
        weight, kMaxDegree);
  }
}

void ListingBuilder::add_cell(std::size_t row, std::size_t column, double value,
                              Direction direction) {
  if (value == 0) return;
  add(static_cast<NodeId>(row), static_cast<NodeId>(column),
      options_.ignores_weights() && !std::isnan(value) ? 1 : value, direction);
}

Listing ListingBuilder::finish(std::vector<std::string> labels, std::string_view remarks) {
  listing_.provenance.reading += remarks;
  if (options_.ignores_weights()) listing_.remark("weights ignored");
  if (listing_.form == Listing::Form::kMatrix) {
    listing_.ends.fill(rows_then_columns(labels.size(), 0)[0]);
  }
  listing_.labels = std::move(labels);
  listing_.arcs.pairs.settle();
  return std::move(listing_);
}

Listing margin_listing(Shape shape, std::vector<Degree> rows, const std::vector<Degree>& columns,
                       std::string description, std::vector<std::string> labels) {
  Listing listing{.degrees = DegreeSequence(std::move(rows), columns, {shape})};
  listing.labels = labels.empty() ? index_labels(*listing.degrees) : std::move(labels);
  listing.provenance.reading = std::move(description);
  return listing;
}

double parse_presence(std::string_view text) {
  return parse_cell(text) == 0 || parse_truth(text) == false ? 0 : 1;
}

Degree checked_degree(double degree) {
  if (degree < 0) throw InputError("the degree {} is negative", degree);
  if (degree != std::floor(degree)) {
    throw InputError("the degree {} is fractional, and must be an integer", degree);
  }
  if (degree > static_cast<double>(kMaxDegree)) {
    throw InputError("the degree {} is above the limit of {}", degree, kMaxDegree);
  }
  return static_cast<Degree>(degree);
}

}  // namespace mgmoments::io
