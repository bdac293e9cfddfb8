// A map that reads shifted subviews of a matrix. An item goes down RUN lines, and the shifts are
// constants, so the compiler loads what those lines share only once.

KERNEL sliding_map(PARAMETERS)
{
  idx const tile = get_group_id(0);
  idx const item = get_local_id(0);
  idx const i = (tile % tiles_per_line << lane_shift) + (item & ((1 << lane_shift) - 1)) - skew;
  idx const first =
      (tile / tiles_per_line * (GROUP_SIZE >> lane_shift) + (item >> lane_shift)) * RUN;
  if (i < 0 || i >= length)
    return;

  if (first + RUN <= lines)
  {
    Values0 values[RUN];
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      values[k] = evaluate0(ARGUMENTS, first + k, i);
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      store0(ARGUMENTS, first + k, i, values[k]);
    return;
  }
#pragma unroll 1
  for (idx line = first; line < lines; ++line)
    store0(ARGUMENTS, line, i, evaluate0(ARGUMENTS, line, i));
}
