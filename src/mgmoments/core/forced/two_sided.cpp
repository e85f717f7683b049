// A set S of rows can put into column j at most min(c_j, |S without j|) edges. A binary matrix
// exists just when that leaves room for every set (Gale, 1957; Ryser, 1957), and the rows of
// largest sums, and then of largest columns, are the tightest (Fulkerson, 1960; Chen, 1966; Anstee,
// 1982). A set that fills its room exactly fills each column as far as it can, and forces those
// entries.
#include <algorithm>
#include <numeric>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/forced/forced_entries.hpp"

namespace mgmoments {
namespace {

class TightSets final : public ForcedEntries {
 public:
  explicit TightSets(const DegreeSequence& degrees)
      : classes_(degrees.classes()),
        has_gaps_(!degrees.model().is_table()),
        smallest_with_(classes_.size()),
        largest_without_(classes_.size()) {
    std::vector<std::size_t> rows;  // their classes, tightest first
    for (std::size_t a = classes_.size(); a-- > degrees.column_class_count();) {
      rows.insert(rows.end(), classes_[a].size, a);
    }
    const std::vector<Degree> room = room_by_size(degrees, rows);
    std::vector<Set> tight;
    Degree ends = 0;
    for (std::size_t k = 1; k <= rows.size(); ++k) {
      ends += classes_[rows[k - 1]].out_degree();
      if (ends > room[k]) refuse(degrees, k, ends, room[k]);
      if (ends < room[k]) continue;
      const auto size = static_cast<Degree>(k);
      const Degree key = key_of(rows[k - 1], size);
      tight.push_back({size, key, k < rows.size() && key_of(rows[k], size) == key});
    }
    // Tight sets stay so under union and intersection, so a row that ties may be in or out alone.
    std::size_t first = 0;
    std::size_t end = 0;
    for (std::size_t a = classes_.size(); a-- > degrees.column_class_count();) {
      while (key_of(a, tight[first].size) < tight[first].least_key) ++first;
      while (end < tight.size() && !must_hold(tight[end], a)) ++end;
      smallest_with_[a] = tight[first];
      largest_without_[a] = end > 0 ? tight[end - 1] : Set{0, kMaxDegree + 2, false};
    }
  }

  bool is_always_joined(std::size_t a, std::size_t b) const override {
    const Set& set = smallest_with_[a];
    return classes_[b].in_degree >= set.size - (has_gaps_ && must_hold(set, b) ? 1 : 0);
  }

  bool is_never_joined(std::size_t a, std::size_t b) const override {
    const Set& set = largest_without_[a];
    const bool holds_b = has_gaps_ && key_of(b, set.size) >= set.least_key;
    return classes_[b].in_degree <= set.size - (holds_b ? 1 : 0);
  }

 private:
  /// The rows whose keys are largest, and whether some that tie with the last are left out.
  struct Set {
    Degree size = 0;
    Degree least_key = 0;
    bool splits_a_tie = false;
  };

  /// What a row adds to a set's ends, and takes from its room.
  Degree key_of(std::size_t a, Degree size) const {
    return classes_[a].out_degree() + (has_gaps_ && classes_[a].in_degree >= size ? 1 : 0);
  }

  bool must_hold(const Set& set, std::size_t a) const {
    return key_of(a, set.size) >= set.least_key + (set.splits_a_tie ? 1 : 0);
  }

  std::vector<Degree> room_by_size(const DegreeSequence& degrees,
                                   const std::vector<std::size_t>& rows) const {
    std::vector<Degree> room(rows.size() + 2);
    const auto past = [&](Degree sum) {
      return std::min(static_cast<std::size_t>(sum), rows.size()) + 1;
    };
    room[1] = static_cast<Degree>(degrees.column_count());
    for (const Degree sum : degrees.column_degrees()) --room[past(sum)];
    std::partial_sum(room.begin(), room.end(), room.begin());
    for (std::size_t k = 1; has_gaps_ && k <= rows.size(); ++k) {
      if (const std::size_t end = past(classes_[rows[k - 1]].in_degree); k < end) {
        --room[k];
        ++room[end];
      }
    }
    std::partial_sum(room.begin(), room.end(), room.begin());
    return room;
  }

  [[noreturn]] void refuse(const DegreeSequence& degrees, std::size_t rows, Degree ends,
                           Degree room) const {
    const bool directed = degrees.model().is_directed();
    throw InputError(
        "no simple {} graph has these degrees: the {} largest {} sum to {}, and the {} condition "
        "leaves them room for {}",
        degrees.model().shape_name(), rows, directed ? "out-degrees" : "rows", ends,
        has_gaps_ ? "Fulkerson-Chen-Anstee" : "Gale-Ryser", room);
  }

  std::vector<DegreeClass> classes_;
  bool has_gaps_;  ///< on the diagonal
  std::vector<Set> smallest_with_;
  std::vector<Set> largest_without_;
};

}  // namespace

std::unique_ptr<ForcedEntries> two_sided_forced_entries(const DegreeSequence& degrees) {
  return std::make_unique<TightSets>(degrees);
}

}  // namespace mgmoments
