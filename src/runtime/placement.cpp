#include "runtime/placement.hpp"

#include <cmath>

namespace vsip::impl
{
namespace
{

/// About 100 microseconds on one core: several launches and a transfer.
constexpr double heavy_arithmetic = 1 << 19;
constexpr std::int64_t large_elements = 1 << 16;
/// Moving this much costs about as much as one launch.
constexpr std::size_t cheap_bytes = 1 << 16;
/// A round trip over the bus costs about as much as this many passes on the host. Moving the data
/// only after that many keeps a loop within twice the cost of the best choice.
constexpr unsigned passes_worth_a_transfer = 3;

/// A sum with far more terms than data, such as a matrix product.
bool reuses_operands(Task const& task)
{
  auto const& pass = task.passes.front();
  return task.core<Sum_core>() && pass.shape.rank > 2 && pass.loads.size() > 1;
}

} // namespace

std::int64_t elements_of(Task const& task)
{
  return (reuses_operands(task) ? task.passes.back() : task.passes.front()).shape.count();
}

bool is_large(std::int64_t elements) { return elements >= large_elements; }

double arithmetic_of(Task const& task)
{
  auto const elements = static_cast<double>(task.shape().count());
  if (auto const* fft = task.core<Fft_core>())
    return elements * std::log2(static_cast<double>(fft->length));
  if (auto const* fir = task.core<Fir_core>())
    return elements * static_cast<double>(fir->length) / static_cast<double>(4 * fir->decimation);
  // A section's five terms wait for each other, so they do not vectorise.
  if (auto const* iir = task.core<Iir_core>())
    return elements * static_cast<double>(5 * iir->sections);
  if (auto const* stencil = task.core<Stencil_core>())
  {
    auto const& [down, across] = stencil->axes;
    auto const terms = stencil->separable ? down.length + across.length * down.decimation
                                          : down.length * across.length;
    return static_cast<double>(task.passes.back().shape.count()) * static_cast<double>(terms) / 4;
  }
  return reuses_operands(task) ? elements / 4 : 0;
}

Placement place(Placement_facts const& facts)
{
  // A transfer moves a whole block, so it would race with the threads that write its other parts.
  if (facts.may_share_a_block)
    return {Side::host, "other threads may be using other parts of its blocks"};
  if (facts.arithmetic >= heavy_arithmetic)
    return {Side::device, "heavy work"};
  if (facts.bytes_only_on_device > cheap_bytes &&
      facts.bytes_only_on_device >= facts.bytes_only_on_host)
    return {Side::device, "its data is there"};
  if (!is_large(facts.elements))
    return {Side::host, "small work"};
  if (facts.output_feeds_device)
    return {Side::device, "its result was last used there"};
  if (!facts.has_inputs)
    return {Side::host, "a fill, with no sign of use on the device"};
  if (facts.bytes_only_on_host <= cheap_bytes)
    return {Side::device, "large work that needs no transfer"};
  if (facts.host_passes >= passes_worth_a_transfer)
    return {Side::device, "repeated large work"};
  return {Side::host, "its data is there"};
}

} // namespace vsip::impl
