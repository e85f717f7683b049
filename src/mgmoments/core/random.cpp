#include "mgmoments/core/random.hpp"

#include <boost/random/seed_seq.hpp>

namespace mgmoments {

RandomStream::RandomStream(std::uint64_t seed, std::uint64_t index, Purpose purpose) {
  const std::array<std::uint32_t, 5> key{
      static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32),
      static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(index >> 32),
      static_cast<std::uint32_t>(purpose)};
  std::array<std::uint32_t, 8> words{};
  boost::random::seed_seq(key).generate(words.begin(), words.end());
  for (std::size_t word = 0; word < state_.size(); ++word) {
    state_[word] = std::uint64_t{words[2 * word]} << 32 | words[2 * word + 1];
  }
}

}  // namespace mgmoments
