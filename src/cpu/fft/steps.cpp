#include "cpu/fft/steps.hpp"

#include "cpu/fft/butterflies.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// What each lane of a step's packs works on.
enum class Lane : std::uint8_t { line, row, column };

VSIP_IMPL_INLINED void store_first_lane(void* to, auto pack)
{
  store(to, __builtin_shufflevector(pack, pack, 0, 1));
}

/// An inverse butterfly is a forward one with its inputs but the first in reverse order.
template <typename R, Simd Level, int Radix>
struct Step_loops
{
  using C = std::complex<R>;
  using P = Pack<R, vector_bytes(Level)>;
  static constexpr int lanes = lanes_in<P>;

  VSIP_IMPL_INLINED static void transform(P* x, C const* from, std::int64_t stride, bool is_inverse)
  {
    x[0] = load<P>(from);
    load_each<Radix - 1>(x + 1, from + (is_inverse ? Radix - 1 : 1) * stride,
                         is_inverse ? -stride : stride);
    butterfly<Radix, false>(x);
  }

  /// Stores each lane's values side by side.
  VSIP_IMPL_INLINED static void store_lanes(Lines to, P const* x)
  {
    VSIP_IMPL_UNROLLED
    for (int q = 0; q < Radix; q += lanes)
    {
      int const first = std::min(q, Radix - lanes);
      P square[lanes];
      VSIP_IMPL_UNROLLED
      for (int i = 0; i != lanes; ++i)
        square[i] = x[first + i];
      transpose(square);
      store_each<lanes>(to.at<std::byte>(0) + first * sizeof(C), to.pitch, square);
    }
  }

  VSIP_IMPL_INLINED static void load_lanes(P* x, Lines from)
  {
    VSIP_IMPL_UNROLLED
    for (int q = 0; q < Radix; q += lanes)
    {
      int const first = std::min(q, Radix - lanes);
      load_each<lanes>(x + first, from.at<std::byte>(0) + first * sizeof(C), from.pitch);
      transpose(x + first);
    }
  }

  /// A lane is a line. Lines that are left over go through the same code alone, for the same bits.
  VSIP_IMPL_INLINED static void only(Step<R> const& step, Lines from, Lines to, std::int64_t count,
                                     R scale)
  {
    for (std::int64_t line = 0; line != count;)
    {
      bool const is_alone = Radix < lanes || count - line < lanes;
      P x[std::max(Radix, lanes)];
      if (is_alone)
      {
        VSIP_IMPL_UNROLLED
        for (int q = 0; q != Radix; ++q)
          broadcast(x[q], from.at<C const>(line) + q);
      }
      else
        load_lanes(x, from.after(line));
      if (step.is_inverse)
      {
        VSIP_IMPL_UNROLLED
        for (int q = 1; q <= Radix / 2; ++q)
          std::swap(x[q], x[Radix - q]);
      }
      butterfly<Radix, false>(x);
      scale_each<Radix>(x, scale);
      if (is_alone)
      {
        VSIP_IMPL_UNROLLED
        for (int q = 0; q != Radix; ++q)
          store_first_lane(to.at<C>(line) + q, x[q]);
      }
      else
        store_lanes(to.after(line), x);
      line += is_alone ? 1 : lanes;
    }
  }

  /// A lane is a row.
  VSIP_IMPL_INLINED static void first(Step<R> const& step, Lines from, Lines to, std::int64_t count,
                                      R)
  {
    auto const rows = step.rows;
    auto const* const twiddles = step.twiddles;
    bool const is_inverse = step.is_inverse;
    for (std::int64_t line = 0; line != count; ++line)
      for (std::int64_t next = 0; next < rows; next += lanes)
      {
        auto const row = std::min(next, rows - lanes);
        P x[Radix];
        transform(x, from.at<C>(line) + row, rows, is_inverse);
        VSIP_IMPL_UNROLLED
        for (int q = 1; q != Radix; ++q)
          x[q] = product(x[q], twiddles + next * (Radix - 1) + (q - 1) * lanes);
        store_lanes({to.at<C>(line) + row * Radix, Radix * sizeof(C)}, x);
      }
  }

