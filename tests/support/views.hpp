// Views for tests: awkward layouts, and the way to and from reference values.
#pragma once

#include "support/reference.hpp"

#include <vsip/tensor.hpp>

#include <limits>
#include <ostream>

namespace test
{

using vsip::length_type;
using Cfloat = std::complex<float>;
using Cdouble = std::complex<double>;

template <typename T>
inline constexpr bool is_single = std::is_same_v<vsip::impl::Real_of<T>, float>;

/// A tolerance for float, scaled down for double.
template <typename T>
constexpr double tolerance(double in_float)
{
  return is_single<T> ? in_float : in_float * 1e-8;
}

/// Calls `visit` with the indices of each element, in row-major order.
template <typename View>
void for_each_index(View const& view, auto const& visit)
{
  for (vsip::index_type i = 0, rows = view.size(0); i != rows; ++i)
    if constexpr (View::dim == 1)
      visit(i);
    else
      for (vsip::index_type j = 0, columns = view.size(1); j != columns; ++j)
        if constexpr (View::dim == 2)
          visit(i, j);
        else
          for (vsip::index_type k = 0, depth = view.size(2); k != depth; ++k)
            visit(i, j, k);
}

template <typename T>
Value to_value(T value)
{
  if constexpr (vsip::impl::Complex<T>)
    return {static_cast<double>(value.real()), static_cast<double>(value.imag())};
  else
    return static_cast<double>(value);
}

template <typename View>
Values values_of(View const& view)
{
  Values values;
  values.reserve(view.size());
  for_each_index(view, [&](auto... at) { values.push_back(to_value(view.get(at...))); });
  return values;
}

template <typename View>
void set_values(View const& view, Values const& values)
{
  using T = typename View::value_type;
  using Real = vsip::impl::Real_of<T>;
  auto next = values.begin();
  for_each_index(view, [&](auto... at) {
    auto const value = *next++;
    if constexpr (vsip::impl::Complex<T>)
      view.put(at..., T(static_cast<Real>(value.real()), static_cast<Real>(value.imag())));
    else
      view.put(at..., static_cast<T>(value.real()));
  });
}

/// Gives the view random values, and returns them as it holds them.
template <typename View>
Values randomise(View const& view, double low = -1, double high = 1)
{
  set_values(view,
             random_values(view.size(), vsip::impl::Complex<typename View::value_type>, low, high));
  return values_of(view);
}

enum class Striding : std::uint8_t { dense, strided, reversed, transposed };

inline std::ostream& operator<<(std::ostream& out, Striding layout)
{
  constexpr std::array names{"dense", "strided", "reversed", "transposed"};
  return out << names.at(static_cast<std::size_t>(layout));
}

inline constexpr std::array layouts{Striding::dense, Striding::strided, Striding::reversed,
                                    Striding::transposed};

/// What a view holds before a test writes it: NaN, or for integers an unlikely value.
template <typename T>
T poison()
{
  using Limits = std::numeric_limits<vsip::impl::Real_of<T>>;
  return T(Limits::has_quiet_NaN ? Limits::quiet_NaN() : Limits::max());
}

/// `length` of the indices below `padded(length, layout)`.
inline vsip::Domain<1> pick(length_type length, Striding layout)
{
  if (layout == Striding::strided)
    return {1, 2, length};
  return layout == Striding::reversed && length != 0 ? vsip::Domain<1>(length - 1, -1, length)
                                                     : length;
}

inline length_type padded(length_type length, Striding layout)
{
  return layout == Striding::strided ? 2 * length + 1 : length;
}

// Poisoned views. All layouts have one type, so a test compiles once for all of them.

template <typename T>
auto make_vector(length_type length, Striding layout = Striding::dense)
{
  if (layout == Striding::transposed)
    return vsip::Matrix<T>(length, 3, poison<T>()).col(1);
  return vsip::Vector<T>(padded(length, layout), poison<T>())(pick(length, layout));
}

template <typename T>
auto make_matrix(length_type rows, length_type columns, Striding layout = Striding::dense)
{
  if (layout == Striding::transposed)
    return vsip::Matrix<T>(columns, rows, poison<T>()).transpose();
  return vsip::Matrix<T>(padded(rows, layout), padded(columns, layout),
                         poison<T>())(vsip::Domain<2>(pick(rows, layout), pick(columns, layout)));
}

template <typename T>
auto make_tensor(length_type z, length_type y, length_type x, Striding layout = Striding::dense)
{
  if (layout == Striding::transposed)
    return vsip::Tensor<T>(x, z, y, poison<T>()).template transpose<1, 2, 0>();
  return vsip::Tensor<T>(padded(z, layout), padded(y, layout), padded(x, layout), poison<T>())(
      vsip::Domain<3>(pick(z, layout), pick(y, layout), pick(x, layout)));
}

} // namespace test
