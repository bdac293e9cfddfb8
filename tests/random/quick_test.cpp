// A fixed set of random programs. Each setting is read once, so each run is a process.

#include "support/backend.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <clvsip/control.hpp>

#include <sstream>

using namespace test;

namespace
{

/// One of each kind, chosen so that they fuse and yet need few kernels.
constexpr char const* device_phrases = "0:18";
/// Few, since each needs kernels of its own. The CPU backend has the rest.
constexpr char const* device_loops = "0:16";

/// It names the device, or `auto` would pass over one that is not a GPU.
std::string device_setting()
{
  need_device();
  clvsip::Scoped_backend const scope(clvsip::Backend::opencl);
  return "CLVSIP_DEVICE=" + std::to_string(clvsip::chosen_device().value().index);
}

/// Returns the trace. The settings leave nothing to the environment that the checks depend on.
std::string run_programs(std::vector<std::string> arguments, std::vector<std::string> settings)
{
  arguments.insert(arguments.begin(), {"random_programs", "--shrink", "5"});
  settings.insert(settings.begin(), {"CLVSIP_TRACE=1", "CLVSIP_FUSION=on", "CLVSIP_LIMITS="});
  auto const outcome = run_program(arguments, settings);
  INFO(outcome.out);
  REQUIRE(outcome.status == 0);
  return outcome.err;
}

/// How many of the tasks that start with those words did several statements.
int count_fused(std::string const& trace, std::string const& verb, std::string const& task)
{
  auto const start = "clvsip: " + verb + ' ' + task + ' ';
  int count = 0;
  std::istringstream lines(trace);
  for (std::string line; std::getline(lines, line);)
    count += line.starts_with(start) && line.find(" statements on ") != line.npos;
  return count;
}

void check_fusion(std::string const& trace, std::string const& verb, std::string const& fusion)
{
  for (std::string const task : {"map", "reduce", "fft", "ifft", "fft + ifft", "fir", "iir"})
  {
    CAPTURE(verb, task);
    CHECK((count_fused(trace, verb, task) != 0) == (fusion == "on"));
  }
}

void check_batching(std::string const& trace, std::string const& verb)
{
  for (auto const& line :
       std::vector<std::string>{"batch a loop", verb + " recurrence", "run a loop of"})
  {
    CAPTURE(line);
    CHECK(trace.find("clvsip: " + line) != trace.npos);
  }
}

} // namespace

TEST_CASE("random programs of any phrases agree with the model on the CPU backend")
{
  std::string const fusion = GENERATE("on", "off");
  CAPTURE(fusion);
  std::vector<std::string> const arguments{"--seeds", "0:100", "--loops", "0", "--backends", "cpu"};
  check_fusion(run_programs(arguments, {"CLVSIP_FUSION=" + fusion}), "run", fusion);
  // Tracing turns some statements into tasks that would otherwise run at once.
  run_programs({"--seeds", "0:60", "--backends", "cpu"},
               {"CLVSIP_FUSION=" + fusion, "CLVSIP_TRACE=0"});
}

TEST_CASE("random loops agree with the model on the CPU backend")
{
  check_batching(run_programs({"--seeds", "0:120", "--loops", "100", "--backends", "cpu"}, {}),
                 "run");
}

TEST_CASE("random loops agree with the model on the device, and when the backend switches")
{
  check_batching(run_programs({"--seeds", "0:10", "--phrases", device_loops, "--loops", "100",
                               "--backends", "opencl,switching"},
                              {"CLVSIP_LIMITS=shared_memory=0", device_setting()}),
                 "launch");
}

TEST_CASE("random programs agree with the model on the device, and when the backend switches")
{
  std::string const limits = GENERATE("shared_memory=0", "");
  std::string const fusion = GENERATE("on", "off");
  CAPTURE(limits, fusion);
  auto const trace =
      run_programs({"--seeds", "0:30", "--phrases", device_phrases, "--loops", "0", "--backends",
                    "opencl,switching"},
                   {"CLVSIP_FUSION=" + fusion, "CLVSIP_LIMITS=" + limits, device_setting()});
  check_fusion(trace, "launch", fusion);
  if (!limits.empty())
    for (auto const* transfer :
         {"a task reads it", "the host reads it", "get", "release", "the host writes much of it",
          "the program may read it through a reference"})
    {
      CAPTURE(transfer);
      CHECK(trace.find(std::string(": ") + transfer + '\n') != trace.npos);
    }
}
