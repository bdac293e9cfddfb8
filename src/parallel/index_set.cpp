#include "parallel/index_set.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace vsip::impl
{
namespace
{

constexpr auto for_ever = std::numeric_limits<std::int64_t>::max() / 2;
/// A run of this length is worth a copy of its own.
constexpr std::int64_t long_run = 32;

std::int64_t floor_mod(std::int64_t a, std::int64_t b) { return (a % b + b) % b; }
std::int64_t floor_div(std::int64_t a, std::int64_t b) { return (a - floor_mod(a, b)) / b; }

bool all_hold(Windows const& windows, std::int64_t i)
{
  return std::ranges::all_of(windows, [&](Index_window const& window) { return window.holds(i); });
}

/// The next index at which all_hold may change.
std::int64_t next_change(Windows const& windows, std::int64_t i)
{
  auto held_for = for_ever;
  std::int64_t refused_for = 0;
  for (auto const& window : windows)
    if (window.holds(i))
      held_for = std::min(held_for, window.steady_for(i));
    else
      refused_for = std::max(refused_for, window.steady_for(i));
  return i + (refused_for != 0 ? refused_for : held_for);
}

/// At most `limit`.
std::int64_t common_period(Windows const& windows, std::int64_t limit)
{
  std::int64_t period = 1;
  for (auto const& window : windows)
  {
    auto const own = window.period();
    if (__builtin_mul_overflow(period / std::gcd(period, own), own, &period) || period > limit)
      return limit;
  }
  return std::min(period, limit);
}

/// Coarse windows are taken run by run. Fine ones give a progression for each index of a period.
void add_progressions(Windows windows, std::int64_t begin, std::int64_t end,
                      std::vector<Progression>& found)
{
  auto const coarse = std::ranges::find_if(windows, [&](Index_window const& window) {
    return window.usual_run() >= std::min(long_run, (end - begin) / window.period());
  });
  if (coarse == windows.end())
  {
    auto const period = common_period(windows, end - begin);
    for (auto i = begin; i != begin + period; ++i)
      if (all_hold(windows, i))
        found.push_back({i, period, (end - i + period - 1) / period});
    return;
  }
  auto const window = *coarse;
  windows.erase(coarse);
  for (std::int64_t i = begin, next = 0; i != end; i = next)
  {
    next = std::min(end, i + window.steady_for(i));
    if (window.holds(i))
      add_progressions(windows, i, next, found);
  }
}

} // namespace

Index_window::Index_window(std::int64_t first, std::int64_t step, std::int64_t chunk,
                           std::int64_t ways, std::int64_t turn)
  : width_(chunk), cycle_(chunk * ways), step_(floor_mod(step, cycle_)),
    phase_(floor_mod(first - turn * chunk, cycle_))
{
  if (2 * step_ > cycle_)
  {
    // The mirror image holds the same indices.
    step_ = cycle_ - step_;
    phase_ = floor_mod(width_ - 1 - phase_, cycle_);
  }
}

std::int64_t Index_window::steady_for(std::int64_t i) const
{
  auto const here = place(i);
  return step_ == 0 ? for_ever : ((here < width_ ? width_ : cycle_) - here + step_ - 1) / step_;
}

std::int64_t Index_window::period() const { return cycle_ / std::gcd(step_, cycle_); }

std::int64_t Index_window::usual_run() const
{
  return step_ == 0 ? for_ever : std::max<std::int64_t>(1, width_ / step_);
}

std::vector<Progression> progressions(Windows const& windows, std::int64_t size)
{
  std::vector<Progression> found;
  add_progressions(windows, 0, size, found);
  return found;
}

Index_set::Index_set(Windows const& windows, std::int64_t size)
  : size_(size), period_(common_period(windows, size + 1))
{
  while (origin_ < period_ && all_hold(windows, origin_))
    origin_ = next_change(windows, origin_);
  if (origin_ >= period_ || period_ > size)
  {
    // There is no gap, or nothing repeats.
    origin_ = 0;
    period_ = size + 1;
  }
  find_runs(windows, std::min(period_, size));
}

void Index_set::find_runs(Windows const& windows, std::int64_t length)
{
  for (std::int64_t i = 0, next = 0; i != length; i = next)
  {
    next = std::min(length, next_change(windows, origin_ + i) - origin_);
    if (!all_hold(windows, origin_ + i))
      continue;
    if (runs_.empty() || runs_.back().first + runs_.back().length != i)
      runs_.push_back({i, 0, held_in_period_});
    runs_.back().length += next - i;
    held_in_period_ += next - i;
  }
}

std::int64_t Index_set::since_origin(std::int64_t i) const
{
  auto const within = floor_mod(i - origin_, period_);
  auto const before = floor_div(i - origin_, period_) * held_in_period_;
  auto const later = std::ranges::upper_bound(runs_, within, {}, &Run::first);
  if (later == runs_.begin())
    return before;
  auto const& last = *std::prev(later);
  return before + last.rank + std::min(last.length, within - last.first);
}

std::int64_t Index_set::select(std::int64_t rank) const
{
  auto const wanted = rank + since_origin(0);
  auto const within = floor_mod(wanted, held_in_period_);
  auto const& run = *std::prev(std::ranges::upper_bound(runs_, within, {}, &Run::rank));
  return origin_ + floor_div(wanted, held_in_period_) * period_ + run.first + within - run.rank;
}

std::int64_t Index_set::runs_begun_by(std::int64_t i) const
{
  auto const later =
      std::ranges::upper_bound(runs_, floor_mod(i - origin_, period_), {}, &Run::first);
  return floor_div(i - origin_, period_) * std::ssize(runs_) + (later - runs_.begin());
}

std::int64_t Index_set::count_runs() const { return count() == 0 ? 0 : run_of(size_ - 1) + 1; }

std::int64_t Index_set::run_of(std::int64_t i) const
{
  return runs_begun_by(i) - runs_begun_by(select(0));
}

Progression Index_set::run(std::int64_t number) const
{
  auto const wanted = number + runs_begun_by(select(0)) - 1;
  auto const& found = *(runs_.begin() + floor_mod(wanted, std::ssize(runs_)));
  auto const start = origin_ + floor_div(wanted, std::ssize(runs_)) * period_ + found.first;
  auto const first = std::max<std::int64_t>(0, start);
  return {first, 1, std::min(size_, start + found.length) - first};
}

} // namespace vsip::impl
