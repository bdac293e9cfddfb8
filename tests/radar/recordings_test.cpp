// Real recordings, with answers computed from them by NumPy in double precision. The files are not
// part of the project.

#include "radar/scene.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/files.hpp>
#include <clvsip/radar.hpp>
#include <clvsip/sar.hpp>
#include <clvsip/spectra.hpp>

#include <cstring>
#include <sstream>

using namespace vsip;
using namespace test;

namespace
{

constexpr double allowed_db = 0.05;

Tensor<Cfloat> first_frame(std::string const& stem, length_type pulses, length_type samples)
{
  clvsip::Recording recording(stem);
  Tensor<Cfloat> frame(recording.channels(), pulses, samples);
  REQUIRE(recording.read(frame) == pulses * samples);
  return frame;
}

double decibels(double power) { return 10 * std::log10(power); }

void check_level(double power, double expected_db)
{
  CAPTURE(decibels(power), expected_db);
  CHECK(std::abs(decibels(power) - expected_db) < allowed_db);
}

/// The strongest peaks of a map. Their noise levels are not compared.
void check_peaks(const_Matrix<float> map, std::vector<clvsip::Detection> const& expected)
{
  auto const peaks = clvsip::Cfar_detector(Domain<2>(128, 128), {.threshold_db = -100})(map);
  for (std::size_t i = 0; auto const& peak : expected)
  {
    CAPTURE(i);
    CHECK(peaks.at(i).range_bin == peak.range_bin);
    CHECK(peaks.at(i).doppler_bin == peak.doppler_bin);
    CHECK(std::abs(peaks.at(i++).power_db - peak.power_db) < allowed_db);
  }
}

struct Satellite
{
  int prn;
  int delay;
  int doppler_hz;
  double ratio_db;
};

void check_acquisition(std::string const& name, char const* if_hz,
                       std::vector<Satellite> const& sky)
{
  auto const stem = find_recording("gps/" + name);
  if (!stem)
    return;
  std::string const backend = GENERATE("cpu", "opencl");
  CAPTURE(backend);
  auto const run = run_program({"gps_acquire", *stem, "--if", if_hz},
                               {"CLVSIP_BACKEND=" + backend, "CLVSIP_TRACE=1"});
  REQUIRE(run.status == 0);
  CHECK((run.err.find("launch ifft") != std::string::npos) == (backend == "opencl"));
  CHECK(run.err.find("fallback") == std::string::npos);

  std::istringstream rows(run.out);
  std::string header;
  rows >> header;
  CHECK(header == "prn,delay,doppler_hz,ratio_db");
  for (auto const& expected : sky)
  {
    Satellite found{};
    char comma = 0;
    REQUIRE(rows >> found.prn >> comma >> found.delay >> comma >> found.doppler_hz >> comma >>
            found.ratio_db);
    CHECK(std::tuple(found.prn, found.delay, found.doppler_hz) ==
          std::tuple(expected.prn, expected.delay, expected.doppler_hz));
    CHECK(std::abs(found.ratio_db - expected.ratio_db) < allowed_db);
  }
  CHECK(!(rows >> header));
}

} // namespace

TEST_CASE("the TI frame gives its whole map and its six detections")
{
  auto const stem = find_recording("radar/ti-fmcw-two-movers");
  if (!stem)
    return;
  ON_EACH_BACKEND;
  Matrix<float> map(128, 128);
  clvsip::Range_doppler(Domain<3>(8, 128, 128))(first_frame(*stem, 128, 128), map);
  auto const found = clvsip::Cfar_detector(Domain<2>(128, 128))(map);

  auto const bytes = read_file(*stem + ".expected-db.f32");
  std::vector<float> levels(map.size());
  REQUIRE(bytes.size() == levels.size() * sizeof(float));
  std::memcpy(levels.data(), bytes.data(), bytes.size());
  auto const errors = tabulate(
      map.size(), [&](std::size_t i) { return decibels(map.get(i / 128, i % 128)) - levels[i]; });
  check_each(errors, Values(map.size()), allowed_db);

  std::vector<clvsip::Detection> const expected{
      {60, 7, 107.91, 36.40},   {61, -6, 101.55, 27.40},
      {60, -10, 100.78, 22.34}, {59, -8, 98.24, 30.75},
      {62, -8, 96.16, 32.60},   {73, -7, levels[(64 - 7) * 128 + 73], 21.12}};
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i != found.size(); ++i)
  {
    CAPTURE(i);
    CHECK(found[i].range_bin == expected[i].range_bin);
    CHECK(found[i].doppler_bin == expected[i].doppler_bin);
    CHECK(std::abs(found[i].power_db - expected[i].power_db) < allowed_db);
    CHECK(std::abs(found[i].snr_db - expected[i].snr_db) < allowed_db);
  }
}

