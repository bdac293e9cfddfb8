#if RUNS_STAGE1
// Gives stage 1 the value with that rank in its line.
INLINE void write_sorted(PARAMETERS, idx line, idx rank, Key key, idx index)
{
  store1(ARGUMENTS, line, rank, evaluate1(ARGUMENTS, line, rank, value_of(key) AND_INDEX(index)));
}

// Defines write_middle for sorted keys in that address space. It gives stage 1 the lower and the
// upper middle of those that are not NaN.
#define DEFINE_WRITE_MIDDLE(space)                                                                 \
  INLINE void write_middle(PARAMETERS, idx line, space Key const* keys)                            \
  {                                                                                                \
    idx last = 0;                                                                                  \
    for (idx end = length; last + 1 < end;)                                                        \
    {                                                                                              \
      idx const between = last + (end - last) / 2;                                                 \
      if (keys[between] == LAST_KEY)                                                               \
        end = between;                                                                             \
      else                                                                                         \
        last = between;                                                                            \
    }                                                                                              \
    write_sorted(ARGUMENTS, line, 0, keys[last / 2], 0);                                           \
    write_sorted(ARGUMENTS, line, 1, keys[(last + 1) / 2], 0);                                     \
  }
#endif
