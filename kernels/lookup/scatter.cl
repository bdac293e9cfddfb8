KERNEL scatter(PARAMETERS)
{
  Values0 values[UNROLL];
  int const count = run_lane(ARGUMENTS, lane_in(ARGUMENTS, get_group_id(0)), values);
#pragma unroll
  for (int k = 0; k < UNROLL; ++k)
    if (k < count && values[k].position >= 0)
      target[values[k].position] = values[k].feed;
}
