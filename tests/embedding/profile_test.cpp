#include "support/backend.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <nlohmann/json.hpp>

#include <map>

using namespace test;
using nlohmann::json;

namespace
{

struct Profiled
{
  Outcome outcome;
  /// By category.
  std::map<std::string, std::vector<json>> events;
};

Profiled profile(std::string const& scenario, std::string const& backend)
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "a \"trace\".json";
  Profiled run{run_program({"probe", scenario}, {"CLVSIP_PROFILE=" + file.string(), backend,
                                                 "CLVSIP_LIMITS=shared_memory=0"}),
               {}};
  REQUIRE(run.outcome.status == 0);
  for (auto const trace = json::parse(read_file(file)); auto const& event : trace.at("traceEvents"))
    if (event.at("ph") == "X")
      run.events[event.at("cat")].push_back(event);
  return run;
}

double end_of(json const& event)
{
  return event.at("ts").get<double>() + event.at("dur").get<double>();
}

} // namespace

TEST_CASE("a profile has the builds, kernels and transfers, in their order")
{
  auto run = profile("long", "CLVSIP_BACKEND=opencl");
  auto& kernels = run.events["kernel"];
  REQUIRE(kernels.size() >= 3);
  auto const& last = kernels.back();
  CHECK(last.at("name") == "fft + ifft of 2 x 65536, 3 statements (3 of 3)");
  CHECK(last.at("dur") > 0);
  CHECK(end_of(kernels.end()[-2]) <= last.at("ts").get<double>() + 0.001);
  CHECK(end_of(run.events.at("build").back()) <= end_of(last));

  auto const& download = run.events.at("transfer").back();
  CHECK(download.at("name") == "download");
  CHECK(download.at("args").at("bytes") == 8);
  CHECK(end_of(last) <= end_of(download));
  CHECK_THAT(run.outcome.err,
             has_text("kernel    fft + ifft of 2 x 65536, 3 statements (1 of 3)\n"));
}

TEST_CASE("a profile counts every call, and has the CPU backend's tasks")
{
  auto const many = profile("scalar", "CLVSIP_BACKEND=opencl");
  CHECK(std::ranges::count(many.events.at("kernel"), "map of 1000, 1 statement",
                           [](json const& event) { return event.at("name"); }) == 1000);
  CHECK_THAT(many.outcome.err, has_text("\n      1000 "));
  CHECK(profile("large", "CLVSIP_BACKEND=cpu").events.at("cpu").size() == 1);
}

TEST_CASE("a profile is whole when work is pending at exit, and after a fork")
{
  need_device();
  CHECK(profile("exit", "CLVSIP_BACKEND=opencl").events.at("kernel").back().at("name") ==
        "map of 1024, 1 statement");
  CHECK(profile("fork", "CLVSIP_BACKEND=opencl").events.count("cpu") == 0);
}

TEST_CASE("a profile that cannot be written says so")
{
  auto const missing = run_program({"probe", "small"}, {"CLVSIP_PROFILE=/no/such/folder/p.json"});
  CHECK(missing.status == 1);
  CHECK_THAT(missing.err, has_text("CLVSIP_PROFILE is \"/no/such/folder/p.json\", which cannot"));
  CHECK_THAT(run_program({"probe", "small"}, {"CLVSIP_PROFILE=/dev/full"}).err,
             has_text("is incomplete: No space left"));
}
