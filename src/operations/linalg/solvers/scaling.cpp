#include "operations/linalg/solvers/scaling.hpp"

#include "cpu/pack.hpp"

namespace vsip::impl::solvers
{
namespace
{

template <auto Body>
auto with_simd(auto... arguments)
{
  return cpu::visit_simd(
      [&]<Simd Level>() { return cpu::Compiled_for<Level>::template run<Body>(arguments...); });
}

/// Magnitudes have the order of their bits, and a maximum of integers is vectorised freely.
VSIP_IMPL_INLINED std::int64_t magnitude_bits(double value)
{
  return std::bit_cast<std::int64_t>(std::abs(value));
}

template <typename W>
double* parts_at(W* values)
{
  return reinterpret_cast<double*>(values);
}

VSIP_IMPL_INLINED double largest_loop(double const* parts, std::int64_t count)
{
  std::int64_t largest = 0;
  for (std::int64_t i = 0; i < count; ++i)
    largest = std::max(largest, magnitude_bits(parts[i]));
  return std::bit_cast<double>(largest);
}

template <int Parts, bool ScalesRows>
VSIP_IMPL_INLINED double scale_loop(double* parts, std::int64_t count, double scale,
                                    double const* row_scales)
{
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::int64_t i = 0; i < count; ++i)
  {
    auto const row_scale = ScalesRows ? row_scales[i] : 1;
    auto const first = parts[Parts * i] = parts[Parts * i] * scale * row_scale;
    if constexpr (Parts == 1)
      sum += first * first;
    else
    {
      auto const second = parts[2 * i + 1] = parts[2 * i + 1] * scale * row_scale;
      sum += first * first + second * second;
    }
  }
  return sum;
}

/// `weights` and `largest` have a value for each part of a column.
VSIP_IMPL_INLINED void equilibrate_loop(Submatrix<double> a, double const* __restrict weights,
                                        std::int64_t* __restrict largest, double* columns)
{
  for (std::int64_t j = 0; j != a.columns; ++j)
  {
    double const* const parts = &a(0, j);
    std::int64_t in_column = 0;
    for (std::int64_t i = 0; i < a.rows; ++i)
      in_column = std::max(in_column, magnitude_bits(parts[i] * weights[i]));
    auto const scale = columns[j] = unit_scale(std::bit_cast<double>(in_column));
    for (std::int64_t i = 0; i < a.rows; ++i)
      largest[i] = std::max(std::int64_t(largest[i]), magnitude_bits(parts[i] * scale));
  }
}

} // namespace

template <typename W>
double largest_part(std::span<W> values)
{
  return with_simd<largest_loop>(parts_at(values.data()), std::ssize(values) * parts_per_value<W>);
}

template <typename W>
double largest_part(Submatrix<W> const& m)
{
  if (m.stride == m.rows)
    return largest_part(std::span(m.data, m.rows * m.columns));
  Scales largest(m.columns);
  for (std::int64_t j = 0; j != m.columns; ++j)
    largest[j] = largest_part(m.column(j));
  return largest_part<double>(largest);
}

template <typename W>
double scale_values(std::span<W> values, double scale, double const* row_scales)
{
  constexpr int parts = parts_per_value<W>;
  auto* const first = parts_at(values.data());
  if (row_scales)
    return with_simd<scale_loop<parts, true>>(first, std::ssize(values), scale, row_scales);
  return with_simd<scale_loop<1, false>>(first, std::ssize(values) * parts, scale, nullptr);
}

template <typename W>
void equilibrate(Submatrix<W> const& a, Scales& rows, Scales& columns)
{
  constexpr auto parts = parts_per_value<W>;
  std::vector<std::int64_t> largest(a.rows * parts);
  Scales for_parts(Complex<W> ? largest.size() : 0);
  for (std::size_t i = 0; i != for_parts.size(); ++i)
    for_parts[i] = rows[i / parts];
  with_simd<equilibrate_loop>(
      Submatrix<double>{parts_at(a.data), a.rows * parts, a.columns, a.stride * parts},
      (Complex<W> ? for_parts : rows).data(), largest.data(), columns.data());
  for (std::int64_t i = 0; i != a.rows; ++i)
    rows[i] = unit_scale(
        std::bit_cast<double>(std::max(largest[parts * i], largest[parts * i + parts - 1])));
}

template double largest_part(std::span<double>);
template double largest_part(std::span<complex<double>>);
template double largest_part(Submatrix<double> const&);
template double largest_part(Submatrix<complex<double>> const&);
template double scale_values(std::span<double>, double, double const*);
template double scale_values(std::span<complex<double>>, double, double const*);
template void equilibrate(Submatrix<double> const&, Scales&, Scales&);
template void equilibrate(Submatrix<complex<double>> const&, Scales&, Scales&);

} // namespace vsip::impl::solvers
