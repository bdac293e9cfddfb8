// The methods of kernels/linalg/cholesky.cl and kernels/linalg/gram_schmidt.cl, written so that all
// their work adds a multiple of one row to another.

#include "cpu/linear_system.hpp"

#include "cpu/short_vectors.hpp"
#include "cpu/simd.hpp"
#include "ir/numerics/pivots.hpp"

namespace vsip::impl::cpu
{

template <typename W>
Linear_system<W>::Linear_system(primitive::Solve const& primitive, std::int64_t columns)
  : method_(primitive.method), tolerance_(pivot_tolerance(primitive)),
    rows_(primitive.right_sides.shape.size[1]), columns_(columns),
    width_(columns + primitive.right_sides.shape.size[2]), system_(rows_ * width_),
    factor_(columns_ * width_), scales_(width_)
{}

template <typename W>
void Linear_system<W>::solve()
{
  visit_simd(
      [this]<Simd Level>() { Compiled_for<Level>::template run<&Linear_system::run>(this); });
}

template <typename W>
void Linear_system<W>::run(Linear_system* self)
{
  bool const by_qr = self->method_ == primitive::Solve::Method::qr;
  if (by_qr)
  {
    self->scale_columns();
    self->factorise_by_gram_schmidt();
  }
  else
    self->factorise_by_cholesky();
  self->substitute_back();
  if (by_qr)
    self->unscale_solution();
}

template <typename W>
double Linear_system<W>::inverse_root(double pivot, double before) const
{
  return pivot > tolerance_ * std::abs(before) ? 1 / std::sqrt(pivot)
                                               : std::numeric_limits<double>::quiet_NaN();
}

template <typename W>
void Linear_system<W>::factorise_by_cholesky()
{
  for (std::int64_t k = 0; k != columns_; ++k)
  {
    auto* const rest = factor_row(k);
    auto const diagonal = std::real(row(k)[k]);
    rest[k] = diagonal;
    for (auto j = k + 1; j != width_; ++j)
      rest[j] = j < columns_ ? conjugate(row(j)[k]) : row(k)[j];
    for (std::int64_t i = 0; i != k; ++i)
      add_multiple(rest + k, -conjugate(factor_row(i)[k]), factor_row(i) + k, width_ - k);

    auto const inverse = inverse_root(std::real(rest[k]), diagonal);
    scale(rest + k, inverse, width_ - k);
    rest[k] = inverse;
  }
}

template <typename W>
void Linear_system<W>::scale_columns()
{
  std::ranges::fill(scales_, 0);
  for (std::int64_t i = 0; i != rows_; ++i)
    for (std::int64_t j = 0; j != width_; ++j)
      scales_[j] =
          std::max({scales_[j], std::abs(std::real(row(i)[j])), std::abs(std::imag(row(i)[j]))});
  constexpr int limit = 1 - std::numeric_limits<double>::min_exponent;
  for (auto& size : scales_)
    size = std::ldexp(1.0, -std::clamp(std::ilogb(size), -limit, limit));
  for (std::int64_t i = 0; i != rows_; ++i)
    for (std::int64_t j = 0; j != width_; ++j)
      row(i)[j] *= scales_[j];
}

template <typename W>
void Linear_system<W>::factorise_by_gram_schmidt()
{
  for (std::int64_t k = 0; k != columns_; ++k)
  {
    auto* const products = factor_row(k) + k;
    auto const count = width_ - k;
    std::fill_n(products, count, W());
    for (std::int64_t i = 0; i != rows_; ++i)
      add_multiple(products, conjugate(row(i)[k]), row(i) + k, count);

    auto const pivot = std::real(products[0]);
    auto before = pivot;
    for (std::int64_t i = 0; i != k; ++i)
      before += std::norm(factor_row(i)[k]);
    auto const inverse = inverse_root(pivot, before);
    scale(products, inverse, count);
    products[0] = inverse;
    for (std::int64_t i = 0; i != rows_; ++i)
      add_multiple(row(i) + k + 1, -row(i)[k] * inverse, products + 1, count - 1);
  }
}

template <typename W>
void Linear_system<W>::substitute_back()
{
  auto const sides = width_ - columns_;
  for (auto k = columns_; k-- != 0;)
  {
    scale(solution(k), std::real(factor_row(k)[k]), sides);
    for (std::int64_t i = 0; i != k; ++i)
      add_multiple(solution(i), -factor_row(i)[k], solution(k), sides);
  }
}

template <typename W>
void Linear_system<W>::unscale_solution()
{
  for (std::int64_t i = 0; i != columns_; ++i)
    for (auto j = columns_; j != width_; ++j)
    {
      // The ratio of the scales may be out of range where the solution is not.
      auto const exponent = std::ilogb(scales_[i]) - std::ilogb(scales_[j]);
      auto& x = factor_row(i)[j];
      x = shifted(x, exponent);
    }
}

template class Linear_system<double>;
template class Linear_system<complex<double>>;

} // namespace vsip::impl::cpu
