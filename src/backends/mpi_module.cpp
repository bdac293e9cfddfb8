#include "backends/mpi_module.hpp"

#include "support/settings.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace vsip::impl::mpi
{
namespace
{

/// Empty if the library was built without MPI.
constexpr char const* module_name = CLVSIP_MPI_MODULE;

/// Stands for the MPI among an object's libraries, or is null. Profilers replace only MPI_Init.
void* mpi_of(void* object) { return dlsym(object, "PMPI_Init"); }

bool has_started_mpi()
{
  // These two have one signature in every MPI.
  auto const ask = [](char const* name) {
    auto* const function = reinterpret_cast<int (*)(int*)>(dlsym(RTLD_DEFAULT, name));
    int answer = 0;
    return function && function(&answer) == 0 && answer != 0;
  };
  return ask("MPI_Initialized") && !ask("MPI_Finalized");
}

[[noreturn]] void refuse(Request const& request, std::string const& cause)
{
  if (request.communicator)
    throw std::invalid_argument(
        fmt::format("vsip::vsipl: it was given a communicator, but {}.", cause));
  auto const situation = request.launched_ranks > 1
                             ? fmt::format("the launcher started {} ranks", request.launched_ranks)
                             : "the program uses MPI";
  throw std::runtime_error(fmt::format(
      "clVSIP: {}, but {}, or set CLVSIP_MPI=off to run each rank as a program of its own.",
      situation, cause));
}

/// For a cause that does no harm to a program on its own.
std::nullptr_t stay_alone(Request const& request, std::string const& cause)
{
  if (request.communicator || request.launched_ranks > 1)
    refuse(request, cause);
  return nullptr;
}

void* load_module(Request const& request, int flags)
{
  if (void* const module = dlopen(module_name, flags))
    return module;
  std::string const failure = dlerror();
  // A static library's program may have no run path, and a sanitizer's dlopen ignores it.
  if (Dl_info self{}; dladdr(module_name, &self) != 0)
    if (void* const module = dlopen(
            std::filesystem::path(self.dli_fname).replace_filename(module_name).c_str(), flags))
      return module;
  refuse(request,
         fmt::format("clVSIP's module {} cannot be loaded ({}). Install it and its MPI, or "
                     "name their folders in LD_LIBRARY_PATH",
                     module_name, failure));
}

} // namespace

std::unique_ptr<Transport> connect(std::optional<Communicator> const& communicator)
{
  if (!communicator && !settings().mpi)
    return nullptr;
  auto const& launch = settings().launch;
  Request const request{communicator, launch ? launch->ranks : 0,
                        [] { ++counters.datatypes_built; }};
  void* const own_mpi = mpi_of(RTLD_DEFAULT);
  // A program that links MPI may count on us to start it, even for one rank.
  bool const uses_mpi = own_mpi && (launch || has_started_mpi());
  if (!communicator && request.launched_ranks <= 1 && !uses_mpi)
    return nullptr;
  if (*module_name == '\0')
    return stay_alone(request, "this clVSIP was built without MPI. Build it with MPI");

  // Open MPI's plug-ins need its symbols to be global.
  void* const module = load_module(request, RTLD_NOW | (own_mpi ? RTLD_LOCAL : RTLD_GLOBAL));
  // The functions of one MPI would get the handles of another.
  if (own_mpi && own_mpi != mpi_of(module))
    return stay_alone(request, "the program links another MPI than clVSIP's. Build both with one");

  auto* const entry =
      reinterpret_cast<decltype(&clvsip_mpi_connect)>(dlsym(module, "clvsip_mpi_connect"));
  if (!entry)
    refuse(request, fmt::format("{} is not clVSIP's module. Install it again", module_name));
  if (auto* const transport = entry(request))
    return std::unique_ptr<Transport>(transport);
  return stay_alone(request,
                    "MPI sees no others. Use the launcher of the MPI that clVSIP was built with");
}

} // namespace vsip::impl::mpi
