// Holds a transform, and its inverse, to the definition.
#pragma once

#include "support/test.hpp"

#include <vsip/signal.hpp>

namespace test
{

using Extents = std::vector<std::size_t>;

/// The values whose index along `axis` is at most half of its size.
inline Values lower_half(Values const& values, Extents const& sizes, std::size_t axis)
{
  std::size_t stride = 1;
  for (auto d = axis + 1; d != sizes.size(); ++d)
    stride *= sizes[d];
  Values half;
  for (std::size_t i = 0; i != values.size(); ++i)
    if (i / stride % sizes[axis] <= sizes[axis] / 2)
      half.push_back(values[i]);
  return half;
}

template <typename T, vsip::dimension_type D>
auto make_view(vsip::Domain<D> const& domain, Striding layout)
{
  if constexpr (D == 1)
    return make_vector<T>(domain.size(), layout);
  else if constexpr (D == 2)
    return make_matrix<T>(domain[0].size(), domain[1].size(), layout);
  else
    return make_tensor<T>(domain[0].size(), domain[1].size(), domain[2].size(), layout);
}

/// `Forward` and `Inverse` transform `axes` by reference, and if T is real halve the first of them.
template <typename T, typename Forward, typename Inverse, vsip::dimension_type D>
void check_transforms(vsip::Domain<D> const& domain, Extents const& axes,
                      Striding layout = Striding::dense)
{
  using Spectral = std::complex<vsip::impl::Real_of<T>>;
  Extents sizes;
  for (vsip::dimension_type d = 0; d != D; ++d)
    sizes.push_back(domain[d].size());
  CAPTURE(sizes, axes);
  Forward const forward(domain, 0.5);
  Inverse const inverse(domain, 4);
  REQUIRE(forward.input_size() == domain);
  REQUIRE(inverse.input_size() == forward.output_size());

  auto const x = make_view<T>(domain, layout);
  auto const input = randomise(x);
  auto expected = scaled(input, 0.5);
  double gain = 0.5 * 4;
  for (auto const axis : axes)
  {
    expected = dft(expected, sizes, axis, -1);
    gain *= static_cast<double>(sizes[axis]);
  }
  if (!vsip::impl::Complex<T>)
    expected = lower_half(expected, sizes, axes.front());

  auto const y = make_view<Spectral>(forward.output_size(), layout);
  auto const spectrum = values_of(forward(x, y));
  CHECK(relative_error(spectrum, expected) < tolerance<T>(3e-6));
  check_each(values_of(x), input);

  // Twice, because complex-to-real engines like to use their input as workspace.
  auto const first = values_of(inverse(y, make_view<T>(domain, layout)));
  CHECK(relative_error(first, scaled(input, gain)) < tolerance<T>(3e-6));
  check_each(values_of(inverse(y, make_view<T>(domain, layout))), first);
  check_each(values_of(y), spectrum);
}

/// An Fft and its inverse. If T is real, they halve dimension `Special`.
template <template <typename, typename> class V, typename T, int Special = 0>
void check_fft(vsip::Domain<vsip::impl::dim_of<V>> const& domain, Striding layout = Striding::dense)
{
  using namespace vsip;
  using Spectral = complex<impl::Real_of<T>>;
  constexpr bool is_real = !impl::Complex<T>;
  Extents axes{Special};
  for (std::size_t d = 0; d != impl::dim_of<V>; ++d)
    if (d != Special)
      axes.push_back(d);
  check_transforms<T, Fft<V, T, Spectral, is_real ? Special : fft_fwd, by_reference>,
                   Fft<V, Spectral, T, is_real ? Special : fft_inv, by_reference>>(domain, axes,
                                                                                   layout);
}

template <typename T, int Lines>
void check_fftm(vsip::Domain<2> const& domain, Striding layout = Striding::dense)
{
  using namespace vsip;
  using Spectral = complex<impl::Real_of<T>>;
  check_transforms<T, Fftm<T, Spectral, Lines, fft_fwd, by_reference>,
                   Fftm<Spectral, T, Lines, fft_inv, by_reference>>(domain, {Lines == row ? 1 : 0},
                                                                    layout);
}

} // namespace test
