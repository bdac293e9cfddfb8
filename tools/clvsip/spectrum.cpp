// clvsip spectrum

#include "frames.hpp"
#include "input.hpp"
#include "interrupt.hpp"
#include "mean_power.hpp"
#include "waterfall.hpp"

#include <clvsip/control.hpp>
#include <clvsip/spectra.hpp>
#include <vsip/math.hpp>

namespace tool
{
namespace
{

using namespace vsip;

/// In the rows of a spectrogram, and in one segment of every channel.
constexpr length_type most_cells = 1 << 24;
constexpr length_type most_summed_channels = 1024;
/// About how many bins are computed at once.
constexpr length_type batch_cells = 1 << 18;
constexpr char const* not_finite = "NaN, infinite or too large for single precision";

/// The arguments, checked against the recording and with their defaults filled in.
struct Plan
{
  length_type size;
  length_type hop;
  index_type first_channel;
  length_type channels;
  length_type most_rows;
  /// A real signal's negative frequencies only mirror the others.
  index_difference_type first_bin;
  length_type bins;
  std::optional<double> sample_rate;
  Stretch samples;
  /// The power that is 0 dBFS, if levels are in that unit.
  std::optional<double> full_scale;

  char const* unit() const { return full_scale ? "dBFS" : "dB"; }
  index_difference_type bin(index_type column) const
  {
    return first_bin + static_cast<index_difference_type>(column);
  }
  index_type fft_index(index_type column) const { return (bin(column) + size) % size; }
  double hertz(index_type column) const { return bin(column) * *sample_rate / size; }
};

/// The recording's length must be known, or reach the end of the stretch.
void check_length(Spectrum_arguments const& arguments, Stretch const& samples,
                  clvsip::Recording const& recording)
{
  auto const& input = arguments.recording;
  if (input.start && samples.first >= recording.length())
    fail("{}: --start comes to sample {}, but it has only {}", input_name(input.path),
         samples.first, recording.length());
  if (auto const count = std::min(samples.end, recording.length()) - samples.first;
      count < arguments.size)
    fail("{}: it has {} samples in each channel{}, too few for one segment of {}; lower --size",
         input_name(input.path), count, input.start || input.duration ? " in that time" : "",
         arguments.size);
}

const_Vector<scalar_f> window_of(Spectrum_arguments const& arguments)
{
  switch (arguments.window)
  {
  case Taper::hann: return clvsip::hann(arguments.size);
  case Taper::hamming: return clvsip::hamming(arguments.size);
  default: return Vector<scalar_f>(arguments.size, 1.F);
  }
}

/// That of a tone in the middle of a bin, which fills the ADC of every channel.
double full_scale_of(Spectrum_arguments const& arguments, clvsip::Recording const& recording,
                     length_type channels)
{
  auto const amplitude =
      recording.full_scale() * sumval(window_of(arguments)) / (recording.is_complex() ? 1 : 2);
  return amplitude * amplitude * static_cast<double>(channels);
}

Plan plan_of(Spectrum_arguments const& arguments, clvsip::Recording const& recording)
{
  auto const size = arguments.size;
  auto const overlap = arguments.overlap.value_or(size / 2);
  if (overlap >= size)
    fail("--overlap is {}, but must be less than --size, which is {}", overlap, size);
  if (arguments.channel >= recording.channels())
    fail("--channel is {}, but the last channel is {}", *arguments.channel,
         recording.channels() - 1);
  auto const channels = arguments.channel ? 1 : recording.channels();
  if (auto const most = std::min(most_summed_channels, most_cells / size); channels > most)
    fail("at most {} channels are summed at this --size, not {}; choose one with --channel", most,
         channels);
  auto const rows = arguments.rows.value_or(std::min<length_type>(1024, most_cells / size));
  if (rows > most_cells / size)
    fail("--rows is {}, but the limit at this --size is {}", rows, most_cells / size);
  if (arguments.png == "-" || arguments.npy == "-")
    fail("only --csv takes - for standard output");

  auto const recorded = recording.sample_rate() > 0 ? recording.sample_rate() : std::nullopt;
  auto const sample_rate = arguments.sample_rate ? arguments.sample_rate : recorded;
  auto const samples = stretch_of(arguments.recording, [&] {
    if (!sample_rate)
      fail("--start and --duration need --sample-rate, because the recording gives none");
    return 1 / *sample_rate;
  });
  if (recording.length_known())
    check_length(arguments, samples, recording);
  bool const complex = recording.is_complex();
  return {.size = size,
          .hop = size - overlap,
          .first_channel = arguments.channel.value_or(0),
          .channels = channels,
          .most_rows = rows,
          .first_bin = complex ? -static_cast<index_difference_type>(size / 2) : 0,
          .bins = complex ? size : size / 2 + 1,
          .sample_rate = sample_rate,
          .samples = samples,
          .full_scale = arguments.levels.dbfs
                            ? std::optional(full_scale_of(arguments, recording, channels))
                            : std::nullopt};
}

/// One for each channel, since each carries its own stream over from block to block.
template <typename Transform>
std::vector<Transform> transforms_of(Spectrum_arguments const& arguments, Plan const& plan)
{
  auto const window = window_of(arguments);
  std::vector<Transform> transforms;
  transforms.reserve(plan.channels);
  for (index_type channel = 0; channel != plan.channels; ++channel)
    transforms.emplace_back(window, plan.hop);
  return transforms;
}

length_type read_until_interrupt(Frame_reader& reader, std::uint64_t most)
try
{
  return Interrupt::requested() ? 0 : reader.read(most);
}
catch (std::runtime_error const&)
{
  // To an array in a pipe, the interrupt looks like an early end.
  if (!Interrupt::requested())
    throw;
  return 0;
}

/// Calls `use` with each block of the chosen channels x samples, and with whether they are sure to
/// be finite. Returns how many segments they hold.
std::uint64_t for_each_block(Spectrum_arguments const& arguments, Plan const& plan,
                             clvsip::Recording& recording, auto const& use)
{
  auto const segments = std::max<length_type>(batch_cells / plan.size, 1);
  Frame_reader reader(recording, 1,
                      std::min(segments * plan.hop, most_cells / 4 / recording.channels()));
  recording.skip(plan.samples.first);
  Progress progress(recording, plan.samples);
  std::uint64_t length = 0;
  while (auto const count =
             read_until_interrupt(reader, plan.samples.end - plan.samples.first - length))
  {
    use(reader.frame(count)(Domain<1>(plan.first_channel, 1, plan.channels), 0, whole_domain),
        reader.has_integers());
    progress.advance(count);
    length += count;
  }
  // An interrupt before the first segment leaves nothing to keep.
  if (length < plan.size)
    Interrupt::pass_on();
  check_length(arguments, plan.samples, recording);
  return (length - plan.size) / plan.hop + 1;
}

struct Spectra
{
  /// Rows x bins, from the lowest frequency up.
  Matrix<scalar_f> power;
  std::uint64_t segments;
  /// The segments in a row.
  std::uint64_t group;
  /// Of the segments, those that are not finite and so count in no mean.
  std::uint64_t left_out;
};

Spectra mean_spectrum(Spectrum_arguments const& arguments, Plan const& plan,
                      clvsip::Recording& recording)
{
  Mean_power mean(transforms_of<clvsip::Welch<>>(arguments, plan), plan.hop);
  auto const segments =
      for_each_block(arguments, plan, recording,
                     [&](auto const& block, bool is_finite) { mean.add(block, is_finite); });
  auto const sums = mean.finish();
  Matrix<scalar_f> power(1, plan.bins);
  for (index_type column = 0; column != plan.bins; ++column)
    power.put(0, column, sums[plan.fft_index(column)]);
  return {power, segments, segments, segments - mean.segments()};
}

Spectra spectrogram(Spectrum_arguments const& arguments, Plan const& plan,
                    clvsip::Recording& recording)
{
  auto transforms = transforms_of<clvsip::Stft<>>(arguments, plan);
  Waterfall waterfall(plan.most_rows, plan.size);
  auto const segments = for_each_block(arguments, plan, recording, [&](auto const& block, bool) {
    Matrix<scalar_f> sum(transforms[0].output_count(block.size(1)), plan.size, 0.F);
    for (index_type channel = 0; channel != plan.channels; ++channel)
      sum += magsq(transforms[channel](block.row(channel)));
    dda::Data<Dense<2, scalar_f>, dda::in> const values(sum.block());
    for (index_type segment = 0; segment != sum.size(0); ++segment)
      waterfall.add({values.ptr() + segment * plan.size, plan.size});
  });
  Matrix<scalar_f> power(waterfall.rows(), plan.bins);
  for (index_type row = 0; row != waterfall.rows(); ++row)
    for (index_type column = 0; column != plan.bins; ++column)
      power.put(row, column, waterfall.mean(row, plan.fft_index(column)));
  return {power, segments, waterfall.group(), waterfall.left_out()};
}

/// A row whose segments were all left out is NaN.
Matrix<scalar_f> decibels_of(Spectrum_arguments const& arguments, Plan const& plan,
                             Spectra const& spectra)
{
  auto const& power = spectra.power;
  Matrix<scalar_f> levels(power.size(0), power.size(1));
  for (index_type row = 0; row != power.size(0); ++row)
    for (index_type column = 0; column != power.size(1); ++column)
    {
      if (spectra.left_out == spectra.segments ||
          (!arguments.spectrogram && !std::isfinite(power.get(row, column))))
        fail("{}: its samples are {}", input_name(arguments.recording.path), not_finite);
      levels.put(row, column,
                 10 * std::log10(power.get(row, column) / plan.full_scale.value_or(1)));
    }
  return levels;
}

void write_csv(Spectrum_arguments const& arguments, Plan const& plan, std::uint64_t row_samples,
               const_Matrix<scalar_f> levels, auto const& write)
{
  auto const rate = plan.sample_rate;
  char const* const when = !arguments.spectrogram ? "" : rate ? "sample,time_s," : "sample,";
  write(fmt::format("{}bin,{}power_db{}\n", when, rate ? "frequency_hz," : "",
                    plan.full_scale ? "fs" : ""));
  for (index_type row = 0; row != levels.size(0); ++row)
  {
    std::string start;
    if (auto const sample = plan.samples.first + row * row_samples; arguments.spectrogram)
      start =
          rate ? fmt::format("{},{:.12g},", sample, sample / *rate) : fmt::format("{},", sample);
    std::string lines;
    for (index_type column = 0; column != plan.bins; ++column)
      lines += fmt::format("{}{},{}{:.2f}\n", start, plan.bin(column),
                           rate ? fmt::format("{:.12g},", plan.hertz(column)) : "",
                           levels.get(row, column));
    write(lines);
  }
}

void draw(Spectrum_arguments const& arguments, Plan const& plan, Spectra const& spectra,
          std::optional<double> centre)
{
  clvsip::Spectrum_scale scale{
      .first_bin = plan.first_bin, .centre = centre, .levels = arguments.levels.scale};
  scale.levels.full_scale = plan.full_scale;
  if (plan.sample_rate)
  {
    scale.bin_width = *plan.sample_rate / plan.size;
    scale.row_interval = spectra.group * plan.hop / *plan.sample_rate;
    scale.start = plan.samples.first / *plan.sample_rate;
  }
  if (arguments.spectrogram)
    clvsip::write_spectrogram_png(*arguments.png, spectra.power, scale);
  else
    clvsip::write_spectrum_png(*arguments.png, spectra.power.row(0), scale);
}

std::string summary_of(Spectrum_arguments const& arguments, Plan const& plan,
                       Spectra const& spectra, const_Matrix<scalar_f> levels)
{
  index_type peak_row = 0;
  index_type peak = 0;
  for (index_type row = 0; row != levels.size(0); ++row)
    for (index_type column = 0; column != plan.bins; ++column)
      if (levels.get(row, column) > levels.get(peak_row, peak) ||
          std::isnan(levels.get(peak_row, peak)))
        std::tie(peak_row, peak) = std::pair(row, column);

  auto extent =
      fmt::format("{} of {} samples{}", counted(spectra.segments - spectra.left_out, "segment"),
                  plan.size, of_channels(plan.channels));
  auto place = fmt::format("bin {}", plan.bin(peak));
  if (plan.sample_rate)
    place += fmt::format(" ({:.12g} Hz)", plan.hertz(peak));
  if (arguments.spectrogram)
  {
    extent += fmt::format(", in {} of {}", counted(levels.size(0), "row"), spectra.group);
    place += fmt::format(" of row {}", peak_row);
  }
  return fmt::format("{}\nThe peak is {:.2f} {}, in {}\n", extent, levels.get(peak_row, peak),
                     plan.unit(), place);
}

} // namespace

void run_spectrum(Spectrum_arguments const& arguments)
{
  clvsip::chosen_device(); // small work would never notice a device that is not there
  clvsip::Recording recording(arguments.recording.path, arguments.recording.options);
  auto const plan = plan_of(arguments, recording);
  check_outputs(recording, {arguments.png, arguments.csv, arguments.npy});
  // A path that cannot be written is found before the long read. Opening would end a pipe, though.
  for (auto const& path : {arguments.png, arguments.csv, arguments.npy})
    if (std::error_code ignored; path && path != "-" && !std::filesystem::is_other(*path, ignored))
      clvsip::Output_file const trial(*path);

  std::optional<Interrupt> interrupt(recording);
  auto const spectra = arguments.spectrogram ? spectrogram(arguments, plan, recording)
                                             : mean_spectrum(arguments, plan, recording);
  auto const levels = decibels_of(arguments, plan, spectra);
  auto const row_samples = spectra.group * plan.hop;
  if (arguments.png)
    draw(arguments, plan, spectra, recording.frequency());
  if (arguments.npy && arguments.spectrogram)
    clvsip::write_npy(*arguments.npy, levels);
  else if (arguments.npy)
    clvsip::write_npy(*arguments.npy, levels.row(0));
  if (arguments.csv && arguments.csv != "-")
  {
    clvsip::Output_file file(*arguments.csv);
    write_csv(arguments, plan, row_samples, levels, [&](auto const& text) { file.write(text); });
    file.commit();
  }
  // The files are safe, and a reader such as `head` may now end the program as usual.
  interrupt.reset();
  if (arguments.csv == "-")
    write_csv(arguments, plan, row_samples, levels, print);
  else
    print(summary_of(arguments, plan, spectra, levels));
  warn_of_breaks(arguments.recording, recording);
  if (spectra.left_out != 0)
    warn(arguments.recording,
         fmt::format("{} of {} are left out, for samples that are {}", spectra.left_out,
                     counted(spectra.segments, "segment"), not_finite));
  if (Interrupt::requested())
    warn(arguments.recording, "interrupted; the results cover what had been read");
  else if (recording.truncated() && recording.length() < plan.samples.end)
    warn(arguments.recording, "the data is cut short");
  Interrupt::pass_on();
}

} // namespace tool
