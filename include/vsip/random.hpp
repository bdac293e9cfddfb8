// [random]
#pragma once

#include <vsip/impl/operations.hpp>
#include <vsip/matrix.hpp>

namespace vsip
{

/// The standard's portable generator, bit for bit, whatever `portable` says. A view holds the
/// values that as many scalar calls would give, row by row.
template <typename T = VSIP_DEFAULT_VALUE_TYPE>
class Rand
{
  static_assert(impl::Floating<T>, "Rand gives float or double values, real or complex");
  using Deviate = impl::Deviate;

public:
  using vector_type = const_Vector<T>;
  using matrix_type = const_Matrix<T>;

  Rand(index_type seed, bool portable = true) : Rand(seed, 1, 1, portable) {}

  /// Stream `id`, counted from 1, of `numprocs` independent ones.
  Rand(index_type seed, index_type numprocs, index_type id, [[maybe_unused]] bool portable = true)
    : sequence_(impl::random_sequence(seed, numprocs, id))
  {}

  Rand(Rand const&) = delete;
  Rand& operator=(Rand const&) = delete;
  ~Rand() = default;

  /// Uniform in (0, 1); of a complex value, each part.
  T randu() { return scalar(Deviate::uniform); }
  vector_type randu(length_type length) { return filled(vector_type(length), Deviate::uniform); }
  matrix_type randu(length_type rows, length_type columns)
  {
    return filled(matrix_type(rows, columns), Deviate::uniform);
  }

  /// Nearly normal, as a sum of uniform values, with mean 0 and variance 1.
  T randn() { return scalar(Deviate::normal); }
  vector_type randn(length_type length) { return filled(vector_type(length), Deviate::normal); }
  matrix_type randn(length_type rows, length_type columns)
  {
    return filled(matrix_type(rows, columns), Deviate::normal);
  }

private:
  T scalar(Deviate deviate)
  {
    drawn_ += impl::draws_per_value(deviate, impl::Complex<T>);
    return generator_.template next<T>(deviate);
  }

  template <typename View>
  View filled(View view, Deviate deviate)
  {
    impl::submit_random(sequence_, drawn_, deviate, view.impl_term().impl_region());
    drawn_ += view.size() * impl::draws_per_value(deviate, impl::Complex<T>);
    generator_ = {sequence_, drawn_};
    return view;
  }

  impl::Random_sequence sequence_;
  std::uint64_t drawn_ = 0;
  impl::Random_generator generator_{sequence_, 0};
};

} // namespace vsip
