// An elementwise recurrence. An item takes one line through all its turns, and keeps the carried
// values in registers. The other loads of several turns are in flight together.

KERNEL serial(PARAMETERS)
{
  idx const line = get_global_id(0);
  if (line >= lines)
    return;

  Values0 values = evaluate0(ARGUMENTS, line, 0, fetch(ARGUMENTS, line, 0));
  store0(ARGUMENTS, line, 0, values);
  idx turn = 1;
  for (; turns - turn >= UNROLL; turn += UNROLL)
  {
    Fetched ahead[UNROLL];
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
      ahead[k] = fetch(ARGUMENTS, line, turn + k);
#pragma unroll
    for (int k = 0; k < UNROLL; ++k)
    {
      values = evaluate0(ARGUMENTS, line, turn + k, carry(values, ahead[k]));
      store0(ARGUMENTS, line, turn + k, values);
    }
  }
#pragma unroll 1
  for (; turn < turns; ++turn)
  {
    values = evaluate0(ARGUMENTS, line, turn, carry(values, fetch(ARGUMENTS, line, turn)));
    store0(ARGUMENTS, line, turn, values);
  }
}
