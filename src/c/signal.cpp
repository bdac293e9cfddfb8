// The transforms, filters, histograms and random numbers of <vsip.h>.

#include "c/view.hpp"

#include <vsip/signal.hpp>

#include <climits>

using namespace vsip;
using namespace vsip::impl;
using namespace vsip::impl::c;

namespace vsip::impl::c
{

/// Precisions share one sequence, so a Rand, which has one value type, cannot serve.
struct Generator
{
  explicit Generator(Random_sequence start) : sequence(start) {}

  template <typename T>
  void fill(Strided<1, T> const& output)
  {
    submit_random(sequence, drawn, Deviate::uniform, {}, output.impl_region());
    drawn += output.size() * draws_per_value(Deviate::uniform, Complex<T>);
  }

  Random_sequence sequence;
  std::uint64_t drawn = 0;
};

} // namespace vsip::impl::c

namespace
{

/// One that transforms along `axis`.
template <typename In, typename Out, std::size_t D>
Fft_plan fft_plan(std::array<length_type, D> const& sizes, int axis, vsip_fft_dir direction,
                  double scale)
{
  if (count_of(sizes) == 0)
    misuse("a transform needs at least one element.");
  one_of(direction, {VSIP_FFT_FWD, VSIP_FFT_INV}, "vsip_fft_dir");
  Fft_plan plan{D == 1 ? "Fft" : "Fftm",   type_of<In>, type_of<Out>,
                shape_of(sizes),           axis,        Fft_plan::Scope::one_axis,
                direction == VSIP_FFT_FWD, scale};
  plan.prepare();
  return plan;
}

void transform(auto const* fft, auto const* input, auto const* output)
{
  Fft_plan const& plan = state_of(fft);
  auto const values = state_of(input).term();
  auto const result = out(output).impl_term().impl_region();
  if (values.impl_operand().type != plan.input_type || result.operand.type != plan.output_type)
    misuse("the FFT object was created for another kind of transform.");
  plan.submit(Described(values), result);
}

template <typename Object, typename Kernel>
Object* create_filter(Kernel const* kernel, vsip_symmetry symmetry, length_type input_length,
                      length_type decimation, vsip_obj_state state, vsip_alg_hint hint)
{
  constexpr std::array symmetries{nonsym, sym_even_len_odd, sym_even_len_even};
  one_of(symmetry, {VSIP_NONSYM, VSIP_SYM_EVEN_LEN_ODD, VSIP_SYM_EVEN_LEN_EVEN}, "vsip_symmetry");
  one_of(state, {VSIP_STATE_NO_SAVE, VSIP_STATE_SAVE}, "vsip_obj_state");
  if (input_length == 0 || input_length > INT_MAX)
    misuse("the input length must be positive, and fit the int that counts the outputs.");
  auto const given = in(kernel);
  auto const taps =
      unfolded_taps<typename decltype(given)::value_type>(symmetries[symmetry], given);
  return create<Object>("Fir", taps.impl_region(), shape_of(Sizes<1>{input_length}), decimation,
                        state == VSIP_STATE_SAVE ? state_save : state_no_save,
                        hint == VSIP_ALG_NOISE ? alg_noise : alg_time);
}

int run_filter(Fir_filter& filter, auto const& input, auto const& output)
{
  auto const count =
      filter.checked_count(shape_of(input.impl_sizes()), shape_of(output.impl_sizes()));
  filter.submit(Described(input), output.impl_operand());
  return static_cast<int>(count);
}

template <typename T>
void count_into(auto const* values, T low, T high, vsip_hist_opt option, auto const* histogram)
{
  auto bins = out(histogram);
  auto const counts = Histogram<const_Vector, T>(low, high, bins.size())(in(values));
  if (one_of(option, {VSIP_HIST_RESET, VSIP_HIST_ACCUM}, "vsip_hist_opt") == VSIP_HIST_RESET)
    bins = counts;
  else
    bins += counts;
}

} // namespace

struct vsip_randomstate : Handle<Kind::generator, Generator>
{};

vsip_randstate* vsip_randcreate(vsip_index seed, vsip_index numprocs, vsip_index id, vsip_rng)
{
  OR_NULL(create<vsip_randstate>(random_sequence(seed, numprocs, id)));
}

int vsip_randdestroy(vsip_randstate* generator) { OR_ABORT(destroy(generator)); }

#define VSIP_IMPL_LIST "c/signal.inc"
#include <vsip/impl/c/each_type.h>
