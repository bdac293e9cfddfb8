// Stockham transforms of LENGTH values in a work-group, which does SUBTRANSFORMS of them side by
// side.
//
// ITEMS work-items share a sub-transform. In a pass of radix n, an item has the butterflies j =
// item, item + ITEMS and so on, with the n values of each in registers. Before the first pass and
// after the last, value r of butterfly j is element j + r LENGTH / n of the sub-transform. Between
// passes the values pass through local memory.
//
// The transform's matrix is symmetric, so running every step `backwards` gives the same transform.
// That starts where a forward run ends: a second transform needs no exchange to begin.

typedef struct
{
  int radix;
  // The length of the transforms that it joins.
  int span;
  // Whether neighbouring items take neighbouring sub-transforms, because those are neighbours in
  // memory.
  bool across;
  // Where its rows for times_powers start in the table.
  int twiddles;
  // Its results wait in local memory with `gap` spare places after each transform, and `pitch`
  // from sub-transform to sub-transform. Both keep neighbouring items off each other's banks.
  int gap;
  int pitch;
} Pass;

INLINE uint item_in(Pass pass)
{
  return pass.across ? (uint)get_local_id(0) / SUBTRANSFORMS : (uint)get_local_id(0) % ITEMS;
}

INLINE uint slot_in(Pass pass)
{
  if (SUBTRANSFORMS == 1)
    return 0;
  return pass.across ? (uint)get_local_id(0) % SUBTRANSFORMS : (uint)get_local_id(0) / ITEMS;
}

INLINE int butterflies_in(Pass pass) { return LENGTH / pass.radix; }
INLINE uint butterfly(Pass pass, int b) { return item_in(pass) + b * ITEMS; }

// The last round may have no butterfly for some items.
INLINE bool has_butterfly(Pass pass, int b)
{
  return (b + 1) * ITEMS <= butterflies_in(pass) || butterfly(pass, b) < butterflies_in(pass);
}

// Value r of the item's butterfly b is in register b radix + r.
// clang-format off
#define FOR_EACH_BUTTERFLY(pass, b)                                                               \
  _Pragma("unroll") for (int b = 0; b * ITEMS < butterflies_in(pass); ++b)                        \
    if (has_butterfly(pass, b))
#define FOR_EACH_VALUE(pass, b, r)                                                                \
  FOR_EACH_BUTTERFLY(pass, b) _Pragma("unroll") for (int r = 0; r < (pass).radix; ++r)
// clang-format on

INLINE void run_pass(C* v, Pass pass, __global C const* twiddles, bool const backwards)
{
  FOR_EACH_BUTTERFLY(pass, b)
  {
    C* const x = v + b * pass.radix;
    __global C const* const powers = twiddles + butterfly(pass, b) % pass.span + pass.twiddles;
    if (backwards)
      dft(x, pass.radix);
    if (pass.span > 1)
      times_powers(x, pass.radix, powers, pass.span, 0);
    if (!backwards)
      dft(x, pass.radix);
  }
}

// Where local memory is short, the real and the imaginary PARTS take turns in it, and then the
// lower and the upper HALVES of each sub-transform.
#if PARTS == 2
typedef R Shared;
INLINE Shared part_of(C value, int part) { return part == 0 ? value.x : value.y; }
#else
typedef C Shared;
INLINE Shared part_of(C value, int part) { return value; }
#endif

// One pass's view of the results of pass `maker` in local memory.
typedef struct
{
  Pass pass;
  Pass maker;
  bool is_maker;
} Port;

// The place of value r of butterfly b, unless that is not in this half.
INLINE bool find_place(Port port, int b, int r, int half_number, int* place)
{
  int const made = port.maker.span * port.maker.radix;
  int const block = made + port.maker.gap;
  int const extent = LENGTH / made * block / HALVES;
  uint const j = butterfly(port.pass, b);
  int const first = j + j / port.pass.span * (block - port.pass.span);
  int const offset =
      r * (port.is_maker ? port.pass.span : butterflies_in(port.pass) / made * block);
  *place = (int)slot_in(port.pass) * port.maker.pitch + first + (offset - half_number * extent);
  return HALVES == 1 || ((port.is_maker ? first : offset) >= extent) == half_number;
}

// Hands the results of `maker` to the items that have them in `next`, or back.
INLINE void exchange(C* v, __local Shared* shared, Pass maker, Pass next, bool const backwards)
{
  Port const from = {backwards ? next : maker, maker, !backwards};
  Port const to = {backwards ? maker : next, maker, backwards};
  Shared received[PARTS][POINTS];
#pragma unroll
  for (int turn = 0; turn < PARTS * HALVES; ++turn)
  {
    int const part = turn / HALVES;
    int place;
    // The global fence orders this group's loads before its stores, for a transform in place.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    FOR_EACH_VALUE(from.pass, b, r)
    {
      if (find_place(from, b, r, turn % HALVES, &place))
        shared[place] = part_of(v[b * from.pass.radix + r], part);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // A value that is only ever set under a condition would hold its register from the start.
#pragma unroll
    for (int k = 0; k < POINTS; ++k)
      if (turn % HALVES == 0)
        received[part][k] = 0;
    FOR_EACH_VALUE(to.pass, b, r)
    {
      if (find_place(to, b, r, turn % HALVES, &place))
        received[part][b * to.pass.radix + r] = shared[place];
    }
  }
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
#if PARTS == 2
    v[k] = (C)(received[0][k], received[1][k]);
#else
    v[k] = received[0][k];
#endif
}
