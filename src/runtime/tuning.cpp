#include "runtime/tuning.hpp"

#include "support/launch_shapes.hpp"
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

void require_for(json const& file, clvsip::Device_info const& device)
{
  if (member(file, "format_version") != format_version)
    throw std::runtime_error(fmt::format("its format_version is not {}", format_version));
  if (member(file, "device") != device.name)
    throw std::runtime_error("it is for another device");
}

Launch_shapes shapes_in(json const& file)
try
{
  Launch_shapes shapes;
  auto const stored = file.find("launch_shapes");
  if (stored == file.end())
    return shapes;
  for (auto const& [name, value] : stored->items())
  {
    if (!value.is_number_integer())
      throw std::runtime_error(fmt::format("its \"{}\" is not a whole number", name));
    require_knob(name, shapes[name] = value);
  }
  return shapes;
}
catch (std::invalid_argument const& error)
{
  throw std::runtime_error(error.what());
}

Rates rates_in(json const& file, int threads)
{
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
    auto const stored = parse(file);
    require_for(stored, device);
    // They hold for any number of threads.
    tuning.status.launch_shapes = shapes_in(stored);
    tuning.rates = rates_in(stored, threads);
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
  static constinit std::atomic<std::pair<std::string, Tuning> const*> latest;
  auto const* known = latest.load();
  if (!known || known->first != device.name)
  {
    auto tuning = read_tuning(settings().tuning_file, device, max_threads());
    auto& status = tuning.status;
    status.launch_shapes = settings().launch_shapes.value_or(status.launch_shapes);
    if (!status.problem.empty())
      trace([&] { return fmt::format("ignore {}: {}", status.file, status.problem); });
    latest = known = new std::pair(device.name, std::move(tuning));
  }
  return known->second;
}

} // namespace vsip::impl
