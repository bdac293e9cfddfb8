// A FIR filter, a block of outputs at a time. Each block reads all the inputs that it meets, so
// threads can take the blocks in any order.

#include "cpu/division.hpp"
#include "cpu/overlap_save.hpp"
#include "cpu/plain_pass.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"
#include "cpu/weighted_sum.hpp"

namespace vsip::impl::cpu
{
namespace
{

constexpr Tile whole_line{{}, 1, 0, 0};

/// The inputs of a block in direct form stay in the first-level cache.
constexpr std::int64_t direct_block_bytes = 1 << 13;

/// Up to this many taps for each step of decimation, the form is direct whatever the call's size.
template <typename T>
constexpr std::int64_t longest_short_filter = Complex<T> ? 24 : 48;

template <typename T>
Window window_at(T* values)
{
  return {reinterpret_cast<std::byte*>(values), 0};
}

/// The first pass's values, with the history before them and zeros all around.
template <typename T>
class Input
{
public:
  Input(Pass const& pass, Fir_core const& fir)
    : pass_(pass), fir_(fir), length_(line_length(pass.shape))
  {
    if (auto const plain = plain_source(pass); plain && plain->stride[0] == 1)
      in_memory_ = reinterpret_cast<T const*>(window_of(*plain, 1, whole_line).data);
  }

  /// The inputs in a range: where they are, or else copied to `room`.
  T const* read(Range range, T* room)
  {
    if (in_memory_ && range.first >= 0 && range.end <= length_)
      return in_memory_ + range.first;
    copy(range, room);
    return room;
  }

  void copy(Range range, T* to)
  {
    auto const first = std::clamp<std::int64_t>(0, range.first, range.end);
    auto const end = std::clamp(length_, first, range.end);
    if (fir_.primed && range.first < 0)
      std::copy_n(reinterpret_cast<T const*>(fir_.history->host()) +
                      (fir_.length - 1 + range.first),
                  first - range.first, to);
    else
      std::fill_n(to, first - range.first, T());
    std::fill_n(to + (end - range.first), range.end - end, T());

    if (in_memory_)
      std::copy(in_memory_ + first, in_memory_ + end, to + (first - range.first));
    else
      for_each_tile(whole_line, first, end, [&](Tile const& tile) {
        if (!evaluator_)
          evaluator_.emplace(pass_);
        evaluator_->run(tile);
        evaluator_->feed(window_at(to + (tile.first - range.first)), tile);
      });
  }

private:
  Pass const& pass_;
  Fir_core const& fir_;
  std::int64_t length_;
  T const* in_memory_ = nullptr;
  std::optional<Evaluator> evaluator_;
};

template <typename T>
class Filter
{
public:
  Filter(Pass const& first, Pass const& last, Fir_core const& fir)
    : first_(first), last_(last), fir_(fir), outputs_(line_length(last.shape)),
      taps_(reinterpret_cast<T const*>(fir.taps->host()), fir.length),
      nanoseconds_(nanoseconds_per_term<T> * static_cast<double>(outputs_) *
                   static_cast<double>(fir.length))
  {
    auto const undecimated = (outputs_ - 1) * fir.decimation + 1;
    if (fir.length / fir.decimation > longest_short_filter<T>)
      if (auto const by_fft = Overlap_save<T>::nanoseconds_for(fir.length, undecimated);
          by_fft < nanoseconds_)
      {
        overlap_save_.emplace(taps_, undecimated);
        nanoseconds_ = by_fft;
      }
    auto const direct_block = std::max<std::int64_t>(direct_block_bytes / sizeof(T), fir.length);
    block_ = std::min(outputs_,
                      ceil_div(overlap_save_ ? overlap_save_->outputs_per_block() : direct_block,
                               fir.decimation));
  }

  void run() const
  {
    auto const traffic =
        nanoseconds_per_byte * sizeof(T) * static_cast<double>(outputs_ * fir_.decimation);
    for_each_range(ceil_div(outputs_, block_), threads_for_pass(last_, nanoseconds_ + traffic),
                   [&](Range blocks) { run_blocks(blocks); });
  }

private:
  static constexpr double nanoseconds_per_byte = 0.05;

  void run_blocks(Range blocks) const
  {
    Polyphase const layout(fir_.length, fir_.decimation, block_);
    auto const reach =
        overlap_save_ ? overlap_save_->outputs_per_block() + fir_.length - 1 : layout.reach(block_);
    Aligned_buffer const memory((block_ + reach + (layout.is_trivial() ? 0 : layout.size())) *
                                sizeof(T));
    auto* const results = memory.as<T>();
    auto* const window = results + block_;
    auto* const branches = window + reach;
    std::vector<T const*> lines;

    Input<T> input(first_, fir_);
    T* target = nullptr;
    std::optional<Evaluator> store;
    if (auto const plain = plain_target(last_);
        plain && plain->scale == 1 && plain->operand.stride[0] == 1)
      target = reinterpret_cast<T*>(window_of(plain->operand, 1, whole_line).data);
    else
      store.emplace(last_);

    for (auto first = blocks.first * block_; first < blocks.end * block_; first += block_)
    {
      auto const count = std::min(block_, outputs_ - first);
      auto const oldest = fir_.phase + first * fir_.decimation - (fir_.length - 1);
      auto const* inputs = input.read({oldest, oldest + reach}, window);
      auto* const outputs = target ? target + first : results;
      if (!overlap_save_ || !overlap_save_->run(inputs, outputs, count, fir_.decimation))
      {
        if (!layout.is_trivial())
          layout.deal(branches, std::exchange(inputs, branches), count);
        lines.resize(fir_.length);
        for (std::int64_t tap = 0; tap != fir_.length; ++tap)
          lines[tap] = inputs + layout.place_of(tap);
        weighted_sum<T>(outputs, count, taps_.data(), lines);
      }
      if (store)
        for_each_tile(whole_line, first, first + count, [&](Tile const& tile) {
          store->run(tile, window_at(results + (tile.first - first)));
        });
    }
  }

  Pass const& first_;
  Pass const& last_;
  Fir_core const& fir_;
  std::int64_t outputs_;
  std::span<T const> taps_;
  double nanoseconds_;
  std::optional<Overlap_save<T>> overlap_save_;
  /// The outputs of a block.
  std::int64_t block_;
};

/// Makes the pass's stores, and gives a pass with the same feed and none: blocks share some inputs
/// and skip others.
Pass after_stores(Pass pass)
{
  Task map{{pass}};
  map.passes[0].feed.reset();
  run(map);

  auto const fed = std::ranges::find(pass.stores, pass.feed.value(), &Store::value);
  if (fed == pass.stores.end())
  {
    pass.stores.clear();
    return pass;
  }
  Pass reload{pass.shape};
  reload.feed = reload.load(fed->target);
  return reload;
}

template <typename T>
void run_typed(Pass const& first, Pass const& last, Fir_core const& fir)
{
  if (auto const end = line_length(first.shape); fir.is_streaming())
    Input<T>(first, fir)
        .copy({end - (fir.length - 1), end}, reinterpret_cast<T*>(fir.next_history->host()));
  if (last.shape.count() != 0)
    Filter<T>(first, last, fir).run();
}

} // namespace

void run(Task const& task, Fir_core const& fir)
{
  visit_type(fir.type, [&]<typename T>() {
    if constexpr (Inexact<T>)
    {
      if (task.passes[0].stores.empty())
        run_typed<T>(task.passes[0], task.passes[1], fir);
      else
        run_typed<T>(after_stores(task.passes[0]), task.passes[1], fir);
    }
  });
}

} // namespace vsip::impl::cpu
