// A short FIR filter in direct form: y[k] = sum of taps[i] x[phase + k DECIMATION - i].
//
// Tap q DECIMATION + r meets only the inputs x[phase + m DECIMATION - r], its *branch* r. So the
// filter is a sum of undecimated ones, a branch each. A subgroup of LANES items makes TILE outputs
// of one channel. It brings the inputs of BRANCHES branches at a time to local memory, and each
// item slides over them with RUN consecutive sums in registers.
//
// A work-group is one subgroup, unless the channels are short or lie ACROSS: then its neighbouring
// items are of different subgroups.

#define SUBGROUPS (GROUP_SIZE / LANES)
#if SUBGROUPS == 1
#define SUBGROUP 0
#define LANE get_local_id(0)
#elif ACROSS
#define SUBGROUP ((int)get_local_id(0) % SUBGROUPS)
#define LANE ((uint)get_local_id(0) / SUBGROUPS)
#else
#define SUBGROUP ((int)get_local_id(0) / LANES)
#define LANE ((uint)get_local_id(0) % LANES)
#endif

#define TILE (LANES * RUN)
#define BRANCH_LENGTH ((TAPS + DECIMATION - 1) / DECIMATION)

// A branch's inputs start HALO before its first output. Items read RUN apart, which one spare
// element in RUN keeps off each other's banks.
#define PADDED(i) ((i) + (i) / RUN)
#define PITCH (PADDED(HALO + TILE) | 1)
#define SUBGROUP_PITCH (BRANCHES * PITCH | (SUBGROUPS > 1))

#define ROUNDS (((HALO + TILE) * BRANCHES + LANES - 1) / LANES)
#define BATCH (ROUNDS < 20 ? ROUNDS : 12)
// In a short channel, every tile is at an edge.
#define BATCH_AT_EDGE (RANK == 1 || BATCH < 4 ? 1 : 4)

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
  uint const n = (uint)LANE + round * LANES;
  uint const m = n / BRANCHES;
  int const branch = BRANCHES - 1 - n % BRANCHES;
  Cell const cell = {
      m < HALO + TILE && (DECIMATION % BRANCHES == 0 || first_branch + branch < DECIMATION),
      m >= HALO || first_output == 0,
      phase + (first_output - HALO) * DECIMATION - first_branch + ((idx)m * DECIMATION - branch),
      branch * PITCH + PADDED(m)};
  return cell;
}

INLINE void fill_tile(PARAMETERS, __local Sample* tile, idx channel, idx first_output,
                      int first_branch, int const batch, bool const at_edge)
{
  for (int round = 0; round < ROUNDS; round += batch)
  {
    Input inputs[BATCH];
#pragma unroll
    for (int k = 0; k < batch; ++k)
    {
      Cell const cell = cell_of(ARGUMENTS, first_output, first_branch, round + k);
      if (cell.exists)
        inputs[k] = read_input(ARGUMENTS, channel, cell.i, at_edge);
    }
#pragma unroll
    for (int k = 0; k < batch; ++k)
    {
      Cell const cell = cell_of(ARGUMENTS, first_output, first_branch, round + k);
      if (cell.exists)
        tile[cell.place] = inputs[k].value;
      if (cell.exists && cell.owned)
        own_input(ARGUMENTS, channel, cell.i, inputs[k], at_edge);
    }
  }
}

#if TAPS_BY_LINE
#define TAP(channel, n) taps[channel * TAPS + n]
#else
// Knowing the alignment, the compiler loads several taps at once.
typedef struct __attribute__((aligned(16)))
{
  Sample at[TAPS];
} Taps;
#define TAP(channel, n) ((__global Taps const*)taps)->at[n]
#endif

INLINE void add_branch(PARAMETERS, Sample* sums, __local Sample const* mine, idx channel,
                       int branch)
{
  Sample x[HALO + RUN];
#pragma unroll
  for (int k = HALO + 1 - BRANCH_LENGTH; k < HALO + RUN; ++k)
    x[k] = mine[PADDED(k)];
#pragma unroll
  for (int q = 0; q < BRANCH_LENGTH; ++q)
    if (q < TAPS / DECIMATION || q * DECIMATION + branch < TAPS)
    {
      Sample const tap = TAP(channel, q * DECIMATION + branch);
#pragma unroll
      for (int k = 0; k < RUN; ++k)
        sums[k] = multiply_add(tap, x[HALO + k - q], sums[k]);
    }
}

INLINE void store_tile(PARAMETERS, __local Sample const* tile, idx channel, idx first,
                       bool const at_edge)
{
  uint const item = LANE;
  Values1 values[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    if (!at_edge || first + (idx)item + k * LANES < outputs)
      values[k] = evaluate1(ARGUMENTS, channel, first + (idx)item + k * LANES,
                            tile[PADDED(item + k * LANES)]);
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    if (!at_edge || first + (idx)item + k * LANES < outputs)
      store1(ARGUMENTS, channel, first + (idx)item + k * LANES, values[k]);
}

KERNEL fir(PARAMETERS)
{
  __local Sample tiles[SUBGROUPS * SUBGROUP_PITCH];
  __local Sample* const tile = tiles + SUBGROUP * SUBGROUP_PITCH;
  __local Sample* const mine = tile + LANE * PADDED(RUN);
  idx const number = (idx)get_group_id(0) * SUBGROUPS + SUBGROUP;
  idx const channel = CHANNEL_OF(number);
  idx const first = PART_OF(number) * TILE;
  // A subgroup past the last one touches no global memory, but must reach every barrier.
#if SUBGROUPS == 1
  bool const live = true;
#else
  bool const live = number < channels * parts;
#endif
  bool const at_edge = phase + (first - HALO - 1) * DECIMATION < 0 || first == 0 ||
                       phase + (first + TILE - 1) * DECIMATION >= interior_end;

  Sample sums[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    sums[k] = 0;

#pragma unroll 1
  for (int first_branch = 0; first_branch < DECIMATION; first_branch += BRANCHES)
  {
    if (live && at_edge)
      fill_tile(ARGUMENTS, tile, channel, first, first_branch, BATCH_AT_EDGE, true);
    else if (live)
      fill_tile(ARGUMENTS, tile, channel, first, first_branch, BATCH, false);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int b = 0; live && b < BRANCHES && first_branch + b < DECIMATION; ++b)
      add_branch(ARGUMENTS, sums, mine + b * PITCH, channel, first_branch + b);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  // Through local memory again, so that neighbouring items store neighbouring outputs.
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    mine[k] = sums[k];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (live && at_edge)
    store_tile(ARGUMENTS, tile, channel, first, true);
  else if (live)
    store_tile(ARGUMENTS, tile, channel, first, false);
}
