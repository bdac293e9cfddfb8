// Fft and Fftm: eagerly if they are small and on the host, or else as one task for each axis.

#include "cpu/fft/plan_cache.hpp"
#include "ir/postfix.hpp"
#include "ir/types.hpp"
#include "operations/bounded_formula.hpp"
#include "operations/signal/fft_steps.hpp"
#include "runtime/eager.hpp"
#include "runtime/loops/tape.hpp"

#include <vsip/impl/errors.hpp>
#include <vsip/impl/signal/fft_plan.hpp>

namespace vsip::impl
{
namespace
{

std::int64_t side_size(Fft_plan const& plan, Type side, Type other_side, int d)
{
  auto const size = plan.shape.size[d];
  bool const is_halved = d == plan.axis && is_complex(side) && !is_complex(other_side);
  return is_halved && size != 0 ? size / 2 + 1 : size;
}

Shape side_shape(Fft_plan const& plan, Type side, Type other_side)
{
  auto shape = plan.shape;
  shape.size[plan.axis] = side_size(plan, side, other_side, plan.axis);
  return shape;
}

/// Size by size: making the two Shapes to compare would take longer than a short transform.
bool fits_exactly(Fft_plan const& plan, Shape const& input, Shape const& output)
{
  for (int d = 0; d != plan.shape.rank; ++d)
    if (input.size[d] != side_size(plan, plan.input_type, plan.output_type, d) ||
        output.size[d] != side_size(plan, plan.output_type, plan.input_type, d))
      return false;
  return input.rank == plan.shape.rank && output.rank == plan.shape.rank;
}

void require_side_fit(Fft_plan const& plan, char const* role, Shape actual, Shape const& whole)
{
  auto const given = actual;
  auto& length = actual.size[plan.axis];
  if (plan.scope == Fft_plan::Scope::one_axis_resizing && length != 0)
    length = std::max(length, whole.size[plan.axis]);
  if (actual != whole)
    require_shape(plan.call, role, given, whole);
}

void submit_resizing(Fft_plan const& plan, Formula const& input, Region const& output)
{
  Task task{{input_stage(input), output_stage(output, plan.scale)}, {steps_of(plan).front()}};
  auto tail = plan.input_shape();
  tail.size[plan.axis] -= input.shape.size[plan.axis];
  if (tail.count() != 0)
    task.padding = input_stage(Postfix(Scalar{plan.input_type}).over(tail));
  submit(plan.call, std::move(task));
}

[[gnu::noinline]] bool record_line(Fft_plan const& plan, Formula const& input, Region const& output)
{
  if (plan.shape.rank != 1 || plan.shape.size[0] <= 1)
    return false;
  Primitive const step = step_along_axis(plan);
  return record_on_tape({plan.call, input, output.operand, output.shape, &step, plan.scale});
}

} // namespace

Shape Fft_plan::input_shape() const { return side_shape(*this, input_type, output_type); }
Shape Fft_plan::output_shape() const { return side_shape(*this, output_type, input_type); }

void Fft_plan::require_fit(Shape const& input, Shape const& output) const
{
  require_side_fit(*this, "input", input, input_shape());
  require_side_fit(*this, "output", output, output_shape());
}

void Fft_plan::prepare()
{
  Temporary const input(input_type, input_shape());
  Temporary const output(output_type, output_shape());
  for (auto [tasks, between] = tasks_of(*this, input.formula(), output.region());
       auto& task : tasks)
    impl::prepare(std::move(task));

  auto const steps = steps_of(*this);
  if (steps.size() == 1 && steps.front().axis == axis && shape.rank <= 2 &&
      axis == shape.rank - 1 && shape.count() != 0 && shape.count() <= cpu::small_transform)
    on_host = cpu::line_transform(steps.front());
  else
    host_plans = cpu::keep_plans(steps, shape.count() * size_of(steps.front().type));
}

void Fft_plan::submit(Formula const& input, Region const& output) const
{
  if (!fits_exactly(*this, input.shape, output.shape))
  {
    require_fit(input.shape, output.shape);
    return submit_resizing(*this, Bounded_formula(call, input), output);
  }
  if (may_be_in_loop(input, output.operand) && record_line(*this, input, output))
    return;
  if (on_host &&
      run_eagerly(
          {.input = input, .output = output.operand, .transform = on_host.get(), .scale = scale}))
    return;
  Bounded_formula const bounded(call, input);
  for (auto [tasks, between] = tasks_of(*this, bounded, output); auto& task : tasks)
    impl::submit(call, std::move(task));
}

void Fft_plan::submit_lines(Formula const& input, Region const& output) const
{
  if (output.shape.count() == 0)
    return;
  auto part = *this;
  for (int d = 0; d != shape.rank; ++d)
    if (!(axes() >> d & 1U))
      part.shape.size[d] = output.shape.size[d];
  part.submit(input, output);
}

} // namespace vsip::impl
