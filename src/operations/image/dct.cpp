// Along each axis, a cosine transform of n values is a Fourier transform of 2 n, of which the
// second half is padding and only the first half is wanted. The twiddles are fused with it.

#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"
#include "operations/constant_storage.hpp"

#include <clvsip/impl/image.hpp>

#include <numbers>

namespace vsip::impl
{
namespace
{

char const* const call = "clvsip::Dct";

/// A delay of half a sample, and the scale that makes the transform orthonormal.
template <typename T>
Storage_ref twiddles_for(std::int64_t length, bool is_forward)
{
  auto const n = static_cast<double>(length);
  auto const step = (is_forward ? -1 : 1) * std::numbers::pi / (2 * n);
  std::vector<T> twiddles(length);
  for (std::int64_t k = 0; k != length; ++k)
    twiddles[k] = T(std::polar(std::sqrt((k == 0 ? 1 : 2) / n), step * static_cast<double>(k)));
  return storage_holding<T>(twiddles);
}

} // namespace

Dct_plan::Dct_plan(Type type, Shape const& shape, bool is_forward)
  : shape_(shape), is_forward_(is_forward)
{
  for (int d = 0; d != 2; ++d)
    twiddles_[d] = is_double(type) ? twiddles_for<complex<double>>(shape.size[d], is_forward)
                                   : twiddles_for<complex<float>>(shape.size[d], is_forward);
}

void Dct_plan::submit(Formula const& input, Operand const& output) const
{
  require_shape(call, "input", input.shape, shape_);
  Temporary const halfway(output.type, shape_);
  submit_along(1, input, halfway.region().operand);
  submit_along(0, halfway.formula(), output);
}

void Dct_plan::submit_along(int axis, Formula const& input, Operand const& output) const
{
  auto const type = complex_type(output.type);
  Operand twiddle{twiddles_[axis].get(), type};
  twiddle.stride[axis] = 1;

  auto const values = is_forward_ ? Postfix(input) : Postfix(Op::scale, type, {twiddle, input});
  Stage last{shape_};
  auto result = last.add({Op::primitive_output, type});
  if (is_forward_)
    result = last.add({Op::mul, type, 2, {result, last.load(twiddle)}});
  last.stores.push_back({output, last.add({Op::real, output.type, 1, {result}})});

  using enum primitive::Fft::Kind;
  Task task{
      {input_stage(Bounded_formula(call, values.over(shape_))), std::move(last)},
      {primitive::Fft{is_forward_ ? real_forward : inverse, type, axis, 2 * shape_.size[axis]}}};
  task.padding = input_stage(Postfix(Scalar{values.tokens.back().type}).over(shape_));
  impl::submit(call, std::move(task));
}

} // namespace vsip::impl
