// What a recording says of itself, and what its reader must be told. <clvsip/files.hpp> uses both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clvsip
{

/// A stretch of samples that was recorded in one go, at one frequency.
struct Capture
{
  /// Its first sample, counted from the first in the recording.
  std::uint64_t start = 0;
  /// In Hz.
  std::optional<double> frequency = std::nullopt;
  /// Of its first sample, as in "2025-11-15T17:34:32.232Z".
  std::optional<std::string> datetime = std::nullopt;
  /// Its first sample as the receiver counted. A jump marks samples that were lost.
  std::optional<std::uint64_t> global_index = std::nullopt;
};

struct Metadata
{
  /// How a sample is stored, spelled as in SigMF.
  std::string datatype = "cf32_le";
  std::size_t channels = 1;
  /// In Hz.
  std::optional<double> sample_rate = std::nullopt;
  std::string description = {};
  /// In the order of their starts.
  std::vector<Capture> captures = {};
};

/// Hears what a reader left out, had to guess or did not understand, as "FILE: text".
using Warning_handler = std::function<void(std::string const&)>;

/// How to read a file that does not say. The members are as those of Recording_options.
struct Bare_samples
{
  std::string format;
  bool q_first = false;
  std::optional<std::size_t> adc_bits = std::nullopt;
};

struct Recording_options
{
  /// Of a file with no header: a SigMF datatype, an alias such as "cs16", or "dca1000".
  std::optional<std::string> format = std::nullopt;
  /// Of a file with no header. It also picks the axis of a NumPy array that counts channels, and
  /// says whether the tracks of a WAV file pair up as I and Q.
  std::optional<std::size_t> channels = std::nullopt;
  /// DCA1000 files need the first, and the axes of a NumPy array are checked against both.
  std::optional<std::size_t> samples_per_pulse = std::nullopt;
  std::optional<std::size_t> pulses_per_frame = std::nullopt;
  /// Which recording of an archive that holds several.
  std::optional<std::string> member = std::nullopt;
  /// The samples are not wanted. This opens SigMF metadata that comes without its dataset, as a
  /// recording of none, and an array whose axes are ambiguous.
  bool describe_only = false;
  /// Each complex sample is stored with its Q before its I.
  bool q_first = false;
  /// How many low bits of a word the ADC fills, in any file of integers but WAV. By default a
  /// DCA1000 file's words decide, and other samples fill their type.
  std::optional<std::size_t> adc_bits = std::nullopt;
  /// Subtracts from unsigned samples the value that stands for zero: 128 in an 8-bit WAV file, and
  /// elsewhere the middle of their range, such as 127.5.
  bool centre_unsigned = false;
  /// Gets each of Recording::warnings() as soon as it arises.
  Warning_handler on_warning = {};
  /// Counts only if the file has no header, and neither `format` nor its extension gives one.
  std::optional<Bare_samples> if_bare = std::nullopt;
};

} // namespace clvsip
