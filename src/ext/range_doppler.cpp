// The two transforms commute, and Doppler goes first: its output then lands in rows that are
// already padded for pulse compression, and the power is summed in the range kernel's store.

#include <clvsip/control.hpp>
#include <clvsip/radar.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

#include <fmt/format.h>

#include <bit>
#include <numbers>
#include <variant>

namespace clvsip
{
namespace
{

using namespace vsip;

constexpr double turn = 2 * std::numbers::pi;

double weight(Window window, index_type n, length_type length)
{
  if (window == Window::none || length <= 2)
    return 1;
  return 0.5 - 0.5 * std::cos(turn * static_cast<double>(n) / static_cast<double>(length - 1));
}

Vector<scalar_f> weights(Window window, length_type length)
{
  Vector<scalar_f> values(length);
  for (index_type n = 0; n != length; ++n)
    values.put(n, static_cast<scalar_f>(weight(window, n, length)));
  return values;
}

/// The window, times the tone that moves Doppler bin 0 to the middle row.
Vector<cscalar_f> centring_weights(Window window, length_type pulses)
{
  Vector<cscalar_f> values(pulses);
  for (index_type n = 0; n != pulses; ++n)
  {
    auto const phase = turn * static_cast<double>(pulses / 2 * n % pulses) / pulses;
    values.put(n, cscalar_f(weight(window, n, pulses) * std::polar(1.0, phase)));
  }
  return values;
}

/// Range processing for FMCW sweeps.
class Beat_spectrum
{
public:
  Beat_spectrum(length_type pulses, length_type samples, Window window)
    : weights_(weights(window, samples)), forward_(Domain<2>(pulses, samples), 1)
  {}

  length_type length() const { return weights_.length(); }
  auto operator()(const_Matrix<cscalar_f> rows) const
  {
    return forward_(vmmul<row>(weights_, rows));
  }

private:
  Vector<scalar_f> weights_;
  Fftm<cscalar_f, cscalar_f, row, fft_fwd> forward_;
};

/// Range processing for pulses. Its rows are padded with zeros, so that no lag wraps.
class Pulse_compression
{
public:
  Pulse_compression(length_type pulses, length_type samples, const_Vector<cscalar_f> replica,
                    Window window)
    : response_(matched_response(replica, samples, window)),
      forward_(Domain<2>(pulses, length()), 1),
      inverse_(Domain<2>(pulses, length()), 1 / static_cast<scalar_f>(length()))
  {}

  length_type length() const { return response_.length(); }
  auto operator()(const_Matrix<cscalar_f> rows) const
  {
    return inverse_(vmmul<row>(response_, forward_(rows)));
  }

private:
  static Vector<cscalar_f> matched_response(const_Vector<cscalar_f> replica, length_type samples,
                                            Window window)
  {
    // Done once, this is not worth a device's programs.
    Scoped_backend const host(Backend::cpu);
    // No lag from zero on reaches further into the replica.
    Domain<1> const used(std::min(replica.length(), samples));
    Vector<cscalar_f> padded(std::bit_ceil(samples + used.length() - 1), cscalar_f());
    padded(used) = (weights(window, replica.length()) * replica)(used);
    return conj(Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd>(padded.length(), 1)(padded));
  }

