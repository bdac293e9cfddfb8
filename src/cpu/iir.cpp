// An IIR cascade, one sample after another. Each line of the task is a channel. Threads take
// bands of channels, which run side by side in vector registers.

#include "cpu/axis_partition.hpp"
#include "cpu/lanes.hpp"
#include "cpu/pack.hpp"
#include "cpu/partition.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// The channels of a band. With very few in all, each is a band of its own.
constexpr std::int64_t full_band = 8;
constexpr std::int64_t least_for_bands = 3;
/// A tile of so many interleaved channels still has several rows.
constexpr std::int64_t widest_interleaved = 256;
constexpr double nanoseconds_per_section = 2.5;

template <typename W, typename P>
VSIP_IMPL_INLINED P times(W factor, P values)
{
  if constexpr (Complex<W>)
    return values * factor.real() +
           swapped(values) * in_each_lane<P>(-factor.imag(), factor.imag());
  else
    return values * factor;
}

/// The states set the pace, so they stay in registers. The processor overlaps the sections.
template <typename W, typename P, int Count>
VSIP_IMPL_INLINED void run_lanes(Section<W> const* sections, W* states, W* samples,
                                 std::int64_t count, std::int64_t width)
{
  std::array<Section<W>, Count> own;
  std::copy_n(sections, Count, own.begin());
  P state[2 * Count];
  for (int n = 0; n != 2 * Count; ++n)
    state[n] = load<P>(states + n * width);
  for (std::int64_t row = 0; row != count; ++row)
  {
    auto x = load<P>(samples + row * width);
#pragma GCC unroll 4
    for (int n = 0; n != Count; ++n)
    {
      auto const& [b0, b1, b2, a1, a2] = own[n];
      P const y = times(b0, x) + state[2 * n];
      state[2 * n] = times(b1, x) + state[2 * n + 1] - times(a1, y);
      state[2 * n + 1] = times(b2, x) - times(a2, y);
      x = y;
    }
    store(samples + row * width, x);
  }
  for (int n = 0; n != 2 * Count; ++n)
    store(states + n * width, state[n]);
}

/// As run_sections, where each sample and each half of a state is a row of `width` values, which is
/// a multiple of `full_band`.
template <typename W, int Bytes, int Count = 4>
VSIP_IMPL_INLINED void run_band(std::span<Section<W> const> sections, W* states, W* samples,
                                std::int64_t count, std::int64_t width)
{
  for (; sections.size() >= Count; sections = sections.subspan(Count), states += width * 2 * Count)
    for (std::int64_t lane = 0; lane != width; lane += Bytes / sizeof(W))
      run_lanes<W, Pack<double, Bytes>, Count>(sections.data(), states + lane, samples + lane,
                                               count, width);
  if constexpr (Count > 1)
    run_band<W, Bytes, Count / 2>(sections, states, samples, count, width);
}

template <typename W>
void run_band_widely(std::span<Section<W> const> sections, W* states, W* samples,
                     std::int64_t count, std::int64_t width)
{
  visit_simd([&]<Simd Level>() {
    compiled<Level, run_band<W, vector_bytes(Level)>>(sections, states, samples, count, width);
  });
}

/// Writes the columns of `from` as the rows of `to`. The pitches are from one row to the next.
template <typename To, typename From>
void transpose_values(To* to, std::int64_t to_pitch, From const* from, std::int64_t from_pitch,
                      std::int64_t rows, std::int64_t columns)
{
  for (std::int64_t row = 0; row != rows; ++row)
    for (std::int64_t column = 0; column != columns; ++column)
      to[column * to_pitch + row] = convert<To>(from[row * from_pitch + column]);
}

template <typename T, std::int64_t Width>
void run_bands(Task const& task, primitive::Iir const& iir, Range channels)
{
  using W = Like<T, double>;
  std::span const sections(reinterpret_cast<Section<W> const*>(iir.coefficients->host()),
                           iir.sections);
  auto const order = 2 * iir.sections;
  auto const length = line_length(task.shape());
  Evaluator first(task.stages.front());
  Evaluator last(task.stages.back());
  Aligned_buffer const outputs(tile_capacity * sizeof(T));
  By_lane<W> samples(Width * std::min(tile_capacity, length));
  std::vector<W> states(Width * order);

  for (auto channel = channels.first; channel < channels.end; channel += Width)
  {
    Tile const band{{channel}, std::min(Width, channels.end - channel), 0, length};
    auto const state_in = [&](Storage const* storage) {
      return reinterpret_cast<W*>(storage->host()) + channel * order;
    };
    std::ranges::fill(states, W());
    if (band.lines != Width)
      std::ranges::fill(samples, W());
    if (iir.primed)
      transpose_values(states.data(), Width, state_in(iir.state), order, band.lines, order);

    for_each_tile(band, 0, length, [&](Tile const& tile) {
      first.run(tile);
      transpose_values(samples.data(), Width, first.fed_values<T>(), tile.count, tile.lines,
                       tile.count);
      if constexpr (Width == 1)
        run_sections(sections, reinterpret_cast<Section_state<W>*>(states.data()),
                     std::span(samples).first(tile.count));
      else
        run_band_widely(sections, states.data(), samples.data(), tile.count, Width);
      for (std::int64_t line = 0; line != tile.lines; ++line)
        transpose_values(outputs.as<T>() + line * tile.count, 0, samples.data() + line, Width,
                         tile.count, 1);
      last.run(tile, {outputs.data(), tile.count});
    });
    transpose_values(state_in(iir.next_state), order, states.data(), Width, order, band.lines);
  }
}

