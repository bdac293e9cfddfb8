// Each output is the sum of `rows` consecutive lines of pass 0. LANES neighbouring items share it.

KERNEL sum(PARAMETERS)
{
  int const lane = get_local_id(0) % LANES;
  idx const output = (idx)get_group_id(0) * (GROUP_SIZE / LANES) + get_local_id(0) / LANES;

  Partial mine = no_values();
  if (output < outputs)
    for (idx line = output * rows; line < (output + 1) * rows; ++line)
      for (idx i = lane; i < length; i += LANES)
      {
        Values0 const values = evaluate0(ARGUMENTS, line, i);
        store0(ARGUMENTS, line, i, values);
        mine = combine(mine, one_value(values.feed));
      }

#if LANES > 1
  __local Partial shared[GROUP_SIZE];
  mine = combine_lanes(mine, shared, LANES);
#endif
  if (output < outputs && lane == 0)
  {
    idx const line = output / output_length;
    idx const i = output % output_length;
    store1(ARGUMENTS, line, i, evaluate1(ARGUMENTS, line, i, mine.value));
  }
}
