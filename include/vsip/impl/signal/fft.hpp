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

  /// The result is a real block whose values are pending, so later changes to `input` miss it. It
  /// is distributed if the input is.
  template <View_of_dim<D> Input>
    requires(Mechanism == by_value)
  auto operator()(Input const& input) const
  {
    auto const values = checked(input.impl_term());
    auto result = result_for(values);
    transform(values, result);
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
      input.impl_with_term([&](auto const& from) {
        output.impl_with_term([&](auto const& to) { this->transform(checked(from), to); });
      });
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
  template <Term Input>
  static decltype(auto) checked(Input const& input)
  {
    using T = typename Input::value_type;
    constexpr bool is_sample = std::is_integral_v<Real_of<T>> && Complex<T> == Complex<In>;
    static_assert(std::is_same_v<T, In> || is_sample,
                  "the input's value type is not the one that this FFT was declared with");
    if constexpr (is_sample)
      return cast_term<In>(input);
    else
      return input;
  }

  template <Term Source>
  auto result_for(Source const& input) const
  {
    auto const sizes = sizes_of(output_size_);
    if constexpr (Source::impl_distributed)
      return is_alone ? Distributed<D, Out>(input.map().impl_partition(), Strided<D, Out>(sizes))
                      : Distributed<D, Out>(frame_like(ownership_of(input),
                                                       resized<max_rank>(sizes, 1), plan_.axes()));
    else
      return Strided<D, Out>(sizes);
  }

  template <Term Source, Term Target>
  void transform(Source const& input, Target const& output) const
  {
    if constexpr (Source::impl_distributed || Target::impl_distributed)
      is_alone ? transform(undivided(input), undivided(output)) : transform_in_parts(input, output);
    else
      write_through_storage(output, [&](auto const& target) {
        plan_.submit(Described(native_input(input)), target.impl_region());
      });
  }

  /// Each processor transforms whole lines: those of the output, if it has them.
  template <Term Source, Term Target>
  void transform_in_parts(Source const& input, Target const& output) const
  {
    plan_.require_fit(shape_of(input.impl_sizes()), shape_of(output.impl_sizes()));
    auto const axes = plan_.axes();
    auto const run = [&](Distributed<D, Out> const& lines) {
      auto const frame =
          frame_like(lines.impl_ownership(), resized<max_rank>(input.impl_sizes(), 1), axes);
      auto const values = native_input(localised<D>(input, frame));
      write_locally(lines, [&](Strided<D, Out> const& part) {
        plan_.submit_lines(Described(values), part.impl_region());
      });
    };
    auto const place = ownership_of(output);
    if constexpr (Target::impl_distributed)
      if (suits(place, axes))
        return run(output);
    auto const model = Source::impl_distributed ? ownership_of(input) : place;
    Distributed<D, Out> const lines(frame_like(model, place.sizes(), axes));
    run(lines);
    assign(output, lines);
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
