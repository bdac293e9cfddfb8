// A FIR filter, a block of outputs at a time. Each block reads all the inputs that it meets, so
// threads can take the blocks in any order. Each line of the task is a channel.

#include "cpu/direct_form.hpp"
#include "cpu/fir_input.hpp"
#include "cpu/non_finite.hpp"
#include "cpu/overlap_save.hpp"
#include "cpu/partition.hpp"
#include "cpu/plain_stage.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"
#include "cpu/weighted_sum.hpp"

namespace vsip::impl::cpu
{
namespace
{

constexpr double nanoseconds_per_byte = 0.05;

/// The inputs of a block in direct form stay in the first-level cache.
constexpr std::int64_t direct_block_bytes = 1 << 13;
/// Those of a band stay in the second.
constexpr std::int64_t band_bytes = 1 << 19;
/// The sums that weighted_sum needs at once, to fill its registers.
constexpr std::int64_t least_run_bytes = 512;

/// Up to this many taps for each step of decimation, the form is direct whatever the call's size.
template <typename T>
constexpr std::int64_t longest_short_filter = Complex<T> ? 24 : 48;

/// `count` outputs of a channel, from the `first` on.
struct Block
{
  std::int64_t channel;
  std::int64_t first;
  std::int64_t count;
};

/// Cuts the outputs into blocks of up to `size`, and has threads run the last stage on them. Each
/// calls `make_worker()` for a `worker(input, block, outputs)` that has its own memory.
template <typename T>
void run_blocks(Stage const& first, Stage const& last, primitive::Fir const& fir, std::int64_t size,
                double nanoseconds_per_channel, auto const& make_worker)
{
  auto const channels = line_count(last.shape);
  auto const outputs = line_length(last.shape);
  auto const blocks = ceil_div(outputs, size);
  auto const traffic = nanoseconds_per_byte * sizeof(T) *
                       static_cast<double>(std::max(outputs, line_length(first.shape)));
  auto const threads =
      threads_for_stage(last, static_cast<double>(channels) * (nanoseconds_per_channel + traffic));
  auto const widest = std::clamp<std::int64_t>(
      std::min<std::int64_t>(band_bytes / sizeof(T) / (size * fir.decimation + fir.length),
                             channels * blocks / threads),
      1, lines_across);
  Channel_bands const bands(last.shape, is_interleaved(first) || is_interleaved(last) ? widest : 1);
  std::optional<Operand> in_memory;
  if (auto const plain = plain_target(last);
      plain && plain->scale == 1 && plain->operand.stride[last.shape.rank - 1] == 1)
    in_memory = plain->operand;

  for_each_range(bands.size() * blocks, threads, [&](Range range) {
    auto worker = make_worker();
    Fir_input<T> input(first, fir);
    auto const pitch = staging_pitch<T>(size);
    Aligned_buffer const staging(in_memory ? 0 : bands.width() * pitch * sizeof(T));
    std::optional<Evaluator> store;
    if (!in_memory)
      store.emplace(last);
    for (auto n = range.first; n != range.end; ++n)
    {
      auto band = bands[n / blocks];
      input.turn_to(band);
      auto const start = band.lines.first = n % blocks * size;
      auto const count = std::min(size, outputs - start);
      auto const results = in_memory ? window_of(*in_memory, last.shape.rank, band.lines)
                                     : window_on(staging.as<T>(), pitch);
      for (std::int64_t line = 0; line != band.lines.lines; ++line)
        worker(input, Block{band.first_channel + line, start, count},
               reinterpret_cast<T*>(results.data) + line * results.line_stride);
      if (store)
        for_each_tile(band.lines, start, start + count, [&](Tile const& tile) {
          store->run(tile, window_on(staging.as<T>() + (tile.first - start), pitch));
        });
    }
  });
}

template <typename T>
void filter(Stage const& first, Stage const& last, primitive::Fir const& fir)
{
  auto const taps_of = [&](std::int64_t channel) {
    return std::span(reinterpret_cast<T const*>(fir.taps->host()) + channel * fir.length,
                     fir.length);
  };
  auto const outputs = line_length(last.shape);
  auto const undecimated = (outputs - 1) * fir.decimation + 1;
  auto nanoseconds =
      nanoseconds_per_term<T> * static_cast<double>(outputs) * static_cast<double>(fir.length);
  std::shared_ptr<Overlap_save<T> const> of_first_line;
  if (fir.may_use_transforms() && fir.length / fir.decimation > longest_short_filter<T>)
    if (auto const by_fft = Overlap_save<T>::nanoseconds_for(fir.length, undecimated);
        by_fft < nanoseconds)
    {
      of_first_line = std::make_shared<Overlap_save<T>>(taps_of(0), undecimated);
      nanoseconds = by_fft;
    }

  auto const span = of_first_line
                        ? of_first_line->outputs_per_block()
                        : std::max<std::int64_t>(direct_block_bytes / sizeof(T), fir.length);
  auto const size = std::min(outputs, ceil_div(span, fir.decimation));
  auto const reach = fir.length + (of_first_line ? span - 1 : (size - 1) * fir.decimation);

  run_blocks<T>(first, last, fir, size, nanoseconds, [&] {
    return [&, window = Aligned_buffer(reach * sizeof(T)), channel = std::int64_t{0},
            direct = Direct_form<T>(taps_of(0), fir.decimation, size),
            non_finite = Non_finite_inputs<T>(),
            overlap_save = of_first_line](Fir_input<T>& input, Block block, T* results) mutable {
      if (fir.has_taps_by_line && std::exchange(channel, block.channel) != block.channel)
      {
        direct.set_taps(taps_of(channel));
        if (overlap_save)
          overlap_save = std::make_shared<Overlap_save<T>>(taps_of(channel), undecimated);
      }
      auto const oldest = fir.phase + block.first * fir.decimation - (fir.length - 1);
      auto const* inputs =
          input.read(block.channel, {oldest, oldest + reach}, window.template as<T>());
      auto const by_transforms = [&](std::span<T const> values) {
        if (!overlap_save->run(values.data(), results, block.count, fir.decimation))
          return false;
        direct.repair(values, results, block.count);
        return true;
      };
      std::span const all(inputs, reach);
      if (overlap_save && by_transforms(all))
        return;
      if (overlap_save && non_finite.find(all) && by_transforms(non_finite.cleaned()))
        non_finite.put_back(taps_of(channel), fir.decimation, std::span(results, block.count));
      else
        direct.run(inputs, results, {0, block.count});
    };
  });
}

/// Outputs a *period* of `interpolation` apart meet the same taps, and inputs `decimation` apart.
/// So each place in the period is a plain decimating filter.
template <typename T>
void resample(Stage const& first, Stage const& last, primitive::Fir const& fir)
{
  auto const up = fir.interpolation;
  auto const down = fir.decimation;
  auto const order = order_of(fir);
  std::vector<T> branches(up * (order + 1));
  for (std::int64_t branch = 0; branch != up; ++branch)
    for (std::int64_t q = 0; branch + q * up < fir.length; ++q)
      branches[branch * (order + 1) + q] =
          reinterpret_cast<T const*>(fir.taps->host())[branch + q * up];

  auto const outputs = line_length(last.shape);
  auto const periods = std::min<std::int64_t>(
      ceil_div(outputs, up),
      std::max(least_run_bytes, direct_block_bytes / std::max(up, down)) / sizeof(T));
  // The places' newest inputs are up to `down` apart, as if the filter were that much longer.
  auto const span = order + 1 + down;
  Polyphase const layout(span, down, periods);
  auto const reach = layout.reach(periods);

  auto const nanoseconds =
      static_cast<double>(outputs) * (1 + nanoseconds_per_term<T> * static_cast<double>(order + 1));
  run_blocks<T>(first, last, fir, periods * up, nanoseconds, [&] {
    Aligned_buffer memory((reach + layout.size() + periods) * sizeof(T));
    std::vector<T const*> lines(span);
    for (std::int64_t tap = 0; tap != span; ++tap)
      lines[tap] = memory.as<T>() + reach + layout.place_of(tap);
    return [&, memory = std::move(memory), lines = std::move(lines)](Fir_input<T>& input,
                                                                     Block block, T* results) {
      auto* const window = memory.template as<T>();
      auto* const sums = window + reach + layout.size();
      auto const start = fir.phase + block.first * down;
      auto const oldest = start / up - order;
      layout.deal(window + reach, input.read(block.channel, {oldest, oldest + reach}, window),
                  ceil_div(block.count, up));
      for (std::int64_t place = 0; place != std::min(up, block.count); ++place)
      {
        auto const time = start % up + place * down;
        auto const terms = ceil_div(fir.length - time % up, up);
        auto const count = ceil_div(block.count - place, up);
        if (terms == 0)
          std::fill_n(sums, count, T());
        weighted_sum<T>(sums, count, &branches[time % up * (order + 1)],
                        std::span(lines).subspan(down - time / up, terms));
        for (std::int64_t k = 0; k != count; ++k)
          results[place + k * up] = sums[k];
      }
    };
  });
}

template <typename T>
void save_history(Stage const& first, primitive::Fir const& fir)
{
  auto const channels = line_count(first.shape);
  auto const end = line_length(first.shape);
  auto const order = order_of(fir);
  auto const traffic = nanoseconds_per_byte * static_cast<double>(fir.next_history->bytes());
  bool const is_short = std::cmp_less_equal(lines_across * order * sizeof(T), band_bytes);
  Channel_bands const bands(first.shape, is_interleaved(first) && is_short ? lines_across : 1);
  for_each_range(bands.size(), channels == 1 ? 1 : threads_for(traffic), [&](Range range) {
    Fir_input<T> input(first, fir);
    for (auto n = range.first; n != range.end; ++n)
    {
      auto const band = bands[n];
      input.turn_to(band);
      for (auto channel = band.first_channel; channel != band.first_channel + band.lines.lines;
           ++channel)
        input.copy(channel, {end - order, end},
                   reinterpret_cast<T*>(fir.next_history->host()) + channel * order);
    }
  });
}

/// Makes the stage's stores, and gives a stage with the same feed and none: blocks share some
/// inputs and skip others.
Stage after_stores(Stage stage)
{
  Task map{{stage}};
  map.stages[0].feed.reset();
  run(map);

  auto const fed = std::ranges::find(stage.stores, stage.feed.value(), &Store::value);
  if (fed == stage.stores.end())
  {
    stage.stores.clear();
    return stage;
  }
  Stage reload{stage.shape};
  reload.feed = reload.load(fed->target);
  return reload;
}

template <typename T>
void run_typed(Stage const& first, Stage const& last, primitive::Fir const& fir)
{
  if (fir.is_streaming())
    save_history<T>(first, fir);
  if (last.shape.count() == 0)
    return;
  if (fir.interpolation == 1)
    filter<T>(first, last, fir);
  else
    resample<T>(first, last, fir);
}

} // namespace

void run(Task const& task, primitive::Fir const& fir)
{
  visit_inexact(fir.type, [&]<typename T>() {
    {
      if (task.stages[0].stores.empty())
        run_typed<T>(task.stages[0], task.stages[1], fir);
      else
        run_typed<T>(after_stores(task.stages[0]), task.stages[1], fir);
    }
  });
}

} // namespace vsip::impl::cpu
