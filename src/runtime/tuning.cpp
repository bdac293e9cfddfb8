#include "runtime/tuning.hpp"

#include "support/thread_pool.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

namespace vsip::impl
{
namespace
{

using nlohmann::json;
namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr std::uintmax_t max_file_bytes = 1 << 16;

json const& member(json const& object, char const* name)
{
  if (!object.is_object() || !object.contains(name))
    throw std::runtime_error(fmt::format("it lacks \"{}\"", name));
  return object[name];
}

double nanoseconds(json const& object, char const* name)
{
  constexpr double most = 1e12;
  auto const& value = member(object, name);
  if (!value.is_number() || value.get<double>() < 0 || value.get<double>() > most)
    throw std::runtime_error(fmt::format("its \"{}\" is not a time in nanoseconds", name));
  return value;
}

json parse(fs::path const& file)
{
  if (!fs::is_regular_file(file) || fs::file_size(file) > max_file_bytes)
    throw std::runtime_error(fmt::format("it is not a file of up to {} bytes", max_file_bytes));
  std::ifstream stream(file, std::ios::binary);
  if (!stream)
    throw std::runtime_error("it cannot be read");
  try
  {
    return json::parse(stream);
  }
  catch (json::exception const&)
  {
    throw std::runtime_error("it is not JSON");
  }
}

Rates rates_in(json const& file, clvsip::Device_info const& device, int threads)
{
  if (member(file, "format_version") != format_version)
    throw std::runtime_error(fmt::format("its format_version is not {}", format_version));
  if (member(file, "device") != device.name)
    throw std::runtime_error("it is for another device");
  if (member(file, "threads") != threads)
    throw std::runtime_error("it is for another number of threads");

  auto const& times = member(file, "nanoseconds");
  Rates rates{.speeds = {},
              .launch = nanoseconds(times, "launch"),
              .transfer = nanoseconds(times, "transfer"),
              .pageable_byte = nanoseconds(times, "pageable_byte"),
              .pinned_byte = nanoseconds(times, "pinned_byte"),
              .threads = threads};
  for (std::size_t kind = 0; kind != rates.speeds.size(); ++kind)
  {
    auto const& speed = member(times, cost_class_names.at(kind));
    rates.speeds[kind] = {nanoseconds(speed, "one_thread"), nanoseconds(speed, "all_threads"),
                          nanoseconds(speed, "device")};
  }
  return rates;
}

} // namespace

Tuning read_tuning(std::string const& file, clvsip::Device_info const& device, int threads)
{
  Tuning tuning{default_rates(threads, device.shares_memory), {.file = file}};
  try
  {
    if (!fs::exists(file))
      return tuning;
    tuning.rates = rates_in(parse(file), device, threads);
    tuning.status.in_use = true;
  }
  catch (std::runtime_error const& error)
  {
    tuning.status.problem = error.what();
  }
  return tuning;
}

Tuning const& tuning_for(clvsip::Device_info const& device)
{
  // Never destroyed, and replaced only if the application brings a device of its own.
  static constinit std::atomic<std::pair<clvsip::Device_info const*, Tuning> const*> latest;
  auto const* known = latest.load();
  if (!known || known->first != &device)
  {
    latest = known =
        new std::pair(&device, read_tuning(settings().tuning_file, device, max_threads()));
    if (auto const& status = known->second.status; !status.problem.empty())
      trace([&] { return fmt::format("ignore {}: {}", status.file, status.problem); });
  }
  return known->second;
}

} // namespace vsip::impl
