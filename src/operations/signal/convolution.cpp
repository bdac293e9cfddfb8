// Convolution and Correlation: a filter in one dimension, and a stencil or transforms in two.

#include "ir/postfix.hpp"
#include "ir/types.hpp"
#include "operations/bounded_formula.hpp"
#include "operations/constant_storage.hpp"
#include "operations/fast_stencil.hpp"
#include "operations/separable.hpp"
#include "operations/signal/fir.hpp"
#include "operations/stencil.hpp"

#include <vsip/impl/errors.hpp>
#include <vsip/impl/signal/convolution_plan.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

/// A stencil shares out its outputs, and this many do not fill a device.
constexpr std::int64_t few_outputs = 4096;

/// Whether a few outputs have many terms each, all inside the input: a template nearly as large as
/// its image.
bool suits_sum(Convolution_plan const& plan, Shape const& outputs)
{
  auto const stays_inside = [&](int d) {
    return (outputs.size[d] - 1) * plan.decimation + plan.kernel.size[d] <= plan.input.size[d];
  };
  return plan.support == support_min && stays_inside(0) && stays_inside(1) &&
         outputs.count() <= few_outputs && plan.kernel.count() >= few_outputs;
}

/// Over (i, j, u, v): x[i D + u, j D + v] times the kernel, from its far corner backwards.
void convolve_by_sum(Convolution_plan const& plan, Storage& taps, Formula const& input,
                     Region const& output)
{
  auto const type = output.operand.type;
  auto const& kernel = plan.kernel.size;
  auto const samples = Postfix(input).reindexed([&](Operand operand) {
    auto const down = operand.stride[0];
    auto const across = operand.stride[1];
    operand.stride = {plan.decimation * down, plan.decimation * across, down, across};
    return operand;
  });
  Operand const weights{&taps, type, plan.kernel.count() - 1, {0, 0, -kernel[1], -1}};
  Postfix const products(Op::mul, type, {weights, samples});
  Shape const terms{4, {output.shape.size[0], output.shape.size[1], kernel[0], kernel[1]}};
  submit(plan.call,
         {{input_stage(Bounded_formula(plan.call, products.over(terms))), output_stage(output)},
          {primitive::Sum{type, 2}}});
}

void convolve_matrix(Convolution_plan const& plan, Storage& taps, Formula const& input,
                     Region const& output)
{
  auto const axis = [&](int d, std::int64_t first_tap, std::int64_t tap_stride) {
    return primitive::Stencil::Axis{plan.kernel.size[d], plan.decimation, plan.offset(d), first_tap,
                                    tap_stride};
  };
  auto const type = output.operand.type;
  auto const& kernel = plan.kernel.size;
  auto const stencil =
      plan.factors.get() ? primitive::Stencil{type,
                                              {axis(0, 0, 1), axis(1, kernel[0], 1)},
                                              plan.factors.get(),
                                              true}
                         : primitive::Stencil{type, {axis(0, 0, kernel[1]), axis(1, 0, 1)}, &taps};
  // The corners of a full correlation have few terms, and `unbiased` magnifies their errors.
  auto const precision = plan.is_correlation && plan.support == support_full ? Precision::of_double
                                                                             : Precision::of_values;
  if (plan.hint != alg_noise && submit_by_transforms(plan.call, input, stencil, output, precision))
    return;
  if (suits_sum(plan, output.shape))
    convolve_by_sum(plan, taps, input, output);
  else
    submit_stencil(plan.call, input, stencil, output);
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

void Convolution_plan::separate(Storage const& taps, Type type)
{
  visit_inexact(type, [&]<typename T>() {
    auto const found =
        rank_one_factors(std::span(reinterpret_cast<T const*>(taps.host()), kernel.count()),
                         static_cast<std::size_t>(kernel.size[1]));
    if (!found.empty())
      factors = storage_holding(std::span(found));
  });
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

  if (input.rank == 2)
    return convolve_matrix(*this, taps, Bounded_formula(call, values), output);
  primitive::Fir filter{output.operand.type, kernel.size[0], decimation, offset(0), &taps};
  filter.sums_directly = hint == alg_noise;
  submit_filter(call, values, output, filter);
}

} // namespace vsip::impl
