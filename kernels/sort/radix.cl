// Sorts long lines by one byte of their keys at a time, the least first. A work-group takes one of
// a line's `tiles`. For the byte at bit `shift`:
//
//   radix_count     sets counts[line][digit][tile], and the first time turns stage 0 into keys
//   radix_scan      makes each count the sum of those before it, and then does so to the totals
//   radix_scatter   sorts the tile in local memory, so that it writes each digit's keys together
//
// For a median, radix_middle then picks among each line's sorted keys.

#define DIGITS 256
#define TILE (GROUP_SIZE * RUN)

#define LINE ((idx)get_group_id(0) / tiles)
#define FIRST_IN_TILE ((idx)get_group_id(0) % tiles * TILE)
#define COUNT_OF(digit) counts[(LINE * DIGITS + (digit)) * tiles + (idx)get_group_id(0) % tiles]

#if STEP == 0

KERNEL radix_count(PARAMETERS)
{
  __local uint seen[DIGITS];
  int const item = get_local_id(0);
  for (int digit = item; digit < DIGITS; digit += GROUP_SIZE)
    seen[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  __global Key* const keys = (__global Key*)from_keys + LINE * length;
  idx const start = FIRST_IN_TILE + item;
  // Past the end, the item's first value is read again: that is cheaper than a branch.
#define TO_READ(k) (start + (k) * GROUP_SIZE < length ? start + (k) * GROUP_SIZE : start)
  if (start < length)
  {
    Key mine[RUN];
#if RUNS_STAGE0
    Values0 values[RUN];
#endif
#pragma unroll
    for (int k = 0; k < RUN; ++k)
    {
#if RUNS_STAGE0
      values[k] = evaluate0(ARGUMENTS, LINE, TO_READ(k));
      mine[k] = key_of(values[k].feed);
#else
      mine[k] = keys[TO_READ(k)];
#endif
    }
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      if (start + k * GROUP_SIZE < length)
      {
#if RUNS_STAGE0
        store0(ARGUMENTS, LINE, start + k * GROUP_SIZE, values[k]);
        keys[start + k * GROUP_SIZE] = mine[k];
#endif
        atomic_inc(&seen[mine[k] >> shift & (DIGITS - 1)]);
      }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int digit = item; digit < DIGITS; digit += GROUP_SIZE)
    COUNT_OF(digit) = seen[digit];
}

#elif STEP == 1

// A work-group takes one row of `width` counts.
KERNEL radix_scan(PARAMETERS)
{
  __local uint shared[2 * GROUP_SIZE];
  __global uint* const row = counts + (idx)get_group_id(0) * width;
  uint carried = 0;
  for (idx done = 0; done < width; done += 4 * GROUP_SIZE)
  {
    idx const start = done + 4 * (idx)get_local_id(0);
    uint mine[4];
#pragma unroll
    for (int k = 0; k < 4; ++k)
      mine[k] = start + k < width ? row[start + k] : 0;
    uint total;
    uint sum = carried + sum_before(mine[0] + mine[1] + mine[2] + mine[3], shared, &total);
#pragma unroll
    for (int k = 0; k < 4; ++k)
    {
      if (start + k < width)
        row[start + k] = sum;
      sum += mine[k];
    }
    carried += total;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (get_local_id(0) == 0)
    totals[get_group_id(0)] = carried;
}

#elif STEP == 3

DEFINE_WRITE_MIDDLE(__global)

KERNEL radix_middle(PARAMETERS)
{
  idx const line = get_global_id(0);
  if (line < lines)
    write_middle(ARGUMENTS, line, (__global Key const*)from_keys + line * length);
}

#else

// Half a byte has 16 digits. An item counts them in 4 bits each of a ulong, so RUN is at most 15,
// and being odd keeps the items' runs off each other's banks. The group counts in 16 bits: item t's
// counter of digit d is in word (d % 8) GROUP_SIZE + t, in the upper half if d is 8 or more.
#define WORDS 8
#define PADDED(word) ((word) + (word) / 32)
#define COUNTER(row) counters[PADDED((row) * GROUP_SIZE + item)]

// Sorts the tile, stably, by the four bits at `low`. `places` has where each key came from.
INLINE void sort_tile(int low, __local Key* tile, __local ushort* places, __local uint* counters,
                      __local uint* shared)
{
  uint const item = get_local_id(0);
  Key mine[RUN];
  ushort my_places[RUN];
  uint ranks[RUN];
  ulong seen = 0;
#pragma unroll
  for (int k = 0; k < RUN; ++k)
  {
    mine[k] = tile[item * RUN + k];
    my_places[k] = INDICES ? places[item * RUN + k] : 0;
    uint const bit = 4 * (uint)(mine[k] >> low & 15);
    ranks[k] = (uint)(seen >> bit) & 15;
    seen += 1UL << bit;
  }
#pragma unroll
  for (int row = 0; row < WORDS; ++row)
    COUNTER(row) = ((uint)seen >> 4 * row & 15) | ((uint)(seen >> 32) >> 4 * row & 15) << 16;
  barrier(CLK_LOCAL_MEM_FENCE);

  __local uint* const raked = counters + PADDED(item * WORDS);
  uint words[WORDS];
  uint sum = 0;
#pragma unroll
  for (int w = 0; w < WORDS; ++w)
  {
    words[w] = sum;
    sum += raked[w];
  }
  uint total;
  sum = sum_before(sum, shared, &total);
  // The upper digits follow all the lower ones.
#pragma unroll
  for (int w = 0; w < WORDS; ++w)
    raked[w] = sum + (total << 16) + words[w];
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int k = 0; k < RUN; ++k)
  {
    uint const digit = mine[k] >> low & 15;
    uint const to = ranks[k] + (COUNTER(digit % WORDS) >> digit / WORDS * 16 & 0xFFFF);
    tile[to] = mine[k];
    if (INDICES)
      places[to] = my_places[k];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL radix_scatter(PARAMETERS)
{
  __local Key tile[TILE];
  __local ushort places[INDICES ? TILE : 1];
  __local uint counters[PADDED(WORDS * GROUP_SIZE)];
  __local uint shared[2 * GROUP_SIZE];
  // What turns a place in the sorted tile into a rank in the line, for each digit.
  __local uint lead[DIGITS];
  int const item = get_local_id(0);
  idx const line_start = LINE * length;
  int const count = min(length - FIRST_IN_TILE, (idx)TILE);

  // The filling sorts last, and stays behind.
#pragma unroll
  for (int m = item, k = 0; k < RUN; ++k, m += GROUP_SIZE)
  {
    Key const key = ((__global Key*)from_keys)[line_start + FIRST_IN_TILE + min(m, count - 1)];
    tile[m] = m < count ? key : LAST_KEY;
    if (INDICES)
      places[m] = m;
  }
  for (int digit = item; digit < DIGITS; digit += GROUP_SIZE)
    lead[digit] = totals[LINE * DIGITS + digit] + COUNT_OF(digit);
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (int low = shift; low < shift + 8; low += 4)
    sort_tile(low, tile, places, counters, shared);

  Key mine[RUN];
#pragma unroll
  for (int m = item, k = 0; k < RUN; ++k, m += GROUP_SIZE)
  {
    mine[k] = tile[m];
    uint const digit = mine[k] >> shift & (DIGITS - 1);
    if (digit != (tile[max(m - 1, 0)] >> shift & (DIGITS - 1)))
      lead[digit] -= m;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int m = item, k = 0; k < RUN; ++k, m += GROUP_SIZE)
    if (m < count)
    {
      idx const rank = lead[mine[k] >> shift & (DIGITS - 1)] + m;
      idx index = 0;
#if INDICES
      index = FIRST_IN_TILE + places[m];
      if (shift != 0)
        index = from_indices[line_start + index];
#endif
#if RUNS_STAGE1
      write_sorted(ARGUMENTS, LINE, rank, mine[k], index);
#else
      ((__global Key*)to_keys)[line_start + rank] = mine[k];
#if INDICES
      to_indices[line_start + rank] = index;
#endif
#endif
    }
}

#endif
