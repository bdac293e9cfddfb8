#include "cpu/fold.hpp"

#include "cpu/simd.hpp"
#include "ir/numerics/accumulator.hpp"
#include "support/fork_guard.hpp"

#include <limits>

namespace vsip::impl::cpu
{
namespace
{

/// A tile is reduced in lanes of so many bytes in all, whatever the level: enough to hide the
/// latency of an addition, and the same order of additions everywhere.
constexpr int lane_bytes = 256;

/// Adds the upper half of the lanes to the lower, until 16 bytes are left.
template <typename R, int Bytes>
void add_halves(Vector_of<R, Bytes> const& lanes, Vector_of<R, 16>& sums)
{
  if constexpr (Bytes == 16)
    sums = lanes;
  else
    [&]<int... K>(std::integer_sequence<int, K...>) {
      Vector_of<R, Bytes / 2> const half =
          __builtin_shufflevector(lanes, lanes, K...) +
          __builtin_shufflevector(lanes, lanes, (K + int{sizeof...(K)})...);
      add_halves<R, Bytes / 2>(half, sums);
    }(std::make_integer_sequence<int, Bytes / 2 / sizeof(R)>());
}

/// The values of a function, or with Op::load, those of `a`.
template <Op Function, typename T>
struct Terms
{
  T const* a;
  T const* b;

  /// Sets a value or a vector to those from `i` on.
  template <typename V>
  void read(V& terms, std::int64_t i) const
  {
    std::memcpy(static_cast<void*>(&terms), a + i, sizeof terms);
    if constexpr (Function == Op::sq)
      terms *= terms;
    else if constexpr (Function == Op::mag)
      terms = terms < 0 ? -terms : terms;
    else if constexpr (Function == Op::mul)
    {
      V factors;
      std::memcpy(&factors, b + i, sizeof factors);
      terms *= factors;
    }
  }

  auto from(std::int64_t first) const
  {
    return [this, first](std::size_t i) {
      T term;
      read(term, first + static_cast<std::int64_t>(i));
      return term;
    };
  }
};

template <typename T>
struct Sum
{
  using Value = Wide_sum<T>;
  static constexpr bool is_wide = Floating<T> || std::is_same_v<T, std::int32_t>;

  static void join(Partial& partial, Value sum, std::int64_t)
  {
    partial.value.set(fn::add()(partial.value.as<Value>(), sum));
  }

  template <int Bytes>
  static Value sum_in_lanes(auto const& terms, std::int64_t count)
  {
    using R = Real_of<T>;
    using Vector = Vector_of<R, Bytes>;
    constexpr int vectors = lane_bytes / Bytes;
    constexpr std::int64_t row = lane_bytes / sizeof(T);
    Vector lanes[vectors] = {};
    auto const add_rows = [&](std::int64_t first, bool both) {
#pragma GCC unroll 16
      for (int k = 0; k != vectors; ++k)
      {
        Vector upper, lower;
        terms.read(upper, first + k * row / vectors);
        if (both)
        {
          terms.read(lower, first + row + k * row / vectors);
          upper += lower;
        }
        lanes[k] += upper;
      }
    };
    std::int64_t done = 0;
    for (; count - done >= 2 * row; done += 2 * row)
      add_rows(done, true);
    if (count - done >= row)
      add_rows(done, false);

#pragma GCC unroll 4
    for (int half = vectors / 2; half != 0; half /= 2)
#pragma GCC unroll 8
      for (int k = 0; k != half; ++k)
        lanes[k] += lanes[k + half];
    Vector_of<R, 16> last;
    add_halves<R, Bytes>(lanes[0], last);
    std::array<T, sizeof last / sizeof(T)> parts;
    std::memcpy(static_cast<void*>(parts.data()), &last, sizeof last);

    auto sum = convert<Value>(parts[0]);
    for (std::size_t k = 1; k != parts.size(); ++k)
      sum = fn::add()(sum, convert<Value>(parts[k]));
    if (auto const rest = count % row; rest != 0)
      sum = fn::add()(sum, wide_sum<T, 8>(rest, terms.from(count - rest)));
    return sum;
  }

