// The spectra of a stream's overlapping segments. See docs/filters.md.
#pragma once

#include <clvsip/impl/segments.hpp>
#include <clvsip/windows.hpp>

namespace clvsip
{

/// The unscaled FFT of each segment of a stream, times a window. Segment m starts at sample m
/// `hop`, and comes out of the call that brings its last sample. A call may have any number of
/// samples.
template <typename T = vsip::cscalar_f>
class Stft
{
  static_assert(vsip::impl::Floating<T>, "Stft takes float or double samples, real or complex");

public:
  using output_type = std::complex<vsip::impl::Real_of<T>>;

  /// Segments are padded with zeros to `fft_size`, for which 0 means the window's length.
  template <vsip::impl::View_of_dim<1> Weights>
  Stft(Weights const& window, vsip::length_type hop, vsip::length_type fft_size = 0)
    : transform_("clvsip::Stft", vsip::impl::type_of<T>, vsip::impl::pack(window), hop, fft_size)
  {}

  /// The FFT's size, or for real samples half of that plus 1.
  vsip::length_type bins() const { return transform_.bins(); }
  /// How many segments the next call gives, if it has that many samples.
  vsip::length_type output_count(vsip::length_type samples) const
  {
    return transform_.count_for(samples);
  }

  /// Writes a row of bins for each segment, and returns their number. `output` may have more rows.
  template <vsip::impl::View_of_dim<1> Input, typename Block>
  vsip::length_type operator()(Input const& input, vsip::Matrix<output_type, Block> output)
  {
    auto const samples = vsip::impl::input_as<T>(input);
    return vsip::impl::write_start_of(output, [&](vsip::impl::Region const& target) {
      return transform_.submit(vsip::impl::Described(samples), target);
    });
  }

  template <vsip::impl::View_of_dim<1> Input>
  vsip::impl::Result_view<2, output_type> operator()(Input const& input)
  {
    vsip::impl::Strided<2, output_type> result({output_count(input.size()), bins()});
    (*this)(input, vsip::impl::view_of(result));
    return vsip::impl::const_view_of(std::move(result));
  }

  /// Starts a new stream.
  void reset() { transform_.reset(); }

private:
  vsip::impl::Short_time_transform transform_;
};

/// Undoes an Stft that was made with the same arguments, by weighted overlap-add. If the spectra
/// were changed, it gives the samples whose own spectra are nearest to them.
template <typename T = vsip::cscalar_f>
class Istft
{
  static_assert(vsip::impl::Floating<T>, "Istft gives float or double samples, real or complex");

public:
  using input_type = std::complex<vsip::impl::Real_of<T>>;

  /// Throws unless the windows cover every sample of a hop.
  template <vsip::impl::View_of_dim<1> Weights>
  Istft(Weights const& window, vsip::length_type hop, vsip::length_type fft_size = 0)
    : transform_(vsip::impl::type_of<T>, vsip::impl::pack(window), hop, fft_size)
  {}

  vsip::length_type bins() const { return transform_.bins(); }
  /// How many samples a call gives for that many segments: a hop for each.
  vsip::length_type output_count(vsip::length_type segments) const
  {
    return segments * transform_.hop();
  }

  /// Takes a row of bins for each segment, and returns the number of samples. `output` may have
  /// room for more.
  template <vsip::impl::View_of_dim<2> Spectra, typename Block>
  vsip::length_type operator()(Spectra const& spectra, vsip::Vector<T, Block> output)
  {
    auto const rows = vsip::impl::input_as<input_type>(spectra);
    return vsip::impl::write_start_of(output, [&](vsip::impl::Region const& target) {
      return transform_.submit(vsip::impl::Described(rows), target);
    });
  }

  template <vsip::impl::View_of_dim<2> Spectra>
  vsip::impl::Result_view<1, T> operator()(Spectra const& spectra)
  {
    vsip::impl::Strided<1, T> result(vsip::impl::Sizes<1>{output_count(spectra.size(0))});
    (*this)(spectra, vsip::impl::view_of(result));
    return vsip::impl::const_view_of(std::move(result));
  }

  /// Gives the rest of the last segment, and starts a new stream.
  vsip::impl::Result_view<1, T> finish()
  {
    vsip::impl::Strided<1, T> result(vsip::impl::Sizes<1>{transform_.held()});
    transform_.finish(result.impl_operand());
    return vsip::impl::const_view_of(std::move(result));
  }

  /// Starts a new stream.
  void reset() { transform_.reset(); }

private:
  vsip::impl::Inverse_short_time_transform transform_;
};

/// Welch's spectrum: the mean over all the segments of a stream so far, which are those of an Stft.
/// No mean or trend is taken out of them. Bins are in the FFT's order.
template <typename T = vsip::cscalar_f>
class Welch
{
  static_assert(vsip::impl::Floating<T>, "Welch takes float or double samples, real or complex");

public:
  using output_type = vsip::impl::Real_of<T>;

  template <vsip::impl::View_of_dim<1> Weights>
  Welch(Weights const& window, vsip::length_type hop, vsip::length_type fft_size = 0)
    : spectrum_(vsip::impl::type_of<T>, vsip::impl::pack(window), hop, fft_size)
  {}

  vsip::length_type bins() const { return spectrum_.bins(); }
  /// How many the mean is over. With none, power() and density() throw.
  vsip::length_type segments() const { return spectrum_.segments(); }

  /// Takes the next samples, of which there may be any number.
  template <vsip::impl::View_of_dim<1> Input>
  void operator()(Input const& input)
  {
    spectrum_.submit(vsip::impl::Described(vsip::impl::input_as<T>(input)));
  }

  /// The mean of |FFT(window * segment)|^2, with no other scaling.
  vsip::impl::Result_view<1, output_type> power() const
  {
    auto const result = new_result();
    spectrum_.write_power(result.impl_operand());
    return vsip::impl::const_view_of(result);
  }

  /// Power per Hz: power() / (sample_rate * sum of window^2). For real samples it is one-sided, so
  /// each bin between 0 and half the sample rate counts twice.
  vsip::impl::Result_view<1, output_type> density(double sample_rate = 1) const
  {
    auto const result = new_result();
    spectrum_.write_density(result.impl_operand(), sample_rate);
    return vsip::impl::const_view_of(result);
  }

  /// Starts a new stream, and a new mean.
  void reset() { spectrum_.reset(); }

private:
  auto new_result() const
  {
    return vsip::impl::Strided<1, output_type>(vsip::impl::Sizes<1>{bins()});
  }

  vsip::impl::Mean_spectrum spectrum_;
};

} // namespace clvsip
