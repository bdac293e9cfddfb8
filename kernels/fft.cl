// One kernel of a pipeline of transforms. The generator lists its STEPS, from the macros below.
//
// The first factor's kernel meets the junctions in time order and the last one's those in frequency
// order. A second transform takes the factors backwards, so it shares a kernel with the first.

#define VISIT(name, stage, at_edge)                                                                \
  name##_step steps[POINTS];                                                                       \
  FOR_EACH_VALUE(stage, b, r)                                                                      \
  {                                                                                                \
    int const k = b * stage.radix + r;                                                             \
    steps[k] = name##_read(ARGUMENTS, place_of(strand, stage, b, r, at_edge), v[k]);               \
    v[k] = steps[k].value;                                                                         \
  }                                                                                                \
  FOR_EACH_VALUE(stage, b, r)                                                                      \
  {                                                                                                \
    name##_write(ARGUMENTS, place_of(strand, stage, b, r, at_edge), steps[b * stage.radix + r]);   \
  }

#define JUNCTION(name, stage)                                                                      \
  strand = strand_in(ARGUMENTS, stage);                                                            \
  if (strand.live)                                                                                 \
  {                                                                                                \
    VISIT(name, stage, true)                                                                       \
  }

#define JUNCTION_WITH_EDGES(name, stage)                                                           \
  strand = strand_in(ARGUMENTS, stage);                                                            \
  if (strand.live && is_at_edge(ARGUMENTS, strand.line))                                           \
  {                                                                                                \
    VISIT(name, stage, true)                                                                       \
  }                                                                                                \
  else if (strand.live)                                                                            \
  {                                                                                                \
    VISIT(name, stage, false)                                                                      \
  }

#if ROWS > 1
INLINE void move_strand(PARAMETERS, C* v, Stage stage, Move const move)
{
  Strand const strand = strand_in(ARGUMENTS, stage);
  if (!strand.live)
    return;
#if REAL_ROWS && !IS_FIRST_FACTOR
  if (2 * strand.low % ROWS == 0)
  {
    move_real_strand(ARGUMENTS, v, strand, stage, move);
    return;
  }
#endif
  // `scratch` starts with row 1 if there are REAL_ROWS.
  int const first_row = REAL_ROWS != 0;
  idx const first = scratch_index(ARGUMENTS, strand, ROWS_KEPT - REAL_ROWS, strand.low - first_row,
                                  strand.high * (LENGTH * STRIDE) + strand.column);
  FOR_EACH_VALUE(stage, b, r)
  {
    C* const value = v + b * stage.radix + r;
    idx const j = butterfly(stage, b);
    idx const offset = r * butterflies_in(stage);
    __global C* const place = scratch + (first + j * SCRATCH_STEP) + offset * SCRATCH_STEP;
    bool const is_kept =
        !IS_FIRST_FACTOR || !REAL_ROWS || ((r != 0 || j != 0) && j + offset < (ROWS + 1) / 2);
    if (!move.to_scratch)
      *value = is_kept ? *place : 0;
    else if (is_kept)
      *place = *value;
  }
#if REAL_ROWS && IS_FIRST_FACTOR
  move_real_elements(ARGUMENTS, v, strand, stage, move.to_scratch);
#endif
}

// Turns frequency k of a column by k column / (LENGTH STRIDE) of a circle. The table has STRIDE
// values in each row: three rows for times_powers, and one for each butterfly.
INLINE void turn_columns(PARAMETERS, C* v, Stage stage, __global C const* turns)
{
  turns += strand_in(ARGUMENTS, stage).column;
  FOR_EACH_BUTTERFLY(stage, b)
  {
    C const base = turns[(3 + (idx)butterfly(stage, b)) * STRIDE];
    times_powers(v + b * stage.radix, stage.radix, turns, STRIDE, &base);
  }
}
#endif

// Each transform has its own pointer to the same twiddles. With one pointer, the compiler keeps the
// first transform's twiddles alive for the second, and runs out of registers.
#define TURN(stage, transform) turn_columns(ARGUMENTS, v, stage, turns##transform);
#define RUN(stage, transform, backwards) run_stage(v, stage, twiddles##transform, backwards);
#define EXCHANGE(maker, next, backwards) exchange(v, shared, maker, next, backwards);
#define LOAD(stage, backwards) move_strand(ARGUMENTS, v, stage, (Move){false, backwards});
#define STORE(stage, backwards) move_strand(ARGUMENTS, v, stage, (Move){true, !backwards});

KERNEL fft(PARAMETERS)
{
  __local Shared shared[SHARED_VALUES];
  // Items past the last strand load nothing, but take part in the exchanges.
  C v[POINTS] = {(C)0};
  Strand strand;
  STEPS
}
