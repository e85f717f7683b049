#include "mgmoments/io/networks/listing_builder.hpp"

#include <cmath>
#include <span>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

void AllRecords::add(std::string_view source, std::string_view target, double weight, bool directed,
                     std::string_view time) {
  Record& record = batch_[held_++];
  nodes.prepare(source, record.source);
  nodes.prepare(target, record.target);
  record.weight = weight;
  record.directed = directed;
  record.time_hash = Arcs::hash_time(time);
  if (held_ == batch_.size()) add_batch();
}

void AllRecords::add_batch() {
  for (const Record& record : std::span(batch_).first(std::exchange(held_, 0))) {
    const NodeId source = nodes.find(record.source);
    const NodeId target = nodes.find(record.target);
    arcs.add(source, target, record.weight, record.directed);
    arcs.note_time(source, target, record.time_hash);
  }
}

Arcs AllRecords::take() && {
  add_batch();
  arcs.pairs.settle();
  return std::move(arcs);
}

ListingBuilder::ListingBuilder(const ReadOptions& options, std::string description)
    : options_(options), two_edges_(1.5 * options.weight_unit.value_or(1)) {
  if (options.ignores_weights() && options.weight_unit) {
    throw InputError("--weight-unit does not go with --weight none");
  }
  listing_.provenance.reading = std::move(description);
  if (!options.has_window()) return;
  window_.emplace(options.from_time, options.to_time);
  all_records_.emplace();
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

void ListingBuilder::add_cell(NodeId row, NodeId column, double value, bool directed) {
  if (value == 0) return;
  add(row, column, options_.ignores_weights() && !std::isnan(value) ? 1 : value, directed);
}

Listing ListingBuilder::finish(std::vector<std::string> labels) {
  if (window_) remark(window_->outcome());
  if (options_.ignores_weights()) remark("weights ignored");
  listing_.labels = std::move(labels);
  listing_.arcs.pairs.settle();
  if (all_records_) listing_.at_all_times = std::move(*all_records_).take();
  return std::move(listing_);
}

double parse_weight(std::string_view text) {
  if (const auto weight = parse_number(text)) return *weight;
  if (const auto truth = parse_truth(text)) return *truth ? 1 : 0;
  if (is_missing(text)) throw InputError("a weight is missing; --weight none ignores weights");
  throw InputError("the weight {} is not a finite number; --weight none ignores weights",
                   shown(text));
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
