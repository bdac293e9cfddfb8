#include "operations/radar/host_spectrum.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/radar.hpp>
#include <clvsip/spectra.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <variant>

namespace clvsip
{
namespace
{

using namespace vsip;

constexpr char const* class_name = "clvsip::Range_doppler";

const_Vector<scalar_f> weights(Window window, length_type length)
{
  return window == Window::hann && length > 3 ? hann(length) : const_Vector<scalar_f>(length, 1.F);
}

/// Adds the Hilbert transform as the imaginary part, which takes out the negative frequencies. None
/// if the pulse is not on a carrier: its band then meets its mirror image, and cannot be parted.
std::optional<radar::Complex_values> analytic_pulse(radar::Complex_values const& real)
{
  auto const length = static_cast<std::int64_t>(std::bit_ceil(4 * real.size()));
  auto spectrum = radar::spectrum_of(real, length);
  auto const strongest = [&](std::int64_t first, std::int64_t last) {
    double power = 0;
    for (auto k = first; k <= last; ++k)
      power = std::max(power, norm(radar::cyclic(spectrum, k)));
    return power;
  };
  auto const resolution = length / std::ssize(real);
  auto const at_ends =
      std::max(strongest(0, 2 * resolution), strongest(length / 2 - 2 * resolution, length / 2));
  if (!(at_ends < strongest(0, length / 2) / 50))
    return std::nullopt;
  for (std::int64_t k = 1; k != length / 2; ++k)
    spectrum[k] += conj(std::exchange(spectrum[length - k], 0));
  auto pulse = radar::signal_of(spectrum);
  pulse.resize(real.size());
  return pulse;
}

} // namespace

namespace radar
{

/// Range processing for FMCW sweeps.
class Beat_spectrum
{
public:
  Beat_spectrum(Domain<3> const& frame, Window window)
    : weights_(weights(window, frame[2].length())), forward_(frame, 1)
  {}

  Map_axis axis() const { return fft_axis(weights_); }

  auto operator()(auto const& frame) const
  {
    return forward_(broadcast<2>(weights_, frame) * frame);
  }

private:
  const_Vector<scalar_f> weights_;
  Fft_along<const_Tensor, cscalar_f, cscalar_f, 2> forward_;
};

struct Range_processing
{
  /// None for range gates.
  std::optional<std::variant<Beat_spectrum, Pulse_compression<>>> step;
  Map_axis axis;
  /// Those that the map keeps.
  length_type bins;
};

static Range_processing plan_sweeps(Domain<3> const& frame, Range_doppler_options const& options)
{
  Beat_spectrum spectrum(frame, options.range_window.value_or(Window::hann));
  auto axis = spectrum.axis();
  axis.is_real = options.real_samples;
  auto const bins = options.real_samples ? axis.length / 2 + 1 : axis.length;
  return {std::move(spectrum), std::move(axis), bins};
}

static Range_processing plan_pulses(Domain<3> const& frame, const_Vector<cscalar_f> replica,
                                    Range_doppler_options const& options)
{
  auto pulse = impl::complex_values_of(replica);
  bool is_real = options.real_samples && !pulse.empty() &&
                 std::ranges::all_of(pulse, [](auto sample) { return sample.imag() == 0; });
  if (auto analytic = is_real ? analytic_pulse(pulse) : std::nullopt)
  {
    pulse = std::move(*analytic);
    is_real = false;
  }
  Vector<cscalar_f> taps(pulse.size());
  for (index_type n = 0; n != pulse.size(); ++n)
    taps.put(n, cscalar_f(pulse[n]));
  Pulse_compression<> compression(
      frame, weights(options.range_window.value_or(Window::none), taps.size()) * taps);

  auto axis = compression.axis();
  pulse.resize(axis.weights.size());
  axis.pulse = std::move(pulse);
  axis.is_real = is_real;
  return {std::move(compression), std::move(axis), frame[2].length()};
}

static Range_processing plan_range(Domain<3> const& frame, const_Vector<cscalar_f> const* replica,
                                   Range_doppler_options const& options)
{
  if (frame.size() == 0)
    impl::reject(class_name, fmt::format("a frame of {} x {} x {} is empty.", frame[0].length(),
                                         frame[1].length(), frame[2].length()));
  if (options.range_gates && (replica || options.range_window == Window::hann))
    impl::reject(class_name, "range gates take no replica and no range window.");
  if (auto const gates = frame[2].length(); options.range_gates)
    return {std::nullopt,
            {.kind = Map_axis::Kind::linear_correlation,
             .length = gates,
             .weights = {1},
             .is_real = options.real_samples},
            gates};
  return replica ? plan_pulses(frame, *replica, options) : plan_sweeps(frame, options);
}

} // namespace radar

class Range_doppler::Plan
{
public:
  Plan(Domain<3> const& frame, const_Vector<cscalar_f> const* replica,
       Range_doppler_options const& options)
    : range_(radar::plan_range(frame, replica, options)), frame_(impl::sizes_of(frame)),
      kept_(frame[0].length(), frame[1].length(), range_.bins),
      doppler_(kept_, weights(options.doppler_window, frame[1].length())),
      removes_clutter_(options.remove_clutter && frame[1].length() > 1),
      has_real_samples_(options.real_samples),
      power_(frame[0].length(), frame[1].length(), range_.bins)
  {}