  template <int Bytes>
  static void add_tile(Partial& partial, T const* values, std::int64_t count, Positions)
  {
    add_terms<Bytes>(partial, Terms<Op::load, T>{values, values}, count);
  }

  template <int Bytes>
  static void add_terms(Partial& partial, auto const& terms, std::int64_t count)
  {
    Value sum{};
    if (std::cmp_greater_equal(count, packed_inline_limit))
    {
      sum = sum_in_lanes<Bytes>(terms, count);
      // A lane of floats may overflow though the sum does not.
      if constexpr (!std::is_same_v<T, Value>)
        if (!all_finite(sum)) [[unlikely]]
          sum = wide_sum<T, 8>(count, terms.from(0));
    }
    else // as the inline loop does
      sum = wide_sum<T>(count, terms.from(0));
    join(partial, sum, 0);
  }
};

template <Reduction Kind, typename T>
struct Bits
{
  using Value = T;
  static constexpr bool is_wide = false;

  static void join(Partial& partial, T bits, std::int64_t)
  {
    auto const earlier = partial.position < 0 ? no_bits<Kind, T> : partial.value.as<T>();
    partial.value.set(fold_bits<Kind>(earlier, bits));
    partial.position = 0;
  }

  template <int>
  static void add_tile(Partial& partial, T const* values, std::int64_t count, Positions)
  {
    // The compiler vectorises bytes, but not bool.
    using Word = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
    auto bits = no_bits<Kind, Word>;
    for (auto const word : std::span(reinterpret_cast<Word const*>(values), count))
      bits = fold_bits<Kind>(bits, word);
    join(partial, static_cast<T>(bits), 0);
  }
};

template <Reduction Kind, typename T>
struct Extremum
{
  using Value = T;
  using Limits = std::numeric_limits<T>;
  static constexpr bool is_wide = Floating<T> || std::is_same_v<T, std::int32_t>;

  static bool wins(T value, std::int64_t position, Partial const& partial)
  {
    auto const best = partial.value.as<T>();
    return partial.position < 0 || improves<Kind>(value, best) ||
           (position < partial.position && !improves<Kind>(best, value));
  }

  static void join(Partial& partial, T value, std::int64_t position)
  {
    if (!wins(value, position, partial))
      return;
    partial.value.set(value);
    partial.position = position;
  }

  /// A NaN never replaces `best`.
  static T better(T value, T best)
  {
    return (Kind == Reduction::maximum ? value > best : value < best) ? value : best;
  }

  static T best_of(T const* values, std::int64_t count)
  {
    constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
    constexpr T lowest = Limits::has_infinity ? T(-Limits::infinity()) : Limits::lowest();
    constexpr std::int64_t row = lane_bytes / sizeof(T);
    T best = Kind == Reduction::maximum ? lowest : highest;
    if (count < row)
    {
      for (std::int64_t i = 0; i != count; ++i)
        best = better(values[i], best);
      return best;
    }

    std::array<T, row> lanes;
    lanes.fill(best);
    auto const take = [&](T const* from, std::int64_t size) {
#pragma omp simd
      for (std::int64_t k = 0; k < size; ++k)
        lanes[k] = better(from[k], lanes[k]);
    };
    // The last row may overlap the one before it.
    for (std::int64_t i = 0; i < count; i += row)
      take(values + std::min(i, count - row), row);
#pragma GCC unroll 8
    for (auto half = row / 2; half != 0; half /= 2)
      take(lanes.data() + half, half);
    return lanes[0];
  }

