#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/estimators/free_part.hpp"

namespace mgmoments::estimators {

/// A chain on a simple graph with one marked edge. A state's weight is 1 over the guessed chance of
/// that edge, so the mark visits the rarest cells as often as any. Two nodes trade their neighbours
/// (Strona et al., 2014), and the mark may pass from one to the other.
class MarkedChain {
 public:
  /// The mark's end in class `from` was offered to class `to`, while its other end stayed.
  struct Offer {
    std::size_t from = 0;
    std::size_t to = 0;
    std::size_t other = 0;
    double chance = 0;       ///< that it was taken
    double nanoseconds = 0;  ///< judged by the work, and not by the clock
  };

  /// Takes one graph of a loopless part, with its forced edges and its nodes numbered class by
  /// class. With `of_gaps` it works on the complement. The part must outlive this.
  MarkedChain(const FreePart& part, std::span<const Edge> graph, bool of_gaps);

  /// `guess` is 0 where the part is not free.
  Offer step(const ClassMatrix& guess);

 private:
  struct Split {
    std::size_t first = 0;
    std::size_t second = 0;
  };

  bool has(std::size_t i, std::size_t j) const {
    return (bits_[i * words_ + j / 64] >> (j % 64) & 1) != 0;
  }
  void toggle(std::size_t i, std::size_t j, bool really = true);
  bool may_meet(std::size_t i, std::size_t j) const;
  std::size_t any_node(std::size_t a) { return firsts_[a] + random_.below(part_.classes[a].size); }
  /// Past the classes if there is none.
  std::size_t nearby_class(std::size_t a);
  /// Lists the neighbours that one of the two has alone, and counts each one's.
  Split list_unshared(std::size_t i, std::size_t k);
  /// Gives i so many of those at random, and k the others.
  void deal(std::size_t i, std::size_t k, std::size_t for_first);

  const FreePart& part_;
  std::vector<std::size_t> firsts_;    // by class
  std::vector<std::size_t> class_of_;  // by node
  std::vector<std::size_t> barred_;    // by node: its twin, or else itself
  std::size_t words_;
  std::vector<std::uint64_t> bits_;
  std::vector<std::size_t> unshared_;
  std::size_t moving_ = 0;  // the ends of the mark
  std::size_t staying_ = 0;
  RandomStream random_;
};

}  // namespace mgmoments::estimators
