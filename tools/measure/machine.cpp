#include "measure/machine.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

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

Machine::Machine()
  : library_version(CLVSIP_VERSION_TEXT), processor(processor_name()),
    device(clvsip::chosen_device())
{}

std::string Machine::device_text() const
{
  return "Device: " +
         (device ? fmt::format("{}, driver {}", device->name, device->driver) : "none");
}

std::string Machine::host_text() const
{
  return fmt::format("Host: {}; clVSIP {}", processor, library_version);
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
          {"device", described}};
}

std::string to_text(Json const& json)
{
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace measure
