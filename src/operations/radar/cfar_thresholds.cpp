// A cell needs another threshold near the ends of the range, near the notch that clutter removal
// leaves, and where training cells are not finite. Each of those is worked out with the others
// absent, and their corrections multiply.

#include "operations/radar/cfar_thresholds.hpp"

#include "ir/canonicalise.hpp"
#include "operations/constant_storage.hpp"
#include "operations/radar/correlated_cells.hpp"
#include "operations/radar/falling_root.hpp"

#include <algorithm>
#include <functional>

namespace clvsip::radar
{
namespace
{

using namespace vsip::impl;
using Rule = primitive::Cfar::Rule;

/// The values of a function that is costly, and that changes ever more slowly from index 0 on. They
/// are interpolated over 1 / (1 + index), in which the logarithm of a threshold is nearly linear.
class Sampled_curve
{
public:
  /// The first `exact` values are not interpolated.
  Sampled_curve(std::int64_t count, std::int64_t exact, double tolerance,
                std::function<double(std::int64_t)> function)
    : function_(std::move(function)), tolerance_(tolerance), values_(count)
  {
    exact = std::min(exact, count);
    for (std::int64_t index = 0; index != exact; ++index)
      values_[index] = function_(index);
    if (count == exact)
      return;
    values_.back() = function_(count - 1);
    refine(exact - 1, count - 1);
  }

  double operator[](std::int64_t index) const { return values_[index]; }

private:
  double between(std::int64_t low, std::int64_t high, std::int64_t index) const
  {
    return std::lerp(values_[low], values_[high],
                     (index - low) * (high + 1.0) / ((high - low) * (index + 1.0)));
  }

  void interpolate(std::int64_t low, std::int64_t high)
  {
    for (auto index = low + 1; index < high; ++index)
      values_[index] = between(low, high, index);
  }

  void refine(std::int64_t low, std::int64_t high)
  {
    if (high - low <= std::max<std::int64_t>(1, low / 8))
      return interpolate(low, high);
    auto const middle =
        std::clamp<std::int64_t>(std::sqrt((low + 1.0) * (high + 1.0)) - 0.5, low + 1, high - 1);
    values_[middle] = function_(middle);
    // Over a wide span, one point may agree by chance.
    bool const agrees =
        high <= 4 * low && std::abs(values_[middle] - between(low, high, middle)) < tolerance_;
    auto const fill = agrees ? &Sampled_curve::interpolate : &Sampled_curve::refine;
    (this->*fill)(low, middle);
    (this->*fill)(middle, high);
  }

  std::function<double(std::int64_t)> function_;
  double tolerance_;
  std::vector<double> values_;
};

primitive::Cfar::Counts halves_of(std::vector<Training_cell> const& cells)
{
  auto const before = std::ranges::count_if(cells, &Training_cell::is_before);
  return {before, std::ssize(cells) - before};
}

double log_factor_among(primitive::Cfar const& cfar, std::vector<Training_cell> const& cells,
                        Window_noise const& noise, False_alarms const& wanted)
{
  return std::log(threshold_factor(cfar, halves_of(cells), wanted) *
                  correlation_loss(cfar, cells, noise, wanted).value_or(1));
}

/// A cell exceeds the smaller half if it exceeds either. So its rate is those of the two halves,
/// less that of the greater. Near the wanted rate, each of those is a power of the factor.
double log_factor_of_smaller_half(primitive::Cfar cfar, std::vector<Training_cell> const& cells,
                                  Window_noise const& noise, False_alarms const& wanted)
{
  std::array<std::vector<Training_cell>, 2> halves;
  for (auto const& cell : cells)
    halves[cell.is_before()].push_back(cell);
  cfar.rule = Rule::mean;
  if (halves[0].empty() || halves[1].empty())
    return log_factor_among(cfar, cells, noise, wanted);

  struct Power_law
  {
    /// The logarithms of the factors for the wanted rate, and for half of it.
    double whole;
    double half;

    double share_at(double log_factor) const
    {
      return std::exp2((whole - log_factor) / std::max(half - whole, 1e-12));
    }
  };
  auto const law_of = [&](Rule rule, std::vector<Training_cell> const& some) {
    cfar.rule = rule;
    return Power_law{log_factor_among(cfar, some, noise, wanted),
                     log_factor_among(cfar, some, noise, {wanted.rate / 2, wanted.looks})};
  };
  auto const first = law_of(Rule::mean, halves[0]);
  auto const second = law_of(Rule::mean, halves[1]);
  auto const both = law_of(Rule::greater_half, cells);
  auto const excess = [&](double log_factor) {
    auto const [rarer, commoner] =
        std::minmax({first.share_at(log_factor), second.share_at(log_factor)});
    return commoner + std::max(rarer - both.share_at(log_factor), 0.0) - 1;
  };
  return falling_root(excess, std::max(first.whole, second.whole), 0.1);
}

class Threshold_design
{
public:
  Threshold_design(primitive::Cfar const& cfar, Shape const& maps, False_alarms const& wanted,
                   std::optional<Map_axis> const& range, std::optional<Map_axis> const& doppler)
    : cfar_(cfar), wanted_(wanted), rows_(lines_per_plane(maps)), columns_(line_length(maps)),
      range_(range), doppler_(doppler), is_correlated_(range || doppler),
      unmapped_(range ? static_cast<std::int64_t>(range->length) - columns_ : 0),
      plain_bin_(rows_ / 2), plain_column_(cfar.window[1].reach),
      log_plain_(log_factor(plain_bin_, plain_column_, training_at(plain_column_)))
  {}

