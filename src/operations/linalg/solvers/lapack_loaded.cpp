// Loads LAPACK on first use. Linking OpenBLAS would start a thread for each core in every program.

#include "operations/linalg/solvers/lapack_symbols.hpp"
#include "support/fork_guard.hpp"

#include <dlfcn.h>
#include <sched.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace vsip::impl::solvers
{
namespace
{

/// As it loads, OpenBLAS starts a thread for each further core that the loading thread may use.
/// Its variables would also prevent that, but setenv() is not safe among threads.
class Confined_to_one_core
{
public:
  Confined_to_one_core()
  {
    // A user who asks for threads may want them for calls of their own.
    for (char const* name : {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"})
      if (std::getenv(name))
        return;
    int const core = sched_getcpu();
    if (core < 0 || sched_getaffinity(0, sizeof before_, &before_) != 0)
      return;
    cpu_set_t one{};
    CPU_SET(core, &one);
    is_confined_ = sched_setaffinity(0, sizeof one, &one) == 0;
  }

  ~Confined_to_one_core()
  {
    if (is_confined_)
      sched_setaffinity(0, sizeof before_, &before_);
  }

private:
  cpu_set_t before_{};
  bool is_confined_ = false;
};

void* load_lapack()
{
  Confined_to_one_core const confined;
  std::string reasons;
  for (char const* name : {CLVSIP_LAPACK_NAMES})
  {
    if (void* const library = dlopen(name, RTLD_LAZY | RTLD_LOCAL))
      return library;
    reasons.append(" ").append(dlerror()).append(".");
  }
  throw std::runtime_error("clVSIP: the solvers need LAPACK, but it cannot be loaded. Install "
                           "OpenBLAS, or name its folder in LD_LIBRARY_PATH." +
                           reasons);
}

} // namespace

void* find_lapack_symbol(char const* name)
{
  return dlsym(once([] { return load_lapack(); }), name);
}

} // namespace vsip::impl::solvers
