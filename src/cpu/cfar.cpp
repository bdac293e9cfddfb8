// CFAR, a patch of a map at a time. As in kernels/cfar_noise.cl, no sum is subtracted from another.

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
using Counts = Cfar_core::Counts;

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
      pitch_(std::min(patch_columns, columns_) + 2 * margin_across_), first_(task.passes.front()),
      cells_((std::min(patch_rows, rows_) + 2 * margin_down_) * pitch_), flanks_(cells_.size()),
      sides_(cells_.size()), in_map_(pitch_),
      shares_{std::vector<T>(pitch_), std::vector<T>(pitch_)}, column_factors_(pitch_),
      noise_(pitch_), after_(pitch_), factors_(pitch_)
  {
    if (!cfar.list)
      last_.emplace(task.passes.back());
    for (auto c = -across_.reach; c <= across_.reach; ++c)
      for (auto r = -down_.reach; r <= down_.reach; ++r)
        if (std::abs(r) > down_.guard || std::abs(c) > across_.guard)
          training_.push_back(r * pitch_ + c);
  }

  void run(Tile const& patch)
  {
    read(patch);
    describe_columns(patch);
    // A list refuses a map with gaps.
    auto const gapped = cfar_.list ? std::vector<std::int64_t>() : columns_near_gaps(patch);
    if (cfar_.rule != Rule::ranked)
      sum_rows(patch);
    auto const top = rank_ > 1 ? patch.origin[rank_ - 2] : 0;
    for (std::int64_t r = 0; r != patch.lines; ++r)
    {
      auto const start = (margin_down_ + r) * pitch_ + margin_across_;
      auto const* const factors = factors_for(top + r, patch.count);
      if (cfar_.rule == Rule::ranked)
        rank_cells(start, patch.count, factors);
      else
        average_cells(start, patch.count);
      if (cfar_.factor)
        for (std::int64_t i = 0; i != patch.count; ++i)
          noise_[i] = screened(cells_[start + i], noise_[i], factors[i]);
      for (auto const i : gapped)
        noise_[i] = noise_among_gaps(&cells_[start + i], patch.first + i, factors[i]);

      if (last_)
        last_->run(row_of(patch, top + r, patch.first, patch.count),
                   window_on(noise_.data(), patch.count));
      else
        list_hits(&cells_[start],
                  ((rank_ > 2 ? patch.origin[0] : 0) * rows_ + top + r) * columns_ + patch.first,
                  patch.count);
    }
  }

