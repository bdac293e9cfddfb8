// Recordings in, results out. See docs/files.md.
//
// A file that is at fault gives a std::runtime_error that names it and the cause, and a view that
// does not suit the file gives a std::invalid_argument. An output is replaced whole or not at all.
#pragma once

#include <clvsip/level_scale.hpp>
#include <clvsip/metadata.hpp>
#include <vsip/impl/host_array.hpp>
#include <vsip/tensor.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

namespace clvsip
{

/// Reads a recording from its start to its end, in memory that does not depend on its length.
/// Samples keep their stored values, unless the options ask to centre unsigned ones.
class Recording
{
public:
  /// SigMF, named by its stem, either of its files or its archive; NumPy; WAV; or a file with no
  /// header. "-" is standard input.
  explicit Recording(std::filesystem::path const&, Recording_options const& = {});

  Recording(Recording&&) noexcept;
  Recording& operator=(Recording&&) noexcept;
  ~Recording();

  Metadata const& metadata() const;
  vsip::length_type channels() const { return metadata().channels; }
  bool is_complex() const { return metadata().datatype.starts_with('c'); }
  /// In Hz.
  std::optional<double> sample_rate() const { return metadata().sample_rate; }
  /// That of the first capture, in Hz.
  std::optional<double> frequency() const;
  /// What the option `centre_unsigned` subtracts from each real value, or else 0.
  double zero() const;
  /// The amplitude that fills the ADC: 2^(bits - 1) for integers, and otherwise 1.
  double full_scale() const;
  /// The kind of file, in words for people.
  std::string const& kind() const;
  /// Whether this is one of the recording's files, under any name.
  bool reads_from(std::filesystem::path const&) const;

  /// False for a pipe until a read has met its end.
  bool length_known() const;
  /// The number of samples in each channel. Until that is known, the number taken so far.
  std::uint64_t length() const;
  /// Whether the data ends inside a sample, or earlier than its header or its captures say.
  bool truncated() const;
  /// What has been left out, guessed or not understood so far, each as "FILE: text".
  std::vector<std::string> const& warnings() const;

  /// Fills a view with the next samples, and returns how many it took from each channel. At the end
  /// of the recording that is less than the view holds, and the rest of it is left as it was.
  /// A Vector is for one channel, a Matrix is channels x samples, and a Tensor is channels x pulses
  /// x samples. Complex samples need a complex view.
  template <vsip::impl::View View>
  vsip::length_type read(View const& samples)
  {
    return read_view(samples, true);
  }

  /// As read(), but without subtracting zero(). So unsigned samples fit a view of their own type.
  template <vsip::impl::View View>
  vsip::length_type read_uncentred(View const& samples)
  {
    return read_view(samples, false);
  }

  /// Passes over samples of each channel, and returns how many there were.
  std::uint64_t skip(std::uint64_t count);

private:
  template <vsip::impl::View View>
  vsip::length_type read_view(View const& samples, bool centres)
  {
    static_assert(vsip::impl::Writable<View, View::dim, typename View::value_type>,
                  "a const_ view or an expression is read-only");
    return vsip::impl::with_host_array<vsip::dda::inout>(
        samples, [&](auto const& values) { return read_array(values, centres); });
  }

  vsip::length_type read_array(vsip::impl::Host_array const&, bool centres);

  class Reader;
  std::unique_ptr<Reader> reader_;
};

/// Writes a SigMF recording piece by piece. Nothing is replaced until commit().
class Sigmf_writer
{
public:
  /// Named by its stem or by either of its files.
  explicit Sigmf_writer(std::filesystem::path const&, Metadata const& = {});

  Sigmf_writer(Sigmf_writer&&) noexcept;
  Sigmf_writer& operator=(Sigmf_writer&&) noexcept;
  ~Sigmf_writer();

  /// Appends a view, shaped as for Recording::read. An integer datatype takes the nearest whole
  /// number, and refuses a value outside its range.
  template <vsip::impl::View View>
  void write(View const& samples)
  {
    vsip::impl::with_host_array<vsip::dda::in>(samples,
                                               [&](auto const& values) { impl_write(values); });
  }

  void commit();

  void impl_write(vsip::impl::Host_array const&);

private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

/// Writes a WAV file of up to 4 GiB, piece by piece. Nothing is replaced until commit().
class Wav_writer
{
public:
  /// The sample rate is a whole number of Hz.
  Wav_writer(std::filesystem::path const&, double sample_rate);

