// A primitive that makes each output from one input: `T look_up(PARAMETERS, Values0)`.

KERNEL lookup(PARAMETERS)
{
  Lane const lane = lane_in(ARGUMENTS, get_group_id(0));
  Values0 numbers[UNROLL];
  int const count = run_lane(ARGUMENTS, lane, numbers);
#pragma unroll
  for (int k = 0; k < UNROLL; ++k)
    if (k < count)
    {
      idx const line = line_of(lane, k);
      idx const i = index_of(lane, k);
      store1(ARGUMENTS, line, i, evaluate1(ARGUMENTS, line, i, look_up(ARGUMENTS, numbers[k])));
    }
}