private:
  static constexpr T no_hit = std::numeric_limits<T>::infinity();

  static T screened(T power, T noise, T factor) { return power > factor * noise ? noise : no_hit; }

  bool is_in_map(std::int64_t column) const
  {
    return cfar_.range_wraps || (column >= 0 && column < columns_);
  }

  Counts cells_in_map(std::int64_t column) const
  {
    auto const half = [&](std::int64_t room) {
      return cfar_.half_cells(cfar_.range_wraps ? across_.reach : std::min(room, across_.reach));
    };
    return {half(column), half(columns_ - 1 - column)};
  }

  T correction(std::int64_t entry) const
  {
    return reinterpret_cast<float const*>(cfar_.corrections->storage->host())[entry];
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
    // It adds nothing to a sum, or it ranks last.
    auto const absent = cfar_.rule == Rule::ranked ? std::numeric_limits<T>::quiet_NaN() : 0;
    for (std::int64_t r = 0; r != patch.lines + 2 * margin_down_; ++r)
      for (std::int64_t c = 0; c != width;)
      {
        auto const wanted = patch.first - margin_across_ + c;
        if (!is_in_map(wanted))
        {
          cells_[r * pitch_ + c++] = absent;
          continue;
        }
        auto const column = (wanted + columns_) % columns_;
        auto const count = std::min({width - c, columns_ - column, tile_capacity});
        auto const piece = row_of(patch, (top + r + rows_) % rows_, column, count);
        first_.run(piece);
        first_.feed(window_on(&cells_[r * pitch_ + c], count), piece);
        c += count;
      }
  }

  /// Fills the vectors that have an entry for each column, unless the last patch's still hold.
  void describe_columns(Tile const& patch)
  {
    auto const last = patch.first + patch.count - 1;
    auto const& table = cfar_.corrections;
    bool const is_uniform =
        patch.count > 1 && is_in_map(patch.first - across_.reach) &&
        is_in_map(last + across_.reach) &&
        (!table || table->column_entry(patch.first) == table->column_entry(last));
    if (is_uniform && patch.count <= uniform_columns_)
      return;
    uniform_columns_ = is_uniform ? patch.count : 0;
    for (std::int64_t i = 0; i != patch.count; ++i)
    {
      auto const cells = cells_in_map(patch.first + i);
      in_map_[i] = cells[0] + cells[1];
      for (int half = 0; half != 2; ++half)
        shares_[half][i] = 1 / static_cast<T>(cfar_.rule == Rule::mean ? in_map_[i] : cells[half]);
      column_factors_[i] = static_cast<T>(cfar_.factor.value_or(0)) *
                           (table ? correction(table->column_entry(patch.first + i)) : 1);
    }
  }

  T const* factors_for(std::int64_t row, std::int64_t count)
  {
    if (!cfar_.corrections || !cfar_.corrections->by_row)
      return column_factors_.data();
    auto const by_row = correction(*cfar_.corrections->by_row + row);
    for (std::int64_t i = 0; i != count; ++i)
      factors_[i] = column_factors_[i] * by_row;
    return factors_.data();
  }

  /// The patch's columns whose windows may hold a cell that is not finite. Such a cell shows in the
  /// sum of its column.
  std::vector<std::int64_t> columns_near_gaps(Tile const& patch)
  {
    auto const width = patch.count + 2 * margin_across_;
    for (auto r = -down_.reach; r != patch.lines + down_.reach; ++r)
      terms_.push_back(&cells_[(margin_down_ + r) * pitch_]);
    auto* const sums = after_.data();
    add_up(sums, width);
    int gaps = 0;
    for (std::int64_t c = 0; c != width; ++c)
      gaps |= !std::isfinite(sums[c]);

    std::vector<std::int64_t> near;
    for (auto c = -across_.reach; gaps && c != patch.count + across_.reach; ++c)
      if (!std::isfinite(sums[margin_across_ + c]) && is_in_map(patch.first + c))
        for (auto i = std::max(c - across_.reach, near.empty() ? 0 : near.back() + 1);
             i <= std::min(c + across_.reach, patch.count - 1); ++i)
          near.push_back(i);
    return near;
  }

  /// From the finite training cells, taken one by one. It is screened already.
  T noise_among_gaps(T const* centre, std::int64_t column, T factor)
  {
    auto const in_map = cells_in_map(column);
    auto const* const middle = training_.data() + training_.size() / 2;
    Counts finite{};
    std::array<T, 2> sums{};
    values_.clear();
    for (auto n = -in_map[0]; n != in_map[1]; ++n)
      if (auto const cell = centre[middle[n]]; std::isfinite(cell))
      {
        ++finite[n >= 0];
        sums[n >= 0] += cell;
        values_.push_back(cell);
      }
    if (values_.empty())
      return no_hit;
    if (cfar_.corrections && finite != in_map)
      factor *= correction(cfar_.count_entry(finite)) / correction(cfar_.count_entry(in_map));
    auto const noise = cfar_.rule == Rule::ranked ? ranked_value(std::ssize(values_))
                       : cfar_.rule == Rule::mean
                           ? (sums[0] + sums[1]) / values_.size()
                           : greater_mean(sums[0] / finite[0], sums[1] / finite[1]);
    return cfar_.factor ? screened(*centre, noise, factor) : noise;
  }

  /// The mean of an empty half is NaN.
  static T greater_mean(T before, T after)
  {
    return std::isnan(after) || before > after ? before : after;
  }

  /// Among the least `cells` of `values_`.
  T ranked_value(std::int64_t cells)
  {
    auto const ranked = values_.begin() + cfar_.rank_among(cells) - 1;
    std::ranges::nth_element(values_, ranked, [](T a, T b) { return !std::isnan(a) && !(a >= b); });
    return *ranked;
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
    if (cfar_.rule == Rule::mean)
      for (std::int64_t i = 0; i != count; ++i)
        noise_[i] = (noise_[i] + after_[i]) * shares_[0][i];
    else
      for (std::int64_t i = 0; i != count; ++i)
        noise_[i] = greater_mean(noise_[i] * shares_[0][i], after_[i] * shares_[1][i]);
  }

  void rank_cells(std::int64_t start, std::int64_t count, T const* factors)
  {
    auto const* const centres = &cells_[start];
    // Counting tells a miss, so only the hits pay for the search.
    std::vector<std::int32_t> exceeded(count);
    if (cfar_.factor)
      for (auto const offset : training_)
        for (std::int64_t i = 0; i != count; ++i)
          exceeded[i] += centres[i] > factors[i] * centres[i + offset];

    values_.resize(training_.size());
    for (std::int64_t i = 0; i != count; ++i)
    {
      noise_[i] = no_hit;
      if (cfar_.factor && exceeded[i] < cfar_.rank_among(in_map_[i]))
        continue;
      std::ranges::transform(training_, values_.begin(),
                             [&](auto offset) { return centres[i + offset]; });
      noise_[i] = ranked_value(in_map_[i]);
    }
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
          (noise_[i] != no_hit && is_peak(power + i, list.peak_reach)))
        if (auto const slot = std::atomic_ref(*hits)++; slot < list.capacity)
        {
          auto* const entry = hits + 1 + Cfar_core::List::entry_size * slot;
          entry[0] = first_number + i;
          std::memcpy(entry + 1, power + i, sizeof(T));
          std::memcpy(entry + 2, &noise_[i], sizeof(T));
          auto const shoulder = [&](std::int64_t step) -> float {
            return std::fmax(power[i - step], power[i + step]) / power[i];
          };
          std::array const shoulders{shoulder(list.peak_reach[0] * pitch_),
                                     shoulder(list.peak_reach[1])};
          std::memcpy(entry + 3, &shoulders, sizeof shoulders);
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
  Evaluator first_;
  std::optional<Evaluator> last_;

  // The patch with its margins, and the sums of sum_rows at the same places.
  std::vector<T> cells_;
  std::vector<T> flanks_;
  std::vector<T> sides_;
  // For each of the patch's columns: its training cells, and each half's weight in the mean.
  std::vector<std::int64_t> in_map_;
  std::array<std::vector<T>, 2> shares_;
  std::vector<T> column_factors_;
  /// How many of those hold for any column that is far from the map's ends.
  std::int64_t uniform_columns_ = 0;
  // For one row.
  std::vector<T> noise_;
  std::vector<T> after_;
  std::vector<T> factors_;
  /// From a window's centre, in column-major order.
  std::vector<std::int64_t> training_;
  std::vector<T> values_;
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
