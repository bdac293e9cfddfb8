// Filters for streams of samples. See docs/filters.md.
//
// Each object keeps its state from call to call, until reset(). A Matrix is channels x samples.
#pragma once

#include <clvsip/filter_design.hpp>
#include <clvsip/impl/segments.hpp>
#include <vsip/impl/running.hpp>
#include <vsip/impl/signal/fir_filter.hpp>
#include <vsip/impl/signal/iir_cascade.hpp>

namespace clvsip
{

/// A vsip::Fir on each row of a matrix, all with the same taps.
template <typename T = vsip::scalar_f>
class Multichannel_fir
{
  static_assert(vsip::impl::Floating<T>, "a filter takes float or double values, real or complex");

public:
  template <vsip::impl::View_of_dim<1> Taps>
  Multichannel_fir(Taps const& taps, vsip::Domain<2> const& input_size,
                   vsip::length_type decimation = 1)
    : filter_(call, vsip::impl::taps_as<T>(taps).impl_region(),
              vsip::impl::shape_of(vsip::impl::sizes_of(input_size)), decimation, vsip::state_save)
  {}

  vsip::length_type kernel_size() const { return filter_.kernel_size(); }
  vsip::length_type decimation() const { return filter_.decimation(); }
  vsip::Domain<2> input_size() const { return {filter_.channels(), filter_.input_size()}; }
  vsip::Domain<2> output_size() const { return {filter_.channels(), filter_.output_size()}; }

  /// How many outputs the next call gives in each channel, if it has that many samples.
  vsip::length_type output_count(vsip::length_type samples) const
  {
    return filter_.count_for(samples);
  }

  /// Takes up to the columns of input_size(). It writes the outputs to the first columns of
  /// `output`, and returns their number.
  template <vsip::impl::View_of_dim<2> Input, typename Block>
  vsip::length_type operator()(Input const& input, vsip::Matrix<T, Block> output)
  {
    using namespace vsip::impl;
    auto const count =
        filter_.checked_count(shape_of(input.impl_sizes()), shape_of(output.impl_sizes()));
    auto const samples = input_as<T>(input);
    write_through_storage(
        output(vsip::whole_domain, vsip::Domain<1>(count)).impl_term(),
        [&](auto const& target) { filter_.submit(Described(samples), target.impl_operand()); });
    return count;
  }

  void reset() { filter_.reset(); }

private:
  static constexpr char const* call = "clvsip::Multichannel_fir";
  vsip::impl::Fir_filter filter_;
};

/// A vsip::Iir on each row of a matrix, all with the same sections.
template <typename T = vsip::scalar_f>
class Multichannel_iir
{
  static_assert(vsip::impl::Floating<T>, "a filter takes float or double values, real or complex");

public:
  /// Each section has a row (b0, b1, b2) of `b` and a row (a1, a2) of `a`.
  template <vsip::impl::View_of_dim<2> B, vsip::impl::View_of_dim<2> A>
  Multichannel_iir(B const& b, A const& a, vsip::Domain<2> const& input_size)
    : size_(vsip::impl::domain_of(vsip::impl::sizes_of(input_size))),
      cascade_(call, vsip::impl::pack_as<Wide>(b), vsip::impl::pack_as<Wide>(a),
               vsip::impl::type_of<T>, vsip::impl::shape_of(vsip::impl::sizes_of(input_size)))
  {}

  /// Each section has a row (b0, b1, b2, a0, a1, a2), as `low_pass` and its kin give them.
  template <vsip::impl::View_of_dim<2> Sections>
  Multichannel_iir(Sections const& sections, vsip::Domain<2> const& input_size)
    : size_(vsip::impl::domain_of(vsip::impl::sizes_of(input_size))),
      cascade_(call, vsip::impl::pack_as<Wide>(sections), vsip::impl::type_of<T>,
               vsip::impl::shape_of(vsip::impl::sizes_of(input_size)))
  {}

  vsip::length_type filter_order() const { return cascade_.order(); }
  vsip::Domain<2> input_size() const { return size_; }
  vsip::Domain<2> output_size() const { return size_; }

