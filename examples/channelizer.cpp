// Splits a wideband stream into 16 channels, a block at a time, and finds its three carriers again
// with their amplitudes and their offsets from the channels' centres.

#include <clvsip/filters.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

#include <array>
#include <cstdio>
#include <numbers>

using namespace vsip;

namespace
{

constexpr double sample_rate = 3.2e6;
constexpr length_type channels = 16;
constexpr double spacing = sample_rate / channels;
constexpr length_type piece = 1 << 14;
constexpr length_type outputs = piece / channels;

struct Carrier
{
  float amplitude = 0;
  double offset = 0;
};

/// Channels from 8 on are the negative frequencies.
constexpr auto carriers = [] {
  std::array<Carrier, channels> all{};
  all[2] = {1, 10e3};
  all[3] = {0.01F, -35e3};
  all[13] = {0.3F, 42e3};
  return all;
}();

} // namespace

int main()
{
  vsipl const library;
  auto const taps = clvsip::low_pass(kaiser(16 * channels, 9), spacing / 2, sample_rate);
  clvsip::Channelizer<cscalar_f> channelizer(taps, channels);

  Vector<cscalar_f> wideband(piece);
  Matrix<cscalar_f> narrowband(channels, outputs);
  for (length_type first = 0; first != 3 * piece; first += piece)
  {
    wideband = 0;
    for (index_type k = 0; k != channels; ++k)
      if (auto const [amplitude, offset] = carriers[k]; amplitude != 0)
      {
        clvsip::Mixer mixer(static_cast<double>(k) * spacing + offset, sample_rate);
        mixer.seek(first);
        wideband += mixer(Vector<float>(piece, amplitude));
      }
    channelizer(wideband, narrowband);
  }

  bool right = true;
  std::puts("channel  amplitude  offset (Hz)");
  for (index_type k = 0; k != channels; ++k)
  {
    auto const samples = narrowband.row(k);
    auto const amplitude = std::sqrt(meansqval(samples));
    right &= std::abs(amplitude - carriers[k].amplitude) < 1e-4;
    if (amplitude < 1e-3)
      continue;
    auto const turn =
        cvjdot(samples(Domain<1>(1, 1, outputs - 1)), samples(Domain<1>(outputs - 1)));
    auto const offset = std::arg(turn) / (2 * std::numbers::pi) * spacing;
    right &= std::abs(offset - carriers[k].offset) < 1;
    std::printf("%7zu  %9.4f  %11.0f\n", k, amplitude, offset);
  }
  std::puts(right ? "Each carrier is in its channel, and in no other." : "That is wrong.");
  return right ? 0 : 1;
}
