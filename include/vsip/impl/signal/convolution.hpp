// [signal.convol] and [signal.correl].
#pragma once

#include <vsip/impl/signal/convolution_plan.hpp>
#include <vsip/impl/signal/taps.hpp>
#include <vsip/matrix.hpp>

namespace vsip
{
namespace impl
{
namespace exposed
{

template <dimension_type D, typename T>
class Convolution_base
{
  static_assert(D == 1 || D == 2, "convolution and correlation take Vectors or Matrices");
  static_assert(Floating<T>,
                "convolution and correlation take float or double values, real or complex");

public:
  Domain<D> const& input_size() const { return input_size_; }
  Domain<D> const& output_size() const { return output_size_; }
  support_region_type support() const { return plan_.support; }

protected:
  Convolution_base(char const* call, bool is_correlation, Sizes<D> const& kernel,
                   Domain<D> const& input, length_type decimation, support_region_type support,
                   alg_hint_type hint)
    : plan_{call,
            is_correlation,
            shape_of(kernel),
            shape_of(sizes_of(input)),
            support,
            static_cast<std::int64_t>(decimation),
            hint},
      kernel_size_(domain_of(kernel)), input_size_(domain_of(sizes_of(input)))
  {
    plan_.check();
    output_size_ = domain_of<D>(plan_.output_shape());
  }

  template <Term Input, View Output>
  void convolve(Strided<D, T> const& taps, Input const& input, Output const& output) const
  {
    static_assert(std::is_same_v<typename Input::value_type, T>,
                  "the input's value type is not the one that this object was declared with");
    auto const values = native_input(input);
    write_through_storage(output.impl_term(), [&](auto const& target) {
      plan_.submit(taps.impl_storage(), Described(values), target.impl_region());
    });
  }

  Convolution_plan plan_;
  Domain<D> kernel_size_;

private:
  Domain<D> input_size_;
  Domain<D> output_size_;
};

/// A Convolution whose options are values.
template <dimension_type D, typename T>
class Convolver : public Convolution_base<D, T>
{
public:
  Convolver(Strided<D, T> taps, Domain<D> const& input_size, length_type decimation,
            support_region_type support, alg_hint_type hint)
    : Convolver::Convolution_base("Convolution", false, taps.impl_sizes(), input_size, decimation,
                                  support, hint),
      taps_(std::move(taps))
  {
    if constexpr (D == 2)
      this->plan_.separate(taps_.impl_storage(), type_of<T>);
  }

  /// Of the whole kernel.
  Domain<D> const& kernel_size() const { return this->kernel_size_; }
  Domain<D> const& filter_order() const { return this->kernel_size_; }
  length_type decimation() const { return static_cast<length_type>(this->plan_.decimation); }

  template <View_of_dim<D> Input, Writable<D, T> Output>
  Output operator()(Input const& input, Output output) const
  {
    this->convolve(taps_, input.impl_term(), output);
    return output;
  }

private:
  Strided<D, T> taps_;
};

/// A Correlation whose options are values.
template <dimension_type D, typename T>
class Correlator : public Convolution_base<D, T>
{
public:
  Correlator(Domain<D> const& reference_size, Domain<D> const& input_size,
             support_region_type support, alg_hint_type hint)
    : Correlator::Convolution_base("Correlation", true, sizes_of(reference_size), input_size, 1,
                                   support, hint)
  {}

  Domain<D> const& reference_size() const { return this->kernel_size_; }

  /// `unbiased` divides each sum by the number of its terms that lie inside the input.
  template <View_of_dim<D> Reference, View_of_dim<D> Input, Writable<D, T> Output>
  Output operator()(bias_type bias, Reference const& reference, Input const& input,
                    Output output) const
  {
    require_shape("Correlation", "reference", shape_of(reference.impl_sizes()), this->plan_.kernel);
    auto const backwards = make_domain<D>(
        [&](dimension_type d) { return Domain<1>(reference.size(d) - 1, -1, reference.size(d)); });
    this->convolve(evaluate(cast_term<T>(reference.get(backwards).impl_term())),
                   vsip::conj(input).impl_term(), output);
    if (bias == biased)
      return output;
    if constexpr (D == 1)
      output /= terms_along(0, output.impl_sizes());
    else
      output /= terms_along(0, output.impl_sizes()) * terms_along(1, output.impl_sizes());
    return output;
  }

private:
  auto terms_along(dimension_type d, Sizes<D> const& sizes) const
  {
    auto const& plan = this->plan_;
    Linear<D> newest_input{plan.offset(static_cast<int>(d))};
    newest_input.stride[d] = 1;
    auto const n = const_view_of(Position<D>(sizes, newest_input));
    return vsip::min(n, plan.kernel.size[d] - 1) - vsip::max(n - (plan.input.size[d] - 1), 0) + 1;
  }
};

} // namespace exposed
} // namespace impl

/// Convolves a vector or a matrix with a fixed kernel. `Support` says which outputs are kept.
template <template <typename, typename> class V, symmetry_type Symmetry,
          support_region_type Support, typename T = VSIP_DEFAULT_VALUE_TYPE, unsigned = 0,
          alg_hint_type Hint = alg_time>
class Convolution : public impl::Convolver<impl::dim_of<V>, T>
{
  static constexpr dimension_type D = impl::dim_of<V>;

public:
  static constexpr symmetry_type symmtry = Symmetry;
  static constexpr support_region_type supprt = Support;

  /// Of a symmetric kernel, pass the first half in each dimension, with the middle if there is one.
  template <impl::View_of_dim<D> Kernel>
  Convolution(Kernel const& kernel, Domain<D> const& input_size, length_type decimation = 1)
    : Convolution::Convolver(impl::unfolded_taps<T>(Symmetry, kernel), input_size, decimation,
                             Support, Hint)
  {}

  symmetry_type symmetry() const { return Symmetry; }
};

/// y[n] = sum of reference[k] conj(x[n + k - offset]): it is the data that is conjugated.
template <template <typename, typename> class V, support_region_type Support,
          typename T = VSIP_DEFAULT_VALUE_TYPE, unsigned = 0, alg_hint_type Hint = alg_time>
class Correlation : public impl::Correlator<impl::dim_of<V>, T>
{
  static constexpr dimension_type D = impl::dim_of<V>;

public:
  static constexpr support_region_type supprt = Support;

  Correlation(Domain<D> const& reference_size, Domain<D> const& input_size)
    : Correlation::Correlator(reference_size, input_size, Support, Hint)
  {}
};

} // namespace vsip
