// Finds the layout of local memory by counting the bank conflicts of each candidate.

#include "codegen/fft/group.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace vsip::impl::codegen::fft
{
namespace
{

constexpr int bytes_over_all_banks = 128;
/// The pattern repeats, so the first items stand for all.
constexpr int sampled_items = 128;

/// An item's first place is `slot` pitches, `blocks` gaps and `rest` places in. Its other places
/// are as far from that as any item's are.
struct Place
{
  int slot;
  int blocks;
  int rest;
};

/// As find_place in kernels/fft/fft_passes.cl has it. An idle item has none.
std::vector<std::optional<Place>> first_places(Group const& group, Pass const& pass,
                                               Pass const& maker)
{
  std::vector<std::optional<Place>> places(std::min(group.size(), sampled_items));
  for (int id = 0; auto& place : places)
  {
    int const j = pass.across ? id / group.subtransforms : id % group.items;
    int const slot = pass.across ? id % group.subtransforms : id / group.items;
    if (j < group.length / pass.radix)
      place = {slot, j / pass.span, j / pass.span * maker.span * maker.radix + j % pass.span};
    ++id;
  }
  return places;
}

/// As many items as there are banks go at once, and those on one bank take turns.
int cycles(std::vector<std::optional<Place>> const& places, Pass const& maker, int banks)
{
  int total = 0;
  for (std::size_t first = 0; first < places.size(); first += banks)
  {
    std::array<std::uint8_t, 32> queued{};
    for (auto id = first; id != std::min(first + banks, places.size()); ++id)
      if (auto const& place = places[id])
        ++queued[(place->slot * maker.pitch + place->blocks * maker.gap + place->rest) &
                 (banks - 1)];
    total += std::ranges::max(queued);
  }
  return total;
}

void lay_out(Group const& group, Pass& maker, Pass const& next, Device_limits const& limits)
{
  int const banks = bytes_over_all_banks / group.place_bytes();
  auto const written = first_places(group, maker, maker);
  auto const read = first_places(group, next, maker);
  bool const mixes_subtransforms =
      group.subtransforms > 1 && (maker.across || next.across || group.items % banks != 0);

  auto trial = maker;
  int fewest = std::numeric_limits<int>::max();
  // The gaps may add a quarter at most.
  for (trial.gap = 0; trial.gap < banks && 4 * trial.gap <= std::max(next.span, 4); ++trial.gap)
    for (int spare = 0; spare != (mixes_subtransforms ? banks : 1); ++spare)
    {
      trial.pitch = group.extent(trial) + spare;
      if (std::int64_t{group.subtransforms} * trial.pitch > group.room(limits))
        break;
      if (int const total = cycles(written, trial, banks) + cycles(read, trial, banks);
          total < fewest)
      {
        fewest = total;
        maker = trial;
      }
    }
}

} // namespace

void lay_out_exchanges(Group& group, Device_limits const& limits)
{
  for (std::size_t s = 0; s + 1 < group.passes.size(); ++s)
    lay_out(group, group.passes[s], group.passes[s + 1], limits);
}

} // namespace vsip::impl::codegen::fft
