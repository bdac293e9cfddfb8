// Real recordings, with answers computed from them by NumPy in double precision. The files are not
// part of the project.

#include "radar/scene.hpp"

#include <clvsip/files.hpp>
#include <clvsip/radar.hpp>

#include <cstring>

using namespace vsip;
using namespace test;

namespace
{

constexpr double allowed_db = 0.05;

std::optional<std::string> find_recording(std::string const& name)
{
  char const* const folder = std::getenv("CLVSIP_TEST_DATA");
  auto stem = (folder ? folder : TEST_SOURCE_DIR "/../shared/data") + ("/radar/" + name);
  if (std::filesystem::exists(stem + ".sigmf-meta"))
    return stem;
  skip(stem + " is absent; CLVSIP_TEST_DATA names the folder that holds radar/");
  return std::nullopt;
}

Tensor<Cfloat> first_frame(std::string const& stem, length_type pulses, length_type samples)
{
  clvsip::Recording recording(stem);
  Tensor<Cfloat> frame(recording.channels(), pulses, samples);
  REQUIRE(recording.read(frame) == pulses * samples);
  return frame;
}

double decibels(double power) { return 10 * std::log10(power); }

} // namespace

TEST_CASE("the TI frame gives its whole map and its six detections")
{
  auto const stem = find_recording("ti-fmcw-two-movers");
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

TEST_CASE("the Sentinel-1 chirp compresses to lag 29")
{
  auto const stem = find_recording("sentinel1-chirp");
  if (!stem)
    return;
  ON_EACH_BACKEND;
  bool const weighted = GENERATE(false, true);
  CAPTURE(weighted);
  Vector<Cfloat> const replica(2947);
  set_values(replica, tabulate(replica.length(), [](std::size_t n) {
               double const t = n / 66'728'395.09;
               return phasor(-29.704503e6 * t + 1.344933e12 * t * t / 2);
             }));
  clvsip::Range_doppler_options options;
  if (weighted)
    options.range_window = clvsip::Window::hann;

  Matrix<float> map(1, 3034);
  clvsip::Range_doppler(Domain<3>(1, 1, 3034), replica, options)(first_frame(*stem, 1, 3034), map);
  auto const levels =
      weighted ? std::array{99.39, 107.36, 105.49} : std::array{96.28, 112.79, 107.17};
  for (std::size_t i = 0; i != levels.size(); ++i)
    CHECK(std::abs(decibels(map.get(0, 28 + i)) - levels[i]) < allowed_db);

  auto const found = clvsip::Cfar_detector(Domain<2>(1, 3034))(map);
  REQUIRE(!found.empty());
  CHECK(found[0].range_bin == 29);
  CHECK(found[0].doppler_bin == 0);
}
