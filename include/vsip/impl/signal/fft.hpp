// [signal.fft] and [signal.fftm].
#pragma once

#include <vsip/impl/signal/fft_plan.hpp>
#include <vsip/impl/signal/types.hpp>
#include <vsip/tensor.hpp>

namespace vsip
{
namespace impl
{

namespace exposed
{

template <dimension_type D, typename In, typename Out, return_mechanism_type Mechanism>
class Fft_base
{
  using Real = Real_of<In>;
  static_assert((std::is_same_v<Real, float> || std::is_same_v<Real, double>) &&
                    std::is_same_v<Real, Real_of<Out>> && (Complex<In> || Complex<Out>),
                "an FFT is complex to complex, real to complex or complex to real, "
                "with both sides float or both double");

public:
  Domain<D> const& input_size() const { return input_size_; }
  Domain<D> const& output_size() const { return output_size_; }
  Real scale() const { return static_cast<Real>(plan_.scale); }
  bool forward() const { return plan_.forward; }

  /// The result is a real block whose values are pending, so later changes to `input` miss it.
  template <View_of_dim<D> Input>
    requires(Mechanism == by_value)
  Result_view<D, Out> operator()(Input const& input) const
  {
    Strided<D, Out> result(sizes_of(output_size_));
    transform(input, result);
    return const_view_of(std::move(result));
  }

  template <View_of_dim<D> Input, View_of_dim<D> Output>
    requires(Mechanism == by_reference)
  Output operator()(Input const& input, Output output) const
  {
    static_assert(
        Writable<Output, D, Out>,
        "the output must be writable, with the value type that this FFT was declared with");
    if constexpr (Writable<Output, D, Out>)
      write_through_storage(output.impl_term(),
                            [&](auto const& target) { transform(input, target); });
    return output;
  }

  template <Writable<D, Out> Data>
    requires(Mechanism == by_reference && std::is_same_v<In, Out>)
  Data operator()(Data data) const
  {
    return (*this)(data, data);
  }

protected:
  /// `direction` counts only if both sides are complex.
  Fft_base(char const* call, Domain<D> const& domain, int axis, Fft_plan::Scope scope,
           int direction, Real scale)
    : plan_{call,
            type_of<In>,
            type_of<Out>,
            shape_of(sizes_of(domain)),
            axis,
            scope,
            std::is_same_v<In, Out> ? direction == fft_fwd : Complex<Out>,
            scale},
      input_size_(domain_of<D>(plan_.input_shape())),
      output_size_(domain_of<D>(plan_.output_shape()))
  {
    plan_.prepare();
  }

private:
  template <View Input>
  void transform(Input const& input, Strided<D, Out> const& output) const
  {
    using T = typename Input::value_type;
    constexpr bool is_sample = std::is_integral_v<Real_of<T>> && Complex<T> == Complex<In>;
    static_assert(std::is_same_v<T, In> || is_sample,
                  "the input's value type is not the one that this FFT was declared with");
    auto const values =
        native_input(cast_term<std::conditional_t<is_sample, In, T>>(input.impl_term()));
    plan_.submit(Described(values), output.impl_region());
  }

  Fft_plan plan_;
  Domain<D> input_size_;
  Domain<D> output_size_;
};

} // namespace exposed

} // namespace impl

/// One transform over every dimension of a view. `Special` is fft_fwd or fft_inv if both sides are
/// complex; for a real transform it is the dimension that is halved.
template <template <typename, typename> class V, typename In, typename Out, int Special = 0,
          return_mechanism_type Mechanism = by_value, unsigned = 0, alg_hint_type = alg_time>
class Fft : public impl::Fft_base<impl::dim_of<V>, In, Out, Mechanism>
{
  static constexpr int rank = impl::dim_of<V>;
  static constexpr bool is_real = !std::is_same_v<In, Out>;
  static_assert(is_real || Special == fft_fwd || Special == fft_inv,
                "a complex Fft needs fft_fwd or fft_inv as its fourth parameter");
  static_assert(!is_real || (Special >= 0 && Special < rank),
                "a real Fft needs the dimension to halve as its fourth parameter");

public:
  Fft(Domain<rank> const& domain, impl::Real_of<In> scale)
    : Fft::Fft_base("Fft", domain, is_real ? Special : rank - 1, impl::Fft_plan::Scope::every_axis,
                    Special, scale)
  {}
};

/// A transform of each row, or of each column, of a matrix.
template <typename In, typename Out, int Lines = row, int Direction = fft_fwd,
          return_mechanism_type Mechanism = by_value, unsigned = 0, alg_hint_type = alg_time>
class Fftm : public impl::Fft_base<2, In, Out, Mechanism>
{
  static_assert(Lines == row || Lines == col, "Fftm's third parameter is row or col");
  static_assert(Direction == fft_fwd || Direction == fft_inv,
                "Fftm's fourth parameter is fft_fwd or fft_inv");

public:
  Fftm(Domain<2> const& domain, impl::Real_of<In> scale)
    : Fftm::Fft_base("Fftm", domain, Lines == row ? 1 : 0, impl::Fft_plan::Scope::one_axis,
                     Direction, scale)
  {}
};

} // namespace vsip
