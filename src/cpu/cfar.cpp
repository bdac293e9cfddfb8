// CFAR, a patch of a map at a time. As in kernels/radar/cfar_noise.cl, no sum is subtracted from
// another.

#include "cpu/cfar_columns.hpp"
#include "cpu/cfar_loops.hpp"
#include "cpu/partition.hpp"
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

using namespace cfar_loops;
using Counts = primitive::Cfar::Counts;

constexpr std::int64_t patch_rows = 64;
constexpr std::int64_t patch_columns = 512;

template <typename T>
class Detector
{
public:
  Detector(Task const& task, primitive::Cfar const& cfar)
    : cfar_(cfar), down_(cfar.window[0]), across_(cfar.window[1]), rank_(task.shape().rank),
      rows_(lines_per_plane(task.shape())), columns_(line_length(task.shape())),
      margin_down_(std::max(down_.reach, cfar.list ? cfar.list->peak_reach[0] : 0)),
      margin_across_(std::max<std::int64_t>(across_.reach, 1)),
      pitch_(std::min(patch_columns, columns_) + 2 * margin_across_),
      by_column_(cfar, columns_, pitch_ + overrun), first_(task.stages.front()),
      cells_((std::min(patch_rows, rows_) + 2 * margin_down_) * pitch_ + overrun),
      flanks_(cells_.size()), sides_(cells_.size()), noise_(pitch_), after_(pitch_),
      exceeded_(pitch_ + overrun)
  {
    if (!cfar.list)
      last_.emplace(task.stages.back());
    for (auto c = -across_.reach; c <= across_.reach; ++c)
      for (auto r = -down_.reach; r <= down_.reach; ++r)
        if (std::abs(r) > down_.guard || std::abs(c) > across_.guard)
          training_.push_back(r * pitch_ + c);
  }

  void run(Tile const& patch)
  {
    read(patch);
    by_column_.move_to_patch(patch.first, patch.count);
    std::optional<std::vector<std::int64_t>> gapped;
    if (cfar_.rule != Rule::ranked)
      sum_rows(patch);
    auto const top = rank_ > 1 ? patch.origin[rank_ - 2] : 0;
    for (std::int64_t r = 0; r != patch.lines; ++r)
    {
      auto const start = (margin_down_ + r) * pitch_ + margin_across_;
      auto const* const factors = by_column_.factors(top + r);
      Row<T> const row{patch.count, &cells_[start], cfar_.factor ? factors : nullptr};
      bool may_have_gaps = true;
      if (cfar_.rule == Rule::ranked)
        rank_cells(row);
      else
        may_have_gaps = !average_cells(start, row);
      // A list refuses a map with gaps.
      if (may_have_gaps && !cfar_.list)
      {
        if (!gapped)
          gapped = columns_near_gaps(patch);
        for (auto const i : *gapped)
          noise_[i] = noise_among_gaps(&cells_[start + i], patch.first + i, factors[i]);
      }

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
        if (!by_column_.is_in_map(wanted))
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
      if (!std::isfinite(sums[margin_across_ + c]) && by_column_.is_in_map(patch.first + c))
        for (auto i = std::max(c - across_.reach, near.empty() ? 0 : near.back() + 1);
             i <= std::min(c + across_.reach, patch.count - 1); ++i)
          near.push_back(i);
    return near;
  }

  /// From the finite training cells, taken one by one. It is screened already.
  T noise_among_gaps(T const* centre, std::int64_t column, T factor)
  {
    auto const in_map = by_column_.cells_in_map(column);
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
      return no_hit<T>;
    factor *= by_column_.correction_for(finite, in_map);
    auto const noise = cfar_.rule == Rule::ranked
                           ? ranked_value(cfar_.rank_among(std::ssize(values_)))
                       : cfar_.rule == Rule::mean
                           ? (sums[0] + sums[1]) / values_.size()
                           : chosen_mean(cfar_.rule, sums[0] / finite[0], sums[1] / finite[1]);
    return cfar_.factor ? screened(*centre, noise, factor) : noise;
  }

  /// Of `values_`, in which NaN ranks last.
  T ranked_value(std::int64_t rank)
  {
    auto const ranked = values_.begin() + rank - 1;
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

  /// Returns whether the sums are finite, and so the cells.
  bool average_cells(std::int64_t start, Row<T> const& row)
  {
    sum_half(noise_.data(), start, row.count, -1);
    sum_half(after_.data(), start, row.count, 1);
    static auto const loops = visit_simd([]<Simd Level>() {
      return std::array{compiled<Level, average<T, Rule::mean>>,
                        compiled<Level, average<T, Rule::greater_half>>,
                        compiled<Level, average<T, Rule::smaller_half>>};
    });
    bool has_gaps = false;
    loops[static_cast<std::size_t>(cfar_.rule)](
        row, noise_.data(), after_.data(), {by_column_.shares(0), by_column_.shares(1)}, &has_gaps);
    return !has_gaps;
  }

  void rank_cells(Row<T> const& row)
  {
    static auto const count = visit_simd(
        []<Simd Level>() { return compiled<Level, count_exceeded<T, vector_bytes(Level)>>; });
    // Counting tells a miss, so only the hits pay for the search.
    if (row.factors)
      count(row, training_, exceeded_.data());
    auto const* const ranks = by_column_.ranks();
    values_.resize(training_.size());
    std::fill_n(noise_.data(), row.count, no_hit<T>);
    for (std::int64_t i = 0; i != row.count; ++i)
      if (!row.factors || exceeded_[i] >= ranks[i])
      {
        std::ranges::transform(training_, values_.begin(),
                               [&](auto offset) { return row.power[i + offset]; });
        auto const noise = ranked_value(ranks[i]);
        noise_[i] = row.factors ? screened(row.power[i], noise, row.factors[i]) : noise;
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
          (noise_[i] != no_hit<T> && is_peak(power + i, list.peak_reach)))
        if (auto const slot = std::atomic_ref(*hits)++; slot < list.capacity)
        {
          auto* const entry = hits + 1 + primitive::Cfar::List::entry_size * slot;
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

  primitive::Cfar const& cfar_;
  primitive::Cfar::Extent down_;
  primitive::Cfar::Extent across_;
  int rank_;
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t margin_down_;
  std::int64_t margin_across_;
  std::int64_t pitch_;
  Cfar_columns<T> by_column_;
  Evaluator first_;
  std::optional<Evaluator> last_;

  // The patch with its margins, and the sums of sum_rows at the same places.
  std::vector<T> cells_;
  std::vector<T> flanks_;
  std::vector<T> sides_;
  // For one row.
  std::vector<T> noise_;
  std::vector<T> after_;
  std::vector<Count<T>> exceeded_;
  /// From a window's centre, in column-major order.
  std::vector<std::int64_t> training_;
  std::vector<T> values_;
  std::vector<T const*> terms_;
  std::vector<T> ones_;
};

template <typename T>
void run_typed(Task const& task, primitive::Cfar const& cfar)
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
      threads_for_stage(task.stages.back(), per_cell * static_cast<double>(task.shape().count()));
  for_each_range(std::ssize(patches), threads, [&](Range range) {
    Detector<T> detector(task, cfar);
    for (auto n = range.first; n != range.end; ++n)
      detector.run(patches[n]);
  });
}

} // namespace

void run(Task const& task, primitive::Cfar const& cfar)
{
  if (cfar.list)
    *reinterpret_cast<std::int64_t*>(cfar.list->storage->host()) = 0;
  (is_double(cfar.type) ? run_typed<double> : run_typed<float>)(task, cfar);
}

} // namespace vsip::impl::cpu
