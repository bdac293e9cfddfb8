// The Fourier transforms of <vsip.h>.

#include "c/view.hpp"

#include <vsip/impl/signal/fft_plan.hpp>

using namespace vsip;
using namespace vsip::impl;
using namespace vsip::impl::c;

namespace vsip::impl::c
{

class Transform
{
public:
  /// Along a vector, or the lines of a matrix. The place is only reported: any plan serves for
  /// both.
  Transform(Type input, Type output, Shape const& shape, vsip_major major, vsip_fft_dir direction,
            double scale, vsip_fft_place place = VSIP_FFT_OP)
    : plan_{shape.rank == 1 ? "Fft" : "Fftm",
            input,
            output,
            shape,
            is_by_rows(major) ? shape.rank - 1 : 0,
            Fft_plan::Scope::one_axis,
            is_forward(direction),
            scale},
      major_(major), direction_(direction), place_(place)
  {
    if (shape.count() == 0)
      misuse("a transform needs at least one element.");
    plan_.prepare();
  }

  void operator()(auto const* input, auto const* output) const
  {
    auto const values = state_of(input).borrow();
    auto const result = state_of(output).borrow_output().term.impl_region();
    if (values.term.impl_operand().type != plan_.input_type ||
        result.operand.type != plan_.output_type)
      misuse("the FFT object was created for another kind of transform.");
    plan_.submit(Described(values.term), result);
  }

  template <typename Attributes>
  void describe(Attributes& attributes) const
  {
    set(attributes.input, plan_.input_shape());
    set(attributes.output, plan_.output_shape());
    attributes.place = place_;
    attributes.scale = static_cast<decltype(attributes.scale)>(plan_.scale);
    attributes.dir = direction_;
    if constexpr (requires { attributes.major; })
      attributes.major = major_;
  }

private:
  static void set(vsip_scalar_vi& size, Shape const& shape) { size = shape.size[0]; }
  static void set(vsip_scalar_mi& size, Shape const& shape)
  {
    size = vsip_matindex(shape.size[0], shape.size[1]);
  }

  Fft_plan plan_;
  vsip_major major_;
  vsip_fft_dir direction_;
  vsip_fft_place place_;
};

} // namespace vsip::impl::c

namespace
{

template <typename Object, typename In, typename Out, dimension_type D>
Object* create_transform(Sizes<D> const& sizes, auto... options)
{
  return create<Object>(type_of<Value_of<In>>, type_of<Value_of<Out>>, shape_of(sizes), options...);
}

} // namespace

#define VSIP_IMPL_LIST "c/transforms.inc"
#include <vsip/impl/c/each_type.h>