  /// For a cell that is far from the notch, and the first with a whole window.
  double plain_factor() const { return std::exp(log_plain_); }

  void add_counts(std::vector<float>& table) const
  {
    auto const all = training_at(plain_column_);
    auto const cells = std::ssize(all);
    bool const has_halves = cfar_.compares_halves();
    // Up to this, each cell more makes a step of its own.
    constexpr std::int64_t few_cells = 32;
    table.assign(2 * (cells + 1), 1);
    // Gaps are taken to be whole ranges, which is the worse case if neighbours are correlated.
    auto const fill = [&](std::int64_t most, bool from_both_halves, int entry) {
      auto const correction = [&](std::int64_t index) {
        auto const count = index + 1;
        auto some = all;
        auto const after = from_both_halves ? count / 2 : 0;
        some.erase(some.begin() + (count - after), some.end() - after);
        return log_correction(plain_bin_, plain_column_, some) + log_level(count);
      };
      auto const factors = curve(most, correction, few_cells);
      for (std::int64_t count = 1; count <= most; ++count)
        table[2 * count + entry] = std::exp(factors[count - 1] - log_level(count));
    };
    fill(cells, has_halves, 0);
    if (has_halves)
      fill(cells / 2, false, 1);
  }

  void add_columns(std::vector<float>& table, primitive::Cfar::Corrections& layout) const
  {
    auto const head = cfar_.range_wraps ? 0 : plain_column_;
    auto const faded = std::max<std::int64_t>(range_.faded_bins() - unmapped_, 0);
    auto const tail = cfar_.range_wraps ? 0 : std::min(faded + head, columns_ - head - 1);
    auto const correction = [&](std::int64_t column) {
      return log_correction(plain_bin_, column, training_at(column));
    };
    // A smaller half's threshold leaps where that half gets its first cells.
    constexpr std::int64_t most_exact_columns = 64;
    auto const exact = cfar_.rule == Rule::smaller_half
                           ? std::min(cfar_.window[1].guard + 4, most_exact_columns)
                           : 1;
    auto const first = curve(head, correction, exact);
    auto const last =
        curve(tail, [&](std::int64_t n) { return correction(columns_ - 1 - n); }, exact);

    layout.by_column = std::ssize(table);
    layout.head = head;
    layout.skipped = columns_ - head - tail - 1;
    for (std::int64_t n = 0; n != head; ++n)
      table.push_back(std::exp(first[n]));
    table.push_back(1);
    for (auto n = tail; n-- != 0;)
      table.push_back(std::exp(last[n]));
  }

