// From a radar's samples to its detections. Each object is planned once and used for every frame,
// by one thread at a time.
//
// <clvsip/pulses.hpp> has the single steps and says what a frame is, and <clvsip/cfar.hpp> a map.
// <clvsip/angles.hpp> goes on from the detections.
#pragma once

#include <clvsip/angles.hpp>
#include <clvsip/cfar.hpp>
#include <clvsip/level_scale.hpp>
#include <clvsip/pulses.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

namespace clvsip
{

/// `hann` is the symmetric window. Over up to three points it is flat, or it would keep one at
/// most.
enum class Window : std::uint8_t { none, hann };

struct Range_doppler_options
{
  /// Subtracts the mean over the pulses, if there is more than one.
  bool remove_clutter = true;
  /// Over the samples of a sweep, where it is `hann` unless set, or over the replica of a pulse,
  /// where it is `none` unless set.
  std::optional<Window> range_window = std::nullopt;
  Window doppler_window = Window::hann;
  /// The samples have no imaginary parts, so each target has a mirror image. An FMCW map then keeps
  /// range bins 0 to samples / 2, and a real replica on a carrier keeps its positive frequencies.
  bool real_samples = false;
  /// The samples of a pulse are range gates already, so range takes no window and no transform.
  bool range_gates = false;
};

/// Turns a frame into a map, summing the power of its channels.
class Range_doppler
{
public:
  /// For an FMCW radar: range is an FFT of each sweep.
  explicit Range_doppler(vsip::Domain<3> const& frame, Range_doppler_options const& = {});

  /// For a pulsed radar: range bin k is the linear correlation with `replica` at lag k.
  Range_doppler(vsip::Domain<3> const& frame, vsip::const_Vector<vsip::cscalar_f> replica,
                Range_doppler_options const& = {});

  Range_doppler(Range_doppler&&) noexcept;
  Range_doppler& operator=(Range_doppler&&) noexcept;
  ~Range_doppler();

  /// Doppler bins x range bins.
  vsip::Domain<2> map_size() const;

  /// A detector that knows how these maps are made. It has their axes, and the channels multiply
  /// its looks.
  Cfar_detector detector(Cfar_options = {}) const;

  /// The power in the map of a target that is in the middle of a cell, and whose samples have an
  /// amplitude of 1 in every channel.
  double gain() const;

  void operator()(vsip::const_Tensor<vsip::cscalar_f> frame, vsip::Matrix<vsip::scalar_f>& map);

  /// Also gives each channel's complex values, as channels x Doppler bins x range bins.
  void operator()(vsip::const_Tensor<vsip::cscalar_f> frame, vsip::Matrix<vsip::scalar_f>& map,
                  vsip::Tensor<vsip::cscalar_f>& cube);

private:
  class Plan;
  std::unique_ptr<Plan> plan_;
};

/// What one bin of a map measures, where that is known.
struct Map_scale
{
  /// In metres.
  std::optional<double> range = std::nullopt;
  /// In metres per second, positive for a target that recedes.
  std::optional<double> velocity = std::nullopt;
  /// The range of bin 0, in metres.
  double first_range = 0;
  Level_scale levels = {};
};

/// Draws a map in dB, with axes, a colour bar and a ring around each detection. A map of one row is
/// drawn as a curve. The file is replaced whole or not at all.
void write_map_png(std::filesystem::path const&, vsip::const_Matrix<vsip::scalar_f> map,
                   std::span<Detection const> = {}, Map_scale const& = {});

} // namespace clvsip
