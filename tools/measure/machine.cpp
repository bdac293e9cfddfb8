#include "measure/machine.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <fstream>

namespace measure
{
namespace
{

std::string processor_name()
{
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);)
    if (auto const colon = line.find(": "); line.starts_with("model name") && colon != line.npos)
      return line.substr(colon + 2);
  return "unknown processor";
}

} // namespace

char const* vector_level()
{
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f"))
    return "AVX-512";
  if (__builtin_cpu_supports("avx2"))
    return "AVX2";
#elif defined(__aarch64__)
  return "NEON";
#endif
  return "baseline";
}

Machine::Machine()
  : library_version(CLVSIP_VERSION_TEXT), processor(processor_name()),
    threads(clvsip::cpu_threads()), device(clvsip::chosen_device())
{}

int Machine::buffer_sets(Problem const& problem) const
{
  return measure::buffer_sets(problem.traffic_bytes(), device ? device->memory_bytes : UINT64_MAX);
}

std::string Machine::device_text() const
{
  return "Device: " +
         (device ? fmt::format("{}, driver {}", device->name, device->driver) : "none");
}

std::string Machine::host_text() const
{
  auto const* cap = std::getenv("CLVSIP_SIMD");
  return fmt::format("Host: {}, {} vectors, {} thread{}; clVSIP {}{}", processor, vector_level(),
                     threads, threads == 1 ? "" : "s", library_version,
                     cap && *cap ? fmt::format(" with CLVSIP_SIMD={}", cap) : "");
}

Json Machine::document(char const* format, int version) const
{
  Json described;
  if (device)
    described = {
        {"name", device->name}, {"platform", device->platform}, {"driver", device->driver}};
  return {{"format", format},
          {"format_version", version},
          {"library_version", library_version},
          {"host_processor", processor},
          {"host_vector_level", vector_level()},
          {"host_threads", threads},
          {"device", described}};
}

std::string to_text(Json const& json)
{
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace measure
