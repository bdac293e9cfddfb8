#include "operations/signal/fft_steps.hpp"

#include "ir/postfix.hpp"
#include "ir/types.hpp"

namespace vsip::impl
{
namespace
{

using Kind = primitive::Fft::Kind;

Kind complex_kind(Fft_plan const& plan) { return plan.forward ? Kind::forward : Kind::inverse; }

primitive::Fft step(Fft_plan const& plan, Kind kind, int axis)
{
  return {kind, complex_type(plan.input_type), axis, plan.shape.size[axis]};
}

Stage result_stage(primitive::Fft const& last_step, Region const& output, double scale)
{
  if (is_complex(output.operand.type) || last_step.is_real())
    return output_stage(output, scale);
  // All that a real step of length 1 would do is to take the real part.
  auto const type = output.operand.type;
  Postfix const real(Op::real, type, {Postfix(Op::primitive_output, last_step.type, {})});
  Postfix const scaled(Op::mul, type, {real, real_scalar(type, scale)});
  return std::move(map_task(output.operand, scaled.over(output.shape)).stages.front());
}

} // namespace

primitive::Fft step_along_axis(Fft_plan const& plan)
{
  auto const kind = !is_complex(plan.input_type)    ? Kind::real_forward
                    : !is_complex(plan.output_type) ? Kind::real_inverse
                                                    : complex_kind(plan);
  return step(plan, kind, plan.axis);
}

std::vector<primitive::Fft> steps_of(Fft_plan const& plan)
{
  std::vector<primitive::Fft> steps;
  for (int d = plan.shape.rank; plan.scope == Fft_plan::Scope::every_axis && d-- != 0;)
    if (d != plan.axis && plan.shape.size[d] != 1)
      steps.push_back(step(plan, complex_kind(plan), d));
  if (is_complex(plan.output_type))
    steps.insert(steps.begin(), step_along_axis(plan));
  else if (steps.empty() || plan.shape.size[plan.axis] != 1)
    steps.push_back(step_along_axis(plan));
  return steps;
}

Fft_tasks tasks_of(Fft_plan const& plan, Formula const& input, Region const& output)
{
  auto const steps = steps_of(plan);
  Fft_tasks all;
  // The input must stay unchanged, and a real output cannot hold the spectrum.
  if (steps.size() > 1 && !is_complex(plan.output_type))
    all.between = std::make_unique<Temporary>(plan.input_type, plan.input_shape());
  auto const& between = all.between ? all.between->region() : output;
  all.tasks.reserve(steps.size());
  for (auto const& step : steps)
    all.tasks.push_back(
        {{&step == &steps.front() ? input_stage(input)
                                  : input_stage(Postfix(between.operand).over(between.shape)),
          &step == &steps.back() ? result_stage(step, output, plan.scale) : output_stage(between)},
         {step}});
  return all;
}

} // namespace vsip::impl
