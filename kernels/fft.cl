// Stockham transforms of LENGTH values, a power of two, with LINES of them in a work-group.
//
// ITEMS work-items share a transform, and each keeps POINTS values in registers: those at the
// indices item + k ITEMS. That holds before the first stage and after the last, so a multiply and
// a second transform start in registers, and an item stores the very elements that it loaded.
// Between stages the values pass through local memory.

#define ITEMS (LENGTH / POINTS)

// One spare element in 16 keeps the strided writes of a stage off each other's banks.
#define PADDED(i) ((i) + (i) / 16)

// With ACROSS, neighbouring items take neighbouring lines, because those are neighbours in memory.
#if ACROSS
#define ITEM_STRIDE LINES
#define LINE_STRIDE 1
#else
#define ITEM_STRIDE 1
#define LINE_STRIDE PADDED(LENGTH)
#endif

// With SPLIT, the real and the imaginary parts take turns, in half as much local memory.
#if SPLIT
typedef R Shared;
#define TURNS 2
INLINE Shared part_of(C value, int turn) { return turn == 0 ? value.x : value.y; }
INLINE C with_part(C value, int turn, R part)
{
  return turn == 0 ? (C)(part, value.y) : (C)(value.x, part);
}
#else
typedef C Shared;
#define TURNS 1
INLINE Shared part_of(C value, int turn) { return value; }
INLINE C with_part(C value, int turn, C part) { return part; }
#endif

// Butterflies that join `radix` transforms of `span` values each.
// twiddles[n / 2 + m] is exp(-2 pi i m / n), for every power of two n.
INLINE void stage(C* v, uint item, __global C const* twiddles, int const radix, int const span)
{
  int const butterflies = POINTS / radix;
#pragma unroll
  for (int b = 0; b < butterflies; ++b)
  {
    C x[POINTS];
#pragma unroll
    for (int r = 0; r < radix; ++r)
      x[r] = v[b + r * butterflies];

    if (span > 1)
    {
      // The powers 1 and 4 come from the table, and the others by multiplication.
      uint const m = (item + b * ITEMS) % span;
      C low[4];
      C high[4];
      low[1] = twiddles[span * radix / 2 + m];
      low[2] = times(low[1], low[1]);
      low[3] = times(low[1], low[2]);
      high[1] = radix > 4 ? twiddles[span * radix / 8 + m] : low[1];
      high[2] = times(high[1], high[1]);
      high[3] = times(high[1], high[2]);
#pragma unroll
      for (int r = 1; r < radix; ++r)
        x[r] = times(x[r], r < 4        ? low[r % 4]
                           : r % 4 == 0 ? high[r / 4]
                                        : times(high[r / 4], low[r % 4]));
    }

    dft(x, radix);
#pragma unroll
    for (int r = 0; r < radix; ++r)
      v[b + r * butterflies] = x[r];
  }
}

// Hands the results of a stage of radix POINTS to the items that need them next.
INLINE void exchange(C* v, uint item, __local Shared* shared, int const span)
{
  // The two terms of each index have no bits in common, so they can be padded apart.
  uint const written = item / span * (span * POINTS) + item % span;
  __local Shared* const to = shared + PADDED(written) * ITEM_STRIDE;
  __local Shared const* const from = shared + PADDED(item) * ITEM_STRIDE;
#pragma unroll
  for (int turn = 0; turn < TURNS; ++turn)
  {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < POINTS; ++k)
      to[PADDED(k * span) * ITEM_STRIDE] = part_of(v[k], turn);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < POINTS; ++k)
      v[k] = with_part(v[k], turn, from[PADDED(k * ITEMS) * ITEM_STRIDE]);
  }
}

INLINE void swap_parts(C* v)
{
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
    v[k] = v[k].yx;
}

// The stage that starts from transforms of `span` values, if those are not yet the whole.
INLINE void advance(C* v, uint item, __local Shared* shared, __global C const* twiddles,
                    int const span)
{
  if (span * POINTS < LENGTH)
  {
    stage(v, item, twiddles, POINTS, span);
    exchange(v, item, shared, span);
  }
  else if (span < LENGTH)
    stage(v, item, twiddles, LENGTH / span, span);
}

