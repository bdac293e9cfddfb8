#include "cpu/fft/kernels.hpp"

#include "cpu/fft/butterflies.hpp"
#include "cpu/fft/complex_product.hpp"

#include <algorithm>
#include <bit>

namespace vsip::impl::cpu
{
namespace
{

template <typename R, Simd Level>
struct Loops
{
  using Kernels = Fft_kernels<R>;
  using C = std::complex<R>;
  using P = Pack<R, vector_bytes(Level)>;
  using Pass = typename Kernels::Pass;
  using Leaves = typename Kernels::Leaves;
  using Edge = typename Kernels::Edge;
  static constexpr std::int64_t lanes = lanes_in<P>;

  template <int Count>
  VSIP_IMPL_INLINED static void load_each(P* x, C const* from, std::int64_t stride)
  {
    VSIP_IMPL_UNROLLED
    for (int q = 0; q != Count; ++q)
      x[q] = load<P>(from + q * stride);
  }

  template <int Count>
  VSIP_IMPL_INLINED static void store_each(C* to, std::int64_t stride, P const* x)
  {
    VSIP_IMPL_UNROLLED
    for (int q = 0; q != Count; ++q)
      store(to + q * stride, x[q]);
  }

  template <int Count>
  VSIP_IMPL_INLINED static void scale_each(P* x, R scale)
  {
    if (scale == 1)
      return;
    VSIP_IMPL_UNROLLED
    for (int q = 0; q != Count; ++q)
      x[q] *= scale;
  }

  template <int Radix, bool Inverse>
  VSIP_IMPL_INLINED static void pass(Pass const& pass, Range butterflies)
  {
    auto const [band, width, blocks, distance, all_twiddles] = pass;
    auto const stride = distance * width;
    for (auto* block = band; block != band + blocks * Radix * stride; block += Radix * stride)
    {
      auto* at = block + butterflies.first * width;
      auto const* twiddles = all_twiddles + butterflies.first * (Radix - 1);
      for (auto* const end = block + butterflies.end * width; at != end; twiddles += Radix - 1)
        for (auto* const row_end = at + width; at != row_end; at += lanes)
        {
          P x[Radix];
          load_each<Radix>(x, at, stride);
          if constexpr (!Inverse)
            butterfly<Radix, false>(x);
          VSIP_IMPL_UNROLLED
          for (int q = 1; q != Radix; ++q)
            x[q] = product<Inverse>(x[q], twiddles[q - 1]);
          if constexpr (Inverse)
            butterfly<Radix, true>(x);
          store_each<Radix>(at, stride, x);
        }
    }
  }

  template <int Radix>
  VSIP_IMPL_INLINED static void forward_leaves(Leaves const& leaves, C* spectrum, R scale)
  {
    auto const [band, width, rows, count, stride, spacing] = leaves;
    for (std::int64_t k = 0; k != count; ++k, spectrum += stride)
    {
      auto const* const leaf = band + rows[k] * width;
      for (std::int64_t column = 0; column != width; column += lanes)
      {
        P x[Radix];
        load_each<Radix>(x, leaf + column, width);
        butterfly<Radix, false>(x);
        scale_each<Radix>(x, scale);
        store_each<Radix>(spectrum + column, spacing, x);
      }
    }
  }

  template <int Radix, bool Filters>
  VSIP_IMPL_INLINED static void inverse_leaves(Leaves const& leaves, C const* spectrum)
  {
    auto const [band, width, rows, count, stride, spacing] = leaves;
    for (std::int64_t k = 0; k != count; ++k, spectrum += stride)
    {
      auto* const leaf = band + rows[k] * width;
      for (std::int64_t column = 0; column != width; column += lanes)
      {
        P x[Radix];
        if constexpr (Filters)
        {
          load_each<Radix>(x, leaf + column, width);
          butterfly<Radix, false>(x);
          VSIP_IMPL_UNROLLED
          for (int q = 0; q != Radix; ++q)
            x[q] = product(x[q], spectrum + column + q * spacing);
        }
        else
          load_each<Radix>(x, spectrum + column, spacing);
        butterfly<Radix, true>(x);
        store_each<Radix>(leaf + column, width, x);
      }
    }
  }

  template <int Radix, bool Inverse>
  VSIP_IMPL_INLINED static void turn_edge(P* x, C const* twiddles)
  {
    VSIP_IMPL_UNROLLED
    for (int q = 1; q != Radix; ++q)
      x[q] = product<Inverse>(x[q], twiddles + (q - 1) * lanes);
  }

  template <int Radix>
  static constexpr int edge_width = (Radix + lanes - 1) / lanes * lanes;

