#if RUNS_PASS1
// Gives pass 1 the value with that rank in its line, if it is one of the `kept` from `first` on.
INLINE void write_sorted(PARAMETERS, idx line, idx rank, Key key, idx index)
{
  idx const i = rank - first;
  if (i >= 0 && i < kept)
    store1(ARGUMENTS, line, i, evaluate1(ARGUMENTS, line, i, value_of(key) AND_INDEX(index)));
}
#endif
