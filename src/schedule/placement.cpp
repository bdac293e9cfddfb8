#include "schedule/placement.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

/// Repeated work is expected to come about so many more times. It keeps a near tie from moving
/// data.
constexpr double repetitions_to_come = 64;

} // namespace

Balance::Balance(Demand const& demand, Rates const& rates)
  : demand_(demand), rates_(rates), steady_gain_(demand.host_time - demand.device_time)
{
  // Until shown otherwise, heavy work is taken for the start of a long stay on the device.
  auto const add_once = [&](double gain, double share) {
    whole_gain_ += gain;
    charged_gain_ += gain < 0 && demand.is_heavy ? 0 : gain * share;
  };

  std::int64_t bytes = 0;
  std::int64_t bytes_from_host = 0;
  for (auto const& input : demand.inputs)
  {
    using enum Input::Origin;
    bytes += input.bytes;
    bytes_from_host += input.device_lacks;
    auto const steady = steady_gain(input);
    steady_gain_ += steady;
    if (input.origin == unchanged || (input.origin == placed && input.is_repeated))
      add_once(present_gain(input), 1 / repetitions_to_come);
    else if (input.origin != program_each_time)
      add_once(present_gain(input) - steady, 1);
  }

  for (auto const& output : demand.outputs)
    if (output.expected)
      steady_gain_ += consumers_gain(output) -
                      transfer_time(std::min(output.expected->bytes_read_on_host, output.bytes),
                                    output.is_pinned);
    // A few values from the host, such as a filter's taps, are no sign that the result goes there.
    else if (output.is_users || 4 * bytes_from_host >= bytes)
      add_once(-transfer_time(output.bytes, output.is_pinned), 1);
}

double Balance::transfer_time(std::int64_t bytes, bool is_pinned) const
{
  return bytes == 0 ? 0 : rates_.of_transfer(bytes, is_pinned);
}

double Balance::present_gain(Input const& input) const
{
  return transfer_time(input.host_lacks, input.is_pinned) -
         transfer_time(input.device_lacks, input.is_pinned);
}

double Balance::steady_gain(Input const& input) const
{
  // A neighbour can always stay on its own side, for the price of a transfer.
  auto const price = transfer_time(input.bytes, input.is_pinned);
  switch (input.origin)
  {
  case Input::Origin::program_each_time: return present_gain(input);
  case Input::Origin::placed:
    return std::clamp(input.producers_gain, -price,
                      input.host_lacks == 0 && input.device_lacks == 0 ? 0 : price);
  default: return 0;
  }
}

double Balance::consumers_gain(Output const& output) const
{
  if (!output.expected)
    return 0;
  auto const price = transfer_time(output.bytes, output.is_pinned);
  bool const comes_down_anyway = output.expected->bytes_read_on_host >= output.bytes;
  return std::clamp(output.expected->consumers_gain, comes_down_anyway ? 0 : -price, price);
}

double Balance::gain_for_producer(Input const& input) const
{
  return steady_gain_ - steady_gain(input);
}

double Balance::gain_for_consumer(Output const& output) const
{
  return steady_gain_ - consumers_gain(output);
}

Placement Balance::choice() const
{
  bool const goes = steady_gain_ + charged_gain_ > 0;
  if (goes && demand_.is_brief_and_new &&
      std::ranges::all_of(demand_.inputs, [](Input const& input) { return input.host_lacks == 0; }))
    return {Side::host, brief_and_new};
  char const* reason = goes ? "it is faster there" : "it is faster on the CPU";
  if (goes != (demand_.host_time > demand_.device_time))
    reason = "a transfer would cost more than it saves";
  else if (goes != (steady_gain_ + whole_gain_ > 0))
    reason = goes && demand_.is_heavy ? "heavy work" : "repeated work is worth a transfer";
  return {goes ? Side::device : Side::host, reason};
}

} // namespace vsip::impl
