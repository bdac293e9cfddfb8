// Finds the routines of the BLAS and LAPACK. CMake chooses lapack_loaded.cpp or lapack_linked.cpp.
#pragma once

// Each routine's name here, for real values and for complex ones.
#define VSIP_LAPACK_ROUTINES(ROW)                                                                  \
  ROW(gemm, dgemm_, zgemm_)                                                                        \
  ROW(geqr2, dgeqr2_, zgeqr2_)                                                                     \
  ROW(geqrt3, dgeqrt3_, zgeqrt3_)                                                                  \
  ROW(gesdd, dgesdd_, zgesdd_)                                                                     \
  ROW(gesvd, dgesvd_, zgesvd_)                                                                     \
  ROW(getrf, dgetrf_, zgetrf_)                                                                     \
  ROW(heevd, dsyevd_, zheevd_)                                                                     \
  ROW(herk, dsyrk_, zherk_)                                                                        \
  ROW(larfb, dlarfb_, zlarfb_)                                                                     \
  ROW(larft, dlarft_, zlarft_)                                                                     \
  ROW(potrf, dpotrf_, zpotrf_)                                                                     \
  ROW(trsm, dtrsm_, ztrsm_)                                                                        \
  ROW(trsv, dtrsv_, ztrsv_)

namespace vsip::impl::solvers
{

/// Null if the library lacks it. Throws std::runtime_error if there is no library.
void* find_lapack_symbol(char const* name);

} // namespace vsip::impl::solvers
