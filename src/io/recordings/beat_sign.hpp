// A check on the order of I and Q in an FMCW capture.
#pragma once

#include "io/recordings/sample_source.hpp"

#include <complex>

namespace clvsip::io
{

/// Echoes of a rising chirp beat at positive frequencies, and the other order of I and Q mirrors
/// them. A beat above half the sample rate is valid and looks negative too, so the samples cannot
/// prove the order. But leakage and near clutter are strong and lie just above 0, so this weighs
/// each bin by its nearness to 0, and warns if the negative side is much the heavier.
class Beat_sign
{
public:
  Beat_sign(Shared_input, std::size_t channels, Recording_options const&);

  /// Of 16-bit words in their stored order. An empty piece is the end.
  void take(std::uint64_t position, Piece const&);

private:
  void weigh(std::span<std::complex<double>> chirp);
  void judge();

  Shared_input input_;
  bool q_first_;
  std::size_t channels_;
  std::size_t chirp_length_;
  /// The start of the current chirp of each channel.
  std::vector<std::complex<double>> chirps_;
  std::size_t filled_ = 0;
  std::size_t weighed_samples_ = 0;
  double positive_ = 0;
  double negative_ = 0;
  bool judged_ = false;
};

} // namespace clvsip::io
