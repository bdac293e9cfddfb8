#include "bench/results.hpp"
#include "tool/results.hpp"

#include <set>

using namespace test;
namespace fs = std::filesystem;

namespace
{

Outcome bench(Words arguments, Words const& environment = {"CLVSIP_BACKEND=opencl"})
{
  arguments.insert(arguments.begin(), {"clvsip", "bench"});
  return run_program(arguments, environment);
}

std::set<std::string> files_in(fs::path const& directory)
{
  std::set<std::string> names;
  for (auto const& entry : fs::directory_iterator(directory))
    names.insert(entry.path().filename());
  return names;
}

} // namespace

TEST_CASE("with no device, bench gives the CPU's figures for every kind of work")
{
  Scratch_directory const scratch;
  Scratch_directory const no_drivers;
  auto const plots = scratch.path() / "new" / "plots";
  auto const outcome = bench({"--max-size", "5000", "--json", plots / "r.json", "--plots", plots},
                             {"OCL_ICD_VENDORS=" + no_drivers.path().string(),
                              "OCL_ICD_FILENAMES=", "CLVSIP_BACKEND=auto", "CLVSIP_DEVICE="});
  REQUIRE(outcome.status == 0);
  CHECK(outcome.err.empty()); // progress is for terminals
  CHECK_THAT(outcome.out, has_text("Device: none") && !has_text("speed-up"));
  CHECK(files_in(plots) == std::set<std::string>{"r.json", "vector.svg", "matrix.svg",
                                                 "reduction.svg", "fir.svg", "fft.svg",
                                                 "fir-speedup.svg"});
  CHECK_THAT(read_file(plots / "fir-speedup.svg"),
             has_text("CPU backend against plain scalar loop") && has_text("1024 taps"));

  auto const results = read_json(plots / "r.json");
  CHECK(results.at("format") == "clvsip-bench");
  CHECK(results.at("format_version") == 1);
  CHECK(results.at("device").is_null());
  std::set<std::string> kinds;
  for (auto const& sweep : results.at("sweeps"))
  {
    kinds.insert(sweep.at("kind").get<std::string>());
    std::vector<std::size_t> sizes;
    for (auto const& point : sweep.at("points"))
    {
      sizes.push_back(point.at("size"));
      CHECK(point.at("buffer_sets") == 1);
      CHECK(point.at("cpu_seconds").is_number());
      CHECK(point.at("scalar_loop_seconds").is_number() == (sweep.at("kind") == "fir"));
      CHECK(point.at("device").is_null());
      CHECK(point.at("fell_back") == false);
    }
    CHECK(sizes == std::vector<std::size_t>{256, 1024, 4096});
  }
  CHECK(kinds == std::set<std::string>{"vector", "matrix", "reduction", "fir", "fft"});
}

TEST_CASE("bench names the device, gives its three times, and marks what it compiled")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "r.json";
  for (bool const is_cold : {true, false})
  {
    auto const outcome =
        bench({"reduction", "--max-size", "256", "--json", file, "--plots", scratch.path()},
              {"CLVSIP_BACKEND=opencl", "CLVSIP_CACHE_DIR=" + (scratch.path() / "c").string()});
    REQUIRE(outcome.status == 0);
    CHECK(occurrences(outcome.out, "crossover:") == 2);
    CHECK(occurrences(outcome.out, "* |\n") == (is_cold ? 2 : 0));

    auto const results = read_json(file);
    std::string const device = results.at("device").at("name");
    CHECK_THAT(outcome.out, has_text("Device: " + device));
    CHECK_THAT(read_file(scratch.path() / "reduction.svg"), has_text("Device: " + device));
    REQUIRE(results.at("sweeps").size() == 2);
    auto const& times = results["sweeps"][0].at("points").at(0).at("device");
    for (auto const* time : {"resident_seconds", "with_transfer_seconds", "first_call_seconds"})
      CHECK(times.at(time).is_number());
    CHECK((times.at("programs_compiled") != 0) == is_cold);
  }
}

TEST_CASE("bench draws the device's FIR speed-up against both baselines")
{
  // The times are made up, since long filters take a device seconds to compile.
  auto sweeps = tool::plan_sweeps(Words{"fir"}, 256);
  for (auto& sweep : sweeps)
    sweep.points = {{256, 1, 2e-6, 8e-6, tool::Device_times{1e-6, 4e-6, 1, 0}}};
  measure::Machine machine;
  machine.device.emplace();

  auto const figure = tool::plot_of("fir-speedup", sweeps, machine);
  measure::Series speed_ups;
  for (auto const& panel : figure.panels)
    speed_ups.push_back(panel.series.at(0).at(0));
  CHECK(speed_ups == measure::Series{8, 2, 2, 0.5});
  auto const plot = to_svg(figure);
  CHECK_THAT(plot, has_text("resident against plain scalar loop") &&
                       has_text("resident against CPU backend"));
  CHECK(occurrences(plot, "<circle") == 16); // four tap counts in four panels
}

TEST_CASE("bench refuses bad arguments and paths before it measures")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "file";
  write_file(file, "kept");

  check_refusal(bench({"sort"}), 2, "reduction");
  for (auto const* size : {"255", "268435457", "1e6", "-4", "many"})
    check_refusal(bench({"--max-size", size}), 2, "256 to 268435456");
  check_refusal(bench({"--json", scratch.path() / "missing" / "r.json"}), 1, "r.json");
  check_refusal(bench({"--json", file, "--plots", file}), 1, "cannot make the directory");
  check_refusal(bench({"--json", file}, {"CLVSIP_BACKEND=opencl", "CLVSIP_DEVICE=no such"}), 1,
                "CLVSIP_DEVICE");
  CHECK(read_file(file) == "kept");
  CHECK(files_in(scratch.path()) == std::set<std::string>{"file"});
}
