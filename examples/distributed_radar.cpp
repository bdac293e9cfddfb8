// A pulsed radar on several processors. Each compresses some of the pulses; after a corner turn,
// each searches some of the range bins for moving targets.
// Usage: [mpirun -n N] distributed_radar [PULSES SAMPLES]

#include <clvsip/cfar.hpp>
#include <clvsip/control.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/parallel.hpp>
#include <vsip/signal.hpp>

#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <numbers>
#include <random>
#include <set>

using namespace vsip;

namespace
{

template <typename T, typename Order = row2_type>
using Distributed = Matrix<T, Dense<2, T, Order, Map<>>>;
template <typename T>
using Replicated = Vector<T, Dense<1, T, row1_type, Replicated_map<1>>>;

constexpr length_type chirp_samples = 64;
/// Of each target's peak, over the noise.
constexpr double snr_db = 30;

/// A range bin and a Doppler bin.
using Cell = std::pair<index_type, index_type>;
constexpr std::array<Cell, 4> targets{{{40, 9}, {127, 51}, {256, 22}, {401, 37}}};

cscalar_f chirp(index_type n)
{
  auto const from_middle = static_cast<double>(n) - chirp_samples / 2.0;
  return cscalar_f(polar(1.0, std::numbers::pi * from_middle * from_middle / chirp_samples));
}

/// Each processor makes its own pulses, as its own receiver would.
Distributed<cscalar_f> receive(length_type pulses, length_type samples)
{
  Distributed<cscalar_f> cube(pulses, samples, Map<>(num_processors(), 1));
  auto const amplitude = std::sqrt(std::pow(10, snr_db / 10) / double(pulses * chirp_samples));
  auto own = cube.local();
  for (index_type r = 0; r != own.size(0); ++r)
  {
    auto const pulse = global_from_local_index(cube, 0, r);
    std::mt19937 random(pulse);
    std::normal_distribution<scalar_f> noise(0, std::sqrt(0.5F));
    for (index_type n = 0; n != samples; ++n)
      own(r, n) = cscalar_f{noise(random), noise(random)};
    for (auto const& [range, doppler] : targets)
    {
      auto const phase = 2 * std::numbers::pi * double(doppler * pulse) / double(pulses);
      for (index_type n = 0; n != chirp_samples; ++n)
        own(r, range + n) += cscalar_f(polar(amplitude, phase)) * chirp(n);
    }
  }
  clvsip::end_references(cube);
  return cube;
}

/// Rows stay where they are. On a device this is one kernel.
void compress(Distributed<cscalar_f> cube)
{
  auto const samples = cube.size(1);
  Replicated<cscalar_f> filter(samples, cscalar_f());
  for (index_type n = 0; n != chirp_samples; ++n)
    filter.put(n, chirp(n));
  Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd, by_reference>(samples, 1)(filter);

  Domain<2> const size(cube.size(0), samples);
  Fftm<cscalar_f, cscalar_f, row, fft_fwd, by_reference> forward(size, 1);
  Fftm<cscalar_f, cscalar_f, row, fft_inv, by_reference> inverse(size, 1 / scalar_f(samples));
  forward(cube);
  cube = vmmul<row>(conj(filter), cube);
  inverse(cube);
}

/// The rows are freed on return.
Distributed<cscalar_f, col2_type> compressed_columns(length_type pulses, length_type samples)
{
  auto const rows = receive(pulses, samples);
  compress(rows);
  Distributed<cscalar_f, col2_type> columns(pulses, samples, Map<>(1, num_processors()));
  columns = rows; // the corner turn
  return columns;
}

/// This processor's detections. Each range bin is searched on its own, along Doppler.
std::vector<Cell> search(Distributed<cscalar_f, col2_type> const& columns)
{
  Fftm<cscalar_f, cscalar_f, col, fft_fwd, by_reference>(
      Domain<2>(columns.size(0), columns.size(1)), 1)(columns);

  auto const spectra = columns.local().transpose();
  std::vector<Cell> found;
  if (spectra.size() == 0)
    return found;
  clvsip::Cfar_detector detect(
      Domain<2>(spectra.size(0), spectra.size(1)),
      {.guard = 2, .train = 16, .threshold_db = 17, .doppler_guard = 0, .doppler_train = 0});
  auto const middle = static_cast<index_difference_type>(spectra.size(0) / 2);
  // The detector's names are for a map that is not transposed.
  for (auto const& hit : detect(magsq(spectra)))
    found.emplace_back(global_from_local_index(columns, 1, index_type(hit.doppler_bin + middle)),
                       hit.range_bin);
  return found;
}

/// The greatest of the processors' values.
template <typename T>
T most(T own)
{
  Distributed<T> const each(num_processors(), 1, own, Map<>(num_processors()));
  Index<2> where;
  return maxval(each, where);
}

std::set<Cell> collect(std::vector<Cell> const& own)
{
  constexpr int none = -1;
  auto const room = most(own.size()) + 1;
  Distributed<int> lists(num_processors() * room, 2, none, Map<>(num_processors()));
  for (index_type i = 0; i != own.size(); ++i)
  {
    lists.local().put(i, 0, static_cast<int>(own[i].first));
    lists.local().put(i, 1, static_cast<int>(own[i].second));
  }
  Matrix<int> const all(lists);
  std::set<Cell> cells;
  for (index_type i = 0; i != all.size(0); ++i)
    if (all.get(i, 0) != none)
      cells.emplace(all.get(i, 0), all.get(i, 1));
  return cells;
}

double peak_memory_in_mib()
{
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

} // namespace

int main(int argc, char** argv)
try
{
  vsipl const library(argc, argv);
  length_type const pulses = argc == 3 ? std::strtoul(argv[1], nullptr, 10) : 64;
  length_type const samples = argc == 3 ? std::strtoul(argv[2], nullptr, 10) : 512;
  if ((argc != 1 && argc != 3) || pulses < 64 || samples < 512)
    throw std::invalid_argument("give PULSES from 64 and SAMPLES from 512, or neither");

  auto const found = collect(search(compressed_columns(pulses, samples)));
  auto const launches = clvsip::stats().kernel_launches;
  auto const memory = most(peak_memory_in_mib());
  if (local_processor() == 0)
  {
    auto const device = clvsip::chosen_device();
    std::printf("Processors: %zu\nThe first one's device: %s\nKernel launches: %ju\n",
                num_processors(), device ? device->name.c_str() : "none, so the CPU backend",
                std::uintmax_t{launches});
    std::printf("Peak memory: %.1f MiB on the fullest\n\nrange bin  Doppler bin\n", memory);
    for (auto const& [range, doppler] : found)
      std::printf("%9zu  %11zu\n", range, doppler);
  }
  return found == std::set(targets.begin(), targets.end()) ? 0 : 1;
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "distributed_radar: %s\n", error.what());
  return 1;
}
