#include "radar/workspace.hpp"
#include "support/backend.hpp"

using namespace test;
namespace fs = std::filesystem;

TEST_CASE("--csv - prints each frame's detections and nothing else")
{
  std::string const backend = GENERATE("cpu", "opencl");
  Workspace const workspace(2 * pulses * samples, beat);
  auto const outcome = workspace.radar(fmcw("--csv -"), {"CLVSIP_BACKEND=" + backend});
  CHECK(outcome.status == 0);
  CHECK(outcome.err.empty());
  auto const lines = split(outcome.out, '\n');
  REQUIRE(lines.size() == 3);
  CHECK(lines[0] == header);
  // A Hann window of N points sums to (N - 1) / 2, and 20 log10(7.5 x 31.5) is 47.47.
  CHECK(lines[1].starts_with("0,10,-3,47.47,"));
  CHECK(lines[2].starts_with("1,11,-3,47.47,"));
}

TEST_CASE("the table comes with the files, and the radar's parameters add columns")
{
  Workspace const workspace(pulses * samples, beat);
  auto const outcome = workspace.radar(
      fmcw("--slope 1e12 --carrier 1e10 --pulse-interval 1e-4 --csv @out.csv --map @out.png"));
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, has_text("  47.47  ") && has_text("1 detection in 1 frame"));
  auto const lines = split(read_file(workspace.path("out.csv")), '\n');
  REQUIRE(lines.size() == 2);
  CHECK(lines[0] == header + std::string(",range_m,velocity_m_s"));
  CHECK(lines[1].ends_with(",23.421,-28.106"));
  CHECK(read_file(workspace.path("out.png")).starts_with("\x89PNG"));
}

TEST_CASE("a pulse is compressed against its replica, and a rising phase approaches")
{
  Values const barker{1, 1, 1, 1, 1, -1, -1, 1, 1, -1, 1, -1, 1};
  Workspace const workspace(pulses * samples, [&](std::size_t, std::size_t pulse, std::size_t n) {
    return n >= 20 && n < 33 ? barker[n - 20] * phasor(2.0 * pulse / pulses) : 0;
  });
  write_file(workspace.path("h.cf32"), cf32_bytes(barker));
  write_sigmf(workspace.path("h"), R"("core:datatype": "cf32_le")", cf32_bytes(barker));
  std::string const replica = GENERATE("@h.cf32", "@h");

  auto const outcome =
      workspace.radar("@r --mode pulse --pulses 16 --samples 64 --doppler-window none --csv - "
                      "--carrier 1e10 --pulse-interval 1e-4 --replica " +
                      replica);
  auto const lines = split(outcome.out, '\n');
  REQUIRE(lines.size() >= 2);
  // 20 log10(13 x 16)
  CHECK(lines[1].starts_with("0,20,2,46.36,"));
  CHECK(lines[1].ends_with(",2997.925,-18.737"));
}

TEST_CASE("clutter removal and the windows can be turned off")
{
  Workspace const workspace(pulses * samples,
                            [](std::size_t, std::size_t, std::size_t n) { return beat(0, 0, n); });
  CHECK(workspace.radar(fmcw("--csv -")).out == header + std::string("\n"));
  CHECK_THAT(
      workspace.radar(fmcw("--csv - --keep-clutter --range-window none --doppler-window none")).out,
      has_text("\n0,10,0,60.21,"));
}

TEST_CASE("each CFAR rule finds the target at a false-alarm rate")
{
  Workspace const workspace(pulses * samples, beat);
  std::string const rule = GENERATE("ca", "go", "so", "os");
  CHECK_THAT(workspace.radar(fmcw("--csv - --pfa 1e-6 --cfar " + rule)).out,
             has_text("\n0,10,-3,47.47,"));
}

TEST_CASE("the fading end of a correlation raises no false alarms at its start")
{
  Workspace const workspace(400 * pulses * samples, [](auto...) { return Value(); });
  write_file(workspace.path("h.cf32"), cf32_bytes(random_values(48, true)));
  auto const lines = split(workspace
                               .radar("@r --mode pulse --replica @h.cf32 --pulses 16 --samples 64 "
                                      "--doppler-window none --keep-clutter --pfa 1e-4 --csv -")
                               .out,
                           '\n');
  REQUIRE(!lines.empty());
  // About 40 are due. Windows that wrap give several times as many.
  CHECK(lines.size() > 20);
  CHECK(lines.size() < 70);
}

