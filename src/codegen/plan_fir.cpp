// The launch shape for kernels/fir.cl. The taps' values are data, so filters of one length and
// decimation share a program.

#include "codegen/cores.hpp"
#include "core/arrange.hpp"
#include "core/types.hpp"

namespace vsip::impl::codegen
{

Plan plan_core(Task const& task, Fir_core const& fir, Device_limits const& limits)
{
  static constexpr Skeleton skeleton{"fir", {&files::fir}};
  auto const element = size_of(fir.type);
  std::int64_t const run = element == 4 ? 16 : 8;
  auto const branch_length = ceil_div(fir.length, fir.decimation);

  auto group_size = group_size_up_to(128, limits);
  auto const chunk = [&] { return std::min(ceil_div(branch_length, run), group_size) * run; };
  while (group_size > 1 &&
         (chunk() + group_size * run) / run * (run + 1) * element > limits.local_memory)
    group_size /= 2;

  // One slot more than there are outputs, to own the inputs that follow the last one.
  auto const outputs = line_length(task.passes.back().shape);
  Kernel_plan plan{&task, &skeleton, fir.type, group_size, ceil_div(outputs + 1, group_size * run)};
  plan.constants = {
      {"TAPS", fir.length}, {"DECIMATION", fir.decimation},    {"RUN", run},
      {"CHUNK", chunk()},   {"STREAMING", fir.is_streaming()}, {"COMPLEX", is_complex(fir.type)}};
  plan.arguments = {{{"length"}, Argument::Index{line_length(task.shape())}},
                    {{"outputs"}, Argument::Index{outputs}},
                    {{"phase"}, Argument::Index{fir.phase}},
                    {{"taps"}, Argument::Buffer{fir.taps, fir.type, false}}};
  if (fir.is_streaming())
    plan.arguments.insert(plan.arguments.end(),
                          {{{"primed"}, Argument::Index{fir.primed}},
                           {{"history"}, Argument::Buffer{fir.history, fir.type, false}},
                           {{"next_history"}, Argument::Buffer{fir.next_history, fir.type, true}}});
  // The last tile reaches this far past the input.
  plan.wide_index =
      (plan.groups + 1) * group_size * run * fir.decimation + fir.phase > narrow_index_limit;
  return plan;
}

} // namespace vsip::impl::codegen