  /// A lane is a column.
  VSIP_IMPL_INLINED static void later(Step<R> const& step, Lines from, Lines to, std::int64_t count,
                                      R scale)
  {
    auto const rows = step.rows;
    auto const columns = step.columns;
    auto const* const twiddles = step.twiddles;
    bool const is_inverse = step.is_inverse;
    for (std::int64_t line = 0; line != count; ++line)
      for (std::int64_t row = 0; row != rows; ++row)
        for (std::int64_t next = 0; next < columns; next += lanes)
        {
          auto const column = std::min(next, columns - lanes);
          P x[Radix];
          transform(x, from.at<C>(line) + row * columns + column, rows * columns, is_inverse);
          if (row == 0) // it has no twiddles, and is the only row of the last step
            scale_each<Radix>(x, scale);
          else
          {
            VSIP_IMPL_UNROLLED
            for (int q = 1; q != Radix; ++q)
              x[q] = product<false>(x[q], twiddles[row * (Radix - 1) + q - 1]);
          }
          store_each<Radix>(to.at<C>(line) + row * Radix * columns + column, columns, x);
        }
  }

  static constexpr auto loop_for(Lane lane)
  {
    decltype(Step<R>::loop) loop = nullptr;
    if constexpr (Radix >= lanes || Level == Simd::portable)
      loop = compiled<Level, only>;
    if constexpr (Radix >= lanes && Radix != 1)
      loop = lane == Lane::row ? compiled<Level, first> : loop;
    if constexpr (Radix != 1)
      loop = lane == Lane::column ? compiled<Level, later> : loop;
    return loop;
  }
};

/// As `odd_butterfly`, but a lane is an output.
template <typename R, Simd Level>
VSIP_IMPL_INLINED void odd_first(Step<R> const& step, Lines from, Lines to, std::int64_t count,
                                 R scale)
{
  using C = std::complex<R>;
  using P = Pack<R, vector_bytes(Level)>;
  constexpr int lanes = lanes_in<P>;
  auto const [radix, rows, half] = std::array{step.radix, step.rows, step.radix / 2};
  for (std::int64_t line = 0; line != count; ++line)
    for (std::int64_t row = 0; row != rows; ++row)
    {
      auto const* const x = from.at<C const>(line) + row;
      auto* const y = to.at<C>(line) + row * radix;
      P first, sums[largest_odd_radix / 2], differences[largest_odd_radix / 2];
      broadcast(first, x);
      P total = first;
      for (std::int64_t j = 0; j != half; ++j)
      {
        P low, high;
        broadcast(low, x + (j + 1) * rows);
        broadcast(high, x + (radix - 1 - j) * rows);
        total += sums[j] = low + high;
        differences[j] = low - high;
      }
      store_first_lane(y, total * scale);
      for (std::int64_t next = 0; next < half; next += lanes)
      {
        auto const k = std::min(next, half - lanes);
        auto const* matrix = step.twiddles + rows * (radix - 1) + k;
        P cosines = first, sines{}, low, high;
        for (std::int64_t j = 0; j != half; ++j, matrix += 2 * half)
        {
          cosines += sums[j] * load<P>(matrix);
          sines += differences[j] * load<P>(matrix + half);
        }
        turn_and_combine<true>(cosines, sines, low, high);
        high = shuffled<source::mirrored_lane>(high, high);
        for (auto const& [at, pack] : {std::pair(k, &low), std::pair(radix - 1 - lanes - k, &high)})
          store(y + 1 + at,
                row == 0 ? *pack * scale : product(*pack, step.twiddles + row * (radix - 1) + at));
      }
    }
}

} // namespace

template <typename R>
Step<R>::Step(std::int64_t radix, std::int64_t rows, std::int64_t columns, bool is_inverse)
  : radix(radix), rows(rows), columns(columns), is_inverse(is_inverse)
{
  auto const lane = columns != 1 ? Lane::column : rows != 1 ? Lane::row : Lane::line;
  auto const room = radix > largest_unrolled_radix ? radix / 2
                    : lane == Lane::column         ? columns
                    : lane == Lane::row            ? std::min(radix, rows)
                                                   : radix;
  visit_simd_within(room * sizeof(*twiddles), [&]<Simd Level>() {
    lanes = vector_bytes(Level) / sizeof(*twiddles);
    loop = compiled<Level, odd_first<R, Level>>;
    [&]<int... I>(std::integer_sequence<int, I...>) {
      ((loop = radix == I + 1 ? Step_loops<R, Level, I + 1>::loop_for(lane) : loop), ...);
    }(std::make_integer_sequence<int, largest_unrolled_radix>());
  });
}

template struct Step<float>;
template struct Step<double>;

} // namespace vsip::impl::cpu