TEST_CASE("an output that is standard output joins what is printed there")
{
  Workspace const workspace(pulses * samples, beat);
  CHECK_THAT(workspace.radar(fmcw("--csv /dev/stdout")).out,
             has_text(header) && has_text("1 detection in 1 frame"));
}

TEST_CASE("a file's text cannot steer the terminal")
{
  Workspace const workspace(1, beat);
  write_sigmf(workspace.path("a"), R"("core:datatype": "ri8", "core:dataset": "a\u001b[2J\u009bé")",
              "");
  check_refusal(workspace.run("info @a"), "a [2J é: cannot open");
}

TEST_CASE("a partial last frame is a warning")
{
  Workspace const workspace(pulses * samples + 100, beat);
  auto const outcome = workspace.radar(fmcw("--csv -"));
  CHECK(outcome.status == 0);
  CHECK(split(outcome.out, '\n').size() == 2);
  CHECK_THAT(outcome.err, has_text("warning") && has_text("100 of 1024"));
}

TEST_CASE("bad input gets one line and a failing status")
{
  Workspace const workspace(pulses * samples, beat);
  write_file(workspace.path("bad.sigmf-meta"), "{\n\"global\"\n");
  write_file(workspace.path("empty.cf32"), "");
  write_file(workspace.path("nan.cf32"), cf32_bytes({poison<Value>()}));
  std::vector<std::pair<std::string, std::string>> const cases{
      {"@none --mode fmcw --pulses 16 --samples 64", "none.sigmf-meta: cannot open"},
      {"@bad --mode fmcw --pulses 16 --samples 64", "not valid JSON"},
      {"@r --mode fmcw --pulses 17 --samples 64", "has 1024 samples"},
      {"@r --mode fmcw --pulses 4294967296 --samples 4294967296", "too few for one frame"},
      {"@r --mode fmcw --pulses 0 --samples 64", "--pulses is \"0\""},
      {"@r --mode fmcw --pulses 4 --samples 4", "no training cells"},
      {"@r --mode fmcw --pulses 16", "--samples is required"},
      {"@r --mode sonar --pulses 16 --samples 64", "fmcw or pulse"},
      {"@r --mode pulse --pulses 16 --samples 64", "needs --replica"},
      {"@r --mode pulse --pulses 16 --samples 64 --replica @empty.cf32", "has no samples"},
      {fmcw("--guard=-1"), "--guard is \"-1\""},
      {fmcw("--threshold-db nan"), "must be a number"},
      {fmcw("--pfa 1"), "from 1e-30 to 0.99"},
      {fmcw("--map -"), "only --csv"},
      {fmcw("--map @m.JPG"), "not .jpg"},
      {"@r --mode pulse --pulses 16 --samples 64 --replica @nan.cf32", "replica is NaN"},
      {fmcw("--pfa 1e-6 --threshold-db 9"), "excludes"},
      {fmcw("--pulse-interval 1e-4"), "--carrier is needed"},
      {fmcw("--map @m.png --map-frame 1"), "last frame is 0"},
      {fmcw("--csv @r.sigmf-data"), "is an input"},
      {fmcw("--map @./r.sigmf-meta"), "is an input"},
      {fmcw("--csv @out --map @out"), "two outputs"},
      {"- --mode pulse --pulses 16 --samples 64 --replica -", "cannot be both"},
      {fmcw("--csv @none/out.csv"), "out.csv: cannot write"},
      {fmcw("--map @none/out.png"), "out.png: cannot write"}};
  for (auto const& [options, cause] : cases)
    check_refusal(workspace.radar(options), cause);
  check_refusal(workspace.radar(fmcw("--csv -"), {"CLVSIP_BACKEND=cuda"}), "opencl");
  check_refusal(workspace.radar(fmcw("--csv -"), {"CLVSIP_BACKEND=auto", "CLVSIP_DEVICE=abacus"}),
                "abacus");
  check_refusal(run_program({"clvsip"}), "a subcommand");
}

TEST_CASE("a frame that is not finite is skipped, with a warning")
{
  Words const backend{GENERATE("CLVSIP_BACKEND=cpu", "CLVSIP_BACKEND=opencl")};
  auto const bad = GENERATE(poison<double>(), std::numeric_limits<double>::infinity(), 1e30);
  Workspace const workspace(3 * pulses * samples,
                            [&](std::size_t frame, std::size_t p, std::size_t n) {
                              return frame == 0 && p == 3 && n == 5 ? bad : beat(frame, p, n);
                            });
  auto const outcome = workspace.radar(fmcw("--csv @out.csv"), backend);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, has_text("2 detections in 2 frames; 1 skipped"));
  CHECK_THAT(outcome.err, has_text("warning") && has_text("frame 0 is skipped"));
  auto const csv = read_file(workspace.path("out.csv"));
  CHECK(csv.starts_with(header + std::string("\n1,11,-3,")));
  CHECK_THAT(csv, has_text("\n2,12,-3,"));

  auto const unmapped = workspace.radar(fmcw("--csv @again.csv --map @m.png"), backend);
  CHECK(unmapped.status == 1);
  CHECK_THAT(unmapped.err, has_text("m.png is not written, because frame 0"));
  CHECK(!fs::exists(workspace.path("m.png")));
  CHECK(read_file(workspace.path("again.csv")) == csv);
}

