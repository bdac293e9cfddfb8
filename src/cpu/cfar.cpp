// CFAR, a patch of a map at a time. As in kernels/cfar.cl, no sum is subtracted from another.

#include "cpu/division.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"
#include "cpu/weighted_sum.hpp"

#include <atomic>
#include <cstring>
#include <limits>

namespace vsip::impl::cpu
{
namespace
{

using Rule = Cfar_core::Rule;

constexpr std::int64_t patch_rows = 64;
constexpr std::int64_t patch_columns = 512;

template <typename T>
class Detector
{
public:
  Detector(Task const& task, Cfar_core const& cfar)
    : cfar_(cfar), down_(cfar.window[0]), across_(cfar.window[1]), rank_(task.shape().rank),
      rows_(lines_per_plane(task.shape())), columns_(line_length(task.shape())),
      margin_down_(std::max<std::int64_t>(down_.reach, 1)),
      margin_across_(std::max<std::int64_t>(across_.reach, 1)),
      pitch_(std::min(patch_columns, columns_) + 2 * margin_across_),
      factor_(static_cast<T>(cfar.factor.value_or(0))), first_(task.passes.front()),
      cells_((std::min(patch_rows, rows_) + 2 * margin_down_) * pitch_), flanks_(cells_.size()),
      sides_(cells_.size()), noise_(pitch_), after_(pitch_)
  {
    if (!cfar.list)
      last_.emplace(task.passes.back());
    for (auto r = -down_.reach; cfar.rule == Rule::ranked && r <= down_.reach; ++r)
      for (auto c = -across_.reach; c <= across_.reach; ++c)
        if (std::abs(r) > down_.guard || std::abs(c) > across_.guard)
          training_.push_back(r * pitch_ + c);
  }

  void run(Tile const& patch)
  {
    read(patch);
    if (cfar_.rule != Rule::ranked)
      sum_rows(patch);
    auto const top = rank_ > 1 ? patch.origin[rank_ - 2] : 0;
    for (std::int64_t r = 0; r != patch.lines; ++r)
    {
      auto const start = (margin_down_ + r) * pitch_ + margin_across_;
      if (cfar_.rule == Rule::ranked)
        rank_cells(start, patch.count);
      else
        average_cells(start, patch.count);
      auto const line = row_of(patch, top + r, patch.first, patch.count);
      screen(&cells_[start], top + r, line);
      if (last_)
        last_->run(line, window_on(noise_.data(), line.count));
      else
        list_hits(&cells_[start],
                  ((rank_ > 2 ? patch.origin[0] : 0) * rows_ + top + r) * columns_ + patch.first,
                  patch.count);
    }
  }

private:
  static constexpr T untested = std::numeric_limits<T>::infinity();

  static std::int64_t cell_for(std::int64_t i, std::int64_t size, Cfar_core::Extent const& extent)
  {
    return extent.wraps ? (i + size) % size : std::clamp<std::int64_t>(i, 0, size - 1);
  }

  Tile row_of(Tile const& patch, std::int64_t row, std::int64_t first, std::int64_t count) const
  {
    Tile line{patch.origin, 1, first, count};
    if (rank_ > 1)
      line.origin[rank_ - 2] = row;
    return line;
  }

  void read(Tile const& patch)
  {
    auto const top = (rank_ > 1 ? patch.origin[rank_ - 2] : 0) - margin_down_;
    auto const width = patch.count + 2 * margin_across_;
    for (std::int64_t r = 0; r != patch.lines + 2 * margin_down_; ++r)
      for (std::int64_t c = 0; c != width;)
      {
        auto const wanted = patch.first - margin_across_ + c;
        auto const column = cell_for(wanted, columns_, across_);
        auto const count = column != wanted && !across_.wraps
                               ? 1
                               : std::min({width - c, columns_ - column, tile_capacity});
        auto const piece = row_of(patch, cell_for(top + r, rows_, down_), column, count);
        first_.run(piece);
        first_.feed(window_on(&cells_[r * pitch_ + c], count), piece);
        c += count;
      }
  }

  /// Of the lines in `terms_`, which it then forgets.
  void add_up(T* sums, std::int64_t count)
  {
    ones_.resize(std::max(ones_.size(), terms_.size()), 1);
    if (terms_.empty())
      std::fill_n(sums, count, 0);
    else
      weighted_sum<T>(sums, count, ones_.data(), terms_);
    terms_.clear();
  }

  /// The sums, from each cell on, of as many as a row of the window has on one side: of training
  /// cells beside the guard cells, and of all.
  void sum_rows(Tile const& patch)
  {
    auto const slide = [&](std::vector<T>& sums, std::int64_t length) {
      for (std::int64_t k = 0; k != length; ++k)
        terms_.push_back(&cells_[k]);
      add_up(sums.data(),
             (patch.lines + 2 * margin_down_) * pitch_ - std::max<std::int64_t>(length - 1, 0));
    };
    slide(flanks_, across_.reach - across_.guard);
    if (down_.reach > down_.guard)
      slide(sides_, across_.reach);
  }

  /// The half of the windows that lies before their centres if `side` is -1, and after if it is 1.
  void sum_half(T* sums, std::int64_t start, std::int64_t count, std::int64_t side)
  {
    for (auto r = -down_.reach; r <= down_.reach; ++r)
    {
      auto const row = start + r * pitch_;
      if (std::abs(r) <= down_.guard)
        terms_.push_back(flanks_.data() + row + (side < 0 ? -across_.reach : across_.guard + 1));
      else
        terms_.push_back(sides_.data() + row + (side < 0 ? -across_.reach : 1));
      if (r * side > down_.guard)
        terms_.push_back(&cells_[row]);
    }
    add_up(sums, count);
  }

