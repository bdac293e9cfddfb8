#include <clvsip/arrays.hpp>
#include <clvsip/radar.hpp>
#include <clvsip/spectra.hpp>

#include <fmt/format.h>

#include <variant>

namespace clvsip
{
namespace
{

using namespace vsip;

constexpr char const* class_name = "clvsip::Range_doppler";

const_Vector<scalar_f> weights(Window window, length_type length)
{
  return window == Window::hann && length > 2 ? hann(length) : const_Vector<scalar_f>(length, 1.F);
}

} // namespace

namespace ext
{

/// Range processing for FMCW sweeps.
class Beat_spectrum
{
public:
  Beat_spectrum(Domain<3> const& frame, Window window)
    : weights_(weights(window, frame[2].length())), forward_(frame, 1)
  {}

  auto operator()(auto const& frame) const
  {
    return forward_(broadcast<2>(weights_, frame) * frame);
  }

private:
  const_Vector<scalar_f> weights_;
  Fft_along<const_Tensor, cscalar_f, cscalar_f, 2> forward_;
};

using Range_processing = std::variant<Beat_spectrum, Pulse_compression<>>;

static Range_processing plan_range(Domain<3> const& frame, const_Vector<cscalar_f> const* replica,
                                   std::optional<Window> window)
{
  if (frame.size() == 0)
    impl::reject(class_name, fmt::format("a frame of {} x {} x {} is empty.", frame[0].length(),
                                         frame[1].length(), frame[2].length()));
  if (!replica)
    return Beat_spectrum(frame, window.value_or(Window::hann));
  return Pulse_compression<>(frame,
                             weights(window.value_or(Window::none), replica->length()) * *replica);
}

} // namespace ext

class Range_doppler::Plan
{
public:
  Plan(Domain<3> const& frame, const_Vector<cscalar_f> const* replica,
       Range_doppler_options const& options)
    : range_(ext::plan_range(frame, replica, options.range_window)),
      doppler_(frame, weights(options.doppler_window, frame[1].length())),
      removes_clutter_(options.remove_clutter && frame[1].length() > 1),
      power_(frame[0].length(), frame[1].length(), frame[2].length())
  {}

  void run(const_Tensor<cscalar_f> frame, Matrix<scalar_f> map)
  {
    check_sizes(frame, map);
    if (removes_clutter_)
      find_power(frame - broadcast<0, 2>(mean_along<1>(frame), frame));
    else
      find_power(frame);
    map = sum_along<0>(power_);
  }

private:
  void find_power(auto const& echoes)
  {
    auto const ranges = std::visit([&](auto const& range) { return range(echoes); }, range_);
    power_ = magsq(doppler_(ranges));
  }

  void check_sizes(const_Tensor<cscalar_f> frame, const_Matrix<scalar_f> map) const
  {
    auto const text = [](auto const& view) { return to_string(impl::shape_of(view.impl_sizes())); };
    if (frame.impl_sizes() != power_.impl_sizes())
      impl::reject(
          class_name,
          fmt::format(
              "the frame is {}, but this object was planned for {} (channels x pulses x samples).",
              text(frame), text(power_)));
    if (map.size(0) != frame.size(1) || map.size(1) != frame.size(2))
      impl::reject(class_name, fmt::format("the map is {}, but must be {} x {} (pulses x samples).",
                                           text(map), frame.size(1), frame.size(2)));
  }

  ext::Range_processing range_;
  Doppler_filter<> doppler_;
  bool removes_clutter_;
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

void Range_doppler::operator()(const_Tensor<cscalar_f> frame, Matrix<scalar_f>& map)
{
  plan_->run(frame, map);
}

} // namespace clvsip
