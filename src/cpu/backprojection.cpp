// Backprojection, a square patch of the image at a time, so that each pulse's samples for it are
// few. Ranges are in double.

#include "cpu/pack.hpp"
#include "cpu/partition.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"

#include <bit>
#include <memory>
#include <numbers>

namespace vsip::impl::cpu
{
namespace
{

constexpr std::int64_t patch_side = 32;

template <typename T>
using By_pixel = std::array<T, tile_capacity>;

struct Patch
{
  std::int64_t pixels;
  std::array<By_pixel<double>, 3> position;
  By_pixel<float> real;
  By_pixel<float> imaginary;

  // For one pulse.
  By_pixel<std::uint32_t> bin;
  /// From 0 to 1, between the two middle samples.
  By_pixel<float> place;
  /// From -1/2 to 1/2.
  By_pixel<float> turns;
  By_pixel<std::array<float, 2>> echo;
};

/// A double of this size has no fraction, and its low bits hold the whole number.
constexpr double rounder = 0x1.8p52;

VSIP_IMPL_INLINED void find_ranges(primitive::Backprojection const& primitive,
                                   double const* antenna, Patch& patch)
{
  auto const [x, y, z, reference] = std::array{antenna[0], antenna[1], antenna[2], antenna[3]};
  auto const bins_per_metre = primitive.bins_per_metre;
  auto const turns_per_metre = primitive.turns_per_metre;
  auto const last_bin = static_cast<std::uint32_t>(primitive.period - 1);
  auto const pixels = patch.pixels;
  for (std::int64_t i = 0; i != pixels; ++i)
  {
    auto const dx = patch.position[0][i] - x;
    auto const dy = patch.position[1][i] - y;
    auto const dz = patch.position[2][i] - z;
    auto const path = std::sqrt(dx * dx + dy * dy + dz * dz) - reference;
    auto const bins = path * bins_per_metre;
    auto const below = (bins - 0.5) + rounder;
    patch.bin[i] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(below)) & last_bin;
    patch.place[i] = static_cast<float>(bins - (below - rounder));
    auto const turns = path * turns_per_metre;
    patch.turns[i] = static_cast<float>(turns - ((turns + rounder) - rounder));
  }
}

/// The square of the phasor of half the angle, whose Taylor series are short.
VSIP_IMPL_INLINED std::array<float, 2> phasor(float turns)
{
  auto const x = turns * std::numbers::pi_v<float>;
  float cosine = 1;
  float sine = 1;
  VSIP_IMPL_UNROLLED
  for (int n = 12; n != 0; n -= 2)
  {
    cosine = 1 - x * x * (1.F / static_cast<float>(n * (n - 1))) * cosine;
    sine = 1 - x * x * (1.F / static_cast<float>(n * (n + 1))) * sine;
  }
  sine *= x;
  return {cosine * cosine - sine * sine, 2 * sine * cosine};
}

/// A pack has the parts of two samples, or their weights as polynomials in the place.
template <int Taps>
VSIP_IMPL_INLINED void interpolate(complex<float> const* profile, Patch& patch)
{
  using P = Pack<float, 16>;
  auto const pair = [](float first, float second) { return P{first, first, second, second}; };
  for (std::int64_t i = 0, pixels = patch.pixels; i != pixels; ++i)
  {
    auto const* const samples = profile + patch.bin[i];
    auto const f = patch.place[i];
    P terms;
    if constexpr (Taps == 2)
      terms = (pair(-1, 1) * f + pair(1, 0)) * load<P>(samples);
    else
      terms = (((pair(-1, 3) * f + pair(3, -6)) * f + pair(-3, 0)) * f + pair(1, 4)) *
                  load<P>(samples) +
              (((pair(-3, 1) * f + pair(3, 0)) * f + pair(3, 0)) * f + pair(1, 0)) *
                  load<P>(samples + 2);
    store(&patch.echo[i], __builtin_shufflevector(terms, terms, 0, 1) +
                              __builtin_shufflevector(terms, terms, 2, 3));
  }
}

VSIP_IMPL_INLINED void add_echoes(Patch& patch)
{
  for (std::int64_t i = 0, pixels = patch.pixels; i != pixels; ++i)
  {
    auto const [cosine, sine] = phasor(patch.turns[i]);
    patch.real[i] += patch.echo[i][0] * cosine - patch.echo[i][1] * sine;
    patch.imaginary[i] += patch.echo[i][0] * sine + patch.echo[i][1] * cosine;
  }
}

template <int Taps>
VSIP_IMPL_INLINED void add_pulses(primitive::Backprojection const* primitive, Patch* patch)
{
  auto const* const antenna = reinterpret_cast<double const*>(primitive->antenna->host());
  auto const* const profiles = reinterpret_cast<complex<float> const*>(primitive->profiles->host());
  for (std::int64_t pulse = 0; pulse != primitive->pulses; ++pulse)
  {
    find_ranges(*primitive, antenna + 4 * pulse, *patch);
    interpolate<Taps>(profiles + pulse * primitive->pitch(), *patch);
    add_echoes(*patch);
  }
}

void start(Patch& patch, Tile const& tile, primitive::Backprojection const& primitive)
{
  auto const& [origin, down, across] = primitive.grid;
  patch.pixels = tile.size();
  for (int axis = 0; axis != 3; ++axis)
    for (std::int64_t i = 0; i != patch.pixels; ++i)
    {
      auto const [row, column] = std::div(i, tile.count);
      patch.position[axis][i] = origin[axis] +
                                static_cast<double>(tile.origin[0] + row) * down[axis] +
                                static_cast<double>(tile.first + column) * across[axis];
    }
  patch.real.fill(0);
  patch.imaginary.fill(0);
}

} // namespace

void run(Task const& task, primitive::Backprojection const& primitive)
{
  static auto const loops = visit_simd([]<Simd Level>() {
    return std::array{compiled<Level, add_pulses<2>>, compiled<Level, add_pulses<4>>};
  });
  std::vector<Tile> tiles;
  for_each_band(task.shape(), patch_side, [&](Tile const& band) {
    for_each_tile(band, 0, band.count, [&](Tile const& tile) { tiles.push_back(tile); });
  });
  constexpr double nanoseconds_per_echo = 3;
  auto const threads =
      threads_for_stage(task.stages.back(), nanoseconds_per_echo * elements(task.shape()) *
                                                static_cast<double>(primitive.pulses));
  for_each_range(std::ssize(tiles), threads, [&](Range range) {
    Evaluator last(task.stages.back());
    auto const patch = std::make_unique<Patch>();
    std::vector<complex<float>> sums(tile_capacity);
    for (auto const& tile : std::span(tiles).subspan(range.first, range.end - range.first))
    {
      start(*patch, tile, primitive);
      loops[primitive.taps == 4](&primitive, patch.get());
      for (std::int64_t i = 0; i != tile.size(); ++i)
        sums[i] = {patch->real[i], patch->imaginary[i]};
      last.run(tile, window_on(sums.data(), tile.count));
    }
  });
}

} // namespace vsip::impl::cpu