TEST_CASE("the TI frame gives its median, its clutter, its first channel and its seventh peak")
{
  auto const stem = find_recording("radar/ti-fmcw-two-movers");
  if (!stem)
    return;
  ON_EACH_BACKEND;
  auto const frame = first_frame(*stem, 128, 128);
  Matrix<float> map(128, 128);
  clvsip::Range_doppler(Domain<3>(8, 128, 128))(frame, map);
  check_level(clvsip::median(map), 59.06);
  auto const found = clvsip::Cfar_detector(Domain<2>(128, 128), {.threshold_db = 15})(map);
  std::vector<double> ratios;
  std::ranges::transform(found, std::back_inserter(ratios), &clvsip::Detection::snr_db);
  std::ranges::sort(ratios, std::greater());
  CHECK(std::abs(ratios.at(6) - 17.81) < allowed_db);

  clvsip::Range_doppler(Domain<3>(8, 128, 128), {.remove_clutter = false})(frame, map);
  check_peaks(map, {{1, 0, 113.84}, {107, 0, 112.58}, {60, 7, 107.91}});

  Domain<3> const first_channel(1, 128, 128);
  clvsip::Range_doppler{first_channel}(frame(first_channel), map);
  check_peaks(map, {{60, 7, 97.29}, {61, -6, 92.47}, {60, -10, 91.16}});
}

TEST_CASE("the A121 frames give the water's Doppler spectra and pulse-pair frequencies")
{
  auto const stem = find_recording("radar/a121-water-flow");
  if (!stem)
    return;
  ON_EACH_BACKEND;
  // Frames x sweeps x gates.
  auto const sweeps = first_frame(*stem, 34, 128).transpose<1, 2, 0>();
  Tensor<Cfloat> const moving =
      sweeps - clvsip::broadcast<0, 2>(clvsip::mean_along<1>(sweeps), sweeps);
  clvsip::Doppler_filter<> const doppler(Domain<3>(34, 128, 4), clvsip::hann(128));
  auto const spectra = clvsip::mean_along<0>(magsq(doppler(moving)));
  Vector<index_type> const rows(4);
  auto const peaks = clvsip::max_along<0>(spectra, rows);
  auto const lagged = [&](index_type first) {
    return moving(whole_domain, Domain<1>(first, 1, 127), whole_domain);
  };
  auto const pairs = clvsip::sum_along<0>(clvsip::sum_along<0>(jmul(lagged(1), lagged(0))));

  check_each(values_of(rows), {64 + 21, 64 + 22, 64 + 25, 64 + 39});
  constexpr std::array levels{62.34, 65.86, 66.26, 64.20};
  constexpr std::array hertz{427.2, 566.3, 679.2, 766.9};
  for (index_type gate = 0; gate != 4; ++gate)
  {
    check_level(peaks.get(gate), levels.at(gate));
    CHECK(std::abs(3000 / (2 * std::numbers::pi) * arg(pairs.get(gate)) - hertz.at(gate)) < 0.06);
  }
  check_level(clvsip::median(spectra), 50.27);
}

