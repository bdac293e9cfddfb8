// The method of kernels/linalg/inverse.cl, written so that its work adds a multiple of one row to
// another.

#include "cpu/inversion.hpp"

#include "cpu/short_vectors.hpp"
#include "cpu/simd.hpp"

#include <numeric>
#include <utility>

namespace vsip::impl::cpu
{
namespace
{

/// Beyond any difference of two exponents, and too small for an int to overflow.
constexpr int exponent_limit = 4096;

int exponent_of(auto a)
{
  return std::clamp(std::ilogb(larger_part(a)), -exponent_limit, exponent_limit);
}

double sum_of_parts(auto a) { return std::abs(std::real(a)) + std::abs(std::imag(a)); }

} // namespace

template <typename W>
Inversion<W>::Inversion(std::int64_t order)
  : order_(order), matrix_(order * order), row_exponents_(order), column_exponents_(order),
    rows_(order), places_(order)
{}

template <typename W>
double Inversion<W>::invert()
{
  return visit_simd(
      [this]<Simd Level>() { return Compiled_for<Level>::template run<&Inversion::run>(this); });
}

template <typename W>
W Inversion<W>::inverse(std::int64_t i, std::int64_t j) const
{
  return shifted(matrix_[i * order_ + places_[j]], -column_exponents_[i] - row_exponents_[j]);
}

template <typename W>
double Inversion<W>::run(Inversion* self)
{
  self->equilibrate();
  auto const before = self->norm();
  std::iota(self->rows_.begin(), self->rows_.end(), 0);
  for (std::int64_t k = 0; k != self->order_; ++k)
  {
    self->eliminate(k);
    self->places_[self->rows_[k]] = k;
  }
  return before * self->norm();
}

template <typename W>
void Inversion<W>::equilibrate()
{
  std::ranges::fill(column_exponents_, -exponent_limit);
  for (std::int64_t i = 0; i != order_; ++i)
  {
    double largest = 0;
    for (std::int64_t j = 0; j != order_; ++j)
      largest = std::max(largest, larger_part(entry(i, j)));
    row_exponents_[i] = exponent_of(largest);
    // No column's exponent is above zero.
    for (std::int64_t j = 0; j != order_; ++j)
      if (auto& exponent = column_exponents_[j]; exponent < 0)
        exponent = std::max(exponent, exponent_of(entry(i, j)) - row_exponents_[i]);
  }
  for (std::int64_t i = 0; i != order_; ++i)
    for (std::int64_t j = 0; j != order_; ++j)
      entry(i, j) = shifted(entry(i, j), -row_exponents_[i] - column_exponents_[j]);
}

template <typename W>
double Inversion<W>::norm()
{
  double largest = 0;
  for (std::int64_t j = 0; j != order_; ++j)
  {
    double sum = 0;
    for (std::int64_t i = 0; i != order_; ++i)
      sum += sum_of_parts(entry(i, j));
    if (std::isnan(sum))
      return sum;
    largest = std::max(largest, sum);
  }
  return largest;
}

/// Column k becomes a column of the inverse, which starts as one of the identity.
template <typename W>
void Inversion<W>::eliminate(std::int64_t k)
{
  auto p = k;
  for (auto i = k + 1; i != order_; ++i)
    if (sum_of_parts(entry(i, k)) > sum_of_parts(entry(p, k)))
      p = i;
  if (p != k)
    std::swap_ranges(row(k), row(k) + order_, row(p));
  std::swap(rows_[k], rows_[p]);

  auto const pivot = std::exchange(entry(k, k), 1);
  auto const reciprocal = conjugate(pivot) / std::norm(pivot);
  for (std::int64_t j = 0; j != order_; ++j)
    entry(k, j) *= reciprocal;
  for (std::int64_t i = 0; i != order_; ++i)
    if (i != k)
      add_multiple(row(i), -std::exchange(entry(i, k), 0), row(k), order_);
}

template class Inversion<double>;
template class Inversion<complex<double>>;

} // namespace vsip::impl::cpu
