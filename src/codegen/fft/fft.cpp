// A task's transforms as a pipeline, with the callbacks of kernels/fft/fft_stages.cl.

#include "codegen/fft/factors.hpp"
#include "codegen/fft/pipeline.hpp"
#include "codegen/fft/tables.hpp"
#include "codegen/primitives.hpp"
#include "ir/canonicalise.hpp"

namespace vsip::impl::codegen
{
namespace
{

/// The stages take turns on the two sides. A side with no wish follows the other.
fft::Sides sides_of(Task const& task, primitive::Fft const& primitive)
{
  int time = across_balance(task, 0) + across_balance(task, 2);
  int frequency = across_balance(task, 1);
  if (primitive.kind == primitive::Fft::Kind::real_inverse)
    std::swap(time, frequency);
  return {(time != 0 ? time : frequency) > 0, (frequency != 0 ? frequency : time) > 0};
}

fft::Pipeline::Symmetry symmetry_of(primitive::Fft const& primitive)
{
  using enum fft::Pipeline::Symmetry;
  return !primitive.is_real() ? none : primitive.is_inverse() ? real_output : real_input;
}

} // namespace

char const* refusal_of(Task const&, primitive::Fft const& primitive, Device_limits const& limits)
{
  return unless_it_fits(2 * primitive.length <= fft::max_length(primitive.type, limits));
}

Plan plan_primitive(Task const& task, primitive::Fft const& primitive, Device_limits const& limits)
{
  bool const has_two = task.primitives.size() == 2;
  constexpr fft::Callback enter{"enter", 0b1};
  constexpr fft::Callback between{"between", 0b10};
  fft::Callback const leave{"leave", has_two ? 0b100U : 0b10U};

  // Bluestein's convolution begins and ends on the time side.
  bool const across = runs_across(task);
  auto const length =
      fft::working_length(primitive.type, primitive.length, {across, across}, limits);
  bool const by_bluestein = length != primitive.length;

  Kernel_plan common{&task, nullptr, primitive.type, 0, 0};
  common.constants = {{"BLUESTEIN", by_bluestein},
                      {"REAL_FORWARD", primitive.kind == primitive::Fft::Kind::real_forward},
                      {"REAL_INVERSE", primitive.kind == primitive::Fft::Kind::real_inverse},
                      {"CROPS", task.crops_transform()},
                      {"SKIPS", task.skipped_outputs != 0},
                      {"TRANSFORMS", std::ssize(task.primitives)},
                      {"INVERSE0", primitive.is_inverse()},
                      {"INVERSE1", std::get<primitive::Fft>(task.primitives.back()).is_inverse()}};

  fft::Pipeline pipeline{primitive.type, length, {across, across}, {}, {&files::fft_stages}, {}};
  if (by_bluestein)
  {
    pipeline.callbacks = {enter, fft::filter, leave};
    if (has_two)
      pipeline.callbacks = {enter, fft::filter, between, fft::filter, leave};
    auto const spectrum = fft::chirp_spectrum_of(primitive.type, primitive.length, length);
    common.arguments = {
        {{"size"}, Argument::Index{primitive.length}},
        {{"chirp"},
         Argument::Buffer{fft::chirp_of(primitive.type, primitive.length), primitive.type, false}},
        {{"spectrum"}, Argument::Buffer{spectrum, primitive.type, false}}};
  }
  else
  {
    pipeline.sides = sides_of(task, primitive);
    pipeline.symmetry = symmetry_of(primitive);
    pipeline.callbacks = {enter, leave};
    if (has_two)
      pipeline.callbacks = {enter, between, leave};
  }

  if (task.padding)
    common.arguments.push_back({{"padding_start"}, Argument::Index{line_length(task.shape())}});
  if (task.crops_transform())
    common.arguments.push_back({{"kept"}, Argument::Index{line_length(task.stages.back().shape)}});
  if (task.skipped_outputs != 0)
    common.arguments.push_back({{"skipped"}, Argument::Index{task.skipped_outputs}});

  Plan plan;
  fft::add_kernels(plan, pipeline, line_count(task.shape()), common, limits);
  return plan;
}

} // namespace vsip::impl::codegen
