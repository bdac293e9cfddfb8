// The examples that read recordings, on files.

#include "radar/workspace.hpp"

#include <vsip/selgen.hpp>

#include <regex>

using namespace vsip;
using namespace test;

TEST_CASE("point_cloud takes at most 12 launches a frame, and downloads only its list")
{
  auto const run =
      run_program({"point_cloud"}, {"CLVSIP_BACKEND=opencl", "CLVSIP_LIMITS=shared_memory=0"});
  CHECK(run.status == 0);
  std::smatch work;
  REQUIRE(std::regex_search(run.out, work,
                            std::regex("took (\\d+) launches, and downloaded (\\d+) bytes")));
  CHECK(std::stoi(work[1]) > 0);
  CHECK(std::stoi(work[1]) <= 12);
  CHECK(std::stoi(work[2]) <= 128 * 4 * 4);
}

TEST_CASE("point_cloud gives the angles of the TI frame's detections")
{
  auto const stem = find_recording("radar/ti-fmcw-two-movers");
  if (!stem)
    return;
  Words const backend{GENERATE("CLVSIP_BACKEND=cpu", "CLVSIP_BACKEND=opencl")};
  // From NumPy, in double.
  auto const outcome = run_program({"point_cloud", *stem}, backend);
  CHECK(outcome.out == "frame,range_m,velocity_m_s,azimuth_deg,snr_db\n"
                       "0,2.928,0.575,6.75,36.40\n"
                       "0,2.976,-0.493,-16.00,27.40\n"
                       "0,2.928,-0.822,-12.00,22.34\n"
                       "0,2.879,-0.658,-12.75,30.75\n"
                       "0,3.025,-0.658,-12.25,32.60\n"
                       "0,3.562,-0.575,-15.50,21.12\n");
}

TEST_CASE("fm_receiver turns a bare cu8 recording into a WAV file of its tone")
{
  Words const backend{GENERATE("CLVSIP_BACKEND=cpu", "CLVSIP_BACKEND=opencl")};
  Scratch_directory const scratch;
  auto const radio = (scratch.path() / "radio.bin").string();
  auto const audio = (scratch.path() / "audio.wav").string();
  std::vector<std::uint8_t> bytes;
  for (int n = 0; n != 300'000; ++n)
  {
    // 400 Hz, at 40% of the full deviation.
    auto const value = 100.0 * phasor(n * -0.1) * std::polar(1.0, 75 * phasor(n / 3000.0).imag());
    bytes.insert(bytes.end(), {static_cast<std::uint8_t>(128 + value.real()),
                               static_cast<std::uint8_t>(128 + value.imag())});
  }
  write_file(radio, bytes_of(bytes));
  check_refusal(run_program({"fm_receiver", radio, audio}), "--sample-rate");
  check_refusal(run_program({"fm_receiver", radio, radio, "--sample-rate", "1.2e6"}),
                "would be overwritten");
  // As after a correction of the receiver's clock.
  std::string const rate = GENERATE("1.2e6", "+1200001");
  REQUIRE(run_program({"fm_receiver", radio, audio, "--sample-rate", rate, "--offset", "-120e3"},
                      backend)
              .status == 0);

  auto const sound = contents_of(read_file(audio), false);
  CHECK(sound.metadata.sample_rate == 48'000);
  REQUIRE(sound.values.size() == 12'000);
  auto const spectrum = dft({sound.values.end() - 2400, sound.values.end()}, {2400}, 0, -1);
  // De-emphasis leaves 0.983 of it.
  CHECK(std::abs(abs(spectrum[20]) / 1200 / 16384 / (0.4 * 0.983) - 1) < 0.02);
}

TEST_CASE("backprojection prints its brightest pixel last, and draws y upwards")
{
  Scratch_directory const scratch;
  auto const path = [&](char const* name) { return (scratch.path() / name).string(); };
  Vector<double> const frequencies = ramp(1e10, 5e6, 32);
  Matrix<double> antenna(16, 4);
  Matrix<Cfloat> const history(16, 32);
  for_each_index(history, [&](index_type n, index_type k) {
    auto const y = 10.0 * n;
    set_values(antenna.row(n), {-5e3, y, 3e3, std::hypot(5e3, y, 3e3)});
    auto const path_length = 2 * (std::hypot(5e3 + 3, y - 1.5, 3e3) - antenna.get(n, 3));
    history.put(n, k, Cfloat(phasor(-frequencies.get(k) * path_length / 299'792'458)));
  });
  clvsip::write_npy(path("h.npy"), history);
  clvsip::write_npy(path("f.npy"), frequencies);
  clvsip::write_npy(path("a.npy"), antenna);
  auto const run = [&](char const* first, char const* size) {
    return run_program({"backprojection", path(first), path("f.npy"), path("a.npy"), "--size", size,
                        "--spacing", "0.5", "-o", path("i.png")});
  };
  // 20 log10(16 x 32)
  CHECK(run("h.npy", "16").out.ends_with("\n3,1.5,54.19\n"));
  CHECK(clvsip::read_image(path("i.png")).get(15 - (8 + 3), 8 + 6) == Approx(255));
  check_refusal(run("a.npy", "16"), "the history is 16 x 4, but must be pulses x 32");
  check_refusal(run("h.npy", "0"), "--size must be a whole number");
}