// The inverse is the forward transform with the real and imaginary parts swapped.
INLINE void transform(C* v, uint item, __local Shared* shared, __global C const* twiddles,
                      bool const inverse)
{
  if (inverse)
    swap_parts(v);
  advance(v, item, shared, twiddles, 1);
  advance(v, item, shared, twiddles, POINTS);
  advance(v, item, shared, twiddles, POINTS * POINTS);
  if (inverse)
    swap_parts(v);
}

INLINE void load_line(PARAMETERS, C* v, idx line, uint item)
{
  Values0 values[POINTS];
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
  {
    idx const i = item + k * ITEMS;
#if REAL_INVERSE
    // The upper half of the spectrum is the conjugate of the lower one.
    values[k] = evaluate0(ARGUMENTS, line, i <= LENGTH / 2 ? i : LENGTH - i);
    v[k] = (C)(values[k].feed.x, i <= LENGTH / 2 ? values[k].feed.y : -values[k].feed.y);
    if (i % (LENGTH > 1 ? LENGTH / 2 : 1) == 0)
      v[k].y = 0;
#elif REAL_FORWARD
    values[k] = evaluate0(ARGUMENTS, line, i);
    v[k] = (C)(values[k].feed, 0);
#else
    values[k] = evaluate0(ARGUMENTS, line, i);
    v[k] = values[k].feed;
#endif
  }
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
    if (!REAL_INVERSE || item + k * ITEMS <= LENGTH / 2)
      store0(ARGUMENTS, line, item + k * ITEMS, values[k]);
}

#if TRANSFORMS == 2
INLINE void between_transforms(PARAMETERS, C* v, idx line, uint item)
{
  Values1 values[POINTS];
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
  {
    values[k] = evaluate1(ARGUMENTS, line, item + k * ITEMS, v[k]);
    v[k] = values[k].feed;
  }
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
    store1(ARGUMENTS, line, item + k * ITEMS, values[k]);
}

#define LAST_PASS(name) name##2
#else
#define LAST_PASS(name) name##1
#endif

INLINE void store_line(PARAMETERS, C const* v, idx line, uint item)
{
  idx const end = REAL_FORWARD ? LENGTH / 2 + 1 : LENGTH;
  LAST_PASS(Values) values[POINTS];
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
    if (item + k * ITEMS < end)
#if REAL_INVERSE
      values[k] = LAST_PASS(evaluate)(ARGUMENTS, line, item + k * ITEMS, v[k].x);
#else
      values[k] = LAST_PASS(evaluate)(ARGUMENTS, line, item + k * ITEMS, v[k]);
#endif
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
    if (item + k * ITEMS < end)
      LAST_PASS(store)(ARGUMENTS, line, item + k * ITEMS, values[k]);
}

KERNEL fft(PARAMETERS)
{
  __local Shared all_lines[ITEMS > 1 ? LINES * PADDED(LENGTH) : 1];
  uint const id = get_local_id(0);
  uint const item = ACROSS ? id / LINES : id % ITEMS;
  uint const slot = ACROSS ? id % LINES : id / ITEMS;
  __local Shared* const shared = all_lines + (ITEMS > 1 ? slot * LINE_STRIDE : 0);
  idx const line = (idx)get_group_id(0) * LINES + slot;
  // Items past the last line touch no memory, but must reach every barrier.
  bool const live = line < lines;

  C v[POINTS];
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
    v[k] = 0;

  if (live)
    load_line(ARGUMENTS, v, line, item);
  transform(v, item, shared, twiddles0, INVERSE0);
#if TRANSFORMS == 2
  if (live)
    between_transforms(ARGUMENTS, v, line, item);
  // A second pointer to the same table: with one, the compiler keeps the first transform's
  // twiddles alive for the second, and runs out of registers.
  transform(v, item, shared, twiddles1, INVERSE1);
#endif
  if (live)
    store_line(ARGUMENTS, v, line, item);
}
