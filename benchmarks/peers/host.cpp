// The peers of the CPU backend that are in modules.

#include "measure/process.hpp"
#include "peers/host/module.hpp"
#include "peers/peer.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

namespace versus
{
namespace
{

/// The module built from host/NAME.cpp.
Peer host_module(std::string const& name)
{
  auto const path = measure::this_program().replace_filename("versus_" + name + ".so");
  if (!exists(path))
    throw Absent(fmt::format("there is no {} beside the program", path.filename().string()));
  auto* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  auto const* found = static_cast<Module*>(library ? dlsym(library, "versus_module") : nullptr);
  if (!found)
    throw Absent(dlerror());
  // Wider vectors would crash, and narrower ones would flatter clVSIP.
  if (std::string_view(found->vector_level) != measure::vector_level())
    throw Absent(fmt::format("it was built for {} vectors, but this processor has {}",
                             found->vector_level, measure::vector_level()));
  return peer_of(fmt::format("{}, at {}", found->version(), found->flags), found->set_up);
}

Enrolment const modules[]{{Peer_id::eigen, [] { return host_module("eigen"); }},
                          {Peer_id::fftw, [] { return host_module("fftw"); }},
                          {Peer_id::volk, [] { return host_module("volk"); }},
                          {Peer_id::fftw_volk, [] { return host_module("fftw_volk"); }}};

} // namespace
} // namespace versus