  Vector<cscalar_f> response_;
  Fftm<cscalar_f, cscalar_f, row, fft_fwd> forward_;
  Fftm<cscalar_f, cscalar_f, row, fft_inv> inverse_;
};

using Range_processing = std::variant<Beat_spectrum, Pulse_compression>;

Range_processing plan_range(Domain<3> const& frame, const_Vector<cscalar_f> const* replica,
                            std::optional<Window> window)
{
  auto const pulses = frame[1].length();
  auto const samples = frame[2].length();
  if (frame.size() == 0)
    throw std::invalid_argument(
        fmt::format("clvsip::Range_doppler: a frame of {} x {} x {} is empty.", frame[0].length(),
                    pulses, samples));
  if (!replica)
    return Beat_spectrum(pulses, samples, window.value_or(Window::hann));
  if (replica->length() == 0)
    throw std::invalid_argument("clvsip::Range_doppler: the replica is empty.");
  return Pulse_compression(pulses, samples, *replica, window.value_or(Window::none));
}

} // namespace

class Range_doppler::Plan
{
public:
  Plan(Domain<3> const& frame, const_Vector<cscalar_f> const* replica,
       Range_doppler_options const& options)
    : channels_(frame[0].length()), pulses_(frame[1].length()), samples_(frame[2].length()),
      range_(plan_range(frame, replica, options.range_window)),
      doppler_(Domain<2>(pulses_, samples_), 1),
      doppler_weights_(centring_weights(options.doppler_window, pulses_)),
      rows_(pulses_, std::visit([](auto const& range) { return range.length(); }, range_),
            cscalar_f())
  {
    if (options.remove_clutter && pulses_ > 1)
      plain_spectrum_.emplace(pulses_, samples_);
    if (rows_.size(1) != samples_)
      padded_power_.emplace(pulses_, rows_.size(1));
  }

  void run(const_Tensor<cscalar_f> frame, Matrix<scalar_f> map)
  {
    check_sizes(frame, map);
    auto power = padded_power_.value_or(map);
    power = 0;
    for (index_type channel = 0; channel != channels_; ++channel)
    {
      transform_doppler(frame(channel, whole_domain, whole_domain));
      std::visit([&](auto const& range) { power += magsq(range(rows_)); }, range_);
    }
    // Or the map's first reader would join the last channel's transform, in a program of its own.
    flush();
    if (padded_power_)
      map = power(Domain<2>(pulses_, samples_));
  }

private:
  void transform_doppler(auto const& echoes)
  {
    auto const output = rows_(Domain<2>(pulses_, samples_));
    if (!plain_spectrum_)
    {
      doppler_(vmmul<col>(doppler_weights_, echoes), output);
      return;
    }
    // Bin 0 is the sum over the pulses, and a stride of zero repeats it for each of them.
    doppler_(echoes, *plain_spectrum_);
    auto const sum = (*plain_spectrum_)(Domain<2>(Domain<1>(0, 0, pulses_), samples_));
    auto const moving = echoes - sum * (1 / static_cast<scalar_f>(pulses_));
    doppler_(vmmul<col>(doppler_weights_, moving), output);
  }

  void check_sizes(const_Tensor<cscalar_f> frame, const_Matrix<scalar_f> map) const
  {
    if (frame.size(0) != channels_ || frame.size(1) != pulses_ || frame.size(2) != samples_)
      throw std::invalid_argument(fmt::format(
          "clvsip::Range_doppler: the frame is {} x {} x {}, but this object was planned for "
          "{} x {} x {} (channels x pulses x samples).",
          frame.size(0), frame.size(1), frame.size(2), channels_, pulses_, samples_));
    if (map.size(0) != pulses_ || map.size(1) != samples_)
      throw std::invalid_argument(fmt::format(
          "clvsip::Range_doppler: the map is {} x {}, but must be {} x {} (pulses x samples).",
          map.size(0), map.size(1), pulses_, samples_));
  }

  length_type channels_;
  length_type pulses_;
  length_type samples_;
  Range_processing range_;
  Fftm<cscalar_f, cscalar_f, col, fft_fwd, by_reference> doppler_;
  Vector<cscalar_f> doppler_weights_;
  /// One channel between the two transforms. Columns past the samples stay zero.
  Matrix<cscalar_f> rows_;
  /// Only if clutter is removed.
  std::optional<Matrix<cscalar_f>> plain_spectrum_;
  /// Only if the rows are padded: a statement joins a transform's kernel if it takes whole rows.
  std::optional<Matrix<scalar_f>> padded_power_;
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
