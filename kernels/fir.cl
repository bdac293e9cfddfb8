// A short FIR filter in direct form: y[k] = sum of taps[i] x[phase + k DECIMATION - i].
//
// Tap q DECIMATION + r meets only the inputs x[phase + m DECIMATION - r], its *branch* r. So the
// filter is a sum of undecimated ones, a branch each. A work-group makes TILE outputs. It brings
// the inputs of BRANCHES branches at a time to local memory, and each item slides over them with
// RUN consecutive sums in registers.

#define TILE (GROUP_SIZE * RUN)
#define BRANCH_LENGTH ((TAPS + DECIMATION - 1) / DECIMATION)

// A branch's inputs start HALO before its first output. Items read RUN apart, which one spare
// element in RUN keeps off each other's banks.
#define PADDED(i) ((i) + (i) / RUN)
#define PITCH (PADDED(HALO + TILE) | 1)

#define ROUNDS (((HALO + TILE) * BRANCHES + GROUP_SIZE - 1) / GROUP_SIZE)
#define BATCH (ROUNDS < 20 ? ROUNDS : 12)

// The nth input, in the order of memory, of the branches from `first_branch` on.
typedef struct
{
  bool exists;
  bool owned;
  idx i;
  int place;
} Cell;

INLINE Cell cell_of(PARAMETERS, idx first_output, int first_branch, int round)
{
  uint const n = (uint)get_local_id(0) + round * GROUP_SIZE;
  uint const m = n / BRANCHES;
  int const branch = BRANCHES - 1 - n % BRANCHES;
  Cell const cell = {
      m < HALO + TILE && (DECIMATION % BRANCHES == 0 || first_branch + branch < DECIMATION),
      m >= HALO || first_output == 0,
      phase + (first_output - HALO) * DECIMATION - first_branch + ((idx)m * DECIMATION - branch),
      branch * PITCH + PADDED(m)};
  return cell;
}

INLINE void fill_tile(PARAMETERS, __local Sample* tile, idx first_output, int first_branch,
                      int const batch, bool const at_edge)
{
  for (int round = 0; round < ROUNDS; round += batch)
  {
    Input inputs[BATCH];
#pragma unroll
    for (int k = 0; k < batch; ++k)
    {
      Cell const cell = cell_of(ARGUMENTS, first_output, first_branch, round + k);
      if (cell.exists)
        inputs[k] = read_input(ARGUMENTS, cell.i, at_edge);
    }
#pragma unroll
    for (int k = 0; k < batch; ++k)
    {
      Cell const cell = cell_of(ARGUMENTS, first_output, first_branch, round + k);
      if (cell.exists)
        tile[cell.place] = inputs[k].value;
      if (cell.exists && cell.owned)
        own_input(ARGUMENTS, cell.i, inputs[k], at_edge);
    }
  }
}

// Knowing the alignment, the compiler loads several taps at once.
typedef struct __attribute__((aligned(16)))
{
  Sample at[TAPS];
} Taps;

INLINE void add_branch(PARAMETERS, Sample* sums, __local Sample const* mine, int branch)
{
  Sample x[HALO + RUN];
#pragma unroll
  for (int k = HALO + 1 - BRANCH_LENGTH; k < HALO + RUN; ++k)
    x[k] = mine[PADDED(k)];
#pragma unroll
  for (int q = 0; q < BRANCH_LENGTH; ++q)
    if (q < TAPS / DECIMATION || q * DECIMATION + branch < TAPS)
    {
      Sample const tap = ((__global Taps const*)taps)->at[q * DECIMATION + branch];
#pragma unroll
      for (int k = 0; k < RUN; ++k)
        sums[k] = multiply_add(tap, x[HALO + k - q], sums[k]);
    }
}

INLINE void store_tile(PARAMETERS, __local Sample const* tile, idx first, bool const at_edge)
{
  uint const item = get_local_id(0);
  Values1 values[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    if (!at_edge || first + (idx)item + k * GROUP_SIZE < outputs)
      values[k] = evaluate1(ARGUMENTS, 0, first + (idx)item + k * GROUP_SIZE,
                            tile[PADDED(item + k * GROUP_SIZE)]);
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    if (!at_edge || first + (idx)item + k * GROUP_SIZE < outputs)
      store1(ARGUMENTS, 0, first + (idx)item + k * GROUP_SIZE, values[k]);
}

KERNEL fir(PARAMETERS)
{
  __local Sample tile[BRANCHES * PITCH];
  __local Sample* const mine = tile + get_local_id(0) * PADDED(RUN);
  idx const first = (idx)get_group_id(0) * TILE;
  bool const at_edge = phase + (first - HALO - 1) * DECIMATION < 0 || first == 0 ||
                       phase + (first + TILE - 1) * DECIMATION >= interior_end;

  Sample sums[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    sums[k] = 0;

#pragma unroll 1
  for (int first_branch = 0; first_branch < DECIMATION; first_branch += BRANCHES)
  {
    if (at_edge)
      fill_tile(ARGUMENTS, tile, first, first_branch, 1, true);
    else
      fill_tile(ARGUMENTS, tile, first, first_branch, BATCH, false);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int b = 0; b < BRANCHES && first_branch + b < DECIMATION; ++b)
      add_branch(ARGUMENTS, sums, mine + b * PITCH, first_branch + b);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  // Through local memory again, so that neighbouring items store neighbouring outputs.
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    mine[k] = sums[k];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (at_edge)
    store_tile(ARGUMENTS, tile, first, true);
  else
    store_tile(ARGUMENTS, tile, first, false);
}
