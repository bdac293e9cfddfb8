#include "bench/results.hpp"
#include "measure/text.hpp"

#include <fmt/format.h>

namespace tool
{
namespace
{

using measure::rounded;

std::string cell(std::string const& text) { return fmt::format("{:>12}", text); }
std::string microseconds(double seconds) { return cell(rounded(1e6 * seconds)); }

std::string row_of(Point const& point, bool has_device)
{
  auto row = fmt::format("{:>8}", measure::size_text(point.size));
  if (point.scalar_loop)
    row += microseconds(*point.scalar_loop);
  row += microseconds(point.cpu);
  if (auto const& device = point.device)
  {
    for (auto const seconds : {device->resident, device->with_transfer})
      row += microseconds(seconds) + fmt::format("{:>10}", rounded(point.cpu / seconds));
    row += microseconds(device->first_call) + (device->programs_compiled != 0 ? "*" : "");
  }
  else if (has_device)
    row += "    fell back to the CPU";
  return row + '\n';
}

} // namespace

std::string crossover_text(Sweep const& sweep, Device_time time)
{
  auto const size = sweep.crossover(time);
  return size ? measure::size_text(*size) : "none";
}

std::string preamble(measure::Machine const& machine)
{
  auto const text = fmt::format("{}\n{}\n\n", machine.device_text(), machine.host_text()) +
                    "Microseconds for one call, in single precision. Every result is checked.\n"
                    "  size        elements in each input\n"
                    "  scalar      a plain loop with no vector instructions, on one thread\n"
                    "  CPU         the CPU backend\n";
  if (!machine.device)
    return text + "No device is in use; `clvsip devices` says why.\n";
  return text +
         "  resident    the device, with the data already there\n"
         "  transfer    the device, uploading the inputs and downloading the output in each call\n"
         "  speed-up    the CPU backend's time over the time to its left\n"
         "  first call  one call with transfer, after making its views and objects, allocating,\n"
         "              and compiling or loading its programs, but not creating the context.\n"
         "              * marks a call in which clVSIP compiled a program that no cache had;\n"
         "              what CLBlast compiles is timed, but not marked\n"
         "  crossover   the size from which the device beats the CPU backend at every size here\n";
}

std::string table_of(Sweep const& sweep, measure::Machine const& machine)
{
  auto text = fmt::format("\n{}: {}\n{:>8}{}{}", sweep.kind, sweep.title, "size",
                          sweep.taps != 0 ? cell("scalar") : "", cell("CPU"));
  if (machine.device)
    text += cell("resident") + "  speed-up" + cell("transfer") + "  speed-up" + cell("first call");
  text += '\n';
  for (auto const& point : sweep.points)
    text += row_of(point, machine.device.has_value());
  if (machine.device)
    text += fmt::format("  crossover: {} resident, {} with transfer\n",
                        crossover_text(sweep, &Device_times::resident),
                        crossover_text(sweep, &Device_times::with_transfer));
  return text;
}

} // namespace tool
