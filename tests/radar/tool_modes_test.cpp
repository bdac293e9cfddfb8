// The tool with a configuration, on range gates, on a part of a recording, and in dBFS.

#include "files/mmwave.hpp"
#include "radar/workspace.hpp"
#include "support/backend.hpp"

#include <regex>

using namespace test;

namespace
{

/// The numbers of a row of CSV.
Values fields_of(std::string const& row)
{
  auto const words = split(row, ',');
  return tabulate(words.size(), [&](std::size_t n) { return std::stod(words[n]); });
}

/// What the radar of `mmwave_text` hears from one target, by the lengths of the paths. It is
/// chirps x receivers x samples, for that many frames.
Values mimo_echoes(double range, double speed, double azimuth_degrees, double elevation_degrees,
                   int frames)
{
  constexpr double light = 299'792'458;
  constexpr double step = light / 78.1e9 / 2;
  // To the left and up, in the order of their turns.
  constexpr std::array<std::array<double, 2>, 3> transmitters{
      {{0, 0}, {4 * step, 0}, {2 * step, step}}};
  auto const elevation = elevation_degrees * std::numbers::pi / 180;
  auto const rightwards = std::sin(azimuth_degrees * std::numbers::pi / 180) * std::cos(elevation);
  auto const noise = random_values(frames * 96UL * 4 * 64, true, -20, 20);
  return tabulate(noise.size(), [&](std::size_t i) {
    auto const [chirp, receiver, n] = std::array{i / 256 % 96, i / 64 % 4, i % 64};
    auto const [left, up] = transmitters.at(chirp % 3);
    auto const path = 2 * (range + speed * 70e-6 * chirp) + (left + receiver * step) * rightwards -
                      up * std::sin(elevation);
    return noise[i] + 1000.0 * phasor((77e9 + 50e12 * (6e-6 + n / 2e6)) * path / light);
  });
}

/// On two lanes, with Q first.
std::string dca1000_capture(Values const& values)
{
  std::vector<std::int16_t> words;
  for (std::size_t n = 0; n != values.size(); n += 2)
    for (double const part :
         {values[n].imag(), values[n + 1].imag(), values[n].real(), values[n + 1].real()})
      words.push_back(static_cast<std::int16_t>(std::lround(part)));
  return bytes_of(words);
}

/// A tone of that amplitude, as integers of type T around `zero`.
template <typename T>
std::string integer_beats(double amplitude, double zero, bool complex, std::size_t frames = 1)
{
  std::vector<T> parts;
  for (std::size_t i = 0; i != frames * pulses * samples; ++i)
  {
    auto const value = amplitude * beat(0, i / samples, i % samples);
    parts.push_back(static_cast<T>(std::lround(zero + value.real())));
    if (complex)
      parts.push_back(static_cast<T>(std::lround(zero + value.imag())));
  }
  return bytes_of(parts);
}

} // namespace

TEST_CASE("a configuration takes a bare capture to range, speed and both angles")
{
  Words const backend{GENERATE("CLVSIP_BACKEND=cpu", "CLVSIP_BACKEND=opencl")};
  Workspace const workspace(1, beat);
  write_file(workspace.path("a.cfg"), mmwave_text);
  write_file(workspace.path("adc.bin"), dca1000_capture(mimo_echoes(1.874, -3.43, 25, -10, 3)));
  auto const outcome = workspace.radar("@adc.bin --config @a.cfg --csv - --start 0.1", backend);
  CHECK(outcome.err.empty());
  auto const lines = split(outcome.out, '\n');
  REQUIRE(lines.size() >= 2);
  CHECK(lines[0] == header + std::string(",range_m,velocity_m_s,azimuth_deg,elevation_deg"));
  CHECK(lines[1].starts_with("2,20,-12,"));
  auto const fields = fields_of(lines[1]);
  check_each({fields.begin() + 5, fields.end()}, {1.874, -3.43, 25, -10}, 0.002);
  CHECK(workspace
            .radar("@adc.bin --config @a.cfg --csv - --start 0.1 --format dca1000 --mode fmcw "
                   "--samples 64 --slope 50e12",
                   backend)
            .out == outcome.out);
}

