// Convolution and Correlation: a filter in one dimension, and a sum over a padded copy in two.

#include "core/postfix.hpp"
#include "core/types.hpp"
#include "operations/bounded_formula.hpp"

#include <vsip/impl/errors.hpp>
#include <vsip/impl/signal/convolution_plan.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

void convolve_matrix(Convolution_plan const& plan, Storage& taps, Formula const& input,
                     Region const& output)
{
  auto const type = output.operand.type;
  auto const& kernel = plan.kernel.size;

  // The input, with as many zeros around it as the kernel reaches.
  std::array<std::int64_t, 2> lead{};
  auto padded_shape = plan.input;
  for (int d = 0; d != 2; ++d)
  {
    lead[d] = kernel[d] - 1 - plan.offset(d);
    padded_shape.size[d] = std::max(lead[d] + plan.input.size[d],
                                    (output.shape.size[d] - 1) * plan.decimation + kernel[d]);
  }
  Temporary const padded(type, padded_shape);
  auto const pitch = padded_shape.size[1];
  auto samples = padded.region().operand;
  set_initial_value(*samples.storage, Scalar{type});
  samples.offset = lead[0] * pitch + lead[1];
  submit(plan.call, map_task(samples, input));

  // Over (i, j, u, v): padded[i D + u, j D + v] times the kernel, from its far corner backwards.
  samples.offset = 0;
  samples.stride = {plan.decimation * pitch, plan.decimation, pitch, 1};
  Operand const weights{&taps, type, plan.kernel.count() - 1, {0, 0, -kernel[1], -1}};
  Shape const terms{4, {output.shape.size[0], output.shape.size[1], kernel[0], kernel[1]}};
  submit(plan.call,
         {{input_pass(Postfix(Op::mul, type, {weights, samples}).over(terms)), output_pass(output)},
          {Sum_core{type, 2}}});
}

} // namespace

void Convolution_plan::check() const
{
  if (decimation < 1)
    reject(call, fmt::format("the decimation is {}, but must be at least 1.", decimation));
  for (int d = 0; d != input.rank; ++d)
    if (kernel.size[d] == 0 || input.size[d] == 0 ||
        (support == support_min && kernel.size[d] > input.size[d]))
      reject(call, fmt::format("a kernel of size {} does not fit an input of size {}.",
                               to_string(kernel), to_string(input)));
}

std::int64_t Convolution_plan::offset(int d) const
{
  auto const taps = kernel.size[d];
  if (support == support_same)
    return is_correlation ? (taps - 1) / 2 : taps / 2;
  return support == support_min ? taps - 1 : 0;
}

Shape Convolution_plan::output_shape() const
{
  auto shape = input;
  for (int d = 0; d != shape.rank; ++d)
  {
    auto const order = kernel.size[d] - 1;
    shape.size[d] = (input.size[d] - 1 + (support == support_full ? order : 0)) / decimation + 1 -
                    (support == support_min ? order / decimation : 0);
  }
  return shape;
}

void Convolution_plan::submit(Storage& taps, Formula const& values, Region const& output) const
{
  require_shape(call, "input", values.shape, input);
  // The standard's last minimal output may reach past the input. Existing programs leave it out.
  auto expected = output_shape();
  for (int d = 0; support == support_min && d != input.rank; ++d)
    if (output.shape.size[d] == ceil_div(input.size[d] - kernel.size[d] + 1, decimation))
      expected.size[d] = output.shape.size[d];
  require_shape(call, "output", output.shape, output.shape == expected ? expected : output_shape());

  Bounded_formula const bounded(call, values);
  if (input.rank == 2)
    return convolve_matrix(*this, taps, bounded, output);
  impl::submit(call,
               {{input_pass(bounded), output_pass(output)},
                {Fir_core{output.operand.type, kernel.size[0], decimation, offset(0), &taps}}});
}

} // namespace vsip::impl
