// Each output is the sum of `rows` consecutive lines of stage 0, or the EXTREMUM of one. LANES
// items share it. They are neighbours, unless the terms lie ACROSS the outputs: then neighbours
// take neighbouring outputs.
//
// If there are too few outputs to fill the device, several groups each take one of the `parts` of
// an output and write TO_PARTIALS. A second kernel then has its terms FROM_PARTIALS.

#define SUBGROUPS (GROUP_SIZE / LANES)

#if FROM_PARTIALS
typedef struct
{
  T feed;
} Values0;

INLINE Values0 evaluate0(PARAMETERS, idx output, idx part)
{
  Values0 const values = {partials[part * outputs + output]};
  return values;
}

INLINE void store0(PARAMETERS, idx output, idx part, Values0 values) {}
#endif

INLINE Partial term_at(PARAMETERS, idx line, idx i, T value)
{
  Partial term = one_value(value);
#if EXTREMUM && FROM_PARTIALS
  term.position = positions[i * outputs + line];
#elif EXTREMUM
  term.position = i;
#endif
  return term;
}

// Adds a lane's share of a line: a batch of UNROLL terms from `first` on, then the next part's
// turn.
INLINE Partial add_line(PARAMETERS, Partial mine, idx line, idx first)
{
  for (; first + (UNROLL - 1) * LANES < length; first += (TO_PARTIALS ? parts : 1) * UNROLL * LANES)
  {
    Values0 values[UNROLL];
    T terms[UNROLL];
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
      values[k] = evaluate0(ARGUMENTS, line, first + k * LANES);
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
    {
      store0(ARGUMENTS, line, first + k * LANES, values[k]);
      terms[k] = values[k].feed;
    }
#if EXTREMUM
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
      mine = combine(mine, term_at(ARGUMENTS, line, first + k * LANES, terms[k]));
#else
    mine = combine(mine, pairwise_sum(terms));
#endif
  }
  for (idx i = first; i < length; i += LANES)
  {
    Values0 const values = evaluate0(ARGUMENTS, line, i);
    store0(ARGUMENTS, line, i, values);
    mine = combine(mine, term_at(ARGUMENTS, line, i, values.feed));
  }
  return mine;
}

KERNEL sum(PARAMETERS)
{
  int const item = get_local_id(0);
  idx const group = get_group_id(0);
  idx const part = TO_PARTIALS ? group / groups_per_part : 0;
  idx const first_output = (group - part * groups_per_part) * SUBGROUPS;
  int const subgroup = ACROSS ? item % SUBGROUPS : item / LANES;
  int const lane = ACROSS ? item / SUBGROUPS : item % LANES;

  Partial mine = no_values();
  if (first_output + subgroup < outputs)
    for (idx row = 0; row < rows; ++row)
      mine = add_line(ARGUMENTS, mine, (first_output + subgroup) * rows + row,
                      part * (UNROLL * LANES) + lane);

#if LANES > 1
  __local Partial shared[GROUP_SIZE];
#if ACROSS
  shared[subgroup * LANES + lane] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  mine = shared[item];
#endif
  mine = combine_lanes(mine, shared, LANES);
#endif

  idx const output = first_output + item / LANES;
  if (output < outputs && item % LANES == 0)
  {
#if TO_PARTIALS
    partials[part * outputs + output] = mine.value;
#if EXTREMUM
    positions[part * outputs + output] = mine.position;
#endif
#else
    idx const line = output / output_length;
    idx const i = output % output_length;
    store1(ARGUMENTS, line, i, evaluate1(ARGUMENTS, line, i, mine.value AND_INDEX(mine.position)));
#endif
  }
}
