#include "mgmoments/estimators/heaviest_pairs.hpp"

#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>
#include <utility>

namespace mgmoments::estimators {

nlohmann::ordered_json heaviest_pairs(const Result& result, std::size_t count) {
  const GraphSpace& space = result.space;
  std::set<std::tuple<double, std::size_t, std::size_t>, std::greater<>> heaviest;
  double lightest = 0;
  // Descending, so that nearly every pair fails the first test.
  for (std::size_t a = space.pairs().layout().side; a-- > 0;) {
    for (std::size_t b = space.pairs().row_end(a); b-- > 0;) {
      const double omega = result.moments.omega(a, b);
      if (!(omega > lightest)) continue;
      heaviest.emplace(omega, a, b);
      if (heaviest.size() > count) heaviest.erase(std::prev(heaviest.end()));
      if (heaviest.size() == count && count > 0) lightest = std::get<0>(*heaviest.rbegin());
    }
  }

  auto pairs = nlohmann::ordered_json::array();
  for (const auto& [omega, a, b] : heaviest) {
    const auto [source_class, target_class] = space.pairs().classes_of(a, b);
    const auto next_of_class = [&](std::size_t wanted, std::size_t node) {
      while (space.class_of(node) != wanted) ++node;
      return node;
    };
    const std::size_t source = next_of_class(source_class, 0);
    const bool needs_another = a == b && space.classes()[a].size > 1;
    const std::size_t target = next_of_class(target_class, needs_another ? source + 1 : 0);
    nlohmann::ordered_json pair;
    pair["source"] = result.labels[source];
    pair["target"] = result.labels[target];
    pair["degrees"] = {space.classes()[source_class].out_degree(),
                       space.pairs().margin(space.pairs().margins_of(a, b)[1]).degree};
    pair["pairs"] = space.pairs().count(a, b);
    for (const auto& [name, matrix] : kMomentFields) {
      if (!(result.moments.*matrix).empty())
        pair[std::string(name)] = (result.moments.*matrix)(a, b);
    }
    pairs.push_back(std::move(pair));
  }
  return pairs;
}

}  // namespace mgmoments::estimators
