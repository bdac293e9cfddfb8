#include "codegen/fft/factors.hpp"

#include "codegen/fft/butterflies.hpp"
#include "codegen/fft/tuning.hpp"
#include "ir/numerics/chirp.hpp"
#include "ir/types.hpp"
#include "support/cache.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>

namespace vsip::impl::codegen::fft
{
namespace
{

/// A search's answer, which each place that calls this keeps for its latest keys.
template <typename Key, typename Search>
auto recalled(Key const& key, Search const& search)
{
  constexpr std::size_t most_answers = 4096;
  auto& answers = once([] { return Cache<Key, std::invoke_result_t<Search>>(most_answers); });
  return *answers.find(key, search);
}

/// A trip through scratch memory, in the units of Group::cost.
constexpr double stage_cost = 150;
constexpr int splits_to_try = 5;

using Lengths = std::vector<std::int64_t>;

/// The ways to write the length as a product of two or three rising factors up to `longest`, with
/// the most even first.
std::vector<Lengths> splits_of(std::int64_t length, std::size_t count, std::int64_t longest)
{
  std::vector<Lengths> splits;
  for (std::int64_t last = 2; last <= longest && last < length; ++last)
  {
    auto const rest = length / last;
    if (length % last != 0 || rest > (count == 2 ? last : last * last))
      continue;
    if (count == 2)
      splits.push_back({rest, last});
    else if (auto const pairs = splits_of(rest, 2, last); !pairs.empty())
      splits.push_back({pairs.front()[0], pairs.front()[1], last});
  }
  return splits;
}

/// Of columns in rows of that length: a group then shares cache lines, or even their sectors.
double misalignment_cost(Type type, std::int64_t row_length)
{
  auto const bytes = row_length * size_of(type);
  return bytes % 32 != 0 ? 20 : bytes % 128 != 0 ? 5 : 0;
}

std::optional<Factors> factors_for(Type type, Lengths const& lengths, Sides sides,
                                   Device_limits const& limits)
{
  Factors factors{{}, lengths.size() > 1 && sides.time_is_across, -stage_cost};
  for (auto const& length : lengths)
  {
    // Only the last factor's sub-transforms are rows of scratch memory. Their frequencies
    // interleave.
    if (lengths.size() > 1)
      sides = {factors.interleaved || &length != &lengths.back(), true};
    auto group = recalled(std::tuple(type, length, sides, limits),
                          [&] { return best_group(type, length, sides, limits); });
    if (!group)
      return std::nullopt;
    factors.cost += group->cost + stage_cost;
    factors.groups.push_back(std::move(*group));
  }
  if (lengths.size() > 1 && !factors.interleaved)
    factors.cost +=
        misalignment_cost(type, lengths.front()) + 2 * misalignment_cost(type, lengths.back());
  return factors;
}

/// A power of two that any group can do.
std::int64_t sure_length(Type type, Device_limits const& limits)
{
  auto const& tuned = tuning(limits);
  return power_of_two_below(
      std::min({std::min(limits.max_group_size, tuned.max_group_size) * max_radix,
                tuned.max_group_bytes() / size_of(type), limits.local_memory / size_of(type)}));
}

std::int64_t padded_length(Type type, std::int64_t length, Sides sides, Device_limits const& limits)
{
  std::array<std::int64_t, 6> candidates{2, 6, 10, 14, 18, 30};
  for (auto& padded : candidates)
    while (padded < 2 * length)
      padded *= 2;
  std::ranges::sort(candidates);

  std::int64_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (auto const padded : candidates)
  {
    // Past one group, every value costs its trips through memory, whatever the factors.
    if (best != 0 && padded > best + best / 7 &&
        padded * size_of(type) > tuning(limits).max_group_bytes())
      break;
    if (auto const factors = best_factors(type, padded, sides, limits))
      if (auto const cost = factors->cost * static_cast<double>(padded); cost < least)
      {
        least = cost;
        best = padded;
      }
  }
  return best;
}

} // namespace

std::optional<Factors> best_factors(Type type, std::int64_t length, Sides sides,
                                    Device_limits const& limits)
{
  if (has_factor_above(length, max_radix))
    return std::nullopt;

  auto best = factors_for(type, {length}, sides, limits);
  auto const consider = [&](Lengths const& lengths) {
    auto factors = factors_for(type, lengths, sides, limits);
    if (factors && (!best || factors->cost < best->cost))
      best = std::move(factors);
  };
  auto const try_splits = [&](std::size_t count, std::int64_t longest) {
    for (int tried = 0; auto const& lengths : splits_of(length, count, longest))
    {
      if (best && ++tried > splits_to_try)
        break;
      consider(lengths);
      consider({lengths.rbegin(), lengths.rend()});
    }
  };
  // Rows that fit a group stay in one. Long columns would use little of each cache line.
  if (!best || (sides.any() && length > tuning(limits).max_unsplit_column &&
                best->groups.front().subtransforms * size_of(type) < 64))
    try_splits(2, tuning(limits).max_factor);
  if (!best)
    try_splits(3, sure_length(type, limits));
  return best;
}

std::int64_t working_length(Type type, std::int64_t length, Sides sides,
                            Device_limits const& limits)
{
  return recalled(std::tuple(type, length, sides, limits), [&] {
    return best_factors(type, length, sides, limits) ? length
                                                     : padded_length(type, length, sides, limits);
  });
}

std::int64_t max_length(Type type, Device_limits const& limits)
{
  auto const factor = sure_length(type, limits);
  return factor * factor * factor;
}

} // namespace vsip::impl::codegen::fft
