// A FIR filter, a block of outputs at a time. Each block reads all the inputs that it meets, so
// threads can take the blocks in any order. Each line of the task is a channel.

#include "cpu/direct_form.hpp"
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
/// The sums that weighted_sum needs at once, to fill its registers.
constexpr std::int64_t least_run_bytes = 512;

/// Up to this many taps for each step of decimation, the form is direct whatever the call's size.
template <typename T>
constexpr std::int64_t longest_short_filter = Complex<T> ? 24 : 48;

Tile line_of(Stage const& stage, std::int64_t channel)
{
  Tile line{{}, 1, 0, 0};
  for (int d = stage.shape.rank - 1; d-- != 0; channel /= stage.shape.size[d])
    line.origin[d] = channel % stage.shape.size[d];
  return line;
}

template <typename T>
T* start_of(Operand const& operand, Stage const& stage, std::int64_t channel)
{
  return reinterpret_cast<T*>(window_of(operand, stage.shape.rank, line_of(stage, channel)).data);
}

/// How many inputs before its newest an output can meet.
std::int64_t order_of(primitive::Fir const& fir) { return (fir.length - 1) / fir.interpolation; }

/// The first stage's values, with the history before them and zeros all around.
template <typename T>
class Input
{
public:
  Input(Stage const& stage, primitive::Fir const& fir)
    : stage_(stage), fir_(fir), length_(line_length(stage.shape))
  {
    if (auto const plain = plain_source(stage); plain && plain->stride[stage.shape.rank - 1] == 1)
      in_memory_ = plain;
  }

  /// The inputs in a range: where they are, or else copied to `room`.
  T const* read(std::int64_t channel, Range range, T* room)
  {
    if (in_memory_ && range.first >= 0 && range.end <= length_)
      return start_of<T>(*in_memory_, stage_, channel) + range.first;
    copy(channel, range, room);
    return room;
  }

  void copy(std::int64_t channel, Range range, T* to)
  {
    auto const first = std::clamp<std::int64_t>(0, range.first, range.end);
    auto const end = std::clamp(length_, first, range.end);
    if (fir_.primed && range.first < 0)
      std::copy_n(reinterpret_cast<T const*>(fir_.history->host()) +
                      ((channel + 1) * order_of(fir_) + range.first),
                  first - range.first, to);
    else
      std::fill_n(to, first - range.first, T());
    std::fill_n(to + (end - range.first), range.end - end, T());

    if (in_memory_)
      std::copy_n(start_of<T>(*in_memory_, stage_, channel) + first, end - first,
                  to + (first - range.first));
    else
      for_each_tile(line_of(stage_, channel), first, end, [&](Tile const& tile) {
        if (!evaluator_)
          evaluator_.emplace(stage_);
        evaluator_->run(tile);
        evaluator_->feed(window_on(to + (tile.first - range.first)), tile);
      });
  }

private:
  Stage const& stage_;
  primitive::Fir const& fir_;
  std::int64_t length_;
  std::optional<Operand> in_memory_;
  std::optional<Evaluator> evaluator_;
};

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
  // Interleaved channels share their cache lines, so they take turns.
  auto const is_across = [&](Operand const& at) { return lies_across_lines(at, last.shape.rank); };
  bool const interleaved = std::ranges::any_of(first.loads, is_across) ||
                           std::ranges::any_of(last.stores, is_across, &Store::target);
  std::optional<Operand> in_memory;
  if (auto const plain = plain_target(last);
      plain && plain->scale == 1 && plain->operand.stride[last.shape.rank - 1] == 1)
    in_memory = plain->operand;

  for_each_range(channels * blocks, threads, [&](Range range) {
    auto worker = make_worker();
    Input<T> input(first, fir);
    Aligned_buffer const results(in_memory ? 0 : size * sizeof(T));
    std::optional<Evaluator> store;
    if (!in_memory)
      store.emplace(last);
    for (auto n = range.first; n != range.end; ++n)
    {
      auto const start = (interleaved ? n / channels : n % blocks) * size;
      Block const block{interleaved ? n % channels : n / blocks, start,
                        std::min(size, outputs - start)};
      worker(input, block,
             in_memory ? start_of<T>(*in_memory, last, block.channel) + start : results.as<T>());
      if (store)
        for_each_tile(line_of(last, block.channel), start, start + block.count,
                      [&](Tile const& tile) {
                        store->run(tile, window_on(results.as<T>() + (tile.first - start)));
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
            overlap_save = of_first_line](Input<T>& input, Block block, T* results) mutable {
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
    return [&, memory = std::move(memory), lines = std::move(lines)](Input<T>& input, Block block,
                                                                     T* results) {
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
  for_each_range(channels, channels == 1 ? 1 : threads_for(traffic), [&](Range range) {
    Input<T> input(first, fir);
    for (auto channel = range.first; channel != range.end; ++channel)
      input.copy(channel, {end - order, end},
                 reinterpret_cast<T*>(fir.next_history->host()) + channel * order);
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
