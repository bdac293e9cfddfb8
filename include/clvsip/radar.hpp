// From a radar's samples to its detections. Each object is planned once and used for every frame,
// by one thread at a time.
//
// A frame is a tensor of channels x pulses x samples. A map is a matrix of power, pulses x samples:
// column c is range bin c, and row r is Doppler bin r - pulses / 2.
#pragma once

#include <vsip/tensor.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace clvsip
{

/// `hann` is the symmetric window. Over one or two points it is flat, or it would erase them.
enum class Window : std::uint8_t { none, hann };

struct Range_doppler_options
{
  /// Subtracts the mean over the pulses, if there is more than one.
  bool remove_clutter = true;
  /// Over the samples of a sweep, where it is `hann` unless set, or over the replica of a pulse,
  /// where it is `none` unless set.
  std::optional<Window> range_window = std::nullopt;
  Window doppler_window = Window::hann;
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

  void operator()(vsip::const_Tensor<vsip::cscalar_f> frame, vsip::Matrix<vsip::scalar_f>& map);

private:
  class Plan;
  std::unique_ptr<Plan> plan_;
};

struct Detection
{
  vsip::index_type range_bin = 0;
  vsip::index_difference_type doppler_bin = 0;
  double power_db = 0;
  /// Over the mean of the training cells. Infinite if they are all zero.
  double snr_db = 0;
};

/// Cells are counted on each side of the cell under test, along both axes.
struct Cfar_options
{
  vsip::length_type guard = 4;
  vsip::length_type train = 4;
  double threshold_db = 20;
};

/// Finds the cells of a map that exceed the mean of their training cells by the threshold, and that
/// no cell of their 3 x 3 neighbourhood exceeds. Both axes wrap.
class Cfar_detector
{
public:
  /// Along an axis that is too short for it, the window shrinks until it holds no cell twice, and
  /// gives up training cells first. Throws std::invalid_argument if none are left on either axis.
  explicit Cfar_detector(vsip::Domain<2> const& map, Cfar_options const& = {});

  Cfar_detector(Cfar_detector&&) noexcept;
  Cfar_detector& operator=(Cfar_detector&&) noexcept;
  ~Cfar_detector();

  /// Strongest first. Throws vsip::computation_error if the map is not finite.
  std::vector<Detection> operator()(vsip::const_Matrix<vsip::scalar_f> map);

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
};

/// Draws a map in dB, with axes, a colour bar and a ring around each detection. The file is
/// replaced whole or not at all.
void write_map_png(std::filesystem::path const&, vsip::const_Matrix<vsip::scalar_f> map,
                   std::span<Detection const> = {}, Map_scale const& = {});

} // namespace clvsip