  template <int>
  static void add_tile(Partial& partial, T const* values, std::int64_t count, Positions positions)
  {
    auto const best = best_of(values, count);
    if (!wins(best, positions.first, partial))
      return;
    // Counted from the end, and without a branch, so that it is vectorised.
    int most_left = 0;
    for (int i = 0, size = static_cast<int>(count); i < size; ++i)
      most_left = std::max(most_left, (size - i) & -int{values[i] == best});
    // If none is equal, all are NaN.
    auto const first = most_left == 0 ? 0 : count - most_left;
    join(partial, values[first], positions.first + first * positions.stride);
  }
};

template <typename Rule, typename T, int Bytes>
void add(Partial& total, void const* values, std::int64_t count, Positions positions)
{
  for (std::int64_t i = 0; i < count; i += tile_capacity)
    Rule::template add_tile<Bytes>(total, static_cast<T const*>(values) + i,
                                   std::min(tile_capacity, count - i),
                                   {positions.first + i * positions.stride, positions.stride});
}

template <Op Function, typename T, int Bytes>
void add_terms(Partial& total, void const* a, void const* b, std::int64_t count)
{
  for (std::int64_t i = 0; i < count; i += tile_capacity)
    Sum<T>::template add_terms<Bytes>(
        total, Terms<Function, T>{static_cast<T const*>(a) + i, static_cast<T const*>(b) + i},
        std::min(tile_capacity, count - i));
}

template <Op Function>
Add_terms add_terms_for(Type type)
{
  return visit_simd([&]<Simd Level>() -> Add_terms {
    if (type == Type::f32)
      return Compiled_for<Level>::template run<add_terms<Function, float, vector_bytes(Level)>>;
    return Compiled_for<Level>::template run<add_terms<Function, double, vector_bytes(Level)>>;
  });
}

template <typename Rule, typename T>
Reduced result(std::span<Partial> partials)
{
  using Value = typename Rule::Value;
  for (std::size_t gap = 1; gap < partials.size(); gap *= 2)
    for (std::size_t i = gap; i < partials.size(); i += 2 * gap)
      Rule::join(partials[i - gap], partials[i].value.as<Value>(), partials[i].position);
  Reduced whole;
  whole.value.set(convert<T>(partials[0].value.as<Value>()));
  whole.position = partials[0].position;
  return whole;
}

template <typename Rule, typename T>
Fold fold_by()
{
  if constexpr (Rule::is_wide)
    return visit_simd([]<Simd Level>() -> Fold {
      return {Compiled_for<Level>::template run<add<Rule, T, vector_bytes(Level)>>,
              result<Rule, T>};
    });
  else
    return {add<Rule, T, vector_bytes(Simd::portable)>, result<Rule, T>};
}

/// Indexed by Reduction.
using Folds = std::array<Fold, static_cast<int>(Reduction::minimum) + 1>;

template <typename T>
Folds folds_of()
{
  using enum Reduction;
  Folds folds{};
  auto const of = [&](Reduction kind) -> Fold& { return folds[static_cast<int>(kind)]; };
  if constexpr (!std::is_same_v<T, bool>)
    of(sum) = fold_by<Sum<T>, T>();
  if constexpr (std::is_integral_v<T>)
  {
    of(all) = fold_by<Bits<all, T>, T>();
    of(any) = fold_by<Bits<any, T>, T>();
  }
  if constexpr (!Complex<T>)
  {
    of(maximum) = fold_by<Extremum<maximum, T>, T>();
    of(minimum) = fold_by<Extremum<minimum, T>, T>();
  }
  return folds;
}

} // namespace

Add_terms sum_of_terms(Op op, Type argument)
{
  if (argument != Type::f32 && argument != Type::f64)
    return nullptr;
  switch (op)
  {
  case Op::sq:
  case Op::magsq: return add_terms_for<Op::sq>(argument);
  case Op::mag: return add_terms_for<Op::mag>(argument);
  case Op::mul: return add_terms_for<Op::mul>(argument);
  default: return nullptr;
  }
}

Fold const& fold_for(Reduction kind, Type type)
{
  auto const& table = once([] {
    std::array<Folds, static_cast<int>(Type::opaque)> folds;
    for (std::size_t t = 0; t != folds.size(); ++t)
      folds[t] = visit_type(static_cast<Type>(t), []<typename T>() { return folds_of<T>(); });
    return folds;
  });
  auto const& fold = table[static_cast<int>(type)][static_cast<int>(kind)];
  if (!fold.add)
    throw std::logic_error("clVSIP: no such reduction for this value type");
  return fold;
}

} // namespace vsip::impl::cpu
