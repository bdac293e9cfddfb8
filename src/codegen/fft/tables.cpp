#include "codegen/fft/tables.hpp"

#include "ir/numerics/chirp.hpp"
#include "ir/types.hpp"

#include <numbers>

namespace vsip::impl::codegen::fft
{
namespace
{

using Values = std::vector<complex<double>>;

/// Radices are a table's parameter as the digits of one number, the first lowest.
constexpr int radix_base = 64;

/// exp(-2 pi i k / n), for a table of that type.
complex<double> root(std::int64_t k, std::int64_t n, Type type)
{
  auto const in = [&]<typename R>(R pi) {
    return complex<double>(std::polar(R(1), -2 * pi * static_cast<R>(k % n) / static_cast<R>(n)));
  };
  return is_double(type) ? in(std::numbers::pi_v<long double>) : in(std::numbers::pi);
}

std::vector<std::byte> bytes_of(Values const& values, Type type)
{
  auto const copy = [](auto const& vector) {
    auto const bytes = std::as_bytes(std::span(vector));
    return std::vector(bytes.begin(), bytes.end());
  };
  return is_double(type) ? copy(values)
                         : copy(std::vector<complex<float>>(values.begin(), values.end()));
}

std::vector<int> tabulated_powers(int radix)
{
  std::vector<int> powers;
  for (int power = 1; power < radix; power *= 4)
    powers.push_back(power);
  return powers;
}

std::vector<std::byte> compute_twiddles(Table const& table)
{
  auto radices = table.parameters[0];
  Values values;
  for (std::int64_t span = 1; radices != 0; radices /= radix_base)
  {
    int const radix = static_cast<int>(radices % radix_base);
    for (int const power : tabulated_powers(radix))
      for (std::int64_t m = 0; m != span; ++m)
        values.push_back(root(m * power, span * radix, table.type));
    span *= radix;
  }
  // A buffer may not be empty.
  values.emplace_back();
  return bytes_of(values, table.type);
}

std::vector<std::byte> compute_turns(Table const& table)
{
  auto const [length, stride, butterflies] = table.parameters;
  std::vector<std::int64_t> frequencies{butterflies, 4 * butterflies, 16 * butterflies};
  for (std::int64_t j = 0; j != butterflies; ++j)
    frequencies.push_back(j);
  Values values;
  values.reserve(frequencies.size() * stride);
  for (auto const k : frequencies)
    for (std::int64_t column = 0; column != stride; ++column)
      values.push_back(root(k * column, length * stride, table.type));
  return bytes_of(values, table.type);
}

std::vector<std::byte> compute_chirp(Table const& table)
{
  return bytes_of(chirp(table.parameters[0]), table.type);
}

std::vector<std::byte> compute_chirp_spectrum(Table const& table)
{
  return bytes_of(chirp_spectrum(table.parameters[0], table.parameters[1]), table.type);
}

} // namespace

Twiddles twiddles_of(Group const& group)
{
  Twiddles twiddles{{compute_twiddles, group.type, {}}, {}};
  std::int64_t digit = 1;
  for (int start = 0; auto const& pass : group.passes)
  {
    twiddles.starts.push_back(start);
    start += pass.span * static_cast<int>(tabulated_powers(pass.radix).size());
    twiddles.table.parameters[0] += std::exchange(digit, digit * radix_base) * pass.radix;
  }
  return twiddles;
}

Table turns_of(Group const& group, std::int64_t stride)
{
  return {
      compute_turns, group.type, {group.length, stride, group.length / group.passes.back().radix}};
}

Table chirp_of(Type type, std::int64_t length) { return {compute_chirp, type, {length}}; }

Table chirp_spectrum_of(Type type, std::int64_t length, std::int64_t padded)
{
  return {compute_chirp_spectrum, type, {length, padded}};
}

} // namespace vsip::impl::codegen::fft
