// [signal.iir]
#pragma once

#include <vsip/impl/signal/iir_cascade.hpp>
#include <vsip/matrix.hpp>

namespace vsip
{

/// A cascade of second-order sections, each (b0 + b1 / z + b2 / z^2) / (1 + a1 / z + a2 / z^2).
template <typename T = VSIP_DEFAULT_VALUE_TYPE, obj_state Continuity = state_save, unsigned = 0,
          alg_hint_type = alg_time>
class Iir
{
  static_assert(impl::Floating<T>, "Iir filters float or double values, real or complex");

public:
  static constexpr impl::Callable_constant<Continuity> continuous_filtering{};

  /// Each section has a row (b0, b1, b2) of `b` and a row (a1, a2) of `a`.
  template <typename Block0, typename Block1>
  Iir(const_Matrix<T, Block0> const& b, const_Matrix<T, Block1> const& a, length_type input_size)
    : cascade_("Iir", impl::pack(b), impl::pack(a), impl::type_of<T>,
               impl::shape_of(impl::Sizes<1>{input_size})),
      size_(input_size)
  {}

  /// Each section has a row (b0, b1, b2, a0, a1, a2), as clvsip::low_pass and its kin give them.
  /// They keep their precision, even if T has less.
  template <impl::View_of_dim<2> Sections>
  Iir(Sections const& sections, length_type input_size)
    : cascade_("Iir", impl::pack_as<impl::Wide<T>>(sections), impl::type_of<T>,
               impl::shape_of(impl::Sizes<1>{input_size})),
      size_(input_size)
  {}

  length_type kernel_size() const { return cascade_.order(); }
  length_type filter_order() const { return cascade_.order(); }
  length_type input_size() const { return size_; }
  length_type output_size() const { return size_; }

  /// Takes up to input_size() samples, and writes as many to the start of `output`.
  template <typename Block0, typename Block1>
  Vector<T, Block1> operator()(const_Vector<T, Block0> const& input, Vector<T, Block1> output)
  {
    cascade_.check_call(impl::shape_of(input.impl_sizes()), impl::shape_of(output.impl_sizes()));
    if constexpr (Continuity == state_no_save)
      reset();
    auto const values = impl::native_input(input.impl_term());
    impl::write_through_storage(output(Domain<1>(input.size())).impl_term(),
                                [&](auto const& target) {
                                  cascade_.submit(impl::Described(values), target.impl_operand());
                                });
    return output;
  }

  void reset() { cascade_.reset(); }

private:
  impl::Iir_cascade<impl::Wide<T>> cascade_;
  length_type size_;
};

} // namespace vsip
