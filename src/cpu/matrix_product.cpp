// A slab of terms at a time, both factors are copied into thin panels. A panel of each then gives
// a block of the result that stays in registers.
//
// A complex product is a real one with twice the terms and twice the columns: the real part of a
// left value meets the right values, and the imaginary part meets them times i.

#include "cpu/matrix_product.hpp"

#include "cpu/pack.hpp"
#include "cpu/ranges.hpp"
#include "cpu/scratch.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// So that a left panel stays in the first-level cache, and the right ones of a patch in the
/// second.
constexpr std::int64_t slab_terms = 256;
constexpr std::int64_t patch_bytes = 1 << 18;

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

/// A factor as lines of terms: the rows of the left one, or the columns of the right.
template <typename T>
struct Factor
{
  T const* data;
  std::int64_t lines;
  std::int64_t line_stride;
  std::int64_t term_stride;

  Factor(Region const& region, int along)
    : data(reinterpret_cast<T const*>(region.operand.storage->host()) + region.operand.offset),
      lines(region.shape.size[along]), line_stride(region.operand.stride[along]),
      term_stride(region.operand.stride[1 - along])
  {}
};

template <typename T>
inline constexpr std::int64_t parts_of = Complex<T> ? 2 : 1;

template <typename T, int Lines, bool IsLeft>
VSIP_IMPL_INLINED void copy_term(Real_of<T>* __restrict to, T const* from, std::int64_t lines,
                                 std::int64_t stride)
{
  for (std::int64_t line = 0; line != lines; ++line)
  {
    auto const* const parts = reinterpret_cast<Real_of<T> const*>(from + line * stride);
    if constexpr (!Complex<T>)
      to[line] = parts[0];
    else if constexpr (IsLeft)
    {
      to[line] = parts[0];
      to[Lines + line] = parts[1];
    }
    else
    {
      to[2 * line] = to[2 * (Lines + line) + 1] = parts[0];
      to[2 * line + 1] = parts[1];
      to[2 * (Lines + line)] = -parts[1];
    }
  }
}

/// For each real term, its values in `Lines` lines. Lines beyond the factor's count as zeros.
template <typename T, int Lines, bool IsLeft>
VSIP_IMPL_INLINED void copy_panel(Real_of<T>* to, Factor<T> const& factor, std::int64_t panel,
                                  Range terms)
{
  constexpr auto term_size = Lines * parts_of<T> * (IsLeft ? 1 : parts_of<T>);
  auto const [data, all_lines, line_stride, term_stride] = factor;
  auto const lines = std::min<std::int64_t>(Lines, all_lines - panel * Lines);
  if (lines != Lines)
    std::fill_n(to, (terms.end - terms.first) * term_size, 0);
  for (auto term = terms.first; term != terms.end; ++term, to += term_size)
  {
    auto const* const from = data + panel * Lines * line_stride + term * term_stride;
    // The constants make vector instructions of the usual cases.
    if (lines != Lines)
      copy_term<T, Lines, IsLeft>(to, from, lines, line_stride);
    else if (line_stride != 1)
      copy_term<T, Lines, IsLeft>(to, from, Lines, line_stride);
    else
      copy_term<T, Lines, IsLeft>(to, from, Lines, 1);
  }
}

template <typename T>
struct Kernels
{
  using R = Real_of<T>;

  /// Of a block, in real values.
  std::int64_t rows;
  std::int64_t columns;
  void (*copy_left)(R*, Factor<T> const&, std::int64_t, Range);
  void (*copy_right)(R*, Factor<T> const&, std::int64_t, Range);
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

template <typename T>
class Product
{
  using R = Real_of<T>;

public:
  Product(Matrix_product const& product, std::byte* result)
    : left_(product.left, 0), right_(product.right, 1), terms_(product.left.shape.size[1]),
      columns_(right_.lines * parts_of<T>), result_(reinterpret_cast<R*>(result)),
      left_panels_(ceil_div(left_.lines, kernels_.rows)),
      right_panels_(ceil_div(columns_, kernels_.columns)),
      depth_(std::min(slab_terms, terms_ * parts_of<T>)),
      scratch_((left_panels_ * kernels_.rows + right_panels_ * kernels_.columns) * depth_ *
               sizeof(R)),
      panels_(reinterpret_cast<R*>(scratch_.data()))
  {}

  void run() const
  {
    constexpr double nanoseconds_per_byte_of_term = 0.005;
    auto const threads = threads_for(nanoseconds_per_byte_of_term * sizeof(R) *
                                     static_cast<double>(left_.lines * columns_ * depth_));
    auto const patch_panels = patch_bytes / (depth_ * kernels_.columns * std::int64_t{sizeof(R)});
    auto const patches = ceil_div(right_panels_, patch_panels);
    for (std::int64_t first = 0; first < terms_; first += depth_ / parts_of<T>)
    {
      Range const terms{first, std::min(terms_, first + depth_ / parts_of<T>)};
      for_each_range(right_panels_ + left_panels_, threads,
                     [&](Range panels) { copy_panels(panels, terms); });
      for_each_range(patches * left_panels_, threads, [&](Range range) {
        for (auto piece = range.first; piece != range.end; ++piece)
        {
          auto const patch = piece / left_panels_;
          multiply_row(piece % left_panels_, part_of(right_panels_, patch, patches), terms);
        }
      });
    }
  }

private:
  R* right_panel(std::int64_t j) const { return panels_ + j * kernels_.columns * depth_; }
  R* left_panel(std::int64_t i) const
  {
    return right_panel(right_panels_) + i * kernels_.rows * depth_;
  }

  /// The right panels are numbered first.
  void copy_panels(Range panels, Range terms) const
  {
    for (auto j = panels.first; j != panels.end; ++j)
      if (auto const i = j - right_panels_; i < 0)
        kernels_.copy_right(right_panel(j), right_, j, terms);
      else
        kernels_.copy_left(left_panel(i), left_, i, terms);
  }

  void multiply_row(std::int64_t i, Range right_panels, Range terms) const
  {
    auto const row = i * kernels_.rows;
    for (auto j = right_panels.first; j != right_panels.end; ++j)
    {
      auto const column = j * kernels_.columns;
      kernels_.multiply({result_ + row * columns_ + column, columns_,
                         std::min(kernels_.rows, left_.lines - row),
                         std::min(kernels_.columns, columns_ - column), terms.first == 0},
                        left_panel(i), right_panel(j), (terms.end - terms.first) * parts_of<T>);
    }
  }

  Kernels<T> kernels_ = Kernels<T>::get();
  Factor<T> left_;
  Factor<T> right_;
  std::int64_t terms_;
  /// Of the result, in real values.
  std::int64_t columns_;
  R* result_;
  std::int64_t left_panels_;
  std::int64_t right_panels_;
  /// The real terms of a slab.
  std::int64_t depth_;
  Scratch scratch_;
  R* panels_;
};

} // namespace

void multiply_matrices(Matrix_product const& product, std::byte* result)
{
  visit_inexact(product.left.operand.type,
                [&]<typename T>() { Product<T>(product, result).run(); });
}

} // namespace vsip::impl::cpu
