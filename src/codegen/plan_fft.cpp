// A task's transforms as a pipeline, with the junctions of kernels/fft_passes.cl.

#include "codegen/cores.hpp"
#include "codegen/fft/factors.hpp"
#include "codegen/fft/pipeline.hpp"
#include "codegen/fft/tables.hpp"
#include "core/arrange.hpp"

namespace vsip::impl::codegen
{
namespace
{

/// The passes take turns on the two sides. A side with no wish follows the other.
fft::Sides sides_of(Task const& task, Fft_core const& core)
{
  int time = across_balance(task, 0) + across_balance(task, 2);
  int frequency = across_balance(task, 1);
  if (core.kind == Fft_core::Kind::real_inverse)
    std::swap(time, frequency);
  return {(time != 0 ? time : frequency) > 0, (frequency != 0 ? frequency : time) > 0};
}

fft::Pipeline::Symmetry symmetry_of(Fft_core const& core)
{
  using enum fft::Pipeline::Symmetry;
  return !core.is_real() ? none : core.is_inverse() ? real_output : real_input;
}

fft::Lines lines_of(Task const& task)
{
  auto const count = line_count(task.shape());
  bool const halves =
      task.core<Fft_core>()->halves_scratch || std::get<Fft_core>(task.cores.back()).halves_scratch;
  return {count, halves ? std::max<std::int64_t>(1, count / 2) : count};
}

} // namespace

bool can_plan(Task const&, Fft_core const& core, Device_limits const& limits)
{
  return 2 * core.length <= fft::max_length(core.type, limits);
}

Plan plan_core(Task const& task, Fft_core const& core, Device_limits const& limits)
{
  bool const has_two = task.cores.size() == 2;
  constexpr fft::Junction enter{"enter", 0b1};
  constexpr fft::Junction between{"between", 0b10};
  fft::Junction const leave{"leave", has_two ? 0b100U : 0b10U};

  // Bluestein's convolution begins and ends on the time side.
  bool const across = runs_across(task);
  auto const length = fft::working_length(core.type, core.length, {across, across}, limits);
  bool const by_bluestein = length != core.length;

  Kernel_plan common{&task, nullptr, core.type, 0, 0};
  common.constants = {{"BLUESTEIN", by_bluestein},
                      {"REAL_FORWARD", core.kind == Fft_core::Kind::real_forward},
                      {"REAL_INVERSE", core.kind == Fft_core::Kind::real_inverse},
                      {"CROPS", task.crops_transform()},
                      {"TRANSFORMS", std::ssize(task.cores)},
                      {"INVERSE0", core.is_inverse()},
                      {"INVERSE1", std::get<Fft_core>(task.cores.back()).is_inverse()}};

  fft::Pipeline pipeline{core.type, length, {across, across}, {}, {&files::fft_passes}, {}};
  if (by_bluestein)
  {
    pipeline.junctions = {enter, fft::filter, leave};
    if (has_two)
      pipeline.junctions = {enter, fft::filter, between, fft::filter, leave};
    auto const spectrum = fft::chirp_spectrum_of(core.type, core.length, length);
    common.arguments = {
        {{"size"}, Argument::Index{core.length}},
        {{"chirp"}, Argument::Buffer{fft::chirp_of(core.type, core.length), core.type, false}},
        {{"spectrum"}, Argument::Buffer{spectrum, core.type, false}}};
  }
  else
  {
    pipeline.sides = sides_of(task, core);
    pipeline.symmetry = symmetry_of(core);
    pipeline.junctions = {enter, leave};
    if (has_two)
      pipeline.junctions = {enter, between, leave};
  }

  if (task.padding)
    common.arguments.push_back({{"padding_start"}, Argument::Index{line_length(task.shape())}});
  if (task.crops_transform())
    common.arguments.push_back({{"kept"}, Argument::Index{line_length(task.passes.back().shape)}});

  Plan plan;
  fft::add_kernels(plan, pipeline, lines_of(task), common, limits);
  return plan;
}

} // namespace vsip::impl::codegen
