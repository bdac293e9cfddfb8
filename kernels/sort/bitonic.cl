// Sorts lines of up to SIZE values, a power of two, in local memory. A work-group takes LINES of
// them. The rest of a line is filled with the last key, and INDICES flush_before ties.

#define TILE (LINES * SIZE)

DEFINE_WRITE_MIDDLE(__local)

KERNEL bitonic(PARAMETERS)
{
  __local Key keys[TILE];
  __local ushort places[INDICES ? TILE : 1];
  idx const first_line = (idx)get_group_id(0) * LINES;
  uint const item = get_local_id(0);

  for (uint m = item; m < TILE; m += GROUP_SIZE)
  {
    idx const line = first_line + m / SIZE;
    idx const i = m % SIZE;
    Key key = LAST_KEY;
    if (line < lines && i < length)
    {
      Values0 const values = evaluate0(ARGUMENTS, line, i);
      store0(ARGUMENTS, line, i, values);
      key = key_of(values.feed);
    }
    keys[m] = key;
    if (INDICES)
      places[m] = i;
  }

  // A merge starts by pairing one run with the other's mirror image, so every run rises.
  for (uint run = 1; run < SIZE; run *= 2)
    for (uint gap = run; gap != 0; gap /= 2)
    {
      barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
      for (uint done = 0; done < TILE / 2; done += GROUP_SIZE)
      {
        uint const pair = done + item;
        uint const low = pair + (pair & -gap);
        uint const high = low ^ (gap == run ? 2 * gap - 1 : gap);
        Key const a = keys[low];
        Key const b = keys[high];
#if INDICES
        ushort const a_place = places[low];
        ushort const b_place = places[high];
        if (b < a || (b == a && b_place < a_place))
        {
          places[low] = b_place;
          places[high] = a_place;
        }
#endif
        keys[low] = min(a, b);
        keys[high] = max(a, b);
      }
    }
  // The global fence is for a sort in place.
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

#if MIDDLE
  for (uint m = item; m < LINES && first_line + m < lines; m += GROUP_SIZE)
    write_middle(ARGUMENTS, first_line + m, keys + m * SIZE);
#else
  for (uint m = item; m < TILE; m += GROUP_SIZE)
    if (first_line + m / SIZE < lines && m % SIZE < length)
      write_sorted(ARGUMENTS, first_line + m / SIZE, m % SIZE, keys[m], places[INDICES ? m : 0]);
#endif
}
