// An open recording, whichever format it came in.
#pragma once

#include "io/recordings/sample_source.hpp"

#include <clvsip/metadata.hpp>

namespace clvsip::io
{

inline constexpr std::size_t max_channels = 65536;
/// Every whole number up to here is exact in a double.
inline constexpr std::uint64_t max_count = std::uint64_t{1} << 53;

struct Dataset
{
  /// The kind of file, in words.
  std::string kind;
  /// The last holds the samples.
  std::vector<Shared_input> inputs;
  Sample_format format;
  /// open_dataset() sets the datatype.
  Metadata metadata;
  std::unique_ptr<Sample_source> source;
  /// The unsigned sample that stands for 0, if the kind of file defines it.
  std::optional<double> silence = std::nullopt;
  /// Of an integer, if the ADC fills only so many.
  std::optional<std::size_t> bits = std::nullopt;
  bool q_first = false;
};

/// Finds the format from the name, the first bytes and the options.
Dataset open_dataset(std::filesystem::path const&, Recording_options);

/// `named` is what the user called the recording.
Dataset open_sigmf(std::filesystem::path const& metadata, std::filesystem::path const& named,
                   Recording_options const&);
Dataset open_sigmf_archive(Shared_input const&, Recording_options const&);
Dataset open_npy(Shared_input const&, Recording_options const&);
Dataset open_wav(Shared_input const&, Recording_options const&);
/// None unless the format is one of the DCA1000's.
std::optional<Dataset> open_dca1000(Shared_input const&, std::string const& format,
                                    Recording_options const&);
Dataset open_headerless(Shared_input const&, std::string const& format, Recording_options const&);

/// NAME.sigmf-meta, if the path is that of either file of a SigMF recording.
std::optional<std::filesystem::path> sigmf_metadata_of(std::filesystem::path);
/// Whether the file is SigMF metadata that gives this name as its core:dataset, or is damaged and
/// mentions it.
bool sigmf_describes(std::filesystem::path const& metadata, std::string const& dataset);
/// By a SigMF datatype or one of its aliases.
std::optional<Sample_format> find_headerless_format(std::string name);

} // namespace clvsip::io
