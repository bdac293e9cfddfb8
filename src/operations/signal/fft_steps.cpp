#include "operations/signal/fft_steps.hpp"

#include "ir/postfix.hpp"
#include "ir/types.hpp"

namespace vsip::impl
{
namespace
{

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

std::vector<primitive::Fft> steps_of(Fft_plan const& plan)
{
  using Kind = primitive::Fft::Kind;
  auto const step = [&](Kind kind, int axis) {
    return primitive::Fft{kind, complex_type(plan.input_type), axis, plan.shape.size[axis]};
  };
  auto const complex_kind = plan.forward ? Kind::forward : Kind::inverse;

  std::vector<primitive::Fft> steps;
  for (int d = plan.shape.rank; plan.scope == Fft_plan::Scope::every_axis && d-- != 0;)
    if (d != plan.axis && plan.shape.size[d] != 1)
      steps.push_back(step(complex_kind, d));
  if (is_complex(plan.output_type))
    steps.insert(steps.begin(),
                 step(is_complex(plan.input_type) ? complex_kind : Kind::real_forward, plan.axis));
  else if (steps.empty() || plan.shape.size[plan.axis] != 1)
    steps.push_back(step(Kind::real_inverse, plan.axis));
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