TEST_CASE("a run with no finished frame leaves the old CSV, and no draft")
{
  Workspace const workspace(2 * pulses * samples, [](auto...) { return poison<Value>(); });
  write_file(workspace.path("out.csv"), "old");
  auto const outcome = workspace.radar(fmcw("--csv @out.csv"));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, has_text("every frame was skipped"));
  CHECK(read_file(workspace.path("out.csv")) == "old");
  CHECK(std::distance(fs::directory_iterator(workspace.path("")), {}) == 3);
}

TEST_CASE("--map writes the levels for .npy, and of real sweeps the positive ranges")
{
  Workspace const workspace(1, beat);
  std::vector<float> sweeps;
  for (std::size_t i = 0; auto const noise : random_values(pulses * samples, false, -1e-3, 1e-3))
  {
    sweeps.push_back((2. * beat(0, i / samples, i % samples) + noise).real());
    ++i;
  }
  write_sigmf(workspace.path("r"), R"("core:datatype": "rf32_le")", bytes_of(sweeps));
  auto const lines = split(workspace.radar(fmcw("--csv - --map @m.NPY")).out, '\n');
  REQUIRE(lines.size() == 2);
  CHECK(lines[1].starts_with("0,10,-3,47.47,"));
  auto const levels = clvsip::read_npy<vsip::Matrix<float>>(workspace.path("m.NPY"));
  REQUIRE(std::pair(levels.size(0), levels.size(1)) == std::pair(pulses, samples / 2 + 1));
  CHECK(std::abs(levels.get(pulses / 2 - 3, 10) - 47.47) < 0.01);
}

TEST_CASE("each format gives the same detections, from a file or from standard input")
{
  Workspace const workspace(2 * pulses * samples, beat);
  auto const data = read_file(workspace.path("r.sigmf-data"));
  auto const expected = workspace.radar(fmcw("--csv -")).out;
  std::string const frames = " --mode fmcw --pulses 16 --samples 64 --csv -";
  auto const array = npy_file("<c8", "(2, 1, 16, 64)", data);
  write_file(workspace.path("a.npy"), array);
  CHECK(workspace.radar("@a.npy" + frames).out == expected);
  CHECK(workspace.run_with_input("radar -" + frames, array).out == expected);

  auto const bare = "radar - --format cf32" + frames;
  auto const partial = workspace.run_with_input(bare, data + data.substr(0, 803));
  CHECK(partial.status == 0);
  CHECK(partial.out == expected);
  CHECK_THAT(partial.err, has_text("standard input") && has_text("100 of 1024"));
  check_refusal(workspace.run_with_input(bare, data.substr(0, 800)), "too few for one frame");
  check_refusal(workspace.run_with_input("radar -" + frames, data), "--format");

  auto const pulsed = "radar @r --mode pulse --pulses 16 --samples 64 --replica ";
  write_file(workspace.path("h.cf32"), data.substr(0, 80));
  auto const piped =
      workspace.run_with_input(pulsed + std::string("- --replica-format cf32"), data.substr(0, 80));
  CHECK(piped.status == 0);
  CHECK(piped.out == workspace.run(pulsed + std::string("@h.cf32")).out);
}

