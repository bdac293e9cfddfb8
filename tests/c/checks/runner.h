/* Between the checks in C and profile_test.cpp. */
#ifndef RUNNER_H
#define RUNNER_H

#ifdef __cplusplus
extern "C" {
#endif

enum { dense_round = 0, strided_round = 2, layout_count = 5, round_count = 2 * layout_count };

typedef struct
{
  /* It chooses the layouts of the operands. */
  int round;
  int in_double_too;
  /* Adds shapes and combinations of options, which would each cost a device a kernel. */
  int is_thorough;
} Plan;

void check_support(Plan);
void check_elementwise(Plan);
void check_selection(Plan);
void check_random(Plan);
void check_transforms(Plan);
void check_filters(Plan);
void check_products(Plan);
void check_solvers(Plan);
void check_overlap(Plan);

/* Defined in C++, so that a failure is Catch2's. */
void report(int holds, char const* text, char const* function, int line, char const* test_case);

#ifdef __cplusplus
}
#endif

#endif
