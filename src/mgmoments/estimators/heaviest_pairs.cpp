#include "mgmoments/estimators/heaviest_pairs.hpp"

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace mgmoments::estimators {

nlohmann::ordered_json heaviest_pairs(const Result& result, std::size_t count) {
  const GraphSpace& space = result.space;
  std::set<std::tuple<double, std::size_t, std::size_t>, std::greater<>> heaviest;
  // Descending, so that nearly every pair fails the first test.
  for (std::size_t a = space.class_count(); a-- > 0;) {
    for (std::size_t b = space.pairs().row_end(a); b-- > 0;) {
      const double omega = result.moments.omega(a, b);
      if (heaviest.size() == count && (count == 0 || omega <= std::get<0>(*heaviest.rbegin())))
        continue;
      if (omega > 0) heaviest.emplace(omega, a, b);
      if (heaviest.size() > count) heaviest.erase(std::prev(heaviest.end()));
    }
  }

  auto pairs = nlohmann::ordered_json::array();
  const std::vector<Degree>& by_node = space.degrees();
  for (const auto& [omega, a, b] : heaviest) {
    const auto source = std::ranges::find(by_node, space.classes()[a].degree);
    const auto target =
        std::find(a == b ? source + 1 : by_node.begin(), by_node.end(), space.classes()[b].degree);
    nlohmann::ordered_json pair;
    pair["source"] = result.labels[static_cast<std::size_t>(source - by_node.begin())];
    pair["target"] = result.labels[static_cast<std::size_t>(target - by_node.begin())];
    pair["degrees"] = {*source, *target};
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
