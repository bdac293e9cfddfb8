// Each item takes an entry of a list of hits, and finds its rank by counting the stronger ones: see
// primitive::Ranking. Most lists are short, and in a long one most counts end early.

#if DOUBLE
typedef ulong Bits;
#else
typedef uint Bits;
#endif

INLINE __global long const* entry_at(PARAMETERS, idx n) { return hits + 1 + ENTRY_SIZE * n; }
INLINE Bits bits_of(__global long const* entry) { return *(__global Bits const*)(entry + 1); }

INLINE void output(PARAMETERS, idx rank, R power, R noise, idx cell)
{
  store1(ARGUMENTS, 0, rank, evaluate1(ARGUMENTS, 0, rank, (C)(power, noise), cell));
}

KERNEL ranking(PARAMETERS)
{
  idx const n = get_global_id(0);
  long const count = hits[0];
  if (n == 0)
    *found = count;
  if (n >= count || count > room)
  {
    if (n < outputs)
      output(ARGUMENTS, n, count > room ? NAN : 0, 1, unused_cell);
    return;
  }

  __global long const* const own = entry_at(ARGUMENTS, n);
  long const cell = own[0];
  Bits const bits = bits_of(own);
  idx rank = 0;
  for (idx other = 0; other < count && rank < outputs; ++other)
  {
    __global long const* const entry = entry_at(ARGUMENTS, other);
    rank += bits_of(entry) > bits || (bits_of(entry) == bits && entry[0] < cell);
  }
  if (rank < outputs)
    output(ARGUMENTS, rank, *(__global R const*)(own + 1), *(__global R const*)(own + 2), cell);
}
