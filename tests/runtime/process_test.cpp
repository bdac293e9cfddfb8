// What a process decides once: its settings, its device and its disk cache.

#include "support/backend.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"
#include "support/reference.hpp"

#include <future>
#include <iterator>
#include <sstream>

using namespace test;
namespace fs = std::filesystem;

namespace
{

using Variables = std::vector<std::string>;

/// Runs programs/probe.cpp, on the device unless `variables` say otherwise.
Outcome probe(std::string const& scenario, Variables variables = {})
{
  variables.insert(variables.begin(), {"CLVSIP_BACKEND=opencl", "CLVSIP_TUNING=/no/such/file"});
  return run_program({"probe", scenario}, variables);
}

void check_quiet_success(Outcome const& outcome, std::string const& text)
{
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, has_text(text));
  CHECK(outcome.err.empty());
}

std::array<std::pair<char const*, int>, 2> const launches_for_each_task{
    {{"CLVSIP_BACKEND=cpu", 0}, {"CLVSIP_BACKEND=opencl", 1}}};

std::string cache_in(fs::path const& directory) { return "CLVSIP_CACHE_DIR=" + directory.string(); }

} // namespace

TEST_CASE("with no OpenCL platform, everything runs on the CPU")
{
  Scratch_directory const no_vendors;
  auto const without_opencl = [&](char const* backend) {
    return probe("large", {backend, "CLVSIP_DEVICE=", "OCL_ICD_FILENAMES=",
                           "OCL_ICD_VENDORS=" + no_vendors.path().string()});
  };
  check_quiet_success(without_opencl("CLVSIP_BACKEND=auto"),
                      "result=2 launches=0 builds=0 fallbacks=0");
  auto const forced = without_opencl("CLVSIP_BACKEND=opencl");
  CHECK(forced.status == 1);
  CHECK_THAT(forced.err, has_text("there is no OpenCL device"));
}

TEST_CASE("auto sends only large work to the device, and small work never looks for one")
{
  need_device();
  check_quiet_success(
      probe("large", {"CLVSIP_BACKEND=auto", "CLVSIP_DEVICE=0", "CLVSIP_THREADS=1"}),
      "result=2 launches=1 ");
  check_quiet_success(probe("small", {"CLVSIP_BACKEND=auto", "CLVSIP_DEVICE=no such device"}),
                      "result=2 launches=0 ");
  CHECK_THAT(probe("large", {"CLVSIP_BACKEND=auto", "CLVSIP_DEVICE=no such device"}).err,
             has_text("matches no OpenCL device"));
}

TEST_CASE("auto looks for a device for brief work only when it comes again")
{
  need_device();
  check_quiet_success(
      probe("many_lengths", {"CLVSIP_BACKEND=auto", "CLVSIP_DEVICE=no such device"}),
      "result=2 launches=0 ");
  auto const repeated = probe("one_length", {"CLVSIP_BACKEND=auto", "CLVSIP_DEVICE=0",
                                             "CLVSIP_THREADS=1", "CLVSIP_TRACE=1"});
  CHECK_THAT(repeated.out, has_text("result=2 "));
  CHECK_THAT(repeated.err, has_text("brief work that has not come before"));
  CHECK_THAT(repeated.err, has_text("launch fft of 20001"));
}

TEST_CASE("the settings choose fusion, and an unknown FFT engine is refused")
{
  check_quiet_success(probe("small"), "result=2 launches=1 ");
  check_quiet_success(probe("small", {"CLVSIP_FUSION=off"}), "result=2 launches=3 ");
  CHECK_THAT(probe("small", {"CLVSIP_FFT=fftw"}).err, has_text("must be one of: generated, clfft"));
}

TEST_CASE("a long fast convolution shares a kernel between its transforms")
{
  check_quiet_success(probe("long"), "result=2 launches=3 ");
}

#ifdef TEST_WITH_CLFFT
TEST_CASE("clFFT fuses nothing")
{
  // Two transforms, and a map before, between and after them.
  check_quiet_success(
      probe("small", {"CLVSIP_FFT=clfft", "POCL_KERNEL_CACHE=0", "CUDA_CACHE_DISABLE=1"}),
      "result=2 launches=5 ");
}

TEST_CASE("the generated transforms agree with clFFT's")
{
  auto const spectra = [](std::string const& engine) {
    auto const outcome = probe("spectra", {"CLVSIP_FFT=" + engine});
    check_quiet_success(outcome, "fallbacks=0");
    std::istringstream lines(outcome.out);
    return Values(std::istream_iterator<Value>(lines), {});
  };
  auto const ours = spectra("generated");
  REQUIRE(ours.size() > 1000);
  auto const difference = relative_error(ours, spectra("clfft"));
  CHECK(difference < 1e-6);
  CHECK(difference > 0);
}
#else
TEST_CASE("a build without clFFT refuses it")
{
  need_device();
  CHECK_THAT(probe("small", {"CLVSIP_FFT=clfft"}).err, has_text("built without clFFT"));
}
#endif