  void add_rows(std::vector<float>& table, primitive::Cfar::Corrections& layout) const
  {
    if (doppler_.notched_bins() == 0)
      return;
    auto const bins = std::min(doppler_.notched_bins() + cfar_.window[0].reach, plain_bin_);
    auto const all = training_at(plain_column_);
    auto const factors =
        curve(bins, [&](std::int64_t bin) { return log_correction(bin, plain_column_, all); });
    layout.by_row = std::ssize(table);
    for (std::int64_t row = 0; row != rows_; ++row)
    {
      auto const bin = std::abs(row - rows_ / 2);
      table.push_back(bin < bins ? std::exp(factors[bin]) : 1);
    }
  }

private:
  /// To within about 5% of the rate.
  Sampled_curve curve(std::int64_t count, std::function<double(std::int64_t)> function,
                      std::int64_t exact = 1) const
  {
    auto const depth = 1 - std::log(wanted_.rate);
    return {count, exact, 0.05 / (depth + std::sqrt(wanted_.looks * depth)), std::move(function)};
  }

  /// The first and last columns of the window that are in the map, from its centre.
  std::pair<std::int64_t, std::int64_t> columns_at(std::int64_t column) const
  {
    auto const reach = cfar_.window[1].reach;
    if (cfar_.range_wraps)
      return {-reach, reach};
    return {-std::min(reach, column), std::min(reach, columns_ - 1 - column)};
  }

  /// In column-major order.
  std::vector<Training_cell> training_at(std::int64_t column) const
  {
    auto const [down, across] = cfar_.window;
    auto const [first, last] = columns_at(column);
    std::vector<Training_cell> cells;
    for (auto c = first; c <= last; ++c)
      for (auto r = -down.reach; r <= down.reach; ++r)
        if (std::abs(r) > down.guard || std::abs(c) > across.guard)
          cells.push_back({r, c});
    return cells;
  }

  /// A rank is a whole number, so the ranked cell jumps as the count grows. The threshold times
  /// this typical noise level does not.
  double log_level(std::int64_t cells) const
  {
    return cfar_.rule == Rule::ranked
               ? std::log(gamma_quantile(wanted_.looks, ranked_share(cfar_, cells)))
               : 0;
  }

  double log_factor(std::int64_t bin, std::int64_t column,
                    std::vector<Training_cell> const& cells) const
  {
    if (!is_correlated_)
      return std::log(threshold_factor(cfar_, halves_of(cells), wanted_));
    auto const [down, across] = cfar_.window;
    auto const [first, last] = columns_at(column);
    Window_noise const noise{
        doppler_.around(bin, -down.reach, down.reach, 2 * down.guard + most_exact_cells),
        range_.around(column, first, last, 2 * across.guard + most_exact_cells)};
    return cfar_.rule == Rule::smaller_half
               ? log_factor_of_smaller_half(cfar_, cells, noise, wanted_)
               : log_factor_among(cfar_, cells, noise, wanted_);
  }

  double log_correction(std::int64_t bin, std::int64_t column,
                        std::vector<Training_cell> const& cells) const
  {
    return log_factor(bin, column, cells) - log_plain_;
  }

  primitive::Cfar cfar_;
  False_alarms wanted_;
  std::int64_t rows_;
  std::int64_t columns_;
  Axis_noise range_;
  Axis_noise doppler_;
  bool is_correlated_;
  /// The last ranges, which the map leaves out.
  std::int64_t unmapped_;
  std::int64_t plain_bin_;
  std::int64_t plain_column_;
  double log_plain_;
};

} // namespace

Storage_ref set_thresholds(primitive::Cfar& cfar, Shape const& maps, False_alarms const& wanted,
                           std::optional<Map_axis> const& range,
                           std::optional<Map_axis> const& doppler)
{
  Threshold_design const design(cfar, maps, wanted, range, doppler);
  std::vector<float> table;
  primitive::Cfar::Corrections layout{};
  design.add_counts(table);
  design.add_columns(table, layout);
  design.add_rows(table, layout);

  auto storage = storage_holding(std::span<float const>(table));
  layout.storage = storage.get();
  cfar.factor = design.plain_factor();
  cfar.corrections = layout;
  return storage;
}

} // namespace clvsip::radar
