/* For the checks that are written in C. The .inc files hold them once for all value types. */
#ifndef CHECK_H
#define CHECK_H

#include "c/checks/runner.h"

#include <vsip.h>

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Which turn of its loops a check is in, for the report of a failure. */
static char test_case[80];
#define CASE(...) snprintf(test_case, sizeof test_case, __VA_ARGS__)

#define CHECK(condition) report((condition), #condition, __func__, __LINE__, test_case)

/* Evaluates the condition for each i below `count`. */
#define CHECK_EACH(count, condition)                                                               \
  do                                                                                               \
  {                                                                                                \
    int holds = 1;                                                                                 \
    for (vsip_index i = 0; i != (count); ++i)                                                      \
      holds &= (condition);                                                                        \
    report(holds, #condition, __func__, __LINE__, test_case);                                      \
  } while (0)

/* Runs the call, and compares each element of `result` with the expression. */
#define GIVES(call, result, expected)                                                              \
  call;                                                                                            \
  CHECK_EACH(n, NEAR(result, expected))
#define A AT(a, i)
#define B AT(b, i)
#define C AT(c, i)
#define R AT(r, i)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Declares a structure in which no member has a value that a check expects. */
#define UNSET(type, name)                                                                          \
  type name;                                                                                       \
  memset(&name, 0xFF, sizeof name)

/* No enumeration has this member. */
#define BAD(enumeration) ((enumeration)9)

typedef double complex Value;

enum { n = 23 };

/* The parts are between 0.5 and 2.5, and exact in float. */
static inline Value sample(vsip_index seed, vsip_index i)
{
  return 0.5 + (double)((i * 37 + 11 * seed) % 64) / 32 +
         I * (0.5 + (double)((i * 13 + 5 * seed) % 32) / 16);
}

static inline double scrambled(vsip_index key)
{
  unsigned long long bits = (key + 1) * 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9ULL >> 40;
  return (double)(bits % 127 + 1) / (bits & 1024 ? 64 : -64);
}

/* The parts are multiples of 1/64 between -2 and 2, with no pattern and no zero. */
static inline Value noise(vsip_index seed, vsip_index i)
{
  return scrambled(2 * (1000 * seed + i)) + I * scrambled(2 * (1000 * seed + i) + 1);
}

#include "c/checks/table.h"

/* How the views that the checks make lie in their blocks. */
typedef enum { dense, by_columns, backwards, padded, borrowed } Layout;

/* From the Plan. */
static int test_round;
static int is_thorough;

/* Operands have one layout in the first rounds, and differ by their seeds in the rest. */
static inline Layout layout_of(vsip_index seed)
{
  return (Layout)((test_round + (test_round < layout_count ? 0 : seed)) % layout_count);
}

/* What is kept is ended after the check, the last first. */
static struct
{
  void (*end)(void*);
  void* object;
} kept[8192];
static size_t kept_count;

static inline void* keep(void (*end)(void*), void* object)
{
  if (!object || kept_count == COUNT(kept))
    abort();
  kept[kept_count].end = end;
  kept[kept_count++].object = object;
  return object;
}

static inline void end_all_kept(void)
{
  for (; kept_count != 0; --kept_count)
    kept[kept_count - 1].end(kept[kept_count - 1].object);
}

#define SCALAR VSIP_D(scalar)
#define REAL VSIP_R(scalar)
#define BLOCK VSIP_D(block)
#define VECTOR VSIP_D(vview)
#define MATRIX VSIP_D(mview)
#define REAL_VECTOR VSIP_R(vview)
#define REAL_MATRIX VSIP_R(mview)

#define VALUE VSIP_D(test_value)
#define SCALAR_OF VSIP_D(test_scalar)
/* The value as the type holds it. A real type drops the imaginary part. */
#define STORED(x) VALUE(SCALAR_OF(x))
#define AT VSIP_D(test_at)
#define REAL_AT VSIP_R(test_at)
#define NEAR VSIP_D(test_near)
#define KEEP VSIP_D(test_keep)
#define BLANK VSIP_D(test_blank)
#define SAMPLES VSIP_D(test_samples)
#define NOISE VSIP_D(test_noise)

#define KEEP_MATRIX VSIP_D(test_keep_matrix)
#define BLANK_MATRIX VSIP_D(test_blank_matrix)
#define MATRIX_OF VSIP_D(test_matrix)
#define TABLE_OF VSIP_D(test_table)
#define NOISE_TABLE VSIP_D(test_noise_table)
#define NEAR_TABLE VSIP_D(test_near_table)
#define HOLDS(matrix, table) NEAR_TABLE(TABLE_OF(matrix), table)

/* A boolean stands for a whole number by the parity of its bits, so that neighbours often differ.
 */
static inline Value vsip_test_value_bl(vsip_scalar_bl x) { return x != 0; }
static inline vsip_scalar_bl vsip_test_scalar_bl(Value x)
{
  int parity = 0;
  for (vsip_index bits = (vsip_index)creal(x); bits != 0; bits /= 2)
    parity ^= (int)(bits % 2);
  return parity;
}

static inline Value vsip_test_value_vi(vsip_scalar_vi x) { return (double)x; }
static inline vsip_scalar_vi vsip_test_scalar_vi(Value x) { return (vsip_scalar_vi)creal(x); }

static inline Value vsip_test_value_mi(vsip_scalar_mi x) { return (double)x.r + I * (double)x.c; }
static inline vsip_scalar_mi vsip_test_scalar_mi(Value x)
{
  vsip_scalar_mi const index = {.r = vsip_test_scalar_vi(x), .c = vsip_test_scalar_vi(x + 100)};
  return index;
}

#define VSIP_IMPL_LIST "c/checks/values.inc"
#include <vsip/impl/c/each_type.h>

#endif
