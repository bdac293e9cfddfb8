// Each product is one thread's. It copies a vector's width of the right factor's columns into a
// panel of doubles, and keeps each row's sums with that panel in registers.

#include "cpu/batch_product.hpp"

#include "cpu/ranges.hpp"
#include "cpu/simd.hpp"
#include "support/aligned_buffer.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// A stored factor.
template <typename T>
struct Strided_factor
{
  T const* data;
  std::int64_t batch_stride;
  std::int64_t line_stride;
  std::int64_t term_stride;
  /// Of the imaginary parts.
  double sign;

  Strided_factor(Matrix_product const& product, Matrix_product::Factor const& factor)
    : Strided_factor(product, factor, factor.stored.value())
  {}

  Strided_factor(Matrix_product const& product, Matrix_product::Factor const& factor,
                 Operand const& operand)
    : data(reinterpret_cast<T const*>(operand.storage->host()) + operand.offset),
      batch_stride(product.batch.stride_of(operand)), line_stride(factor.lines.stride_of(operand)),
      term_stride(product.inner.stride_of(operand)), sign(factor.is_conjugated ? -1 : 1)
  {}
};

template <typename T, Simd Level>
class Multiplier
{
  static constexpr int width = vector_bytes(Level) / sizeof(double);
  static constexpr int parts = Complex<T> ? 2 : 1;
  using Lanes = Vector_of<double, vector_bytes(Level)>;

  using Factor = Strided_factor<T>;

public:
  static void run(Matrix_product const* product, Operand const* layout, T* results, Range range)
  {
    Factor const left(*product, product->left);
    Factor const right(*product, product->right);
    auto const terms = product->inner.size;
    auto const column_stride = product->right.lines.stride_of(*layout);
    Aligned_buffer const panel(terms * parts * sizeof(Lanes));
    for (auto m = range.first; m != range.end; ++m)
      for (std::int64_t first = 0; first < product->columns(); first += width)
      {
        auto const count = std::min<std::int64_t>(width, product->columns() - first);
        copy_panel(right, right.data + m * right.batch_stride + first * right.line_stride, terms,
                   count, panel.as<double>());
        auto* to = results + m * product->batch.stride_of(*layout) + first * column_stride;
        for (std::int64_t i = 0; i != product->rows(); ++i)
          multiply_row(left, left.data + m * left.batch_stride + i * left.line_stride, terms,
                       panel.as<Lanes>(), count, to + i * product->left.lines.stride_of(*layout),
                       column_stride);
      }
  }

private:
  /// The last of the `count` columns fills the spare lanes.
  static void copy_panel(Factor const& right, T const* from, std::int64_t terms, std::int64_t count,
                         double* to)
  {
    for (std::int64_t k = 0; k != terms; ++k, to += std::ptrdiff_t{parts} * width)
      for (std::int64_t j = 0; j != width; ++j)
      {
        auto const value = from[k * right.term_stride + std::min(j, count - 1) * right.line_stride];
        to[j] = std::real(value);
        if constexpr (Complex<T>)
          to[width + j] = right.sign * value.imag();
      }
  }

  static void multiply_row(Factor const& left, T const* row, std::int64_t terms, Lanes const* panel,
                           std::int64_t count, T* results, std::int64_t stride)
  {
    // By the part of the left value, and then of the right.
    Lanes sums[parts][parts] = {};
    for (std::int64_t k = 0; k != terms; ++k, panel += parts)
    {
      auto const* const value = reinterpret_cast<Real_of<T> const*>(row + k * left.term_stride);
#pragma GCC unroll 2
      for (int a = 0; a != parts; ++a)
#pragma GCC unroll 2
        for (int b = 0; b != parts; ++b)
          sums[a][b] += double{value[a]} * panel[b];
    }
    for (std::int64_t j = 0; j != count; ++j)
      if constexpr (auto& result = results[j * stride]; Complex<T>)
        result =
            T(sums[0][0][j] - left.sign * sums[1][1][j], sums[0][1][j] + left.sign * sums[1][0][j]);
      else
        result = static_cast<T>(sums[0][0][j]);
  }
};

} // namespace

void multiply_batch(Matrix_product const& product, Operand const& layout, std::byte* results)
{
  constexpr double nanoseconds_per_term = 0.3;
  auto const terms = product.batch.size * product.rows() * product.columns() * product.inner.size;
  auto const threads = threads_for(nanoseconds_per_term * static_cast<double>(terms));
  visit_inexact(product.type, [&]<typename T>() {
    for_each_range(product.batch.size, threads, [&](Range range) {
      visit_simd([&]<Simd Level>() {
        Compiled_for<Level>::template run<&Multiplier<T, Level>::run>(
            &product, &layout, reinterpret_cast<T*>(results), range);
      });
    });
  });
}

} // namespace vsip::impl::cpu
