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
#else
typedef C Shared;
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

#define EXCHANGE(part)                                                                             \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  _Pragma("unroll") for (int k = 0; k < POINTS; ++k) to[PADDED(k * span) * ITEM_STRIDE] =          \
      v[k].part;                                                                                   \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  _Pragma("unroll") for (int k = 0; k < POINTS; ++k) v[k].part =                                   \
      from[PADDED(k * ITEMS) * ITEM_STRIDE]

#if SPLIT
  EXCHANGE(x);
  EXCHANGE(y);
#else
  EXCHANGE(xy);
#endif
}

INLINE void swap_parts(C* v)
{
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
    v[k] = v[k].yx;
}

// Stage n has the radix POINTS, or what is left of LENGTH.
#define STAGE(span)                                                                                \
  if ((span) < LENGTH)                                                                             \
    stage(v, item, twiddles, (span) * POINTS < LENGTH ? POINTS : LENGTH / (span), span);           \
  if ((span) * POINTS < LENGTH)                                                                    \
  exchange(v, item, shared, span)

// The inverse is the forward transform with the real and imaginary parts swapped.
INLINE void transform(C* v, uint item, __local Shared* shared, __global C const* twiddles,
                      bool const inverse)
{
  if (inverse)
    swap_parts(v);
  STAGE(1);
  STAGE(POINTS);
  STAGE(POINTS * POINTS);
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

#if REAL_INVERSE
#define CORE_OUTPUT(value) (value).x
#else
#define CORE_OUTPUT(value) (value)
#endif

// Runs pass n on a transform's results. `then` is a statement that may use values[k].
#define RUN_PASS(n, then)                                                                          \
  {                                                                                                \
    Values##n values[POINTS];                                                                      \
    _Pragma("unroll") for (int k = 0; k < POINTS;                                                  \
                           ++k) if (!REAL_FORWARD || item + k * ITEMS <= LENGTH / 2) values[k] =   \
        evaluate##n(ARGUMENTS, line, item + k * ITEMS, CORE_OUTPUT(v[k]));                         \
    _Pragma("unroll") for (int k = 0; k < POINTS;                                                  \
                           ++k) if (!REAL_FORWARD || item + k * ITEMS <= LENGTH / 2)               \
    {                                                                                              \
      store##n(ARGUMENTS, line, item + k * ITEMS, values[k]);                                      \
      then;                                                                                        \
    }                                                                                              \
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
#if TRANSFORMS == 1
  if (live)
    RUN_PASS(1, )
#else
  if (live)
    RUN_PASS(1, v[k] = values[k].feed)
  // A second pointer to the same table: with one, the compiler keeps the first transform's
  // twiddles alive for the second, and runs out of registers.
  transform(v, item, shared, twiddles1, INVERSE1);
  if (live)
    RUN_PASS(2, )
#endif
}
