// For a LAPACK that cannot be loaded by one name: a static one, or the layers of MKL.

#include "operations/linalg/solvers/lapack_symbols.hpp"

#include <dlfcn.h>

#include <string_view>

extern "C" {
#define DECLARE(name, for_real, for_complex)                                                       \
  void for_real();                                                                                 \
  void for_complex();
VSIP_LAPACK_ROUTINES(DECLARE)
#undef DECLARE

// An archive's symbols are hidden from dlsym().
[[gnu::weak]] int openblas_get_parallel();
[[gnu::weak]] int openblas_get_num_threads();
[[gnu::weak]] void openblas_set_num_threads(int);
}

void* vsip::impl::solvers::find_lapack_symbol(char const* name)
{
#define MATCH(symbol)                                                                              \
  if (std::string_view(name) == #symbol)                                                           \
    return reinterpret_cast<void*>(&symbol);
#define MATCH_BOTH(name, for_real, for_complex) MATCH(for_real) MATCH(for_complex)
  VSIP_LAPACK_ROUTINES(MATCH_BOTH)
  MATCH(openblas_get_parallel)
  MATCH(openblas_get_num_threads)
  MATCH(openblas_set_num_threads)
#undef MATCH_BOTH
#undef MATCH
  return dlsym(RTLD_DEFAULT, name);
}
