// The start of every program.
//
// A program is: the plan's constants, this file, the task's stages, and the kernel of its
// primitive. For each stage n of the task that the kernel runs, the generator defines RUNS_STAGE<n>
// and writes:
//
//   Values<n> evaluate<n>(ARGUMENTS, line, i[, primitive_output[, primitive_index]])
//                                                        computes element i of a line
//   void      store<n>(ARGUMENTS, line, i, Values<n>)    makes the stage's stores
//
// Values<n>.feed is the next primitive's input. A kernel evaluates several elements before it
// stores any, so that their loads overlap. It declares PARAMETERS, and passes them on as ARGUMENTS.
//
// A transform's padding is a stage like stage 0, with _padding for <n>.
//
// A plan may take some loads out of evaluate0, whose last argument is then the result of
//
//   Fetched fetch(ARGUMENTS, line, i)
//
// For a recurrence, `Fetched carry(Values0, Fetched)` replaces those that the last turn wrote.
//
// For a matrix product, these take the place of evaluate0. A line is a row of the left factor, or a
// column of the right one.
//
//   T left_factor(ARGUMENTS, matrix, line, i)
//   T right_factor(ARGUMENTS, matrix, line, i)

#if USES_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if WIDE_INDEX
typedef long idx;
#else
typedef int idx;
#endif

// Ends the arguments of evaluate1, in a plan that says whether stage 1 takes INDICES.
#if INDICES
#define AND_INDEX(index) , index
#else
#define AND_INDEX(index)
#endif

#define INLINE static inline __attribute__((always_inline))

// NVIDIA's compiler ignores a cap on registers if it knows the group's size.
#if MAX_REGISTERS
#define KERNEL __kernel void
#define get_local_id(dimension) min((uint)get_local_id(dimension), GROUP_SIZE - 1U)
#else
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#endif

// Groups tend to start in order. A pass that goes through memory the other way than the one before
// begins with what is still in the cache.
INLINE idx group_number(bool backwards)
{
  return backwards ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0);
}

// The function `name` for the real type `real`.
#define FN(name, real) FN_EXPANDED(name, real)
#define FN_EXPANDED(name, real) complex_##name##_##real
