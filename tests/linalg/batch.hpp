// Batches of matrices in plain double precision.
#pragma once

#include "support/test.hpp"

#include <clvsip/linalg.hpp>

namespace test
{

struct Matrices
{
  std::size_t count;
  std::size_t rows;
  std::size_t columns;
  Values values = Values(count * rows * columns);

  Value& operator()(std::size_t m, std::size_t i, std::size_t j)
  {
    return values[(m * rows + i) * columns + j];
  }
  Value operator()(std::size_t m, std::size_t i, std::size_t j) const
  {
    return values[(m * rows + i) * columns + j];
  }

  /// Calls `visit(m, i, j)` for each entry.
  void for_each(auto const& visit) const
  {
    for (std::size_t n = 0; n != values.size(); ++n)
      visit(n / columns / rows, n / columns % rows, n % columns);
  }
};

/// A Matrix gives matrices of one column.
template <typename View>
Matrices matrices_of(View const& view)
{
  return {view.size(0), view.size(1), View::dim == 3 ? view.size(2) : 1, values_of(view)};
}

template <typename T>
Matrices random_matrices(std::size_t count, std::size_t rows, std::size_t columns)
{
  return {count, rows, columns, random_values(count * rows * columns, vsip::impl::Complex<T>)};
}

template <typename T>
auto tensor_of(Matrices const& a, Striding layout = Striding::dense)
{
  auto tensor = make_tensor<T>(a.count, a.rows, a.columns, layout);
  set_values(tensor, a.values);
  return tensor;
}

inline Matrices adjoint(Matrices const& a)
{
  Matrices result{a.count, a.columns, a.rows};
  a.for_each([&](auto m, auto i, auto j) { result(m, j, i) = std::conj(a(m, i, j)); });
  return result;
}

inline Matrices operator*(Matrices const& a, Matrices const& b)
{
  Matrices c{a.count, a.rows, b.columns};
  c.for_each([&](auto m, auto i, auto j) {
    Value sum = 0;
    for (std::size_t k = 0; k != a.columns; ++k)
      sum += a(m, i, k) * b(m, k, j);
    c(m, i, j) = sum;
  });
  return c;
}

} // namespace test
