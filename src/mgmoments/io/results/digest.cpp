#include "mgmoments/io/results/digest.hpp"

#include <bit>
#include <boost/endian/conversion.hpp>
#include <cmath>
#include <map>

#include "mgmoments/io/results/export.hpp"
#include "mgmoments/io/text/input.hpp"

namespace mgmoments::io {
namespace {

template <typename Number>
std::string checksum_of_numbers(std::span<const Number> numbers) {
  constexpr std::uint64_t kPlainNan = 0x7ff8'0000'0000'0000;  // processors differ in its sign
  std::vector<std::uint64_t> words;
  words.reserve(numbers.size());
  for (const Number number : numbers) {
    const auto word = std::isnan(number) ? kPlainNan : std::bit_cast<std::uint64_t>(number);
    words.push_back(boost::endian::native_to_little(word));
  }
  return checksum_of({reinterpret_cast<const char*>(words.data()), 8 * words.size()});
}

}  // namespace

std::string content_digest(const Result& result) {
  const DegreeSequence& degrees = result.space;
  std::map<std::string, std::string> parts{
      {"model", checksum_of(degrees.model().words())},
      {"method", checksum_of(result.method)},
      {"converged", checksum_of(result.converged ? "1" : "0")}};
  for (const Axis& axis : axes_of(degrees)) {
    const std::string prefix = degrees.model().is_undirected() ? "" : std::string(axis.name) + "/";
    std::string labels;
    for (const std::string& label : axis.labels_in(result.labels))
      labels.append(label).push_back('\0');
    parts[prefix + "label"] = checksum_of(labels);
    parts[prefix + "degree"] = checksum_of_numbers<Degree>(
        expand_by_node<Degree>(class_degrees(axis, degrees), axis, degrees));
    if (result.moments.beta.empty()) continue;
    parts[prefix + "beta"] = checksum_of_numbers(margins_along(axis, result.moments.beta));
  }
  for (const NamedMatrix& matrix : matrices_of(result)) {
    parts[matrix.name] = checksum_of_numbers(stored_cells(*matrix.values, degrees));
  }
  std::string lines;
  for (const auto& [name, checksum] : parts) lines += fmt::format("{} {}\n", name, checksum);
  return checksum_of(lines);
}

}  // namespace mgmoments::io
