// One kernel of a pipeline of transforms. The generator lists its STEPS, from the macros below.
//
// The first factor's kernel meets the callbacks in time order and the last one's those in frequency
// order. A second transform takes the factors backwards, so it shares a kernel with the first.

#define VISIT(name, pass, at_edge)                                                                 \
  name##_step steps[POINTS];                                                                       \
  FOR_EACH_VALUE(pass, b, r)                                                                       \
  {                                                                                                \
    int const k = b * pass.radix + r;                                                              \
    steps[k] = name##_read(ARGUMENTS, place_of(subtransform, pass, b, r, at_edge), v[k]);          \
    v[k] = steps[k].value;                                                                         \
  }                                                                                                \
  FOR_EACH_VALUE(pass, b, r)                                                                       \
  {                                                                                                \
    name##_write(ARGUMENTS, place_of(subtransform, pass, b, r, at_edge),                           \
                 steps[b * pass.radix + r]);                                                       \
  }

#define CALLBACK(name, pass)                                                                       \
  subtransform = subtransform_in(ARGUMENTS, pass);                                                 \
  if (subtransform.live)                                                                           \
  {                                                                                                \
    VISIT(name, pass, true)                                                                        \
  }

#define CALLBACK_WITH_EDGES(name, pass)                                                            \
  subtransform = subtransform_in(ARGUMENTS, pass);                                                 \
  if (subtransform.live && is_at_edge(ARGUMENTS, subtransform.line))                               \
  {                                                                                                \
    VISIT(name, pass, true)                                                                        \
  }                                                                                                \
  else if (subtransform.live)                                                                      \
  {                                                                                                \
    VISIT(name, pass, false)                                                                       \
  }

#if ROWS > 1
INLINE void move_subtransform(PARAMETERS, C* v, Pass pass, bool const to_scratch)
{
  Subtransform const own = subtransform_in(ARGUMENTS, pass);
  if (!own.live)
    return;
  idx const element = own.low * ROW_LENGTH + own.high * (LENGTH * STRIDE) + own.column;
  idx const first =
      INTERLEAVED ? element * lines + own.line : own.line * (ROWS_KEPT * ROW_LENGTH) + element;
  idx const step = INTERLEAVED ? STRIDE * lines : STRIDE;
  FOR_EACH_VALUE(pass, b, r)
  {
    C* const value = v + b * pass.radix + r;
    idx const j = butterfly(pass, b);
    idx const offset = r * butterflies_in(pass);
    __global C* const place = scratch + (first + j * step) + offset * step;
    bool const is_kept = !IS_FIRST_FACTOR || ROWS_KEPT == ROWS || j + offset < ROWS_KEPT;
    if (!to_scratch)
      *value = is_kept ? *place : 0;
    else if (is_kept)
      *place = *value;
  }
}

// Turns frequency k of a column by k column / (LENGTH STRIDE) of a circle. The table has STRIDE
// values in each row: three rows for times_powers, and one for each butterfly.
INLINE void turn_columns(PARAMETERS, C* v, Pass pass, __global C const* turns)
{
  turns += subtransform_in(ARGUMENTS, pass).column;
  FOR_EACH_BUTTERFLY(pass, b)
  {
    C const base = turns[(3 + (idx)butterfly(pass, b)) * STRIDE];
    times_powers(v + b * pass.radix, pass.radix, turns, STRIDE, &base);
  }
}
#endif

// Each transform has its own pointer to the same twiddles. With one pointer, the compiler keeps the
// first transform's twiddles alive for the second, and runs out of registers.
#define TURN(pass, transform) turn_columns(ARGUMENTS, v, pass, turns##transform);
#define RUN(pass, transform, backwards) run_pass(v, pass, twiddles##transform, backwards);
#define EXCHANGE(maker, next, backwards) exchange(v, shared, maker, next, backwards);
#define LOAD(pass) move_subtransform(ARGUMENTS, v, pass, false);
#define STORE(pass) move_subtransform(ARGUMENTS, v, pass, true);

KERNEL fft(PARAMETERS)
{
  __local Shared shared[SHARED_VALUES];
  // Items past the last sub-transform load nothing, but take part in the exchanges.
  C v[POINTS] = {(C)0};
  Subtransform subtransform;
  STEPS
}
