KERNEL map(PARAMETERS)
{
  Values0 values[UNROLL];
  run_lane(ARGUMENTS, lane_in(ARGUMENTS, get_group_id(0)), values);
}
