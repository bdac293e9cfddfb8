#include "cpu/fft/kernels.hpp"

#include "cpu/fft/butterflies.hpp"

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
  static constexpr std::int64_t in_a_page = 4096 / sizeof(C);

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
      {
        // A copy, which the stores cannot change, so that narrow packs unpack it once for a row.
        C factors[Radix - 1];
        VSIP_IMPL_UNROLLED
        for (int q = 0; q != Radix - 1; ++q)
          factors[q] = {twiddles[q].real(), twiddles[q].imag()};
        for (auto* const row_end = at + width; at != row_end; at += lanes)
        {
          P x[Radix];
          load_each<Radix>(x, at, stride);
          if constexpr (!Inverse)
            butterfly<Radix, false>(x);
          VSIP_IMPL_UNROLLED
          for (int q = 1; q != Radix; ++q)
            x[q] = product<Inverse>(x[q], (lanes <= 2 ? factors : twiddles)[q - 1]);
          if constexpr (Inverse)
            butterfly<Radix, true>(x);
          store_each<Radix>(at, stride, x);
        }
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
  VSIP_IMPL_INLINED static void forward_edge(Edge const& edge, Range groups, C const* line)
  {
    auto const [band, rows, twiddles] = edge;
    for (auto group = groups.first; group != groups.end; ++group)
    {
      auto const row = std::min(group * lanes, rows - lanes);
      P x[Radix];
      load_each<Radix>(x, line + row, rows);
      // The processor cannot foresee loads that jump about in a page, so ask for the next page's.
      if (rows <= in_a_page / 4)
      {
        VSIP_IMPL_UNROLLED
        for (int q = 0; q != Radix; ++q)
          __builtin_prefetch(line + row + q * rows + in_a_page);
      }
      butterfly<Radix, false>(x);
      turn_edge<Radix, false>(x, twiddles + group * (Radix - 1) * lanes);
      VSIP_IMPL_UNROLLED
      for (int column = 0; column != Radix; column += lanes)
      {
        transpose(x + column);
        store_each<lanes>(band + row * Radix + column, Radix, x + column);
      }
    }
  }

  template <int Radix>
  VSIP_IMPL_INLINED static void inverse_edge(Edge const& edge, Range groups, C* line, R scale)
  {
    auto const [band, rows, twiddles] = edge;
    for (auto group = groups.first; group != groups.end; ++group)
    {
      auto const row = std::min(group * lanes, rows - lanes);
      P x[Radix];
      VSIP_IMPL_UNROLLED
      for (int column = 0; column != Radix; column += lanes)
      {
        load_each<lanes>(x + column, band + row * Radix + column, Radix);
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

  VSIP_IMPL_INLINED static void untangle(typename Kernels::Tangle const& tangle, Lines input,
                                         Lines output, std::int64_t count, R scale)
  {
    auto const [half, twiddles, is_inverse] = tangle;
    auto const conjugator = in_each_lane<P>(1, -1);
    auto const factor = is_inverse ? scale : scale / 2;
    for (std::int64_t line = 0; line != count; ++line)
    {
      auto const* const from = input.at<C>(line);
      auto* const to = output.at<C>(line);
      auto const a = from[0].real();
      auto const b = is_inverse ? from[half].real() : from[0].imag();
      to[0] = C(a + b, is_inverse ? a - b : 0) * scale;
      if (!is_inverse)
        to[half] = (a - b) * scale;
      for (std::int64_t k = 1; 2 * k <= half; k += lanes)
      {
        auto const mirror = half - k - (lanes - 1);
        auto const low = load<P>(from + k);
        auto high = load<P>(from + mirror);
        high = shuffled<source::mirrored_lane>(high, high);
        auto const sum = low + high * conjugator;
        auto const turn = product(low - high * conjugator, twiddles + k);
        auto const image = (sum - turn) * (conjugator * factor);
        store(to + k, (sum + turn) * factor);
        store(to + mirror, shuffled<source::mirrored_lane>(image, image));
      }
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
    if constexpr (Radix % 4 == 0 && Radix >= lanes)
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
Fft_kernels<R> const& Fft_kernels<R>::get(std::int64_t most_lanes)
{
  return visit_simd_within(most_lanes * sizeof(C), []<Simd Level>() -> auto& {
    static constexpr auto kernels =
        Loops<R, Level>::template with_radices<1, 2, 3, 4, 5, 7, 8, 11, 13>();
    return kernels;
  });
}

template struct Fft_kernels<float>;
template struct Fft_kernels<double>;

} // namespace vsip::impl::cpu
