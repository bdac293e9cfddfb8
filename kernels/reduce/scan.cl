// Running sums along each line. A line is cut into `parts` of `span` elements, and a *subgroup* of
// LANES neighbouring items walks each, in steps in which an item adds up RUN consecutive elements.
// If there are several parts, a first kernel, for which TOTALS_ONLY is set, finds their totals.

#define STEP (LANES * RUN)
#define TOTALS_AT_ONCE 16

// Where the lines lie ACROSS, the items are renumbered so that true neighbours take different
// lines.
#define SUBGROUPS (GROUP_SIZE / LANES)
#define ITEM                                                                                       \
  (int)(ACROSS ? get_local_id(0) % SUBGROUPS * LANES + get_local_id(0) / SUBGROUPS                 \
               : get_local_id(0))

typedef struct
{
  int lane;
  idx line;
  idx part;
  idx first;
  idx end;
} Subgroup;

// Neighbouring subgroups take neighbouring lines, which may share cache lines.
INLINE Subgroup subgroup_in(PARAMETERS, idx group)
{
  int const item = ITEM;
  idx const number = group * SUBGROUPS + item / LANES;
  idx const part = RANK == 1 ? number : number / lines;
  // Subgroups past the last part touch no memory, but must reach every barrier.
  idx const first = part < parts ? part * span : length;
  Subgroup const subgroup = {item % LANES, RANK == 1 ? 0 : number % lines, part, first,
                             first + min(span, length - first)};
  return subgroup;
}

#if IN_PARTS
INLINE __global T* total_of(PARAMETERS, Subgroup subgroup, idx part)
{
  return totals + (RANK == 1 ? part : part * lines + subgroup.line);
}
#endif

INLINE void meet_subgroup(void)
{
#if LANES > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// Returns the sum of `mine` over the lanes before this one, and sets `total` to that over all.
// Rounds take turns with the halves of `shared`, so that each needs one barrier.
INLINE T sum_before(T mine, __local T* shared, T* total)
{
  int const lane = ITEM % LANES;
  int slot = ITEM;
  T before = 0;
  *total = mine;
#pragma unroll
  for (int width = 1; width < LANES; width *= 4)
  {
    // Each block of `width` lanes knows its total. Up to four blocks join.
    shared[slot] = *total;
    meet_subgroup();
    int const block = lane / width % 4;
    *total = 0;
#pragma unroll
    for (int other = 0; other < 4; ++other)
      if (other * width < LANES)
      {
        before += other == block ? *total : (T)0;
        *total += shared[slot + (other - block) * width];
      }
    slot ^= GROUP_SIZE;
  }
  return before;
}

// What an item loads and stores in a step: elements LANES apart, from `first` on, so that accesses
// are coalesced. One that is known to be whole needs no tests.
typedef struct
{
  idx first;
  idx end;
  bool known_whole;
} Share;

INLINE bool has_element(Share share, int k)
{
  return share.known_whole || k * LANES < share.end - share.first;
}

// Past the end, the first element is read again: that is cheaper than a branch.
INLINE idx element(Share share, int k)
{
  return has_element(share, k) ? share.first + k * LANES : share.first;
}

#define ON_SHARE(action, subgroup, first, values)                                                  \
  if ((RUN - 1) * LANES < subgroup.end - first)                                                    \
    action(ARGUMENTS, subgroup.line, (Share){first, subgroup.end, true}, values);                  \
  else if (first < subgroup.end)                                                                   \
    action(ARGUMENTS, subgroup.line, (Share){first, subgroup.end, false}, values);

// Runs stage 0. It leaves the feeds past the end as they are.
INLINE void read_share(PARAMETERS, idx line, Share share, T* feeds)
{
  Values0 values[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    values[k] = evaluate0(ARGUMENTS, line, element(share, k));
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    if (has_element(share, k))
    {
      if (!TOTALS_ONLY)
        store0(ARGUMENTS, line, share.first + k * LANES, values[k]);
      feeds[k] = values[k].feed;
    }
}

#if TOTALS_ONLY

KERNEL scan(PARAMETERS)
{
  __local T shared[2 * GROUP_SIZE];
  // The next kernel goes forwards.
  Subgroup const subgroup = subgroup_in(ARGUMENTS, group_number(true));

  Partial sum = no_values();
  for (idx first = subgroup.first + subgroup.lane; first < subgroup.end; first += STEP)
  {
    T feeds[RUN] = {0};
    ON_SHARE(read_share, subgroup, first, feeds)
#pragma unroll
    for (int k = 1; k < RUN; ++k)
      feeds[0] += feeds[k];
    sum = combine(sum, one_value(feeds[0]));
  }

  T total;
  sum_before(sum.value, shared, &total);
  if (subgroup.lane == 0 && subgroup.part < parts)
    *total_of(ARGUMENTS, subgroup, subgroup.part) = total;
}

#else

INLINE void write_share(PARAMETERS, idx line, Share share, __local T const* spread)
{
  Values1 values[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    values[k] = evaluate1(ARGUMENTS, line, element(share, k), spread[k * LANES]);
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    if (has_element(share, k))
      store1(ARGUMENTS, line, share.first + k * LANES, values[k]);
}

// The sum of all that precedes the subgroup's part.
INLINE T start_of(PARAMETERS, Subgroup subgroup, __local T* shared)
{
  T start = 0;
#if IN_PARTS
  Partial sum = no_values();
  idx const end = min(subgroup.part, parts);
  for (idx first = subgroup.lane; first < end; first += TOTALS_AT_ONCE * LANES)
  {
    T some = 0;
#pragma unroll
    for (int k = 0; k < TOTALS_AT_ONCE; ++k)
      some += first + k * LANES < end ? *total_of(ARGUMENTS, subgroup, first + k * LANES) : (T)0;
    sum = combine(sum, one_value(some));
  }
  sum_before(sum.value, shared, &start);
#endif
  return start;
}

KERNEL scan(PARAMETERS)
{
  __local T shared[2 * GROUP_SIZE];
  // RUN is odd, which keeps the items' runs off each other's banks.
  __local T tile[GROUP_SIZE * RUN];
  Subgroup const subgroup = subgroup_in(ARGUMENTS, get_group_id(0));
  __local T* const run = tile + ITEM * RUN;
  __local T* const spread = run - subgroup.lane * (RUN - 1);

  Partial carried = one_value(start_of(ARGUMENTS, subgroup, shared));
  for (idx done = 0; done < span; done += STEP)
  {
    idx const first = subgroup.first + done + subgroup.lane;
    T sums[RUN] = {0};
    ON_SHARE(read_share, subgroup, first, sums)
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      spread[k * LANES] = sums[k];
    meet_subgroup();

    sums[0] = run[0];
#pragma unroll
    for (int k = 1; k < RUN; ++k)
      sums[k] = sums[k - 1] + run[k];
    T total;
    T const before = sum_before(sums[RUN - 1], shared, &total);
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      run[k] = carried.value + (before + sums[k]);
    carried = combine(carried, one_value(total));
    meet_subgroup();
    ON_SHARE(write_share, subgroup, first, spread)
  }
}

#endif