  void average_cells(std::int64_t start, std::int64_t count)
  {
    sum_half(noise_.data(), start, count, -1);
    sum_half(after_.data(), start, count, 1);
    auto const share = 1 / static_cast<T>(cfar_.training_cells());
    auto const combine = [&](auto const& total) {
      std::transform(noise_.data(), noise_.data() + count, after_.data(), noise_.data(),
                     [&](T before, T after) { return total(before, after) * share; });
    };
    if (cfar_.rule == Rule::mean)
      combine(std::plus());
    else
      combine([](T before, T after) {
        return 2 * (std::isnan(before) || before > after ? before : after);
      });
  }

  void rank_cells(std::int64_t start, std::int64_t count)
  {
    auto const* const centres = &cells_[start];
    // Counting tells a miss, so only the hits pay for the search.
    std::vector<std::int32_t> exceeded(count);
    if (cfar_.factor)
      for (auto const offset : training_)
        for (std::int64_t i = 0; i != count; ++i)
          exceeded[i] += centres[i] > factor_ * centres[i + offset];

    std::vector<T> values(training_.size());
    auto const ranked = values.begin() + cfar_.rank - 1;
    for (std::int64_t i = 0; i != count; ++i)
    {
      noise_[i] = untested;
      if (cfar_.factor && exceeded[i] < cfar_.rank)
        continue;
      std::ranges::transform(training_, values.begin(),
                             [&](auto offset) { return centres[i + offset]; });
      std::nth_element(values.begin(), ranked, values.end(),
                       [](T a, T b) { return !std::isnan(a) && !(a >= b); });
      noise_[i] = *ranked;
    }
  }

  void screen(T const* power, std::int64_t row, Tile const& line)
  {
    auto const tested = [](std::int64_t size, Cfar_core::Extent const& extent) {
      return extent.wraps ? Range{0, size} : Range{extent.reach, size - extent.reach};
    };
    auto const rows = tested(rows_, down_);
    auto const columns = row >= rows.first && row < rows.end ? tested(columns_, across_) : Range{};
    auto* const noise = noise_.data();
    std::fill_n(noise, std::clamp<std::int64_t>(columns.first - line.first, 0, line.count),
                untested);
    std::fill(noise + std::clamp<std::int64_t>(columns.end - line.first, 0, line.count),
              noise + line.count, untested);
    if (cfar_.factor)
      std::transform(power, power + line.count, noise, noise, [factor = factor_](T cell, T level) {
        return cell > factor * level ? level : untested;
      });
  }

  bool is_peak(T const* centre, std::array<std::int64_t, 2> reach) const
  {
    for (auto r = -reach[0]; r <= reach[0]; ++r)
      for (auto c = -reach[1]; c <= reach[1]; ++c)
        if (centre[r * pitch_ + c] > *centre)
          return false;
    return true;
  }

  void list_hits(T const* power, std::int64_t first_number, std::int64_t count) const
  {
    auto const& list = cfar_.list.value();
    auto* const hits = reinterpret_cast<std::int64_t*>(list.storage->host());
    auto const greatest = static_cast<T>(cfar_.greatest_power());
    for (std::int64_t i = 0; i != count; ++i)
      if (!(power[i] >= 0 && power[i] <= greatest) ||
          (noise_[i] != untested && is_peak(power + i, list.peak_reach)))
        if (auto const slot = std::atomic_ref(*hits)++; slot < list.capacity)
        {
          auto* const entry = hits + 1 + Cfar_core::List::entry_size * slot;
          entry[0] = first_number + i;
          std::memcpy(entry + 1, power + i, sizeof(T));
          std::memcpy(entry + 2, &noise_[i], sizeof(T));
        }
  }

  Cfar_core const& cfar_;
  Cfar_core::Extent down_;
  Cfar_core::Extent across_;
  int rank_;
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t margin_down_;
  std::int64_t margin_across_;
  std::int64_t pitch_;
  T factor_;
  Evaluator first_;
  std::optional<Evaluator> last_;

  // The patch with its margins, and the sums of sum_rows at the same places.
  std::vector<T> cells_;
  std::vector<T> flanks_;
  std::vector<T> sides_;
  // For one row.
  std::vector<T> noise_;
  std::vector<T> after_;
  /// From a window's centre.
  std::vector<std::int64_t> training_;
  std::vector<T const*> terms_;
  std::vector<T> ones_;
};

template <typename T>
void run_typed(Task const& task, Cfar_core const& cfar)
{
  std::vector<Tile> patches;
  for_each_band(task.shape(), patch_rows, [&](Tile patch) {
    for (auto const end = patch.count; patch.first < end; patch.first += patch_columns)
    {
      patch.count = std::min(patch_columns, end - patch.first);
      patches.push_back(patch);
    }
  });
  auto const per_cell = 2 + nanoseconds_per_term<T> * static_cast<double>(cfar.training_cells());
  auto const threads =
      threads_for_pass(task.passes.back(), per_cell * static_cast<double>(task.shape().count()));
  for_each_range(std::ssize(patches), threads, [&](Range range) {
    Detector<T> detector(task, cfar);
    for (auto n = range.first; n != range.end; ++n)
      detector.run(patches[n]);
  });
}

} // namespace

void run(Task const& task, Cfar_core const& cfar)
{
  if (cfar.list)
    *reinterpret_cast<std::int64_t*>(cfar.list->storage->host()) = 0;
  (is_double(cfar.type) ? run_typed<double> : run_typed<float>)(task, cfar);
}

} // namespace vsip::impl::cpu
