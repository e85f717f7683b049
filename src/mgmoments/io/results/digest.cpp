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
std::string checksum_of_numbers(const std::vector<Number>& numbers) {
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
  std::string labels;
  for (const std::string& label : result.labels) labels.append(label).push_back('\0');
  std::map<std::string, std::string> parts{{"model", checksum_of(result.space.model().words())},
                                           {"method", checksum_of(result.method)},
                                           {"converged", checksum_of(result.converged ? "1" : "0")},
                                           {"label", checksum_of(labels)},
                                           {"degree", checksum_of_numbers(result.space.degrees())}};
  for (const NamedMatrix& matrix : matrices_of(result)) {
    parts[matrix.name] = checksum_of_numbers(matrix.values->cells());
  }
  if (!result.moments.beta.empty()) parts["beta"] = checksum_of_numbers(result.moments.beta);
  std::string lines;
  for (const auto& [name, checksum] : parts) lines += fmt::format("{} {}\n", name, checksum);
  return checksum_of(lines);
}

}  // namespace mgmoments::io
