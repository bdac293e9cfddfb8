// What the figures were measured on.
#pragma once

#include "measure/job.hpp"

#include <clvsip/control.hpp>

#include <nlohmann/json_fwd.hpp>

namespace measure
{

using Json = nlohmann::ordered_json;

/// The processor's widest vector instructions: "AVX-512", "AVX2", "NEON" or "baseline".
char const* vector_level();

struct Machine
{
  /// This host, with the device that the settings choose.
  Machine();

  std::string library_version;
  std::string processor;
  int threads;
  std::optional<clvsip::Device_info> device;

  int buffer_sets(Problem const&) const;

  std::string device_text() const;
  std::string host_text() const;

  /// The members that each results file starts with.
  Json document(char const* format, int version) const;
};

template <typename T, typename Result = Json>
Result or_null(std::optional<T> const& value)
{
  return value ? Result(*value) : Result();
}

/// Bytes that are not UTF-8, as in a driver's strings, are replaced.
std::string to_text(Json const&);

} // namespace measure
