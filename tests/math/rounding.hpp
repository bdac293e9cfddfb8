// Elementwise arithmetic must round each step, as these references do.
#pragma once

#include <vsip/math.hpp>

#include <random>
#include <string>

namespace test
{

/// No compiler can fuse across this.
template <typename R>
R rounded(R value)
{
  R const volatile kept = value;
  return kept;
}

template <typename R>
std::complex<R> rounded_product(std::complex<R> a, std::complex<R> b)
{
  return {rounded(a.real() * b.real()) - rounded(a.imag() * b.imag()),
          rounded(a.real() * b.imag()) + rounded(a.imag() * b.real())};
}

/// The same values for each seed, of full precision.
template <typename R>
vsip::Vector<R> unround_values(vsip::length_type length, unsigned seed)
{
  std::mt19937_64 generator(seed);
  vsip::Vector<R> values(length);
  for (vsip::index_type i = 0; i != length; ++i)
    values.put(i, std::uniform_real_distribution<R>(-100, 100)(generator));
  return values;
}

/// Names the statements whose bits are wrong, on views of that length.
template <typename R>
std::string misrounded_statements(vsip::length_type length)
{
  using C = std::complex<R>;
  auto const a = unround_values<R>(length, 1);
  auto const b = unround_values<R>(length, 2);
  auto const c = unround_values<R>(length, 3);
  vsip::Vector<C> const z = cmplx(a, b);
  vsip::Vector<C> const w = cmplx(c, a);
  vsip::Vector<R> t(length);
  vsip::Vector<R> y(length);
  vsip::Vector<C> v(length);

  std::string wrong;
  auto const check = [&](char const* name, auto const& result, auto const& reference) {
    for (vsip::index_type i = 0; i != length; ++i)
      if (result.get(i) != reference(a.get(i), b.get(i), c.get(i)))
        return static_cast<void>(wrong.append(name).append("; "));
  };

  y = a * b + c;
  check("a b + c", y, [](R a, R b, R c) { return rounded(a * b) + c; });
  t = a * a;
  y = sqrt(t - a * a);
  check("a difference of squares, in two statements", y, [](R, R, R) { return R(); });
  y = (c - a * b) / sqrt(magsq(z));
  check("a quotient of a root", y, [](R a, R b, R c) {
    return (c - rounded(a * b)) / std::sqrt(rounded(a * a) + rounded(b * b));
  });
  v = z * w + z * c;
  check("z w + z c", v, [](R a, R b, R c) {
    return rounded_product<R>({a, b}, {c, a}) + C(rounded(a * c), rounded(b * c));
  });
  v = jmul(z, w) - sq(z);
  check("jmul(z, w) - sq(z)", v, [](R a, R b, R c) {
    return rounded_product<R>({a, b}, {c, -a}) - rounded_product<R>({a, b}, {a, b});
  });
  return wrong;
}

} // namespace test
