// The FIR filters, convolutions and correlations of <vsip.h>.

#include "c/view.hpp"

#include <vsip/signal.hpp>

#include <climits>

using namespace vsip;
using namespace vsip::impl;
using namespace vsip::impl::c;

namespace
{

template <typename Kernel>
auto whole_kernel(Kernel const* kernel, vsip_symmetry symmetry)
{
  return unfolded_taps<typename Kernel::Value>(meaning(symmetry), in(kernel));
}

Shape filter_input(length_type length)
{
  if (length == 0 || length > INT_MAX)
    misuse("the input length must be positive, and fit the int that counts the outputs.");
  return shape_of(Sizes<1>{length});
}

template <typename Object>
Object* create_filter(auto const* kernel, vsip_symmetry symmetry, length_type input_length,
                      length_type decimation, vsip_obj_state state, vsip_alg_hint hint)
{
  Fir_filter const fir("Fir", whole_kernel(kernel, symmetry).impl_region(),
                       filter_input(input_length), decimation, meaning(state), meaning(hint));
  return create<Object>(typename Object::State{
      fir, {fir.kernel_size(), symmetry, input_length, fir.output_size(), decimation, state}});
}

int run_filter(Fir_filter& filter, auto const& input, auto const& output)
{
  auto const count =
      filter.checked_count(shape_of(input.impl_sizes()), shape_of(output.impl_sizes()));
  filter.submit(Described(input), output.impl_operand());
  return static_cast<int>(count);
}

template <typename Object, typename Kernel>
Object* create_convolution(Kernel const* kernel, vsip_symmetry symmetry, length_type input_length,
                           length_type decimation, vsip_support_region support, vsip_alg_hint hint)
{
  Convolver<1, typename Kernel::Value> const convolver(whole_kernel(kernel, symmetry), input_length,
                                                       decimation, meaning(support), meaning(hint));
  return create<Object>(
      typename Object::State{convolver,
                             {convolver.kernel_size().size(), symmetry, input_length, support,
                              convolver.output_size().size(), decimation}});
}

template <typename Object, typename T>
Object* create_correlation(length_type reference_length, length_type input_length,
                           vsip_support_region support, vsip_alg_hint hint)
{
  Correlator<1, T> const correlator(reference_length, input_length, meaning(support),
                                    meaning(hint));
  return create<Object>(typename Object::State{
      correlator, {reference_length, input_length, support, correlator.output_size().size()}});
}

} // namespace

#define VSIP_IMPL_LIST "c/filters.inc"
#include <vsip/impl/c/each_type.h>
