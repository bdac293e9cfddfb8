// The benchmarks' data, which repeats from run to run and owes nothing to the library.

#include "measure/plain.hpp"

#include <map>

namespace measure::plain
{

std::uint64_t random_bits(std::uint64_t n)
{
  auto bits = (n + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

Array random_floats(unsigned stream, std::size_t count)
{
  // Making a gigabyte takes longer than timing the work on it, so the longest start is kept.
  static std::map<unsigned, Array> longest;
  auto& kept = longest[stream];
  if (kept.bytes < count * sizeof(float))
  {
    kept = {std::make_unique_for_overwrite<float[]>(count), count * sizeof(float)};
    auto* const values = kept.as<float>();
    auto const first = std::uint64_t{stream} << 40;
    for (std::size_t i = 0; i != count; ++i)
      values[i] = static_cast<float>(static_cast<int>(random_bits(first + i) >> 40)) * 0x1p-23F - 1;
  }
  return {kept.memory, count * sizeof(float)};
}

} // namespace measure::plain
