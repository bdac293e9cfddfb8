// Finds the GPS satellites in 10 ms of an L1 recording, by a search over code delay and Doppler.
//
//   gps_acquire RECORDING [--if HZ]   prints the CSV prn,delay,doppler_hz,ratio_db
//   gps_acquire                       searches a simulated signal, and checks the answer

#include "command_line.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/control.hpp>
#include <clvsip/files.hpp>
#include <clvsip/pulses.hpp>
#include <vsip/random.hpp>

namespace
{

using namespace vsip;
using clvsip::broadcast;

constexpr length_type blocks = 10; // of one code period, 1 ms
constexpr length_type dopplers = 41;
constexpr double least_ratio_db = 7.5;

constexpr int doppler_hz(index_type step) { return 250 * static_cast<int>(step) - 5000; }

struct Satellite
{
  int prn;
  index_type delay;
  int doppler_hz;
  double ratio_db = 0;
};

/// One period of a satellite's C/A code (IS-GPS-200), in that many samples.
Vector<cscalar_f> replica(int prn, length_type length)
{
  constexpr int taps[32][2]{{2, 6},  {3, 7}, {4, 8}, {5, 9},  {1, 9}, {2, 10}, {1, 8}, {2, 9},
                            {3, 10}, {2, 3}, {3, 4}, {5, 6},  {6, 7}, {7, 8},  {8, 9}, {9, 10},
                            {1, 4},  {2, 5}, {3, 6}, {4, 7},  {5, 8}, {6, 9},  {1, 3}, {4, 6},
                            {5, 7},  {6, 8}, {7, 9}, {8, 10}, {1, 6}, {2, 7},  {3, 8}, {4, 9}};
  // Bit n of a shift register is its stage n.
  auto const sum = [](unsigned bits, auto... stages) { return ((bits >> stages) ^ ...) & 1U; };
  std::array<float, 1023> chips{};
  unsigned g1 = 0x7FE;
  unsigned g2 = 0x7FE;
  for (auto& chip : chips)
  {
    chip = sum(g1, 10) == sum(g2, taps[prn - 1][0], taps[prn - 1][1]) ? 1 : -1;
    g1 = (g1 | sum(g1, 3, 10)) << 1;
    g2 = (g2 | sum(g2, 2, 3, 6, 8, 9, 10)) << 1;
  }
  Vector<cscalar_f> code(length);
  for (index_type n = 0; n != length; ++n)
    code.put(n, chips[chips.size() * n / length]);
  return code;
}

std::vector<Satellite> acquire(const_Matrix<cscalar_f> signal, double sample_rate, double if_hz)
{
  auto const length = signal.size(1);
  Matrix<cscalar_f> carriers(dopplers, length);
  for (index_type step = 0; step != dopplers; ++step)
    carriers.row(step) = clvsip::chirp(length, sample_rate, -(if_hz + doppler_hz(step)), 0);

  Domain<3> const search(dopplers, blocks, length);
  clvsip::Fft_along<const_Tensor, cscalar_f, cscalar_f, 2, fft_fwd> const forward(search, 1);
  clvsip::Fft_along<const_Tensor, cscalar_f, cscalar_f, 2, fft_inv> const inverse(search,
                                                                                  1.F / length);
  Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd> const spectrum_of(length, 1);
  auto const spectra = forward(broadcast<1, 2>(signal, search) * broadcast<0, 2>(carriers, search));

  std::vector<Satellite> found;
  Tensor<float> power(dopplers, blocks, length);
  for (int prn = 1; prn <= 32; ++prn)
  {
    auto const code = spectrum_of(replica(prn, length));
    power = magsq(inverse(jmul(spectra, broadcast<2>(code, search))));
    auto const cells = clvsip::sum_along<1>(power);
    Index<2> peak;
    auto const ratio_db = 10 * std::log10(maxval(cells, peak) / meanval(cells));
    if (ratio_db > least_ratio_db)
      found.push_back({prn, peak[1], doppler_hz(peak[0]), ratio_db});
  }

  std::puts("prn,delay,doppler_hz,ratio_db");
  for (auto const& s : found)
    std::printf("%d,%zu,%d,%.2f\n", s.prn, s.delay, s.doppler_hz, s.ratio_db);
  return found;
}

void search_recording(example::Command_line& words)
{
  auto const if_hz = words.number("--if");
  auto const& path = words.files(1)[0];
  clvsip::Recording recording(path);
  auto const sample_rate = recording.sample_rate().value_or(0);
  if (!(sample_rate >= 1.023e6 && sample_rate <= 1e9))
    throw std::runtime_error(path + ": it must give a sample rate, from 1.023e6 to 1e9");
  if (!recording.is_complex() && !if_hz)
    throw std::runtime_error(path + ": its samples are real, so --if must give their carrier");
  auto const length = static_cast<length_type>(std::lround(sample_rate / 1000));
  Tensor<cscalar_f> signal(1, blocks, length);
  if (recording.read(signal) != signal.size())
    throw std::runtime_error(path + ": it is shorter than 10 ms");
  acquire(signal(0, whole_domain, whole_domain), sample_rate, if_hz.value_or(0));
}

bool finds_simulated_satellites()
{
  constexpr length_type length = 2048;
  constexpr double sample_rate = 1000 * length;
  std::vector<Satellite> const sky{{3, 77, -3250}, {17, 2001, 500}, {30, 1234, 4750}};

  // Each satellite is 16 dB below the noise.
  Matrix<cscalar_f> signal = Rand<cscalar_f>(1).randn(blocks, length);
  for (auto const& s : sky)
  {
    auto const code = replica(s.prn, length);
    auto const carrier = clvsip::chirp(signal.size(), sample_rate, s.doppler_hz, 0);
    for (index_type n = 0; n != signal.size(); ++n)
      signal(n / length, n % length) +=
          0.16F * code.get((n + length - s.delay) % length) * carrier.get(n);
  }
  clvsip::end_references(signal);
  return std::ranges::equal(acquire(signal, sample_rate, 0), sky, [](auto const& a, auto const& b) {
    return a.prn == b.prn && a.delay == b.delay && a.doppler_hz == b.doppler_hz;
  });
}

} // namespace

int main(int argc, char** argv)
{
  return example::run(
      argc, argv,
      {"gps_acquire", "RECORDING [--if HZ]", search_recording, finds_simulated_satellites});
}
