// The analytic signal, as two transforms with a mask between them: one kernel.

#include "ir/postfix.hpp"
#include "runtime/submit.hpp"

#include <clvsip/impl/arrays.hpp>
#include <vsip/impl/signal/fft_plan.hpp>

namespace vsip::impl
{

void submit_analytic_signal(Formula const& values, int axis, Region const& output)
{
  if (output.shape.count() == 0)
    return;
  auto const type = output.operand.type;
  auto const length = output.shape.size[axis];
  Fft_plan transform{"clvsip::analytic_signal", type, type, output.shape, axis,
                     Fft_plan::Scope::one_axis, true, 1};
  Temporary const spectrum(type, output.shape);
  transform.submit(values, spectrum.region());

  // Each positive frequency takes the share of its negative. 0 and Nyquist are their own negatives.
  Operand twice_the_bin{nullptr, Type::i64};
  twice_the_bin.stride[axis] = 2;
  auto const real = real_type(type);
  auto const share_if = [&](Op comparison, std::int64_t bound) {
    Postfix const holds(comparison, Type::boolean, {twice_the_bin, Scalar::of(bound)});
    return Postfix(Op::cast, real, {holds});
  };
  Postfix const mask(
      Op::sub, real,
      {{Op::add, real, {share_if(Op::le, length), share_if(Op::lt, length)}}, share_if(Op::eq, 0)});
  transform.forward = false;
  transform.scale = 1 / static_cast<double>(length);
  transform.submit(Postfix(Op::scale, type, {spectrum.formula(), mask}).over(output.shape), output);
}

} // namespace vsip::impl