  Domain<2> map_size() const { return {kept_[1], kept_[2]}; }

  Cfar_detector detector(Cfar_options options) const
  {
    options.looks *= frame_[0];
    options.range_axis = range_.axis;
    options.doppler_axis = doppler_.axis();
    options.doppler_axis->removes_mean = removes_clutter_;
    return Cfar_detector(map_size(), options);
  }

  double gain() const
  {
    auto const sum_of = [](Map_axis const& axis) {
      return std::transform_reduce(axis.weights.begin(), axis.weights.end(), 0.0, std::plus(),
                                   [](auto weight) { return abs(weight); });
    };
    // A real tone leaves half of its amplitude in its mirror image.
    auto const amplitude =
        sum_of(range_.axis) * sum_of(doppler_.axis()) / (has_real_samples_ ? 2 : 1);
    return amplitude * amplitude * static_cast<double>(frame_[0]);
  }

  void run(const_Tensor<cscalar_f> frame, Matrix<scalar_f> map)
  {
    check_sizes(frame, map);
    // As a statement of its own, the power joins the transform, and the cube gets no memory.
    power_ = magsq(cube_of(frame));
    map = sum_along<0>(power_);
  }

  void run(const_Tensor<cscalar_f> frame, Matrix<scalar_f> map, Tensor<cscalar_f> cube)
  {
    check_sizes(frame, map);
    if (auto const needed = impl::sizes_of(kept_); cube.impl_sizes() != needed)
      impl::reject(class_name,
                   fmt::format("the cube is {}, but must be {} (channels x pulses x range bins).",
                               to_string(impl::shape_of(cube.impl_sizes())),
                               to_string(impl::shape_of(needed))));
    cube = cube_of(frame);
    map = sum_along<0>(magsq(cube));
  }

private:
  impl::Result_view<3, cscalar_f> cube_of(const_Tensor<cscalar_f> frame) const
  {
    return removes_clutter_ ? transform(frame - broadcast<0, 2>(mean_along<1>(frame), frame))
                            : transform(frame);
  }

  impl::Result_view<3, cscalar_f> transform(auto const& echoes) const
  {
    if (!range_.step)
      return doppler_(echoes);
    auto const ranges = std::visit([&](auto const& range) { return range(echoes); }, *range_.step);
    return doppler_(ranges(kept_));
  }

  void check_sizes(const_Tensor<cscalar_f> frame, const_Matrix<scalar_f> map) const
  {
    auto const text = [](auto const& view) { return to_string(impl::shape_of(view.impl_sizes())); };
    if (frame.impl_sizes() != frame_)
      impl::reject(
          class_name,
          fmt::format(
              "the frame is {}, but this object was planned for {} (channels x pulses x samples).",
              text(frame), to_string(impl::shape_of(frame_))));
    if (map.size(0) != frame.size(1) || map.size(1) != range_.bins)
      impl::reject(
          class_name,
          fmt::format(
              "the map is {}, but must be {} x {} (pulses x range bins). Size it from map_size().",
              text(map), frame.size(1), range_.bins));
  }

  radar::Range_processing range_;
  impl::Sizes<3> frame_;
  Domain<3> kept_;
  Doppler_filter<> doppler_;
  bool removes_clutter_;
  bool has_real_samples_;
  Tensor<scalar_f> power_;
};

Range_doppler::Range_doppler(Domain<3> const& frame, Range_doppler_options const& options)
  : plan_(std::make_unique<Plan>(frame, nullptr, options))
{}

Range_doppler::Range_doppler(Domain<3> const& frame, const_Vector<cscalar_f> replica,
                             Range_doppler_options const& options)
  : plan_(std::make_unique<Plan>(frame, &replica, options))
{}

Range_doppler::Range_doppler(Range_doppler&&) noexcept = default;
Range_doppler& Range_doppler::operator=(Range_doppler&&) noexcept = default;
Range_doppler::~Range_doppler() = default;

Domain<2> Range_doppler::map_size() const { return plan_->map_size(); }

Cfar_detector Range_doppler::detector(Cfar_options options) const
{
  return plan_->detector(std::move(options));
}

void Range_doppler::operator()(const_Tensor<cscalar_f> frame, Matrix<scalar_f>& map)
{
  plan_->run(frame, map);
}

void Range_doppler::operator()(const_Tensor<cscalar_f> frame, Matrix<scalar_f>& map,
                               Tensor<cscalar_f>& cube)
{
  plan_->run(frame, map, cube);
}

double Range_doppler::gain() const { return plan_->gain(); }

} // namespace clvsip
