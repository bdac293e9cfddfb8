// The JSON of a SigMF recording.
#pragma once

#include "io/recordings/dataset.hpp"

namespace clvsip::io
{

struct Sigmf_fields
{
  Sample_format format;
  Metadata metadata;
  /// The name of the file of samples, if it is not NAME.sigmf-data.
  std::optional<std::string> dataset = std::nullopt;
  /// One for each capture.
  std::vector<Gap> headers = {};
  std::uint64_t trailing_bytes = 0;
  bool metadata_only = false;
};

/// From `bytes` bytes of the input. Messages call them `name`.
Sigmf_fields read_sigmf_fields(Input&, std::uint64_t first_byte, std::uint64_t bytes,
                               std::filesystem::path const& name);

/// Throws std::invalid_argument for what the schema forbids.
std::string sigmf_json(Metadata const&, Sample_format);

} // namespace clvsip::io
