// [random]
#pragma once

#include <vsip/impl/operations.hpp>
#include <vsip/matrix.hpp>

namespace vsip
{

namespace impl
{

/// A place in a sequence, from which values of any type are drawn.
class Random_stream
{
public:
  explicit Random_stream(Random_sequence sequence) : sequence_(sequence) {}

  template <typename T>
  T next(Deviate deviate, [[maybe_unused]] Integer_range range = {})
  {
    drawn_ += draws_per_value(deviate, Complex<T>);
    if constexpr (std::is_integral_v<T>)
      return static_cast<T>(generator_.next(range));
    else
      return generator_.template next<T>(deviate);
  }

  template <dimension_type D, typename T>
  void fill(Strided<D, T> const& output, Deviate deviate, Integer_range range = {})
  {
    submit_random(sequence_, drawn_, deviate, range, output.impl_region());
    drawn_ += output.size() * draws_per_value(deviate, Complex<T>);
    generator_ = {sequence_, drawn_};
  }

private:
  Random_sequence sequence_;
  std::uint64_t drawn_ = 0;
  Random_generator generator_{sequence_, 0};
};

} // namespace impl

/// The standard's portable generator, bit for bit, whatever `portable` says. A view holds the
/// values that as many scalar calls would give, row by row.
template <typename T = VSIP_DEFAULT_VALUE_TYPE>
class Rand
{
  static constexpr bool is_integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;
  static_assert(impl::Floating<T> || is_integer,
                "Rand gives integers, or float or double values, real or complex");
  using Deviate = impl::Deviate;

public:
  using vector_type = const_Vector<T>;
  using matrix_type = const_Matrix<T>;

  Rand(index_type seed, bool portable = true) : Rand(seed, 1, 1, portable) {}

  /// Stream `id`, counted from 1, of `numprocs` independent ones.
  Rand(index_type seed, index_type numprocs, index_type id, [[maybe_unused]] bool portable = true)
    : stream_(impl::random_sequence(seed, numprocs, id))
  {}

  Rand(Rand const&) = delete;
  Rand& operator=(Rand const&) = delete;
  ~Rand() = default;

  /// Uniform in (0, 1); of a complex value, each part. An integer may have any value of its type.
  T randu() { return scalar(uniform); }
  vector_type randu(length_type length) { return filled(vector_type(length), uniform); }
  matrix_type randu(length_type rows, length_type columns)
  {
    return filled(matrix_type(rows, columns), uniform);
  }

  /// Nearly normal, as a sum of uniform values, with mean 0 and variance 1.
  T randn() { return scalar(normal()); }
  vector_type randn(length_type length) { return filled(vector_type(length), normal()); }
  matrix_type randn(length_type rows, length_type columns)
  {
    return filled(matrix_type(rows, columns), normal());
  }

  /// An extension: uniform integers from `low` up to `high`, but not `high` itself.
  T integers(std::int64_t low, std::int64_t high)
  {
    return scalar(Deviate::integer, range_of(low, high));
  }
  vector_type integers(std::int64_t low, std::int64_t high, length_type length)
  {
    return filled(vector_type(length), Deviate::integer, range_of(low, high));
  }
  matrix_type integers(std::int64_t low, std::int64_t high, length_type rows, length_type columns)
  {
    return filled(matrix_type(rows, columns), Deviate::integer, range_of(low, high));
  }

private:
  using Range = impl::Integer_range;

  static constexpr Deviate uniform = is_integer ? Deviate::integer : Deviate::uniform;
  static constexpr Range all_values{0, sizeof(T) < 8 ? std::uint64_t{1} << 8 * sizeof(T) % 64 : 0};

  static Deviate normal()
  {
    static_assert(!is_integer, "randn gives float or double values");
    return Deviate::normal;
  }

  static Range range_of(std::int64_t low, std::int64_t high)
  {
    static_assert(is_integer, "integers() needs a Rand of an integer type");
    return impl::integer_range(impl::type_of<T>, low, high);
  }

  T scalar(Deviate deviate, Range range = all_values) { return stream_.next<T>(deviate, range); }

  template <typename View>
  View filled(View view, Deviate deviate, Range range = all_values)
  {
    stream_.fill(view.impl_term(), deviate, range);
    return view;
  }

  impl::Random_stream stream_;
};

} // namespace vsip