template <typename To, typename From>
void convert_rows(To* to, std::int64_t to_pitch, From const* from, std::int64_t from_pitch,
                  std::int64_t rows, std::int64_t columns)
{
  for (; rows != 0; --rows, to += to_pitch, from += from_pitch)
    std::transform(from, from + columns, to, [](From value) { return convert<To>(value); });
}

/// For interleaved channels, which already lie side by side. `task` has the samples as its lines.
template <typename T>
void run_interleaved(Task const& task, primitive::Iir const& iir, Range channels)
{
  using W = Like<T, double>;
  std::span const sections(reinterpret_cast<Section<W> const*>(iir.coefficients->host()),
                           iir.sections);
  auto const order = 2 * iir.sections;
  auto const count = channels.end - channels.first;
  auto const width = ceil_div(count, full_band) * full_band;
  auto const rows = tile_capacity / width;
  Evaluator first(task.stages.front());
  Evaluator last(task.stages.back());
  Aligned_buffer const outputs(tile_capacity * sizeof(T));
  By_lane<W> samples(rows * width);
  By_lane<W> states(order * width);
  auto const state_in = [&](Storage const* storage) {
    return reinterpret_cast<W*>(storage->host()) + channels.first * order;
  };

  if (iir.primed)
    transpose_values(states.data(), width, state_in(iir.state), order, count, order);
  for (std::int64_t row = 0, end = task.shape().size[0]; row < end; row += rows)
  {
    Tile const tile{{row}, std::min(rows, end - row), channels.first, count};
    first.run(tile);
    vectorised<T, convert_rows<W, T>>(samples.data(), width, first.fed_values<T>(), count,
                                      tile.lines, count);
    run_band_widely(sections, states.data(), samples.data(), tile.lines, width);
    vectorised<T, convert_rows<T, W>>(outputs.as<T>(), count, samples.data(), width, tile.lines,
                                      count);
    last.run(tile, {outputs.data(), count});
  }
  transpose_values(state_in(iir.next_state), order, states.data(), width, order, count);
}

template <typename T>
void run_typed(Task const& task, primitive::Iir const& iir)
{
  auto const channels = line_count(task.shape());
  bool const has_bands = channels >= least_for_bands;
  auto const bands = has_bands ? ceil_div(channels, full_band) : channels;
  auto const nanoseconds = nanoseconds_per_section *
                           static_cast<double>(bands * line_length(task.shape()) * iir.sections);
  auto const threads = std::min(threads_for_stage(task.stages.front(), nanoseconds),
                                threads_for_stage(task.stages.back(), nanoseconds));
  auto const share = ceil_div(channels, threads);
  if (has_bands && lies_across(task, 0, 1))
  {
    auto across = task;
    for (auto& stage : across.stages)
      swap_dimensions(stage, 0, 1);
    // Threads that wrote the same cache lines would be slower than one.
    constexpr auto step = std::max<std::int64_t>(full_band, Aligned_buffer::alignment / sizeof(T));
    auto const width = std::min(ceil_div(share, step) * step, widest_interleaved);
    return for_each_range(ceil_div(channels, width), threads, [&](Range range) {
      for (auto first = range.first * width; first < range.end * width; first += width)
        run_interleaved<T>(across, iir, {first, std::min(first + width, channels)});
    });
  }
  // A band that is not full is done sooner, as it has less to transpose.
  auto const width = has_bands ? std::min(share, full_band) : 1;
  for_each_range(ceil_div(channels, width), threads, [&](Range range) {
    Range const own{range.first * width, std::min(range.end * width, channels)};
    (has_bands ? run_bands<T, full_band> : run_bands<T, 1>)(task, iir, own);
  });
}

} // namespace

void run(Task const& task, primitive::Iir const& iir)
{
  visit_inexact(iir.type, [&]<typename T>() { run_typed<T>(task, iir); });
}

} // namespace vsip::impl::cpu
