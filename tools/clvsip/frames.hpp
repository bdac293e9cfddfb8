// Reads samples in their own type, so that integers cross the bus as integers.
#pragma once

#include <clvsip/files.hpp>

#include <functional>

namespace tool
{

class Frame_reader
{
public:
  Frame_reader(clvsip::Recording&, vsip::length_type pulses, vsip::length_type samples);

  /// Reads up to so many samples for each pulse, and returns how many it took from each channel.
  vsip::length_type read(vsip::length_type most = -1) { return read_(std::min(most, samples_)); }
  /// Channels x pulses x up to so many samples, centred. The statement that converts them runs on
  /// whichever side uses them.
  vsip::Tensor<vsip::cscalar_f> frame(vsip::length_type most = -1) const
  {
    return frame_(std::min(most, samples_));
  }
  /// If so, every sample is finite.
  bool has_integers() const { return has_integers_; }

private:
  template <typename T>
  void store_as(clvsip::Recording&, vsip::length_type pulses);

  vsip::length_type samples_;
  bool has_integers_ = false;
  std::function<vsip::length_type(vsip::length_type)> read_;
  std::function<vsip::Tensor<vsip::cscalar_f>(vsip::length_type)> frame_;
};

} // namespace tool
