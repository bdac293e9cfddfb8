#include "construction.hpp"

#include "measure/library_job.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace versus
{
namespace
{

using nlohmann::json;

/// With clVSIP's cache and the drivers' own all under `caches`.
json run_child(std::size_t length, std::filesystem::path const& caches)
{
  Words environment;
  for (auto const* variable :
       {"CLVSIP_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR", "XDG_CACHE_HOME"})
  {
    std::filesystem::create_directories(caches / variable);
    environment.push_back(fmt::format("{}={}", variable, (caches / variable).string()));
  }
  auto report = json::parse(
      Process({this_program(), "--construct", fmt::to_string(length)}, environment).read_line());
  if (report.contains("failure"))
    throw std::runtime_error(report["failure"].get<std::string>());
  return report;
}

json construct(std::size_t length)
{
  auto const problem = measure::pose({measure::Operation::fft, 1, length});
  measure::start_device();
  auto const compiled = [start = clvsip::stats().program_builds] {
    return clvsip::stats().program_builds - start;
  };

  measure::Job job;
  auto const seconds = measure::seconds_of([&] {
    job = measure::library_job(problem).resident;
    clvsip::sync();
  });
  auto const by_constructor = compiled();
  job.batch(1);
  if (compiled() != by_constructor)
    throw std::runtime_error("the constructor left a program for the first call to compile");
  return {{"seconds", seconds},
          {"compiled", by_constructor != 0},
          {"relative_error", measure::Answer(problem).check(job)}};
}

} // namespace

Result Construction_timer::measure(std::size_t length, Timing timing)
{
  bool const is_cold = timing == Timing::cold_construction;
  auto const caches = caches_.path() / fmt::to_string(length);
  if (is_cold)
    std::filesystem::remove_all(caches);
  else if (!std::filesystem::exists(caches))
    run_child(length, caches);

  auto const report = run_child(length, caches);
  if (!is_cold && report.at("compiled"))
    throw std::runtime_error("the disk cache did not have the program");
  return {Result::Status::measured, report.at("seconds"), report.at("relative_error")};
}

void construct_and_report(std::size_t length)
try
{
  fmt::print("{}\n", construct(length).dump());
}
catch (std::exception const& error)
{
  fmt::print("{}\n", json{{"failure", error.what()}}.dump());
}

} // namespace versus
