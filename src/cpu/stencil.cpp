// A 2-D convolution, in strips of columns. Going down a strip, it keeps the input rows that the
// kernel covers; those of a separable kernel are filtered along the row as they come in.

#include "cpu/evaluator.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Weighted sums of rows. Terms are added up in batches, so that a large kernel stays accurate.
template <typename T>
class Row_sum
{
public:
  explicit Row_sum(std::int64_t capacity) : batch_(capacity) {}

  void start(T* totals, std::int64_t count)
  {
    totals_ = {totals, static_cast<std::size_t>(count)};
    std::ranges::fill(totals_, T());
  }

  void add(T tap, T const* inputs, std::int64_t step)
  {
    auto* __restrict const sums = batch_.data();
    auto const accumulate = [&, count = std::ssize(totals_)](auto stride) {
      for (std::int64_t k = 0; k != count; ++k)
        sums[k] += multiply(tap, inputs[k * stride]);
    };
    if (step == 1)
      accumulate(std::integral_constant<std::int64_t, 1>());
    else
      accumulate(step);
    if (++terms_ == batch_terms)
      finish();
  }

  void finish()
  {
    for (std::size_t k = 0; k != totals_.size(); ++k)
      totals_[k] += std::exchange(batch_[k], T());
    terms_ = 0;
  }

private:
  static constexpr int batch_terms = 256;

  std::vector<T> batch_;
  std::span<T> totals_;
  int terms_ = 0;
};

template <typename T>
class Stencil
{
public:
  Stencil(Task const& task, Stencil_core const& core)
    : down_(core.axes[0]), across_(core.axes[1]), separable_(core.separable),
      taps_(reinterpret_cast<T const*>(core.taps->host())), inputs_(task.shape()),
      outputs_(task.passes[1].shape),
      width_(std::min(ceil_div(tile_capacity, across_.decimation), outputs_.size[1])),
      pitch_(separable_ ? width_ : reach(width_)), rows_(down_.length * pitch_),
      unfiltered_(separable_ ? reach(width_) : 0), results_(width_), sum_(width_),
      load_(task.passes[0]), store_(task.passes[1])
  {}

  void run()
  {
    for (std::int64_t first = 0; first < outputs_.size[1]; first += width_)
      run_strip({{}, 1, first, std::min(width_, outputs_.size[1] - first)});
  }

private:
  static Window window_at(T* values) { return {reinterpret_cast<std::byte*>(values), 0}; }

  /// How many inputs of a row that many outputs meet.
  std::int64_t reach(std::int64_t outputs) const
  {
    return (outputs - 1) * across_.decimation + across_.length;
  }

  /// No row is as many as `down_.length` above the first.
  T* kept_row(std::int64_t row)
  {
    return rows_.data() + (row + down_.length) % down_.length * pitch_;
  }

  void read_row(std::int64_t row, Tile const& strip, T* to)
  {
    auto const begin = across_.phase + strip.first * across_.decimation - (across_.length - 1);
    std::fill_n(to, reach(strip.count), T());
    if (row < 0 || row >= inputs_.size[0])
      return;
    for_each_tile({{row}, 1, 0, 0}, std::max<std::int64_t>(begin, 0),
                  std::min(begin + reach(strip.count), inputs_.size[1]), [&](Tile const& tile) {
                    load_.run(tile);
                    load_.feed(window_at(to + (tile.first - begin)), tile);
                  });
  }

  void add_across(T const* taps, T const* row)
  {
    for (std::int64_t v = 0; v != across_.length; ++v)
      sum_.add(taps[across_.first_tap + v * across_.tap_stride], row + (across_.length - 1 - v),
               across_.decimation);
  }

  void keep_row(std::int64_t row, Tile const& strip)
  {
    if (!separable_)
      return read_row(row, strip, kept_row(row));
    read_row(row, strip, unfiltered_.data());
    sum_.start(kept_row(row), strip.count);
    add_across(taps_, unfiltered_.data());
    sum_.finish();
  }

  void run_strip(Tile strip)
  {
    auto unread = -down_.length;
    for (auto& line = strip.origin[0]; line != outputs_.size[0]; ++line)
    {
      auto const newest = down_.phase + line * down_.decimation;
      for (unread = std::max(unread, newest - down_.length + 1); unread <= newest; ++unread)
        keep_row(unread, strip);

      sum_.start(results_.data(), strip.count);
      for (std::int64_t u = 0; u != down_.length; ++u)
      {
        auto const* const taps = taps_ + down_.first_tap + u * down_.tap_stride;
        if (separable_)
          sum_.add(*taps, kept_row(newest - u), 1);
        else
          add_across(taps, kept_row(newest - u));
      }
      sum_.finish();
      store_.run(strip, window_at(results_.data()));
    }
  }

  Stencil_core::Axis down_;
  Stencil_core::Axis across_;
  bool separable_;
  T const* taps_;
  Shape inputs_;
  Shape outputs_;
  /// The outputs in a row of a strip.
  std::int64_t width_;
  std::int64_t pitch_;
  std::vector<T> rows_;
  std::vector<T> unfiltered_;
  std::vector<T> results_;
  Row_sum<T> sum_;
  Evaluator load_;
  Evaluator store_;
};

} // namespace

void run(Task const& task, Stencil_core const& stencil)
{
  visit_type(stencil.type, [&]<typename T>() {
    if constexpr (Inexact<T>)
      Stencil<T>(task, stencil).run();
  });
}

} // namespace vsip::impl::cpu
