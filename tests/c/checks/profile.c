/* Calls every function of <vsip.h> from C99. profile_test.cpp runs it on each backend. */

#include "c/checks/check.h"

/* From the C++ Rand, whose own tests hold it to the standard: seed 7, stream 2 of 3. */
double uniform_draw(vsip_index number);

/* Bin k of the transform of so many of the samples with seed 1, or of their real parts. */
static Value dft_of_samples(vsip_index first, vsip_index step, vsip_length length, vsip_index k,
                            int sign, int is_complex)
{
  Value sum = 0;
  for (vsip_index j = 0; j != length; ++j)
  {
    Value const x = sample(1, first + j * step);
    sum += (is_complex ? x : creal(x)) *
           cexp(sign * 2 * VSIP_PI * I * (double)(j * k) / (double)length);
  }
  return sum;
}

#define VSIP_IMPL_LIST "c/checks/support.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/math.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/signal.inc"
#include <vsip/impl/c/each_type.h>

#define FOR_FLOATING(name)                                                                         \
  vsip_##name##_f();                                                                               \
  vsip_c##name##_f();                                                                              \
  if (in_double_too)                                                                               \
  {                                                                                                \
    vsip_##name##_d();                                                                             \
    vsip_c##name##_d();                                                                            \
  }

/* Finalising fails if a check has left an object behind. */
#define CHECKS(name, calls)                                                                        \
  void name(int in_double_too)                                                                     \
  {                                                                                                \
    CHECK(vsip_init(NULL) == 0);                                                                   \
    calls;                                                                                         \
    vsip_complete();                                                                               \
    CHECK(vsip_finalize(NULL) == 0);                                                               \
  }

CHECKS(check_support, vsip_check_support_i(); FOR_FLOATING(check_support))
CHECKS(check_math, vsip_check_math_i(); FOR_FLOATING(check_math))
CHECKS(check_signal, FOR_FLOATING(check_signal))
