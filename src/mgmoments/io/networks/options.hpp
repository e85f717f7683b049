#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/core/model.hpp"
#include "mgmoments/io/text/instant.hpp"

namespace mgmoments::io {

enum class NetworkFormat {
  kAuto,
  kDegrees,
  kEdges,
  kMatrix,
  kMatrixMarket,
  kPajek,
  kGml,
  kGraphMl,
  kGexf,
  kSimplices,
  kAdjacency,
  kSif,
  kNcol
};

enum class ColumnRole { kSource, kTarget, kWeight, kTime, kSkip };

struct ColumnChoice {
  ColumnRole role;
  std::string name;  ///< a heading or a position from 1; if empty, its own place among the choices
};

/// How the two directions of a pair become one undirected weight.
enum class Symmetrize { kSum, kMax };

/// The model of a result that a network is to be held against.
struct BroughtModel {
  Model model;
  std::string source;  ///< names the result in messages
};

/// What a file cannot say for itself. An option that does not apply to the input is refused.
struct ReadOptions {
  NetworkFormat format = NetworkFormat::kAuto;
  std::vector<ColumnChoice> columns;  ///< of an edge list
  std::optional<bool> header;         ///< whether a table's first row is a header
  std::string weight;                 ///< a column's or an attribute's name, or "none"
  std::optional<double> weight_unit;
  std::optional<Symmetrize> symmetrize;
  std::optional<Instant> from_time;  ///< inclusive
  std::optional<Instant> to_time;    ///< inclusive
  std::optional<Duration> window;    ///< cuts the times into consecutive windows
  bool one_mode = false;             ///< read a network that only looks bipartite
  std::optional<Shape> shape;        ///< this and the law are by default what the input calls for
  std::optional<Law> law;
  std::optional<Loops> loops;
  std::optional<BroughtModel> brought;  ///< settles the model, and the input must fit it
  std::string node_attribute;           ///< to be read with the network
  std::string credit;

  bool ignores_weights() const { return weight == "none"; }
  bool names_weight() const { return !weight.empty() && !ignores_weights(); }
  bool has_window() const { return from_time || to_time || window; }
  std::optional<Shape> asked_shape() const { return brought ? brought->model.shape : shape; }
  /// The brought model, or else the options' with the paper's for the rest.
  Model asked_model() const;
  /// Throws InputError if another is asked for.
  void require_model_of(const BroughtModel& result) const;
};

/// One reading option, as the command line, suites and Python all see it.
struct ReadOption {
  std::string_view name;   ///< such as "from_time", whose flag is --from-time
  std::string_view value;  ///< what it takes, for help texts
  std::string_view help;
  void (*set)(ReadOptions&, std::string_view text);
  bool needs_file = true;  ///< or else it applies to listed and generated networks too

  std::string flag() const;
};

std::span<const ReadOption> read_options();

/// Null if there is none of that name.
const ReadOption* find_read_option(std::string_view name);

/// Sets an option from its text: a number in full precision, a list joined by commas, a boolean
/// as "true" or "false". Throws InputError on an unknown name or a bad value.
void set_read_option(ReadOptions& options, std::string_view name, std::string_view text);

/// Throws InputError if an option is set whose flag is not among the `names`, such as
/// "weight symmetrize"; "times" stands for those of a window. Every input takes format, one-mode,
/// credit and those of the model.
void require_options_among(const ReadOptions& options, std::string_view names,
                           std::string_view input);

}  // namespace mgmoments::io