TEST_CASE("the trace says what ran where, and why")
{
  Scratch_directory const cache;
  auto const fused =
      probe("small", {"CLVSIP_TRACE=1", "CLVSIP_LIMITS=shared_memory=0", cache_in(cache.path())})
          .err;
  CHECK_THAT(fused, has_text("clvsip: build fft + ifft of 4 x 64, 3 statements for "));
  CHECK_THAT(fused, has_text("clvsip: launch fft + ifft of 4 x 64, 3 statements on "));
  CHECK_THAT(fused, has_text("clvsip: download 2048 bytes from "));

  auto const refused = probe("double", {"CLVSIP_TRACE=1", "CLVSIP_LIMITS=fp64=0"});
  CHECK_THAT(refused.out, has_text("result=1000 launches=0 builds=0 fallbacks=1"));
  CHECK_THAT(refused.err, has_text("to the CPU backend: the device has no double precision"));

  auto const opaque = probe("opaque", {"CLVSIP_TRACE=1"});
  CHECK_THAT(opaque.out, has_text("result=1000 launches=0"));
  for (std::string const call : {"assignment", "sumval"})
    CHECK_THAT(
        opaque.err,
        has_text("run " + call + " of 1000 in a loop on the host: no backend has that value type"));
}

TEST_CASE("a program is built once, and again if its cache entry is damaged")
{
  Scratch_directory const scratch;
  auto const cache = scratch.path() / "new" / "cache";
  auto const check_builds = [&](int builds) {
    check_quiet_success(probe("scalar", {cache_in(cache)}),
                        "result=1999 launches=1000 builds=" + std::to_string(builds));
  };
  check_builds(1);
  check_builds(0);
  CHECK(fs::status(cache).permissions() == fs::perms::owner_all);

  for (std::size_t const halves_left : {2, 1, 0})
  {
    for (auto const& entry : fs::directory_iterator(cache))
    {
      auto content = read_file(entry);
      content.back() ^= 1;
      write_file(entry, content.substr(0, content.size() * halves_left / 2));
    }
    check_builds(1);
  }
  check_builds(0);
}

TEST_CASE("a cache that cannot be written is no error")
{
  Scratch_directory const scratch;
  write_file(scratch.path() / "file", "");
  check_quiet_success(probe("scalar", {cache_in(scratch.path() / "file" / "cache")}),
                      "result=1999");
}

TEST_CASE("processes may fill one cache at the same time")
{
  need_device();
  Scratch_directory const cache;
  std::array<std::future<Outcome>, 8> runs;
  for (auto& run : runs)
    run = std::async(std::launch::async, probe, "scalar", Variables{cache_in(cache.path())});
  for (auto& run : runs)
    check_quiet_success(run.get(), "result=1999");
  // The program, that of its family's check, and the verdict.
  CHECK(std::distance(fs::directory_iterator(cache.path()), {}) == 3);
}

TEST_CASE("a program may end with work pending, fork, or start its threads with a cold cache")
{
  auto const [backend, launches] = GENERATE(from_range(launches_for_each_task));
  CAPTURE(backend);
  auto const after = [each = launches](int tasks) {
    return "launches=" + std::to_string(tasks * each) + ' ';
  };
  // What outlives the driver cannot be released.
  auto const* const leaking = "LSAN_OPTIONS=detect_leaks=0";
  check_quiet_success(probe("exit", {backend, leaking}), after(1));
  check_quiet_success(probe("fork", {backend}), "result=2 " + after(3));
  Scratch_directory const cold;
  check_quiet_success(probe("late", {backend, leaking, cache_in(cold.path())}), "sum=7000");
  check_quiet_success(probe("threads", {backend, cache_in(cold.path())}), "result=16 " + after(8));
}

TEST_CASE("the locales of C and C++ may have a decimal comma, and are left as they are")
{
  Scratch_directory const scratch;
  auto const& folder = scratch.path();
  write_file(folder / "definition",
             "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  run_program({"/usr/bin/env", "localedef", "-c", "-i", folder / "definition", folder / "comma"});
  bool const has_locale = fs::exists(folder / "comma" / "LC_NUMERIC");
  if (!has_locale)
    WARN("localedef cannot make a locale here, so only that of C++ has a decimal comma");

  auto const [backend, launches] = GENERATE(from_range(launches_for_each_task));
  auto const outcome = probe(
      "locale", {backend, cache_in(folder / "cache"), "LOCPATH=" + folder.string(),
                 "CLVSIP_LIMITS=", "LC_ALL=", has_locale ? "LC_NUMERIC=comma" : "LC_NUMERIC=C"});
  check_quiet_success(outcome, std::string(has_locale ? "point=," : "point=.") +
                                   " result=2 launches=" + std::to_string(launches) + ' ');
}

TEST_CASE("OpenMP threads may write different rows of one matrix")
{
  check_quiet_success(probe("rows", {"CLVSIP_BACKEND=opencl"}), "result=0 ");
}
