// Files as their authors published them, with answers computed by NumPy in double precision.
// The files are not part of the project.

#include "support/catch.hpp"
#include "support/process.hpp"

#include <clvsip/files.hpp>
#include <vsip/math.hpp>

using namespace test;

TEST_CASE("the NB-IoT beacon is strongest in bin 88")
{
  auto const stem = find_recording("sigmf/V16-beacon-NB-IoT-uplink");
  if (!stem)
    return;
  vsip::Vector<vsip::cscalar_f> first(1);
  clvsip::Recording(*stem).read(first);
  CHECK(first.get(0) == vsip::cscalar_f(-5, -1));
  CHECK_THAT(run_program({"clvsip", "info", *stem, "--levels"}).out,
             has_text(" 512000\n") && has_text(" 640000 Hz") && has_text("power 49.82 dB"));
  for (auto const* backend : {"CLVSIP_BACKEND=cpu", "CLVSIP_BACKEND=opencl"})
  {
    auto const outcome = run_program({"clvsip", "spectrum", *stem, "--overlap", "0"}, {backend});
    CHECK(outcome.out ==
          "500 segments of 1024 samples\nThe peak is 89.63 dB, in bin 88 (55000 Hz)\n");
  }
}

TEST_CASE("the logo has two real channels")
{
  auto const stem = find_recording("sigmf/sigmf_logo");
  if (!stem)
    return;
  clvsip::Recording recording(*stem);
  CHECK(recording.length() == 288'000);
  recording.skip(186'000);
  vsip::Matrix<float> sample(2, 1);
  recording.read(sample);
  CHECK(sample.get(0, 0) == 9188);
  CHECK(sample.get(1, 0) == 4576);
  CHECK_THAT(run_program({"clvsip", "info", *stem, "--levels"}).out,
             has_text("RMS 5384.66") && has_text("RMS 5378.46"));
}

TEST_CASE("metadata without samples is described, or refused with its cause")
{
  auto const plain = find_recording("sigmf/metadata-only/libsigmf-example2");
  auto const nonstandard = find_recording("sigmf/metadata-only/ntia");
  if (!plain || !nonstandard)
    return;
  CHECK_THAT(run_program({"clvsip", "info", *plain}).out,
             has_text("metadata only") && has_text("ci16_le"));
  CHECK_THROWS_WITH(clvsip::Recording(*plain), has_text("core:metadata_only"));
  CHECK_THROWS_WITH(clvsip::Recording(*nonstandard), has_text("\"rf16\""));
}

TEST_CASE("the photographs have their known sums")
{
  for (auto const& [name, sum] :
       {std::pair("images/camera.pgm", 33'832'495), std::pair("images/gravel.pgm", 33'173'013)})
    if (auto const path = find_data(name))
      CHECK(sumval(vsip::Matrix<double>(clvsip::read_image(*path))) == sum);
}
