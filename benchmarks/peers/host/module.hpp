// What a host peer's module exports.
#pragma once

#include "measure/job.hpp"

#include <stdexcept>
#include <string>

namespace versus
{

/// It is constant data, so it can be read before any of the module's code is trusted to run.
struct Module
{
  std::string (*version)();
  measure::Run (*set_up)(measure::Problem const&);
  char const* flags;
  /// As measure::vector_level() names it.
  char const* vector_level =
#if defined(__AVX512F__)
      "AVX-512";
#elif defined(__AVX2__)
      "AVX2";
#else
      "baseline";
#endif
};

} // namespace versus

extern "C" [[gnu::visibility("default")]] versus::Module const versus_module;