TEST_CASE("--antennas gives angles for any array")
{
  Workspace const workspace(1, beat);
  constexpr std::array across{0.0, 0.5, 1.5, 3.0};
  auto values = random_values(pulses * samples * 4, true, -1e-3, 1e-3);
  // The antennas to the right are nearer to the target, and so have the lower beat phase.
  for (std::size_t i = 0; i != values.size(); ++i)
    values[i] += beat(0, i / 4 / samples, i / 4 % samples) * phasor(-across.at(i % 4) * 0.5);
  write_sigmf(workspace.path("r"), R"("core:datatype": "cf32_le", "core:num_channels": 4)",
              cf32_bytes(values));
  vsip::Matrix<double> antennas(4, 3, 0.0);
  set_values(antennas.col(0), {across.begin(), across.end()});
  clvsip::write_npy(workspace.path("a.npy"), antennas);
  CHECK_THAT(workspace.radar(fmcw("--csv - --antennas @a.npy")).out,
             has_text("snr_db,azimuth_deg\n") && has_text(",30.0\n"));
  clvsip::write_npy(workspace.path("metres.npy"), 0.004 * antennas);
  CHECK_THAT(workspace.radar(fmcw("--antennas @metres.npy")).err, has_text("not in metres"));
}

TEST_CASE("what contradicts a configuration, or is in the wrong unit, is refused")
{
  Workspace const workspace(pulses * samples, beat);
  write_file(workspace.path("a.cfg"), mmwave_text);
  write_file(workspace.path("bad.cfg"), edited(mmwave_text, "64 2000", "sixty 2000"));
  write_sigmf(workspace.path("slow"),
              R"("core:datatype": "ci8", "core:num_channels": 12, "core:sample_rate": 1e6)", "");
  write_sigmf(workspace.path("timeless"), R"("core:datatype": "ci8")", std::string(4096, 0));
  clvsip::write_npy(workspace.path("a.npy"), vsip::Matrix<double>(2, 3, 0.0));
  std::vector<std::pair<std::string, std::string>> const cases{
      {"@r --config @bad.cfg", "bad.cfg: line 8: profileCfg: numAdcSamples is \"sixty\""},
      {"@r --config @none.cfg", "none.cfg: cannot open"},
      {"@r --config @a.cfg", "it has 1 channels, not 12"},
      {"@slow --config @a.cfg", "its sample rate is 1000000, but"},
      {"@slow --config @a.cfg --pulses 96", "--pulses is 96, but"},
      {"@slow --config @a.cfg --mode pulse", "--config is for --mode fmcw"},
      {"@slow --config @a.cfg --csv @a.cfg", "is an input"},
      {fmcw("--slope 60"), "if you mean 60 MHz/us, give 60e12"},
      {fmcw("--slope 60e12 --sample-rate 2.5"), "if you mean 2.5 MHz, give 2.5e6"},
      {fmcw("--slope 60e12 --sample-rate 2500"), "give --sample-rate 2500e3"},
      {fmcw("--pulse-interval 184"), "if you mean 184 us, give 184e-6"},
      {fmcw("--pulse-interval 1e-4 --carrier 77"), "if you mean 77 GHz, give 77e9"},
      {fmcw("--carrier 77e9"), "only with --pulse-interval"},
      {fmcw("--antennas @a.npy"), "it is 2 x 3, but needs x, y and z for each of 1 channel"},
      {fmcw("--gate-spacing 1"), "is for --mode gates"},
      {fmcw("--colour-range 0 -10"), "two levels that rise"},
      {fmcw("--start 1"), "--start comes to frame 977, but the last frame is 0"},
      {fmcw("--start 1e-4 --duration 1e-4"), "no frame starts within"},
      {"@timeless --mode fmcw --pulses 16 --samples 64 --start 0", "--pulse-interval is needed"}};
  for (auto const& [options, cause] : cases)
    check_refusal(workspace.radar(options), cause);
  check_refusal(workspace.run("spectrum @timeless --start 1"), "need --sample-rate");
  check_refusal(workspace.run("spectrum @r --start 1"), "comes to sample 1000000");
  check_refusal(workspace.run("spectrum @r --duration 1e-4"),
                "100 samples in each channel in that time");
}

TEST_CASE("range gates take only the Doppler transform, as samples or as channels")
{
  Words const backend{GENERATE("CLVSIP_BACKEND=cpu", "CLVSIP_BACKEND=opencl")};
  Workspace const workspace(pulses * samples, [](std::size_t, std::size_t pulse, std::size_t gate) {
    return gate == 5 ? phasor(2.0 * pulse / pulses) : 0;
  });
  std::string const options =
      " --mode gates --pulses 16 --doppler-window none --csv - --carrier 1e10 "
      "--pulse-interval 1e-4 --gate-spacing 0.03 --first-gate 0.255";
  auto const lines = split(workspace.radar("@r --samples 64" + options, backend).out, '\n');
  REQUIRE(lines.size() == 2);
  // 20 log10(16)
  CHECK(lines[1].starts_with("0,5,2,24.08,"));
  CHECK(lines[1].ends_with(",0.405,-18.737"));
  CHECK(split(workspace.radar("@r.sigmf-data --format cf32 --channels 64" + options, backend).out,
              '\n') == lines);
}