TEST_CASE("gps_acquire finds the satellites in a real signal at an intermediate frequency")
{
  check_acquisition("l1-12msps-real-if", "3e6",
                    {{2, 5328, -2750, 12.48},
                     {5, 5611, 250, 17.81},
                     {11, 11004, -3250, 12.16},
                     {13, 6004, -250, 17.81},
                     {15, 9317, 1750, 16.76},
                     {18, 6580, 3250, 10.84},
                     {20, 8172, -1250, 16.72},
                     {29, 9075, -2000, 9.65},
                     {30, 4719, -2000, 14.09}});
}

TEST_CASE("gps_acquire finds the satellites in a complex signal")
{
  check_acquisition("l1-4msps-iq", "0",
                    {{16, 3958, -2500, 13.82},
                     {18, 2440, -2750, 7.88},
                     {26, 3599, -750, 17.14},
                     {29, 1653, 2250, 14.74},
                     {31, 1159, 250, 17.12},
                     {32, 2766, 3500, 11.51}});
}

TEST_CASE("the Sentinel-1 chirp compresses to lag 29")
{
  auto const stem = find_recording("radar/sentinel1-chirp");
  if (!stem)
    return;
  ON_EACH_BACKEND;
  bool const weighted = GENERATE(false, true);
  CAPTURE(weighted);
  auto const replica = clvsip::chirp(2947, 66'728'395.09, -29.704503e6, 1.344933e12);
  clvsip::Range_doppler_options options;
  if (weighted)
    options.range_window = clvsip::Window::hann;

  auto const pulse = first_frame(*stem, 1, 3034);
  Matrix<float> map(1, 3034);
  clvsip::Range_doppler(Domain<3>(1, 1, 3034), replica, options)(pulse, map);
  auto const levels =
      weighted ? std::array{99.39, 107.36, 105.49} : std::array{96.28, 112.79, 107.17};
  for (std::size_t i = 0; i != levels.size(); ++i)
    check_level(map.get(0, 28 + i), levels[i]);

  // With the pulse padded to 8192, the negative lags are there too.
  Vector<Cfloat> padded(8192, Cfloat());
  padded(Domain<1>(3034)) = pulse(0, 0, whole_domain);
  auto const all_lags = [&](auto const& taps) -> Vector<float> {
    return magsq(clvsip::Pulse_compression<>(Domain<1>(8192), taps,
                                             clvsip::Correlation_ends::circular)(padded));
  };
  auto lags = weighted ? all_lags(clvsip::hann(2947) * replica) : all_lags(replica);
  lags(Domain<1>(26, 1, 7)) = 0;
  Index<1> lag;
  check_level(maxval(lags, lag), weighted ? 68.91 : 91.66);
  CHECK(decibels(maxval(all_lags(conj(replica)), lag)) < 80);

  auto const found = clvsip::Cfar_detector(Domain<2>(1, 3034))(map);
  REQUIRE(!found.empty());
  CHECK(found[0].range_bin == 29);
  CHECK(found[0].doppler_bin == 0);
}

TEST_CASE("the Gotcha pass gives its three brightest peaks")
{
  auto const path = find_data("sar/history.npy");
  if (!path)
    return;
  ON_EACH_BACKEND;
  auto const folder = path->parent_path();
  clvsip::Backprojection const project(
      clvsip::read_npy<Vector<double>>(folder / "frequencies.npy"));
  Matrix<float> power = magsq(project(clvsip::read_npy<Matrix<Cfloat>>(*path),
                                      clvsip::read_npy<Matrix<double>>(folder / "antenna.npy"),
                                      clvsip::ground_grid(400, 0.25)));
  for (auto const [x, y, level_db] :
       {std::array{-15.5, 21.5, 29.26}, {-27.75, 38.75, 24.75}, {14.0, -16.25, 19.46}})
  {
    Index<2> peak;
    check_level(maxval(power, peak), level_db);
    REQUIRE(peak == Index<2>(200 + 4 * y, 200 + 4 * x));
    power(Domain<2>({peak[0] - 8, 1, 17}, {peak[1] - 8, 1, 17})) = 0.F;
  }
}
