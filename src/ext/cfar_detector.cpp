// Cell-averaging CFAR as sums of shifted subviews, which the runtime joins into a few kernels.

#include <clvsip/radar.hpp>
#include <vsip/math.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace clvsip
{
namespace
{

using namespace vsip;
using Offset = index_difference_type;

constexpr scalar_f no_detection = -1;

/// The window along one axis, in cells on each side of the cell under test.
struct Axis
{
  Axis(length_type cells, Cfar_options const& options) : length(cells)
  {
    auto const room = (std::max<length_type>(cells, 1) - 1) / 2;
    guard = static_cast<Offset>(std::min(options.guard, room));
    reach = guard + static_cast<Offset>(std::min(options.train, room - guard));
    neighbour = cells > 1 ? 1 : 0;
    margin = static_cast<length_type>(std::max(reach, neighbour));
  }

  length_type wrapped_length() const { return length + 2 * margin; }
  /// The cells of a wrapped axis that lie `offset` after those of the map.
  Domain<1> shifted(Offset offset) const { return {margin + offset, 1, length}; }

  length_type length;
  Offset guard;
  /// The guard and training cells together.
  Offset reach;
  Offset neighbour;
  /// How far the map is continued past each end.
  length_type margin;
};

Offset training_cells(Axis const& a, Axis const& b)
{
  return (2 * a.reach + 1) * (2 * b.reach + 1) - (2 * a.guard + 1) * (2 * b.guard + 1);
}

/// Fills the margins of a wrapped axis from its other end. `part` makes a subview of a Domain<1>.
void wrap(Axis const& axis, auto const& part)
{
  auto const margin_at = [&](index_type first) { return part(Domain<1>(first, 1, axis.margin)); };
  if (axis.margin == 0)
    return;
  margin_at(0) = margin_at(axis.length);
  margin_at(axis.margin + axis.length) = margin_at(axis.margin);
}

/// Adds `shifted(k)` to `sum` for each k with inner < |k| <= outer.
void add_band(Matrix<scalar_f> sum, Offset inner, Offset outer, auto const& shifted)
{
  for (auto k = inner + 1; k <= outer; ++k)
    sum += shifted(-k) + shifted(k);
}

double decibels(double power) { return 10 * std::log10(power); }

} // namespace

class Cfar_detector::Plan
{
public:
  Plan(Domain<2> const& map, Cfar_options const& options)
    : doppler_(map[0].length(), options), range_(map[1].length(), options),
      cells_(static_cast<double>(training_cells(doppler_, range_))),
      factor_(static_cast<scalar_f>(std::pow(10, options.threshold_db / 10) / cells_)),
      wrapped_(doppler_.wrapped_length(), range_.wrapped_length()),
      flanks_(doppler_.wrapped_length(), range_.length),
      spans_(doppler_.wrapped_length(), range_.length), noise_(doppler_.length, range_.length)
  {
    if (map.size() == 0 || cells_ == 0)
      throw std::invalid_argument(fmt::format(
          "clvsip::Cfar_detector: guard {} and train {} leave no training cells in a map of "
          "{} x {}. One axis needs 2 x guard + 3 cells, and train must be at least 1.",
          options.guard, options.train, doppler_.length, range_.length));
    if (!std::isfinite(factor_))
      throw std::invalid_argument(fmt::format(
          "clvsip::Cfar_detector: a threshold of {} dB is out of range.", options.threshold_db));
  }

  std::vector<Detection> run(const_Matrix<scalar_f> map)
  {
    if (map.size(0) != doppler_.length || map.size(1) != range_.length)
      throw std::invalid_argument(fmt::format(
          "clvsip::Cfar_detector: the map is {} x {}, but this object was planned for {} x {}.",
          map.size(0), map.size(1), doppler_.length, range_.length));

    shifted_map(0, 0) = map;
    wrap(range_, [&](Domain<1> const& columns) { return wrapped_(doppler_.shifted(0), columns); });
    wrap(doppler_, [&](Domain<1> const& rows) { return wrapped_(rows, whole_domain); });
    sum_training_cells();
    mark_misses();
    return collect(map);
  }

private:
  Matrix<scalar_f>::subview_type shifted_map(Offset rows, Offset columns)
  {
    return wrapped_(doppler_.shifted(rows), range_.shifted(columns));
  }

  // The whole window less its guard cells would be fewer terms, but beside a strong target that
  // difference is all rounding error. So nothing is ever subtracted.
  void sum_training_cells()
  {
    auto const along_range = [&](Offset k) { return wrapped_(whole_domain, range_.shifted(k)); };
    flanks_ = 0;
    add_band(flanks_, range_.guard, range_.reach, along_range);
    spans_ = flanks_ + along_range(0);
    add_band(spans_, 0, range_.guard, along_range);

    auto const flanks = [&](Offset k) { return flanks_(doppler_.shifted(k), whole_domain); };
    auto const spans = [&](Offset k) { return spans_(doppler_.shifted(k), whole_domain); };
    noise_ = flanks(0);
    add_band(noise_, 0, doppler_.guard, flanks);
    add_band(noise_, doppler_.guard, doppler_.reach, spans);
  }

  /// Cells that are not finite stay unmarked, for collect() to report.
  void mark_misses()
  {
    auto const largest_of_three = [&](Offset row) {
      return max(max(shifted_map(row, -range_.neighbour), shifted_map(row, range_.neighbour)),
                 shifted_map(row, 0));
    };
    auto const largest =
        max(max(largest_of_three(-doppler_.neighbour), largest_of_three(doppler_.neighbour)),
            largest_of_three(0));
    auto const power = shifted_map(0, 0);
    auto const missed = is_finite(power) && (power < largest || power <= factor_ * noise_);
    noise_ = ite(missed, no_detection, noise_);
  }

  std::vector<Detection> collect(const_Matrix<scalar_f> map) const
  {
    std::vector<Detection> found;
    auto const zero_doppler = static_cast<Offset>(doppler_.length / 2);
    for (index_type r = 0; r != doppler_.length; ++r)
      for (index_type c = 0; c != range_.length; ++c)
        if (double const noise = noise_(r, c); noise != no_detection)
        {
          double const power = map.get(r, c);
          if (!std::isfinite(power))
            throw computation_error("clvsip::Cfar_detector: the map is not finite. A sample is NaN "
                                    "or infinite, or its power overflows a float.");
          found.push_back({c, static_cast<Offset>(r) - zero_doppler, decibels(power),
                           decibels(power * cells_ / noise)});
        }
    std::ranges::stable_sort(found, std::greater(), &Detection::power_db);
    return found;
  }

  Axis doppler_;
  Axis range_;
  double cells_;
  /// The threshold, on a sum of training cells.
  scalar_f factor_;
  /// The map with its margins.
  Matrix<scalar_f> wrapped_;
  /// Sums along each row: of the training cells on both sides, and of the window's whole width.
  Matrix<scalar_f> flanks_;
  Matrix<scalar_f> spans_;
  /// The sum of each cell's training cells, and in the end `no_detection` for most.
  Matrix<scalar_f> noise_;
};

Cfar_detector::Cfar_detector(Domain<2> const& map, Cfar_options const& options)
  : plan_(std::make_unique<Plan>(map, options))
{}

Cfar_detector::Cfar_detector(Cfar_detector&&) noexcept = default;
Cfar_detector& Cfar_detector::operator=(Cfar_detector&&) noexcept = default;
Cfar_detector::~Cfar_detector() = default;

std::vector<Detection> Cfar_detector::operator()(const_Matrix<scalar_f> map)
{
  return plan_->run(map);
}

} // namespace clvsip