  /// Takes up to the columns of input_size(), and writes as many to the start of `output`.
  template <vsip::impl::View_of_dim<2> Input, typename Block>
  vsip::Matrix<T, Block> operator()(Input const& input, vsip::Matrix<T, Block> output)
  {
    using namespace vsip::impl;
    cascade_.check_call(shape_of(input.impl_sizes()), shape_of(output.impl_sizes()));
    auto const samples = input_as<T>(input);
    write_through_storage(
        output(vsip::whole_domain, vsip::Domain<1>(input.size(1))).impl_term(),
        [&](auto const& target) { cascade_.submit(Described(samples), target.impl_operand()); });
    return output;
  }

  void reset() { cascade_.reset(); }

private:
  using Wide = vsip::impl::Wide<T>;

  static constexpr char const* call = "clvsip::Multichannel_iir";
  vsip::Domain<2> size_;
  vsip::impl::Iir_cascade<Wide> cascade_;
};

/// Changes the sample rate by up / down: y[k] = sum of taps[k down - n up] x[n]. A call may have
/// any number of samples, in a Vector or, for several channels, a Matrix.
template <typename T = vsip::scalar_f>
class Resampler
{
  static_assert(vsip::impl::Floating<T>, "a filter takes float or double values, real or complex");

public:
  /// With a low-pass filter of gain 1 that cuts off at half the lower of the two rates.
  Resampler(vsip::length_type up, vsip::length_type down, vsip::length_type channels = 1)
    : Resampler(vsip::impl::default_resampling(up, down), channels)
  {}

  /// The taps are for `up` times the input's rate, and need a gain of `up` to keep the amplitude.
  template <vsip::impl::View_of_dim<1> Taps>
  Resampler(Taps const& taps, vsip::length_type up, vsip::length_type down,
            vsip::length_type channels = 1)
    : Resampler(taps, vsip::impl::resampling_with(taps.size(), up, down), channels)
  {}

  /// In outputs, if the taps are symmetric. With the default filter it is a whole number.
  double delay() const { return delay_; }
  /// How many outputs the next call gives in each channel, if it has that many samples.
  vsip::length_type output_count(vsip::length_type samples) const
  {
    return filter_.count_for(samples);
  }

  /// Returns the number of outputs in each channel. `output` may have room for more.
  template <vsip::impl::View Input, vsip::impl::Writable<Input::dim, T> Output>
  vsip::length_type operator()(Input const& input, Output output)
  {
    using namespace vsip::impl;
    auto const needed = shape_of(output_sizes(input));
    auto const samples = input_as<T>(input);
    return write_start_of(output, [&](Region const& target) {
      filter_.submit(Described(samples), room_for(call, needed, needed.rank - 1, target).operand);
      return static_cast<vsip::length_type>(needed.size[needed.rank - 1]);
    });
  }

  template <vsip::impl::View Input>
  vsip::impl::Result_view<Input::dim, T> operator()(Input const& input)
  {
    vsip::impl::Strided<Input::dim, T> result(output_sizes(input));
    (*this)(input, vsip::impl::view_of(result));
    return vsip::impl::const_view_of(std::move(result));
  }

  void reset() { filter_.reset(); }

private:
  Resampler(vsip::impl::Default_resampling const& design, vsip::length_type channels)
    : Resampler(vsip::impl::const_view_of(design.taps.term()), design.rates, channels)
  {}

  Resampler(auto const& taps, vsip::impl::Resampling const& rates, vsip::length_type channels)
    : filter_(call, vsip::impl::taps_as<T>(taps).impl_region(),
              {2, {vsip::impl::positive_count(call, "the number of channels", channels), 0}},
              rates.down, vsip::state_save, vsip::alg_time, rates.up),
      delay_(rates.delay)
  {}

