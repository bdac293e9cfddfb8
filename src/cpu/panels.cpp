// A slab of terms at a time, both factors are copied into thin panels. A panel of each then gives
// a block of the result that stays in registers.
//
// A complex product is a real one with twice the terms and twice the columns: the real part of a
// left value meets the right values, and the imaginary part meets them times i.

#include "cpu/panels.hpp"

#include "cpu/pack.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Two packs a row leave just enough registers for the factors.
constexpr int packs_per_row = 2;
constexpr int block_rows(Simd level) { return level == Simd::avx512 ? 12 : 6; }

template <typename R>
struct Block
{
  R* result;
  std::int64_t stride;
  /// How much of the block lies inside the result.
  std::int64_t rows;
  std::int64_t columns;
  bool is_first;
};

template <typename R, Simd Level>
VSIP_IMPL_INLINED void multiply_panels(Block<R> const& block, R const* left, R const* right,
                                       std::int64_t terms)
{
  using P = Pack<R, vector_bytes(Level)>;
  constexpr std::int64_t rows = block_rows(Level);
  constexpr std::int64_t step = parts_in<P>;
  constexpr std::int64_t columns = packs_per_row * step;
  auto const [result, stride, rows_inside, columns_inside, is_first] = block;
  for (std::int64_t i = 0; i != rows_inside; ++i)
    __builtin_prefetch(result + i * stride + columns_inside - 1);

  P sums[rows * packs_per_row] = {};
#pragma GCC unroll 2
  for (auto const* const end = left + terms * rows; left != end; left += rows, right += columns)
  {
    P const factors[] = {load<P>(right), load<P>(right + step)};
    VSIP_IMPL_UNROLLED
    for (std::int64_t i = 0; i != rows; ++i)
    {
      sums[packs_per_row * i] += factors[0] * left[i];
      sums[packs_per_row * i + 1] += factors[1] * left[i];
    }
  }

  bool const is_whole = rows_inside == rows && columns_inside == columns;
  R spare[rows * columns];
  VSIP_IMPL_UNROLLED
  for (std::int64_t i = 0; i != rows; ++i)
  {
    VSIP_IMPL_UNROLLED
    for (std::int64_t p = 0; p != packs_per_row; ++p)
    {
      auto* const to = (is_whole ? result + i * stride : spare + i * columns) + p * step;
      auto const sum = sums[packs_per_row * i + p];
      store(to, is_whole && !is_first ? load<P>(to) + sum : sum);
    }
  }
  for (std::int64_t i = 0; !is_whole && i != rows_inside; ++i)
    for (std::int64_t j = 0; j != columns_inside; ++j)
      result[i * stride + j] = (is_first ? 0 : result[i * stride + j]) + spare[i * columns + j];
}

template <typename T>
inline constexpr std::int64_t parts_of = Complex<T> ? 2 : 1;

template <typename T, int Lines, bool IsLeft>
VSIP_IMPL_INLINED void copy_term(Real_of<T>* __restrict to, T const* from, std::int64_t lines,
                                 std::int64_t stride, Real_of<T> sign)
{
  for (std::int64_t line = 0; line != lines; ++line)
  {
    auto const* const parts = reinterpret_cast<Real_of<T> const*>(from + line * stride);
    if constexpr (!Complex<T>)
      to[line] = parts[0];
    else if constexpr (IsLeft)
    {
      to[line] = parts[0];
      to[Lines + line] = sign * parts[1];
    }
    else
    {
      to[2 * line] = to[2 * (Lines + line) + 1] = parts[0];
      to[2 * line + 1] = sign * parts[1];
      to[2 * (Lines + line)] = -sign * parts[1];
    }
  }
}

/// For each real term, its values in `Lines` lines. Lines beyond the factor's count as zeros.
template <typename T, int Lines, bool IsLeft>
VSIP_IMPL_INLINED void copy_panel(Real_of<T>* to, Slab<T> const& slab, std::int64_t panel)
{
  constexpr auto term_size = Lines * parts_of<T> * (IsLeft ? 1 : parts_of<T>);
  auto const [data, all_lines, terms, line_stride, term_stride, is_conjugated] = slab;
  auto const lines = std::min<std::int64_t>(Lines, all_lines - panel * Lines);
  Real_of<T> const sign = is_conjugated ? -1 : 1;
  if (lines != Lines)
    std::fill_n(to, terms * term_size, 0);
  for (std::int64_t term = 0; term != terms; ++term, to += term_size)
  {
    auto const* const from = data + panel * Lines * line_stride + term * term_stride;
    // The constants make vector instructions of the usual cases.
    if (lines != Lines)
      copy_term<T, Lines, IsLeft>(to, from, lines, line_stride, sign);
    else if (line_stride != 1)
      copy_term<T, Lines, IsLeft>(to, from, Lines, line_stride, sign);
    else
      copy_term<T, Lines, IsLeft>(to, from, Lines, 1, sign);
  }
}

template <typename T>
struct Kernels
{
  using R = Real_of<T>;

  /// Of a block, in real values.
  std::int64_t rows;
  std::int64_t columns;
  void (*copy_left)(R*, Slab<T> const&, std::int64_t);
  void (*copy_right)(R*, Slab<T> const&, std::int64_t);
  void (*multiply)(Block<R> const&, R const*, R const*, std::int64_t);

  static Kernels get()
  {
    return visit_simd([]<Simd Level>() {
      constexpr int rows = block_rows(Level);
      constexpr int columns = packs_per_row * vector_bytes(Level) / int{sizeof(R)};
      return Kernels{rows, columns, compiled<Level, copy_panel<T, rows, true>>,
                     compiled<Level, copy_panel<T, columns / parts_of<T>, false>>,
                     compiled<Level, multiply_panels<R, Level>>};
    });
  }
};

} // namespace

template <typename T>
std::int64_t Panels<T>::bytes_for(std::int64_t columns)
{
  auto const kernels = Kernels<T>::get();
  auto const lines = kernels.rows + columns * parts_of<T> + kernels.columns;
  return lines * max_terms * parts_of<T> * std::int64_t{sizeof(Real_of<T>)};
}

template <typename T>
void Panels<T>::multiply(Slab<T> const& left, Slab<T> const& right, T* results, bool is_first) const
{
  using R = Real_of<T>;
  auto const kernels = Kernels<T>::get();
  auto const depth = left.terms * parts_of<T>;
  auto const columns = right.lines * parts_of<T>;
  auto const right_panels = ceil_div(columns, kernels.columns);
  auto const panel = [&](std::int64_t j) {
    return reinterpret_cast<R*>(memory_) + j * kernels.columns * depth;
  };

  for (std::int64_t j = 0; j != right_panels; ++j)
    kernels.copy_right(panel(j), right, j);
  auto* const left_panel = panel(right_panels);
  for (std::int64_t row = 0; row < left.lines; row += kernels.rows)
  {
    kernels.copy_left(left_panel, left, row / kernels.rows);
    for (std::int64_t j = 0; j != right_panels; ++j)
    {
      auto const column = j * kernels.columns;
      kernels.multiply({reinterpret_cast<R*>(results) + row * columns + column, columns,
                        std::min(kernels.rows, left.lines - row),
                        std::min(kernels.columns, columns - column), is_first},
                       left_panel, panel(j), depth);
    }
  }
}

template class Panels<float>;
template class Panels<double>;
template class Panels<complex<float>>;
template class Panels<complex<double>>;

} // namespace vsip::impl::cpu