  Wav_writer(Wav_writer&&) noexcept;
  Wav_writer& operator=(Wav_writer&&) noexcept;
  ~Wav_writer();

  /// Appends a view, shaped as for Recording::read. The first one decides the channels and the
  /// format: its values are uint8_t, int16_t, int32_t, float or double, and are not scaled. A
  /// complex channel is two tracks. If the file would grow too large, it throws and appends
  /// nothing.
  template <vsip::impl::View View>
  void write(View const& samples)
  {
    vsip::impl::with_host_array<vsip::dda::in>(samples,
                                               [&](auto const& values) { impl_write(values); });
  }

  void commit();

  void impl_write(vsip::impl::Host_array const&);

private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

/// A whole NumPy array with its shape, as in read_npy<Matrix<double>>("weights.npy"). The file
/// must hold nothing more.
template <vsip::impl::View View>
View read_npy(std::filesystem::path const& path)
{
  vsip::impl::Npy_reader file(path, View::dim);
  auto const view = [&]<std::size_t... Axes>(std::index_sequence<Axes...>) {
    return View(file.size(Axes)...);
  }(std::make_index_sequence<View::dim>());
  vsip::impl::with_host_array<vsip::dda::out>(view, [&](auto const& values) { file.read(values); });
  return view;
}

/// Any Vector, Matrix or Tensor, with its shape and its value type.
template <vsip::impl::View View>
void write_npy(std::filesystem::path const& path, View const& view)
{
  static_assert(!vsip::impl::Complex<typename View::value_type> ||
                    std::is_floating_point_v<vsip::impl::Real_of<typename View::value_type>>,
                "NumPy has no complex integers");
  vsip::impl::with_host_array<vsip::dda::in>(
      view, [&](auto const& values) { vsip::impl::write_npy_array(path, values); });
}

/// PNG or PGM, told apart by content; "-" is standard input. Row 0 is the top.
/// Samples keep their stored values, or are scaled so that the file's full scale is `white`. Colour
/// becomes luma, what is transparent is put on white, and gamma is ignored. Of several pictures in
/// a file it reads the first, and tells the handler.
vsip::Matrix<vsip::scalar_f> read_image(std::filesystem::path const&,
                                        std::optional<double> white = std::nullopt,
                                        Warning_handler const& = {});

/// Grey PNG or binary PGM, by the path's extension (any case).
/// `bits` is 8 or 16. Values are rounded and clamped to 0 .. 2^bits - 1, and NaN is 0. With
/// `white`, they are first scaled so that it becomes the full scale.
void write_image(std::filesystem::path const&, vsip::const_Matrix<vsip::scalar_f>, int bits = 8,
                 std::optional<double> white = std::nullopt);

struct Png_options
{
  /// The values at the ends of the scale. By default, the least and the greatest that are finite.
  std::optional<double> low = std::nullopt;
  std::optional<double> high = std::nullopt;
  /// From black to white, in place of the colours of the plots.
  bool grey = false;
};

/// One pixel for each element, with row 0 at the top. NaN is drawn as the low end.
void write_png(std::filesystem::path const&, vsip::const_Matrix<vsip::scalar_f>,
               Png_options const& = {});

/// What the axes of a spectrum measure, where that is known.
struct Spectrum_scale
{
  /// The signed bin of the first element.
  vsip::index_difference_type first_bin = 0;
  /// In Hz.
  std::optional<double> bin_width = std::nullopt;
  /// The frequency that bin 0 stands for, in Hz.
  std::optional<double> centre = std::nullopt;
  /// In seconds.
  std::optional<double> row_interval = std::nullopt;
  /// The time of the first row's start, in seconds.
  double start = 0;
  Level_scale levels = {};
};

/// Draws power in dB against frequency.
void write_spectrum_png(std::filesystem::path const&, vsip::const_Vector<vsip::scalar_f> power,
                        Spectrum_scale const& = {});

/// Draws rows of spectra in dB, with time rising upwards.
void write_spectrogram_png(std::filesystem::path const&, vsip::const_Matrix<vsip::scalar_f> power,
                           Spectrum_scale const& = {});

/// A file that is replaced whole, by commit(), or not at all. A pipe, a device or the program's own
/// standard output or error is not replaced, and gets each write at once.
class Output_file
{
public:
  explicit Output_file(std::filesystem::path const&);

  Output_file(Output_file&&) noexcept;
  Output_file& operator=(Output_file&&) noexcept;
  ~Output_file();

  void write(std::string_view bytes);
  void commit();

private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

} // namespace clvsip
