#include "operations/radar/host_spectrum.hpp"

#include "ir/postfix.hpp"
#include "operations/constant_storage.hpp"
#include "runtime/submit.hpp"

#include <clvsip/control.hpp>
#include <clvsip/impl/pulses.hpp>

namespace clvsip::radar
{
namespace
{

Complex_values transform_on_host(std::span<std::complex<double> const> values, std::int64_t length,
                                 bool forward)
{
  using namespace vsip::impl;
  Scoped_backend const host(Backend::cpu);
  auto const input = storage_holding(values);
  auto const shape = vector_shape(std::ssize(values));
  Temporary const output(Type::cf64, vector_shape(length));
  Fft_plan const plan{.call = "clvsip::Map_axis",
                      .input_type = Type::cf64,
                      .output_type = Type::cf64,
                      .shape = vector_shape(length),
                      .axis = 0,
                      .scope = Fft_plan::Scope::one_axis_resizing,
                      .forward = forward,
                      .scale = forward ? 1 : 1 / static_cast<double>(length)};
  plan.submit(Postfix(packed_operand(input.get(), Type::cf64, shape)).over(shape), output.region());
  return complex_values(output.formula());
}

} // namespace

Complex_values spectrum_of(std::span<std::complex<double> const> values, std::int64_t length)
{
  return transform_on_host(values, length, true);
}

Complex_values signal_of(std::span<std::complex<double> const> spectrum)
{
  return transform_on_host(spectrum, std::ssize(spectrum), false);
}

} // namespace clvsip::radar