  template <typename Input>
  auto output_sizes(Input const& input) const
  {
    static_assert(Input::dim <= 2, "a Resampler takes a Vector or a Matrix");
    auto sizes = input.impl_sizes();
    if (auto const channels = Input::dim == 1 ? 1 : sizes.front(); channels != filter_.channels())
      vsip::impl::reject(call, "the input has " + std::to_string(channels) +
                                   " channels, but this object was made for " +
                                   std::to_string(filter_.channels()) + ".");
    sizes.back() = output_count(sizes.back());
    return sizes;
  }

  static constexpr char const* call = "clvsip::Resampler";
  vsip::impl::Fir_filter filter_;
  double delay_;
};

/// Splits a stream into bands, by a polyphase filter and an FFT. Channel k is the stream mixed down
/// by k / `bands` of the sample rate, then filtered and decimated as by a vsip::Fir. A call may
/// have any number of samples.
template <typename T = vsip::cscalar_f>
class Channelizer
{
  static_assert(vsip::impl::Floating<T>, "a filter takes float or double values, real or complex");

public:
  using output_type = std::complex<vsip::impl::Real_of<T>>;

  /// The taps are real. A `decimation` of 0 means `bands`; with less, the channels are oversampled.
  template <vsip::impl::View_of_dim<1> Taps>
  Channelizer(Taps const& taps, vsip::length_type bands, vsip::length_type decimation = 0)
    : bank_(vsip::impl::type_of<T>, vsip::impl::pack(taps), bands, decimation)
  {}

  /// The bands, or for real samples half of them plus 1.
  vsip::length_type channels() const { return bank_.channels(); }
  /// How many outputs the next call gives in each channel, if it has that many samples.
  vsip::length_type output_count(vsip::length_type samples) const
  {
    return bank_.count_for(samples);
  }

  /// Returns the number of outputs in each channel. `output` may have more columns.
  template <vsip::impl::View_of_dim<1> Input, typename Block>
  vsip::length_type operator()(Input const& input, vsip::Matrix<output_type, Block> output)
  {
    auto const samples = vsip::impl::input_as<T>(input);
    return vsip::impl::write_start_of(output, [&](vsip::impl::Region const& target) {
      return bank_.submit(vsip::impl::Described(samples), target);
    });
  }

  template <vsip::impl::View_of_dim<1> Input>
  vsip::impl::Result_view<2, output_type> operator()(Input const& input)
  {
    vsip::impl::Strided<2, output_type> result({channels(), output_count(input.size())});
    (*this)(input, vsip::impl::view_of(result));
    return vsip::impl::const_view_of(std::move(result));
  }

  void reset() { bank_.reset(); }

private:
  vsip::impl::Filter_bank bank_;
};

/// Multiplies sample n of a stream by exp(j (2 pi n frequency / sample_rate + phase)). The phase
/// is in 64-bit fixed point: at n = 10^10 it is within 4e-9 radians.
class Mixer
{
public:
  explicit Mixer(double frequency, double sample_rate = 1, double phase = 0)
    : step_(vsip::impl::turns_per_sample(call, frequency, sample_rate))
  {
    if (!std::isfinite(phase))
      vsip::impl::reject(call, "the phase is " + std::to_string(phase) + ", but must be finite.");
    start_ = vsip::impl::fixed_point_turns(phase);
  }

  /// The number of the next sample.
  std::uint64_t position() const { return position_; }
  void seek(std::uint64_t position) { position_ = position; }
  void reset() { position_ = 0; }

  /// Takes the next samples, along the last dimension. The result is an expression: complex double
  /// if the input is in double, and otherwise complex float.
  template <vsip::impl::View Input>
  auto operator()(Input const& input)
  {
    using namespace vsip::impl;
    using Value = typename Input::value_type;
    using Real = Precision_of<Input>;
    auto const first = start_ + position_ * step_;
    position_ += input.impl_sizes().back();
    return const_view_of(converted<Like<Value, Real>>(input)) *
           vsip::impl::tone<Real>(input.impl_sizes(), step_, first);
  }

private:
  static constexpr char const* call = "clvsip::Mixer";
  std::uint64_t step_;
  std::uint64_t start_ = 0;
  std::uint64_t position_ = 0;
};

} // namespace clvsip
