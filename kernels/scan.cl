// Running sums along each line. A line is cut into `parts` of `span` elements, and a *team* of
// LANES neighbouring items walks each, in steps in which an item adds up RUN consecutive elements.
// If there are several parts, a first kernel, for which TOTALS_ONLY is set, finds their totals.

#define STEP (LANES * RUN)
#define TOTALS_AT_ONCE 16

typedef struct
{
  int lane;
  idx line;
  idx part;
  idx first;
  idx end;
} Team;

// Neighbouring teams take neighbouring lines, which may share cache lines.
INLINE Team team_in(PARAMETERS, idx group)
{
  int const item = get_local_id(0);
  idx const number = group * (GROUP_SIZE / LANES) + item / LANES;
  idx const part = RANK == 1 ? number : number / lines;
  // Teams past the last part touch no memory, but must reach every barrier.
  idx const first = part < parts ? part * span : length;
  Team const team = {item % LANES, RANK == 1 ? 0 : number % lines, part, first,
                     first + min(span, length - first)};
  return team;
}

#if IN_PARTS
INLINE __global T* total_of(PARAMETERS, Team team, idx part)
{
  return totals + (RANK == 1 ? part : part * lines + team.line);
}
#endif

INLINE void meet_team(void)
{
#if LANES > 1
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// Returns the sum of `mine` over the lanes before this one, and sets `total` to that over all.
// Rounds take turns with the halves of `shared`, so that each needs one barrier.
INLINE T sum_before(T mine, __local T* shared, T* total)
{
  int const lane = get_local_id(0) % LANES;
  int slot = get_local_id(0);
  T before = 0;
  *total = mine;
#pragma unroll
  for (int width = 1; width < LANES; width *= 4)
  {
    // Each block of `width` lanes knows its total. Up to four blocks join.
    shared[slot] = *total;
    meet_team();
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

#define ON_SHARE(action, team, first, values)                                                      \
  if ((RUN - 1) * LANES < team.end - first)                                                        \
    action(ARGUMENTS, team.line, (Share){first, team.end, true}, values);                          \
  else if (first < team.end)                                                                       \
    action(ARGUMENTS, team.line, (Share){first, team.end, false}, values);

// Runs pass 0. It leaves the feeds past the end as they are.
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
  Team const team = team_in(ARGUMENTS, group_number(true));

  Partial sum = no_values();
  for (idx first = team.first + team.lane; first < team.end; first += STEP)
  {
    T feeds[RUN] = {0};
    ON_SHARE(read_share, team, first, feeds)
#pragma unroll
    for (int k = 1; k < RUN; ++k)
      feeds[0] += feeds[k];
    sum = combine(sum, one_value(feeds[0]));
  }

  T total;
  sum_before(sum.value, shared, &total);
  if (team.lane == 0 && team.part < parts)
    *total_of(ARGUMENTS, team, team.part) = total;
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

// The sum of all that precedes the team's part.
INLINE T start_of(PARAMETERS, Team team, __local T* shared)
{
  T start = 0;
#if IN_PARTS
  Partial sum = no_values();
  idx const end = min(team.part, parts);
  for (idx first = team.lane; first < end; first += TOTALS_AT_ONCE * LANES)
  {
    T some = 0;
#pragma unroll
    for (int k = 0; k < TOTALS_AT_ONCE; ++k)
      some += first + k * LANES < end ? *total_of(ARGUMENTS, team, first + k * LANES) : (T)0;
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
  Team const team = team_in(ARGUMENTS, get_group_id(0));
  __local T* const run = tile + get_local_id(0) * RUN;
  __local T* const spread = run - team.lane * (RUN - 1);

  Partial carried = one_value(start_of(ARGUMENTS, team, shared));
  for (idx done = 0; done < span; done += STEP)
  {
    idx const first = team.first + done + team.lane;
    T sums[RUN] = {0};
    ON_SHARE(read_share, team, first, sums)
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      spread[k * LANES] = sums[k];
    meet_team();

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
    meet_team();
    ON_SHARE(write_share, team, first, spread)
  }
}

#endif
