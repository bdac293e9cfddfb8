#include "bench/results.hpp"
#include "measure/text.hpp"

#include <fmt/format.h>

namespace tool
{
namespace
{

using measure::rounded;

measure::Words row_of(Point const& point, bool has_device)
{
  measure::Words row{measure::size_text(point.size), fmt::to_string(point.buffer_sets)};
  if (point.scalar_loop)
    row.push_back(rounded(1e6 * *point.scalar_loop));
  row.push_back(rounded(1e6 * point.cpu));
  if (auto const& device = point.device)
  {
    for (auto const seconds : {device->resident, device->with_transfer})
      row.insert(row.end(), {rounded(1e6 * seconds), rounded(point.cpu / seconds)});
    row.push_back(rounded(1e6 * device->first_call) + (device->programs_compiled != 0 ? '*' : ' '));
  }
  else if (has_device)
    row.emplace_back("fell back to the CPU");
  return row;
}

} // namespace

std::string crossover_text(Sweep const& sweep, Device_time time)
{
  auto const size = sweep.crossover(time);
  return size ? measure::size_text(*size) : "none";
}

std::string preamble(measure::Machine const& machine)
{
  auto const text =
      fmt::format("{}\n{}\n\n", machine.device_text(), machine.host_text()) +
      "Microseconds for one call, in single precision. Every result is checked.\n"
      "  size        elements in each input\n"
      "  sets        of buffers, which the calls take in turn to keep them out of the cache\n"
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
  measure::Words header{"size", "sets", "CPU"};
  if (sweep.taps != 0)
    header.insert(header.end() - 1, "scalar");
  if (machine.device)
    header.insert(header.end(), {"resident", "speed-up", "transfer", "speed-up", "first call"});
  std::vector<measure::Words> rows{header};
  for (auto const& point : sweep.points)
    rows.push_back(row_of(point, machine.device.has_value()));
  auto text = fmt::format("\n{}: {}\n\n{}", sweep.kind, sweep.title, measure::table(rows));
  if (machine.device)
    text += fmt::format("\ncrossover: {} resident, {} with transfer\n",
                        crossover_text(sweep, &Device_times::resident),
                        crossover_text(sweep, &Device_times::with_transfer));
  return text;
}

} // namespace tool
