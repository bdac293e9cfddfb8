#include "operations/fft_steps.hpp"

#include "core/postfix.hpp"
#include "core/types.hpp"

namespace vsip::impl
{
namespace
{

/// Where the complex values wait between two steps.
struct Stopover
{
  Pass store;
  Pass load;
};

Stopover whole_in(Region const& region)
{
  return {output_pass(region), input_pass(Postfix(region.operand).over(region.shape))};
}

Stopover split_between(Operand const& real, Region const& imaginary)
{
  auto const& [imag, shape] = imaginary;
  auto const type = complex_type(real.type);
  Pass store{shape};
  auto const value = store.add({Op::core_output, type});
  store.stores = {{real, store.add({Op::real, real.type, 1, {value}})},
                  {imag, store.add({Op::imag, imag.type, 1, {value}})}};
  return {std::move(store), input_pass(Postfix(Op::cmplx, type, {real, imag}).over(shape))};
}

Pass result_pass(Fft_core const& last_step, Region const& output, double scale)
{
  if (is_complex(output.operand.type) || last_step.is_real())
    return output_pass(output, scale);
  // All that a real step of length 1 would do is to take the real part.
  auto const type = output.operand.type;
  Postfix const real(Op::real, type, {Postfix(Op::core_output, last_step.type, {})});
  Postfix const scaled(Op::mul, type, {real, real_scalar(type, scale)});
  return std::move(map_task(output.operand, scaled.over(output.shape)).passes.front());
}

} // namespace

std::vector<Fft_core> steps_of(Fft_plan const& plan)
{
  using Kind = Fft_core::Kind;
  auto const step = [&](Kind kind, int axis) {
    return Fft_core{kind, complex_type(plan.input_type), axis, plan.shape.size[axis]};
  };
  auto const complex_kind = plan.forward ? Kind::forward : Kind::inverse;

  std::vector<Fft_core> steps;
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
  auto steps = steps_of(plan);
  auto const tasks_through = [&](Stopover const& stopover) {
    std::vector<Task> tasks;
    tasks.reserve(steps.size());
    for (auto const& step : steps)
      tasks.push_back(
          {{&step == &steps.front() ? input_pass(input) : stopover.load,
            &step == &steps.back() ? result_pass(step, output, plan.scale) : stopover.store},
           {step}});
    return tasks;
  };
  if (steps.size() == 1)
    return {tasks_through({})};
  if (is_complex(plan.output_type))
    return {tasks_through(whole_in(output))};

  auto spectrum = std::make_unique<Temporary>(plan.input_type, plan.input_shape());
  if (auto tasks = tasks_through(whole_in(spectrum->region())); !need_device_scratch(tasks))
    return {std::move(tasks), std::move(spectrum)};

  // The spectrum would take the whole allowance. With its real parts in the output it takes half,
  // which leaves the other half for scratch.
  for (auto& step : steps)
    step.halves_scratch = true;
  auto imaginary = std::make_unique<Temporary>(plan.output_type, plan.input_shape());
  return {tasks_through(split_between(output.operand, imaginary->region())), std::move(imaginary)};
}

} // namespace vsip::impl
