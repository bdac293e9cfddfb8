/* Calls every function of <vsip.h> from C99. profile_test.cpp runs it on each backend. */

#include "c/checks/check.h"

#include "c/checks/formulas.h"
#include "c/checks/generator.h"

#include "c/checks/indices.inc"

#define VSIP_IMPL_LIST "c/checks/support.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/copies.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/scalars.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/elementwise.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/selection.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/random.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/transforms.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/windows.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/filters.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/products.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/solvers.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/qr.inc"
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST "c/checks/overlap.inc"
#include <vsip/impl/c/each_type.h>

/* The standard fixes these numbers. */
static void check_enumerators(void)
{
  CHECK_EACH(COUNT(operations), operations[i] == i);
  CHECK_EACH(COUNT(symmetries), symmetries[i] == i);
  CHECK_EACH(COUNT(supports), supports[i] == i);
  CHECK(VSIP_BIASED == 0 && VSIP_UNBIASED == 1);
  CHECK(VSIP_MAT_LSIDE == 0 && VSIP_MAT_RSIDE == 1);
  CHECK(VSIP_TR_LOW == 0 && VSIP_TR_UPP == 1);
  CHECK(VSIP_QRD_NOSAVEQ == 0 && VSIP_QRD_SAVEQ == 1 && VSIP_QRD_SAVEQ1 == 2);
  CHECK(VSIP_COV == 0 && VSIP_LLS == 1);
}

#define RUN(call)                                                                                  \
  {                                                                                                \
    call;                                                                                          \
    CASE("after %s", #call);                                                                       \
    end_all_kept();                                                                                \
    *test_case = 0;                                                                                \
  }

#define RUN_FLOATING(name)                                                                         \
  RUN(vsip_##name##_f())                                                                           \
  if (plan.in_double_too)                                                                          \
  RUN(vsip_##name##_d())

#define RUN_REAL_AND_COMPLEX(name) RUN_FLOATING(name) RUN_FLOATING(c##name)
#define RUN_NUMBERS(name) RUN(vsip_##name##_i()) RUN_REAL_AND_COMPLEX(name)

static void begin(Plan plan)
{
  test_round = plan.round;
  is_thorough = plan.is_thorough;
  CHECK(vsip_init(NULL) == 0);
}

/* Finalising fails if a check has left an object behind. */
static void end(void)
{
  vsip_complete();
  CHECK(vsip_finalize(NULL) == 0);
}

void check_support(Plan plan)
{
  begin(plan);
  RUN(check_enumerators())
  RUN_NUMBERS(check_support)
  RUN(vsip_check_support_bl())
  RUN(vsip_check_support_vi())
  RUN(vsip_check_support_mi())
  RUN_NUMBERS(check_copies)
  RUN(check_vector_indices())
  RUN(check_matrix_indices())
  end();
}

void check_elementwise(Plan plan)
{
  begin(plan);
  RUN_FLOATING(ccheck_scalars)
  RUN_NUMBERS(check_elementwise)
  end();
}

void check_selection(Plan plan)
{
  begin(plan);
  RUN_NUMBERS(check_selection)
  RUN(check_booleans())
  RUN(vsip_check_truth_f(vsip_vcopy_f_bl))
  if (plan.in_double_too)
    RUN(vsip_check_truth_d(vsip_vcopy_d_bl))
  end();
}

void check_random(Plan plan)
{
  begin(plan);
  RUN_REAL_AND_COMPLEX(check_random)
  end();
}

void check_transforms(Plan plan)
{
  begin(plan);
  RUN_FLOATING(ccheck_transforms)
  RUN_FLOATING(check_windows)
  end();
}

void check_filters(Plan plan)
{
  begin(plan);
  RUN_REAL_AND_COMPLEX(check_filters)
  end();
}

void check_products(Plan plan)
{
  begin(plan);
  RUN_REAL_AND_COMPLEX(check_products)
  end();
}

void check_solvers(Plan plan)
{
  begin(plan);
  RUN_REAL_AND_COMPLEX(check_square_solvers)
  RUN_REAL_AND_COMPLEX(check_tall_solvers)
  end();
}

void check_overlap(Plan plan)
{
  begin(plan);
  RUN_REAL_AND_COMPLEX(check_overlap)
  end();
}
