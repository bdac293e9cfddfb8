#include "codegen/fft/group.hpp"

#include "codegen/fft/butterflies.hpp"
#include "codegen/fft/tuning.hpp"
#include "ir/types.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace vsip::impl::codegen::fft
{
namespace
{

constexpr std::size_t max_passes = 5;
constexpr int max_points = 32;
constexpr int cache_line = 128;
constexpr int register_step = 8;

// The costs for each value, in instructions.
constexpr double twiddle_cost = 7;
constexpr double exchange_cost = 8;
constexpr double extra_turn_cost = 3;

/// Calls `visit` with each way to write `rest` as a product of falling radices, after those given.
void for_each_split(int rest, std::vector<int>& radices, auto const& visit)
{
  if (rest == 1)
    return visit();
  if (radices.size() == max_passes)
    return;
  for (int radix = std::min(rest, radices.empty() ? max_radix : radices.back()); radix > 1; --radix)
    if (rest % radix == 0)
    {
      radices.push_back(radix);
      for_each_split(rest / radix, radices, visit);
      radices.pop_back();
    }
}

/// The two largest radices go to the ends: the first pass needs no twiddles, and the last one
/// sets the size of a long transform's table.
std::vector<Pass> passes_of(std::vector<int> radices, Sides sides)
{
  if (radices.empty())
    radices.push_back(1);
  if (radices.size() > 2)
    std::rotate(radices.begin() + 1, radices.begin() + 2, radices.end());
  std::vector<Pass> passes;
  passes.reserve(radices.size());
  for (int span = 1; int const radix : radices)
    passes.push_back({radix, std::exchange(span, span * radix), sides.time_is_across});
  passes.back().across = sides.frequency_is_across;
  return passes;
}

/// The numbers of items that leave few of them idle in some pass.
std::set<int> item_counts(std::vector<Pass> const& passes, int length)
{
  std::set<int> counts;
  for (auto const& pass : passes)
    for (int rounds = 1; rounds * pass.radix <= max_points; ++rounds)
      counts.insert(static_cast<int>(ceil_div(length / pass.radix, rounds)));
  return counts;
}

/// Chooses the fewest turns that let an exchange fit local memory.
bool fit_exchanges(Group& group, Device_limits const& limits)
{
  auto const fits = [&](int parts, int halves) {
    group.parts = parts;
    group.halves = halves;
    // A sixteenth more, for the gaps.
    return group.subtransforms * (group.length + group.length / 16) / halves <= group.room(limits);
  };
  auto const is_even = [](Pass const& pass) { return pass.radix % 2 == 0; };
  return group.passes.size() == 1 || fits(1, 1) || fits(2, 1) ||
         (std::all_of(group.passes.begin() + 1, group.passes.end(), is_even) && fits(2, 2));
}

/// A compute unit has four quarters, and each shares its registers among whole subgroups.
std::int64_t registers_per_lane(Device_limits const& limits)
{
  return tuning(limits).registers / 4 / subgroup_size;
}

/// How many such groups a compute unit can hold at once.
std::int64_t resident_groups(Group const& group, Device_limits const& limits)
{
  auto const with_room_for = [&](int values) {
    auto const registers =
        ceil_div(values * size_of(group.type) / 4, register_step) * register_step;
    return 4 * (registers_per_lane(limits) / registers) / ceil_div(group.size(), subgroup_size);
  };
  // An item needs room for its points and for the work on them. Small butterflies can do with
  // less, which is worth it for a second group.
  auto const points = group.points();
  bool const is_small = points <= 18 && group.passes.front().radix <= 16;
  return std::max(with_room_for(points + std::min(points * 3 / 2, 18)),
                  is_small ? std::min<std::int64_t>(with_room_for(points + 10), 2) : 0);
}

/// What it costs to use only part of each cache line. Along a line, the next accesses use the rest.
double access_cost(Group const& group, Pass const& pass)
{
  auto const neighbours =
      pass.across ? group.subtransforms : std::min(group.items, group.length / pass.radix);
  auto const accesses =
      std::max(1.0, cache_line / static_cast<double>(neighbours * size_of(group.type)));
  return pass.across ? 1.5 * (accesses * accesses - 1) : 4 * (accesses - 1);
}

/// For each value that an item has in the pass.
double work_of(Pass const& pass, int turns)
{
  auto const joining = twiddle_cost + exchange_cost + extra_turn_cost * (turns - 1);
  return butterfly_cost(pass.radix) + (pass.span > 1 ? joining : 0);
}

/// No way to share out these passes costs less.
double least_cost_of(std::vector<Pass> const& passes)
{
  double cost = 0;
  for (auto const& pass : passes)
    cost += work_of(pass, 1);
  return cost;
}

double cost_of(Group const& group, std::int64_t usual_size, Device_limits const& limits)
{
  double cost = 0;
  for (auto const& pass : group.passes)
    cost +=
        work_of(pass, group.parts * group.halves) * group.points(pass) * group.items / group.length;
  cost *= static_cast<double>(ceil_div(group.size(), subgroup_size) * subgroup_size) / group.size();

  // Many points leave room for few items, and a large group for few others to run while it waits.
  cost *= 1 + 0.4 * std::max(0.0, group.points() / (is_double(group.type) ? 12.0 : 16.0) - 1);
  cost *= 1 + 0.13 * std::max(0.0, group.size() / 256.0 - 1);
  cost *= resident_groups(group, limits) < 2 ? 1.15 : 1;
  cost *= 1 + 0.02 * std::abs(std::log2(group.size() / static_cast<double>(usual_size)));
  return cost + access_cost(group, group.passes.front()) + access_cost(group, group.passes.back());
}

/// The numbers of sub-transforms worth trying: up to those that fill a usual group, or a cache
/// line.
std::set<int> subtransform_counts(Group const& group, Sides sides, std::int64_t usual_size)
{
  int const filling = static_cast<int>(ceil_div(usual_size, group.items));
  std::set<int> counts{1};
  for (int count = 2;
       count <= filling || (sides.any() && count * size_of(group.type) <= cache_line); count *= 2)
    counts.insert(count);
  if (!sides.any())
    counts.insert({std::max(filling - 1, 1), filling, filling + 1});
  return counts;
}

} // namespace

int Group::points(Pass const& pass) const
{
  return static_cast<int>(ceil_div(length / pass.radix, items)) * pass.radix;
}

int Group::points() const
{
  int most = 0;
  for (auto const& pass : passes)
    most = std::max(most, points(pass));
  return most;
}

int Group::extent(Pass const& pass) const
{
  return (length + length / (pass.span * pass.radix) * pass.gap) / halves;
}

int Group::place_bytes() const { return static_cast<int>(size_of(type)) / parts; }

std::int64_t Group::room(Device_limits const& limits) const
{
  return limits.local_memory / place_bytes();
}

std::int64_t Group::max_registers(Device_limits const& limits) const
{
  // Left alone, the compiler often takes a few too many for the second group.
  if (tuning(limits).caps_registers == 0 || resident_groups(*this, limits) != 2)
    return 0;
  auto const subgroups_per_quarter = ceil_div(2 * ceil_div(size(), subgroup_size), 4);
  return std::min<std::int64_t>(255, registers_per_lane(limits) / subgroups_per_quarter /
                                         register_step * register_step);
}

std::optional<Group> best_group(Type type, std::int64_t length, Sides sides,
                                Device_limits const& limits)
{
  auto const max_values = tuning(limits).max_group_bytes() / size_of(type);
  auto const max_size = std::min(tuning(limits).max_group_size, limits.max_group_size);
  auto const usual_size = std::min(
      sides.any() ? tuning(limits).group_size_across : tuning(limits).group_size_along, max_size);
  if (length > max_values)
    return std::nullopt;

  std::optional<Group> best;
  auto const consider = [&](Group& group) {
    if (group.size() > max_size || group.subtransforms * length > max_values ||
        !fit_exchanges(group, limits))
      return;
    group.cost = cost_of(group, usual_size, limits);
    if (!best || group.cost < best->cost)
      best = group;
  };
  std::vector<int> radices;
  for_each_split(static_cast<int>(length), radices, [&] {
    Group group{type, static_cast<int>(length), passes_of(radices, sides), 0};
    if (best && least_cost_of(group.passes) > best->cost)
      return;
    for (int const items : item_counts(group.passes, group.length))
      if (group.items = items; group.points() <= max_points && items <= max_size)
        for (int const subtransforms : subtransform_counts(group, sides, usual_size))
        {
          group.subtransforms = subtransforms;
          consider(group);
        }
  });
  return best;
}

} // namespace vsip::impl::codegen::fft
