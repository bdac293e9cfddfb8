// The random numbers, windows and histograms of <vsip.h>.

#include "c/view.hpp"

#include <clvsip/windows.hpp>
#include <vsip/random.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace vsip::impl;
using namespace vsip::impl::c;

namespace
{

template <typename T>
auto* create_copy(const_Vector<T> const& values)
{
  using Object = typename Objects<T>::Vector;
  std::unique_ptr<Object, void (*)(Object*)> view(
      create_with_block<Object, typename Objects<T>::Block, 1>({values.size()}, {0, {1}}),
      destroy_with_block);
  store(values, view.get());
  return view.release();
}

template <typename T>
void count_into(auto const* values, T low, T high, vsip_hist_opt option, auto const* histogram)
{
  auto bins = out(histogram);
  auto const counts = Histogram<const_Vector, T>(low, high, bins.size())(in(values));
  if (accumulates(option))
    bins += counts;
  else
    bins = counts;
}

} // namespace

struct vsip_randomstate : Handle<Kind::generator, Random_stream>
{};

vsip_randstate* vsip_randcreate(vsip_index seed, vsip_index numprocs, vsip_index id, vsip_rng kind)
{
  // The portable generator serves for both kinds.
  OR_NULL(is_portable(kind), create<vsip_randstate>(random_sequence(seed, numprocs, id)));
}

int vsip_randdestroy(vsip_randstate* generator) { OR_ABORT(destroy(generator)); }

#define VSIP_IMPL_LIST "c/signal.inc"
#include <vsip/impl/c/each_type.h>
