// Detection at a constant false-alarm rate.
//
// A map is a Matrix of power: column c is range bin c, and row r is Doppler bin r - rows / 2. A
// Vector is a map of one row, and a Tensor has a map for each channel.
#pragma once

#include <clvsip/detections.hpp>
#include <clvsip/map_axis.hpp>
#include <vsip/tensor.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace clvsip
{

/// How the training cells give the noise level.
enum class Cfar_rule : std::uint8_t {
  /// Their mean.
  cell_averaging,
  /// The greater of two means: of the nearer half, and of the farther.
  greatest_of,
  /// The least that a `quantile` of them do not exceed.
  ordered_statistic,
  /// The smaller of the two means, so that a target in one half hides no other.
  smallest_of
};

struct Cfar_options
{
  /// Cells on each side of the cell under test, along both axes.
  vsip::length_type guard = 4;
  vsip::length_type train = 4;
  /// Over the noise level.
  double threshold_db = 20;
  /// If set, it decides the threshold: the chance that a cell of Gaussian noise exceeds it.
  std::optional<double> false_alarm_rate = std::nullopt;
  /// For that rate: how many independent powers were added up in each cell.
  vsip::length_type looks = 1;

  Cfar_rule rule = Cfar_rule::cell_averaging;
  double quantile = 0.75;

  /// If set, these count along Doppler instead. With both 0, each row is searched on its own.
  std::optional<vsip::length_type> doppler_guard = std::nullopt;
  std::optional<vsip::length_type> doppler_train = std::nullopt;
  /// If not, a cell near an end has fewer training cells. Doppler always wraps.
  bool range_wraps = true;
  /// Leaves out of a list each cell that one of its eight neighbours exceeds, or of its two if rows
  /// are searched on their own, and each sidelobe that the axes explain.
  bool peaks_only = true;

  /// How the map was made. Without these, its cells are taken to be independent. The range does not
  /// wrap if its axis is a linear correlation, or if the map keeps only a part of it.
  std::optional<Map_axis> range_axis = std::nullopt;
  std::optional<Map_axis> doppler_axis = std::nullopt;
};

/// Finds the cells that exceed their noise level by the threshold. The power is float or double.
/// Cells that are NaN or infinite do not train.
class Cfar_detector
{
public:
  /// Along an axis that is too short for it, the window shrinks until it holds no cell twice, and
  /// gives up training cells first. Throws std::invalid_argument if none are left on either axis.
  template <vsip::dimension_type D>
  explicit Cfar_detector(vsip::Domain<D> const& size, Cfar_options const& options = {})
    : Cfar_detector(vsip::impl::shape_of(vsip::impl::sizes_of(size)), options)
  {}

  Cfar_detector(Cfar_detector&&) noexcept;
  Cfar_detector& operator=(Cfar_detector&&) noexcept;
  ~Cfar_detector();

  /// As given, or as the false-alarm rate needs it for a cell with a whole window.
  double threshold_db() const;

  /// Strongest first. Only the list leaves the device. Throws vsip::computation_error if a cell is
  /// negative, NaN or so large that sums overflow.
  std::vector<Detection> operator()(vsip::impl::View auto const& power)
  {
    return list(vsip::impl::Described(native(power)));
  }

  /// As that list, but as views of `capacity` entries, for which nothing waits. Sidelobes are not
  /// left out.
  Detections strongest(vsip::impl::View auto const& power, vsip::length_type capacity) const
  {
    return rank(vsip::impl::Described(native(power)), capacity);
  }

  /// Sets `hits` to whether each cell exceeds its threshold, peak or not.
  template <vsip::impl::View Power>
  void operator()(Power const& power, vsip::impl::Writable<Power::dim, bool> auto hits) const
  {
    using namespace vsip::impl;
    if (!same(hits.impl_sizes(), power.impl_sizes()))
      reject_sizes("clvsip::Cfar_detector", shape_of(power.impl_sizes()),
                   shape_of(hits.impl_sizes()));
    hits = vsip::is_finite(levels(power, Levels::of_hits));
  }

  /// Each cell's noise level, which is infinite if none of its training cells is finite.
  auto noise(vsip::impl::View auto const& power) const { return levels(power, Levels::of_all); }

private:
  class Plan;
  enum class Levels : std::uint8_t { of_all, of_hits };

  Cfar_detector(vsip::impl::Shape const&, Cfar_options const&);

  template <vsip::impl::View Power>
  static auto native(Power const& power)
  {
    using T = typename Power::value_type;
    static_assert(vsip::impl::Floating<T> && !vsip::impl::Complex<T>,
                  "CFAR takes power, as float or double; of complex values, take magsq()");
    return vsip::impl::native_input(power.impl_term());
  }

  template <vsip::impl::View Power>
  auto levels(Power const& power, Levels which) const
  {
    vsip::impl::Strided<Power::dim, typename Power::value_type> result(power.impl_sizes());
    submit(vsip::impl::Described(native(power)), which, result.impl_region());
    return vsip::impl::const_view_of(std::move(result));
  }

  void submit(vsip::impl::Formula const& power, Levels, vsip::impl::Region const& noise) const;
  std::vector<Detection> list(vsip::impl::Formula const& power);
  Detections rank(vsip::impl::Formula const& power, vsip::length_type capacity) const;

  std::unique_ptr<Plan> plan_;
};

} // namespace clvsip