TEST_CASE("--start and --duration choose frames and samples, which keep their numbers")
{
  Workspace const workspace(5 * pulses * samples + 9, beat);
  auto const outcome =
      workspace.radar(fmcw("--csv - --start 1.024e-3 --duration 2.048e-3 --map @m.npy"));
  auto const lines = split(outcome.out, '\n');
  REQUIRE(lines.size() == 3);
  CHECK(lines[1].starts_with("1,11,-3,"));
  CHECK(lines[2].starts_with("2,12,-3,"));
  CHECK(outcome.err.empty());
  CHECK(clvsip::read_npy<vsip::Matrix<float>>(workspace.path("m.npy")).get(5, 11) > 47);
  CHECK(workspace
            .run_with_input(
                "radar - --format cf32 --mode fmcw --pulses 16 --samples 64 --csv - --carrier 1e9 "
                "--pulse-interval 0.1 --start 1.5 --duration 2",
                read_file(workspace.path("r.sigmf-data")))
            .out.find("\n2,12,-3,") != std::string::npos);

  std::string const part =
      "spectrum @r --size 64 --overlap 0 --window none --start 3.072e-3 --duration 1.024e-3";
  CHECK(workspace.run(part).out ==
        "16 segments of 64 samples\nThe peak is 36.12 dB, in bin 13 (203125 Hz)\n");
  CHECK_THAT(workspace.run(part + " --spectrogram --csv - --png @s.png --colour-range -20 40").out,
             has_text("power_db\n3072,0.003072,-32,"));
}

TEST_CASE("a tone at half of any format's full scale is -6 dBFS")
{
  Words const backend{GENERATE("CLVSIP_BACKEND=cpu", "CLVSIP_BACKEND=opencl")};
  Workspace const workspace(1, beat);
  for (auto const& [format, bytes] :
       {std::pair("ci16_le", integer_beats<std::int16_t>(16384, 0, true)),
        {"cu8", integer_beats<std::uint8_t>(64, 127.5, true)},
        {"ri8", integer_beats<std::int8_t>(64, 0, false)},
        {"ci16_le --adc-bits 12", integer_beats<std::int16_t>(1024, 0, true)},
        {"ru16_le --adc-bits 12", integer_beats<std::uint16_t>(1024, 2047.5, false)}})
  {
    CAPTURE(format);
    write_file(workspace.path("a.bin"), bytes);
    auto const input = "@a.bin --dbfs --format " + std::string(format);
    auto const check_level = [&](std::string const& command, char const* pattern) {
      std::smatch match;
      auto const text = workspace.run(command, backend).out;
      REQUIRE(std::regex_search(text, match, std::regex(pattern)));
      CHECK(std::abs(std::stod(match[1]) + 6.02) < 0.03);
    };
    check_level("radar " + input + " --mode fmcw --pulses 16 --samples 64 --csv -",
                "power_dbfs,snr_db\n0,10,-3,([^,]*)");
    check_level("spectrum " + input + " --size 64 --overlap 0", "peak is (.*) dBFS, in bin 10");
    check_level("info " + input + " --levels", "power (.*) dBFS");
  }
}

TEST_CASE("integer samples cross the bus as integers")
{
  need_device();
  Workspace const workspace(1, beat);
  auto const uploaded = [&](std::string const& command, std::size_t frames) {
    write_file(workspace.path("a.cu8"), integer_beats<std::uint8_t>(64, 127.5, true, frames));
    auto const trace = workspace
                           .run(command, {"CLVSIP_BACKEND=opencl", "CLVSIP_TRACE=1",
                                          "CLVSIP_LIMITS=shared_memory=0"})
                           .err;
    std::regex const upload("upload (\\d+) bytes");
    std::size_t bytes = 0;
    for (std::sregex_iterator match(trace.begin(), trace.end(), upload);
         match != std::sregex_iterator(); ++match)
      bytes += std::stoul((*match)[1]);
    return bytes;
  };
  for (std::string const command :
       {"radar @a.cu8 --mode fmcw --pulses 16 --samples 64", "spectrum @a.cu8"})
  {
    CAPTURE(command);
    CHECK(uploaded(command, 12) - uploaded(command, 4) == 8 * pulses * samples * 2);
  }
}
