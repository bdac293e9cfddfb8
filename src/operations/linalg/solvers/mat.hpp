// Column-major matrices for LAPACK.
#pragma once

#include <vsip/impl/solvers/host_matrix.hpp>

#include <algorithm>

namespace vsip::impl::solvers
{

template <typename W>
inline constexpr std::int64_t parts_per_value = Complex<W> ? 2 : 1;

/// A part of a matrix, which does not own its values.
template <typename W>
struct Submatrix
{
  W* data;
  std::int64_t rows;
  std::int64_t columns;
  /// From one column to the next.
  std::int64_t stride;

  W& operator()(std::int64_t i, std::int64_t j) const { return data[i + j * stride]; }
  std::span<W> column(std::int64_t j) const { return {data + j * stride, std::size_t(rows)}; }
  Host_matrix<W> to_read() const
  {
    return {{length_type(rows), length_type(columns)}, {1, stride}, data};
  }

  Submatrix part(std::int64_t i, std::int64_t j, std::int64_t height, std::int64_t width) const
  {
    return {data + i + j * stride, height, width, stride};
  }
  Submatrix some_rows(std::int64_t i, std::int64_t height) const
  {
    return part(i, 0, height, columns);
  }
  Submatrix some_columns(std::int64_t j, std::int64_t width) const
  {
    return part(0, j, rows, width);
  }
};

/// Uninitialised, and aligned so that no result depends on where it lies.
std::byte* allocate_matrix(std::int64_t bytes, std::shared_ptr<void const>& owner);

/// Uninitialised values, which copies share.
template <typename W>
class Mat : public Submatrix<W>
{
public:
  Mat() : Submatrix<W>{} {}
  Mat(std::int64_t height, std::int64_t width)
    : Submatrix<W>{nullptr, height, width, stride_for(height)}
  {
    // OpenBLAS 0.3.21's complex gemv reads one element beyond a vector, which may be a row.
    auto const bytes = this->stride * (width + (width > 1)) * sizeof(W) + 64;
    this->data = reinterpret_cast<W*>(allocate_matrix(bytes, memory_));
  }

  /// These values as a result, which keeps them alive.
  Host_matrix<W> shared(Submatrix<W> const& some) const
  {
    auto result = some.to_read();
    result.owner = memory_;
    return result;
  }
  Host_matrix<W> shared() const { return shared(*this); }

private:
  /// With a large power of two, the values of a row would compete for one set of the cache.
  static std::int64_t stride_for(std::int64_t height)
  {
    return height % 128 == 0 ? height + 8 : height;
  }

  std::shared_ptr<void const> memory_;
};

template <typename W>
Host_matrix<W> transpose_of(Host_matrix<W> m)
{
  std::swap(m.sizes[0], m.sizes[1]);
  std::swap(m.strides[0], m.strides[1]);
  return m;
}

/// Copies as much as fits into `to`, from row i and column j on.
template <typename W>
void read_values(Host_matrix<W> const& from, Submatrix<W> const& to, std::int64_t i = 0,
                 std::int64_t j = 0);

template <typename W>
Mat<W> to_mat(Host_matrix<W> const& m)
{
  Mat<W> result(m.sizes[0], m.sizes[1]);
  read_values(m, result);
  return result;
}

template <typename W>
void conjugate_all(Submatrix<W> const& m)
{
  if constexpr (Complex<W>)
    for (std::int64_t j = 0; j != m.columns; ++j)
      for (auto& value : m.column(j))
        value = std::conj(value);
}

template <typename W>
void copy_values(Submatrix<W> const& from, Submatrix<W> const& to)
{
  for (std::int64_t j = 0; j != from.columns; ++j)
    std::copy_n(from.data + j * from.stride, from.rows, to.data + j * to.stride);
}

template <typename W>
Mat<W> adjoint_of(Host_matrix<W> const& m)
{
  auto result = to_mat(transpose_of(m));
  conjugate_all(result);
  return result;
}

template <typename W>
Mat<W> identity(std::int64_t rows, std::int64_t columns)
{
  Mat<W> result(rows, columns);
  for (std::int64_t j = 0; j != columns; ++j)
  {
    std::ranges::fill(result.column(j), W());
    if (j < rows)
      result(j, j) = 1;
  }
  return result;
}

} // namespace vsip::impl::solvers
