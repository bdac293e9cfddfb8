// Recordings in, results out. A failure is a std::runtime_error that names the file and the cause.
#pragma once

#include <vsip/tensor.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

namespace clvsip
{

/// Reads a recording from its start to its end, in memory that does not depend on its length.
/// Samples keep their stored values: integers are neither scaled nor centred.
class Recording
{
public:
  /// A SigMF recording, named by its stem or by either of its files, or a file of nothing but
  /// little-endian complex float32, named *.cf32, *.fc32 or *.cfile.
  explicit Recording(std::filesystem::path const&);

  Recording(Recording&&) noexcept;
  Recording& operator=(Recording&&) noexcept;
  ~Recording();

  vsip::length_type channels() const;
  /// The number of samples in each channel.
  std::uint64_t length() const;
  /// Whether the data ends inside a sample, or before a capture that the metadata lists.
  bool truncated() const;
  /// In Hz.
  std::optional<double> sample_rate() const;
  /// That of the first capture, in Hz.
  std::optional<double> frequency() const;

  // Each fills a view with the next samples, and returns how many it took from each channel. At the
  // end of the recording that is less than the view holds, and the rest of it is left as it was.

  /// For a recording of one channel.
  vsip::length_type read(vsip::Vector<vsip::cscalar_f>& samples);
  /// Channels x pulses x samples.
  vsip::length_type read(vsip::Tensor<vsip::cscalar_f>& frame);

private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

/// A file that is replaced whole, by commit(), or not at all. A pipe or a device cannot be
/// replaced, and gets each write at once.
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