  template <int Radix>
  VSIP_IMPL_INLINED static void forward_edge(Edge const& edge, Range groups, C const* line)
  {
    constexpr int width = edge_width<Radix>;
    auto const [band, rows, twiddles] = edge;
    for (auto group = groups.first; group != groups.end; ++group)
    {
      auto const row = std::min(group * lanes, rows - lanes);
      P x[width] = {};
      load_each<Radix>(x, line + row, rows);
      butterfly<Radix, false>(x);
      turn_edge<Radix, false>(x, twiddles + group * (Radix - 1) * lanes);
      VSIP_IMPL_UNROLLED
      for (int column = 0; column != width; column += lanes)
      {
        transpose(x + column);
        store_each<lanes>(band + row * width + column, width, x + column);
      }
    }
  }

  template <int Radix>
  VSIP_IMPL_INLINED static void inverse_edge(Edge const& edge, Range groups, C* line, R scale)
  {
    constexpr int width = edge_width<Radix>;
    auto const [band, rows, twiddles] = edge;
    for (auto group = groups.first; group != groups.end; ++group)
    {
      auto const row = std::min(group * lanes, rows - lanes);
      P x[width];
      VSIP_IMPL_UNROLLED
      for (int column = 0; column != width; column += lanes)
      {
        load_each<lanes>(x + column, band + row * width + column, width);
        transpose(x + column);
      }
      turn_edge<Radix, true>(x, twiddles + group * (Radix - 1) * lanes);
      butterfly<Radix, true>(x);
      scale_each<Radix>(x, scale);
      store_each<Radix>(line + row, rows, x);
    }
  }

  VSIP_IMPL_INLINED static void copy_rows(C* to, std::int64_t to_stride, C const* from,
                                          std::int64_t from_stride, std::int64_t width, Range rows,
                                          R scale)
  {
    for (auto row = rows.first; row != rows.end; ++row)
      for (std::int64_t column = 0; column != width; column += lanes)
        store(to + row * to_stride + column, load<P>(from + row * from_stride + column) * scale);
  }

  VSIP_IMPL_INLINED static void multiply(C* to, C const* a, C const* b, std::int64_t count, R scale)
  {
    using One = Pack<R, sizeof(C)>;
    std::int64_t k = 0;
    for (; k + lanes <= count; k += lanes)
      store(to + k, product(load<P>(a + k), b + k) * scale);
    for (; k != count; ++k)
      store(to + k, product(load<One>(a + k), b + k) * scale);
  }

  VSIP_IMPL_INLINED static void untangle(C* to, C const* from, C const* twiddles, std::int64_t half,
                                         R scale)
  {
    auto const conjugator = in_each_lane<P>(1, -1);
    for (std::int64_t k = 1; 2 * k <= half; k += lanes)
    {
      auto const mirror = half - k - (lanes - 1);
      auto const a = load<P>(from + k);
      auto b = load<P>(from + mirror);
      b = shuffled<source::mirrored_lane>(b, b);
      auto const sum = a + b * conjugator;
      auto const turn = product(a - b * conjugator, twiddles + k);
      auto const image = (sum - turn) * (conjugator * scale);
      store(to + k, (sum + turn) * scale);
      store(to + mirror, shuffled<source::mirrored_lane>(image, image));
    }
  }

  template <int Radix>
  static constexpr void add(Kernels& kernels)
  {
    auto& of = kernels.radix[Radix];
    if constexpr (Radix != 1)
    {
      of.forward_pass = compiled<Level, pass<Radix, false>>;
      of.inverse_pass = compiled<Level, pass<Radix, true>>;
    }
    if constexpr (Radix <= Kernels::largest_leaf)
    {
      of.forward_leaves = compiled<Level, forward_leaves<Radix>>;
      of.inverse_leaves = compiled<Level, inverse_leaves<Radix, false>>;
      of.filter_leaves = compiled<Level, inverse_leaves<Radix, true>>;
    }
    if constexpr (Radix != 1 && Radix <= Kernels::largest_leaf)
    {
      of.forward_edge = compiled<Level, forward_edge<Radix>>;
      of.inverse_edge = compiled<Level, inverse_edge<Radix>>;
    }
  }

  template <int... Radices>
  static constexpr Kernels with_radices()
  {
    Kernels kernels{lanes,
                    {},
                    compiled<Level, copy_rows>,
                    compiled<Level, multiply>,
                    compiled<Level, untangle>};
    (add<Radices>(kernels), ...);
    return kernels;
  }
};

} // namespace

template <typename R>
Fft_kernels<R> const& Fft_kernels<R>::get()
{
  static auto const kernels = visit_simd([]<Simd Level>() {
    return Loops<R, Level>::template with_radices<1, 2, 3, 4, 5, 7, 8, 11, 13>();
  });
  return kernels;
}

template struct Fft_kernels<float>;
template struct Fft_kernels<double>;

} // namespace vsip::impl::cpu