TEST_CASE("info describes a recording, and counts the samples of a pipe")
{
  Workspace const workspace(2000, beat);
  CHECK_THAT(workspace.run("info @r --levels").out,
             has_text("cf32_le") && has_text("Samples      2000\n") &&
                 has_text("Duration     0.002 s\n") && has_text("0.00 dB"));
  auto const piped = workspace.run_with_input("info - --format cs16 --channels 2", "12345678abc");
  CHECK_THAT(piped.out, has_text("Samples      1\n"));
  CHECK_THAT(piped.err, has_text("cut short"));
}

TEST_CASE("spectrum finds a tone, and a spectrogram merges segments to fit its rows")
{
  Words const backend{GENERATE("CLVSIP_BACKEND=cpu", "CLVSIP_BACKEND=opencl")};
  // Each frame has a tone of its own, in bin 10 + frame of 64.
  Workspace const workspace(5 * pulses * samples, beat);
  std::string const segments = "spectrum @r --size 64 --overlap 0 --window none ";
  auto const mean = split(workspace.run(segments + "--csv - --png @s.png", backend).out, '\n');
  REQUIRE(mean.size() == 65);
  CHECK(mean[0] == "bin,frequency_hz,power_db");
  CHECK(mean[1].starts_with("-32,-500000,"));
  // 10 log10(64^2 / 5)
  CHECK(mean[1 + 32 + 12] == "12,187500,29.13");
  CHECK(read_file(workspace.path("s.png")).starts_with("\x89PNG"));

  auto const outcome =
      workspace.run(segments + "--spectrogram --rows 3 --npy @s.npy --csv @s.csv", backend);
  CHECK_THAT(outcome.out, has_text("80 segments of 64 samples, in 3 rows of 32") &&
                              has_text("36.12 dB, in bin 14 (218750 Hz) of row 2"));
  auto const levels = clvsip::read_npy<vsip::Matrix<float>>(workspace.path("s.npy"));
  REQUIRE(levels.size() == 3 * samples);
  CHECK(std::abs(levels.get(1, 32 + 12) - 33.11) < 0.01);
  CHECK_THAT(read_file(workspace.path("s.csv")), has_text("\n2048,0.002048,13,203125,33.11\n"));
}

TEST_CASE("spectrum refuses what it cannot compute, and warns of retuning")
{
  Workspace const workspace(2000, beat);
  write_file(workspace.path("nan.cf32"), cf32_bytes(Values(1024, poison<Value>())));
  std::vector<std::pair<std::string, std::string>> const cases{
      {"@r --size 2048", "too few for one segment"},
      {"@r --overlap 1024", "less than --size"},
      {"@r --samples 256", "--size"},
      {"@r --channel 1", "last channel is 0"},
      {"@r --spectrogram --rows 99999", "the limit"},
      {"@r --npy @r.sigmf-data", "is an input"},
      {"@r --png @none/s.png", "cannot write"},
      {"@nan.cf32", "NaN"}};
  for (auto const& [options, cause] : cases)
    check_refusal(workspace.run("spectrum " + options), cause);

  write_sigmf(workspace.path("hop"), R"("core:datatype": "ri8")", std::string(8, 1),
              R"({"core:frequency": 1}, {"core:sample_start": 4, "core:frequency": 2})");
  auto const real = workspace.run("spectrum @hop --size 8 --csv -");
  CHECK(split(real.out, '\n').size() == 1 + 5);
  CHECK_THAT(real.err, has_text("frequency changes at sample 4"));
}

TEST_CASE("devices says where work runs")
{
  need_device();
  clvsip::Scoped_backend const opencl(Backend::opencl);
  auto const chosen = clvsip::chosen_device().value();
  CHECK_THAT(run_program({"clvsip", "devices"}, {"CLVSIP_BACKEND=opencl"}).out,
             has_text("* " + std::to_string(chosen.index) + "  " + chosen.name));
  CHECK_THAT(run_program({"clvsip", "devices"}, {"CLVSIP_BACKEND=cpu"}).out,
             has_text("CPU backend") && !has_text("* "));

  Scratch_directory const no_drivers;
  auto const bare = run_program({"clvsip", "devices"},
                                {"OCL_ICD_VENDORS=" + no_drivers.path().string(),
                                 "OCL_ICD_FILENAMES=", "CLVSIP_BACKEND=auto", "CLVSIP_DEVICE="});
  CHECK(bare.status == 0);
  CHECK_THAT(bare.out, has_text("no OpenCL platform"));
  CHECK(run_program({"clvsip", "--version"}).out.starts_with("clvsip "));
}
