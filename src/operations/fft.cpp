// Fft and Fftm, as one task for each axis.

#include "core/types.hpp"
#include "operations/bounded_formula.hpp"

#include <vsip/impl/errors.hpp>
#include <vsip/impl/signal/fft_plan.hpp>

namespace vsip::impl
{
namespace
{

Shape side_shape(Fft_plan const& plan, Type side, Type other_side)
{
  auto shape = plan.shape;
  if (is_complex(side) && !is_complex(other_side) && shape.size[plan.axis] != 0)
    shape.size[plan.axis] = shape.size[plan.axis] / 2 + 1;
  return shape;
}

/// The transforms along single axes, in order. A real one is on the real side.
std::vector<Fft_core> steps_of(Fft_plan const& plan)
{
  using Kind = Fft_core::Kind;
  auto const step = [&](Kind kind, int axis) {
    return Fft_core{kind, complex_type(plan.input_type), axis, plan.shape.size[axis]};
  };
  auto const complex_kind = plan.forward ? Kind::forward : Kind::inverse;

  std::vector<Fft_core> steps;
  for (int d = plan.shape.rank; plan.every_axis && d-- != 0;)
    if (d != plan.axis)
      steps.push_back(step(complex_kind, d));
  if (!is_complex(plan.output_type))
    steps.push_back(step(Kind::real_inverse, plan.axis));
  else
    steps.insert(steps.begin(),
                 step(is_complex(plan.input_type) ? complex_kind : Kind::real_forward, plan.axis));
  return steps;
}

/// Calls `handle` with each step's task.
void for_each_task(Fft_plan const& plan, Formula input, Region const& output, auto const& handle)
{
  auto const steps = steps_of(plan);
  // Between the steps the values are complex. They wait in the output, unless that is real.
  std::optional<Temporary> spectrum;
  if (steps.size() > 1 && !is_complex(plan.output_type))
    spectrum.emplace(plan.input_type, plan.input_shape());
  auto const& between = spectrum ? spectrum->region() : output;
  auto const reload = Token::of(between.operand);

  for (auto const& step : steps)
  {
    bool const is_last = &step == &steps.back();
    handle(
        Task{{input_pass(input), is_last ? output_pass(output, plan.scale) : output_pass(between)},
             {step}});
    input = {between.shape, {&reload, 1}};
  }
}

} // namespace

Shape Fft_plan::input_shape() const { return side_shape(*this, input_type, output_type); }
Shape Fft_plan::output_shape() const { return side_shape(*this, output_type, input_type); }

void Fft_plan::prepare() const
{
  Temporary const input(input_type, input_shape());
  Temporary const output(output_type, output_shape());
  for_each_task(*this, input.formula(), output.region(), impl::prepare);
}

void Fft_plan::submit(Formula const& input, Region const& output) const
{
  require_shape(call, "input", input.shape, input_shape());
  require_shape(call, "output", output.shape, output_shape());
  for_each_task(*this, Bounded_formula(call, input), output,
                [&](Task task) { impl::submit(call, std::move(task)); });
}

} // namespace vsip::impl
