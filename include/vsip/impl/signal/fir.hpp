// [signal.fir]
#pragma once

#include <vsip/impl/signal/fir_filter.hpp>
#include <vsip/impl/signal/taps.hpp>
#include <vsip/vector.hpp>

namespace vsip
{

/// y[k] = sum of h[i] x[p + k D - i], where inputs before x[0] are those of the previous call.
template <typename T = VSIP_DEFAULT_VALUE_TYPE, symmetry_type Symmetry = nonsym,
          obj_state Continuity = state_save, unsigned = 0, alg_hint_type Hint = alg_time>
class Fir
{
  static_assert(impl::Floating<T>, "Fir filters float or double values, real or complex");

public:
  static constexpr impl::Callable_constant<Symmetry> symmetry{};
  static constexpr obj_state continuous_filter = Continuity;

  /// Of a symmetric kernel, pass the first half, with the middle tap if there is one.
  template <typename Block>
  Fir(const_Vector<T, Block> const& kernel, length_type input_size, length_type decimation = 1)
    : filter_("Fir", impl::unfolded_taps<T>(Symmetry, kernel).impl_region(),
              impl::shape_of(impl::Sizes<1>{input_size}), decimation, Continuity, Hint)
  {}

  length_type kernel_size() const { return filter_.kernel_size(); }
  length_type filter_order() const { return filter_.kernel_size(); }
  length_type input_size() const { return filter_.input_size(); }
  length_type output_size() const { return filter_.output_size(); }
  length_type decimation() const { return filter_.decimation(); }
  obj_state continuous_filtering() const { return Continuity; }

  /// How many outputs the next call gives, if it has that many samples.
  length_type output_count(length_type samples) const { return filter_.count_for(samples); }

  /// Takes up to input_size() samples. It writes the outputs to the start of `output`, and returns
  /// their number. With decimation, a whole input may give one less than output_size().
  template <typename Block0, typename Block1>
  length_type operator()(const_Vector<T, Block0> const& input, Vector<T, Block1> output)
  {
    auto const count = filter_.checked_count(impl::shape_of(input.impl_sizes()),
                                             impl::shape_of(output.impl_sizes()));
    auto const values = impl::native_input(input.impl_term());
    impl::write_through_storage(output(Domain<1>(count)).impl_term(), [&](auto const& target) {
      filter_.submit(impl::Described(values), target.impl_operand());
    });
    return count;
  }

  void reset() { filter_.reset(); }

private:
  impl::Fir_filter filter_;
};

} // namespace vsip
