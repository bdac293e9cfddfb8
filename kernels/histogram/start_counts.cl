// Sets a histogram's bins to what they start from.

KERNEL start_counts(PARAMETERS)
{
  idx const bin = get_global_id(0);
  if (bin >= bins)
    return;
#if ACCUMULATES
  counts[bin] = earlier[bin];
#else
  counts[bin] = 0;
#endif
}
