// One kernel of a pipeline of transforms. The generator lists its STEPS, from the macros below.
//
// A line that is too long for a work-group is an array of BEFORE x LENGTH x STRIDE values, and
// this kernel transforms its strands along the middle index, in place in `scratch`. The first
// factor's kernel meets the junctions in time order and the last one's those in frequency order.
// A second transform takes the factors backwards, so it shares a kernel with the first.

// The first factor is ROWS long. A real transform keeps ROWS_KEPT of its results; the others are
// their conjugates.
#define IS_FIRST_FACTOR (BEFORE == 1)
#define KEPT_BEFORE (IS_FIRST_FACTOR ? 1 : BEFORE / ROWS * ROWS_KEPT)

typedef struct
{
  // Items past the last strand touch no memory, but must reach every barrier.
  bool live;
  idx line;
  idx column;
  // Where its first element is: among the line's in natural order, and in `scratch`.
  idx first;
  idx first_in_scratch;
} Strand;

// With INTERLEAVED, neighbouring lines are neighbours in memory, and so they are in `scratch`.
INLINE Strand strand_in(PARAMETERS, Stage stage)
{
  idx number = (idx)get_group_id(0) * STRANDS + slot_in(stage);
  Strand strand;
  strand.live = number < lines * (KEPT_BEFORE * STRIDE);
  strand.line = INTERLEAVED ? number % lines : number / (KEPT_BEFORE * STRIDE);
  number = INTERLEAVED ? number / lines : number % (KEPT_BEFORE * STRIDE);
  strand.column = number % STRIDE;

  // The frequencies that the first and the second factor have left this strand at.
  idx const low = number / STRIDE % ROWS_KEPT;
  idx const high = number / STRIDE / ROWS_KEPT;
  strand.first = strand.column + low + high * ROWS;
  idx const element = (low * (BEFORE / ROWS) + high) * LENGTH * STRIDE + strand.column;
  strand.first_in_scratch =
      INTERLEAVED ? element * lines + strand.line : strand.line * SCRATCH_LENGTH + element;
  return strand;
}

// In a kernel with a junction, BEFORE or STRIDE is 1.
INLINE Place place_of(Strand strand, Stage stage, int b, int r, bool const at_edge)
{
  idx const step = BEFORE * STRIDE;
  idx const first = strand.first + (idx)butterfly(stage, b) * step;
  Place const place = {strand.line, first + r * butterflies_in(stage) * step, at_edge};
  return place;
}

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

#ifdef WITH_repair
// One value that is not finite spoils its whole line. The item then has `repair` find its results.
INLINE bool is_repaired(PARAMETERS, C const* v, Stage stage)
{
  C sum = 0;
  FOR_EACH_VALUE(stage, b, r) { sum += v[b * stage.radix + r]; }
  Strand const strand = strand_in(ARGUMENTS, stage);
  if (!strand.live || isfinite(sum.x + sum.y))
    return false;
#pragma unroll 1
  for (int k = 0; k < POINTS; ++k)
    if (has_butterfly(stage, k / stage.radix))
      repair(ARGUMENTS, place_of(strand, stage, k / stage.radix, k % stage.radix, true));
  return true;
}

#define END_IF_REPAIRED(stage)                                                                     \
  if (is_repaired(ARGUMENTS, v, stage))                                                            \
    return;
#endif

#if SCRATCH_LENGTH
INLINE void move_strand(PARAMETERS, C* v, Stage stage, bool const to_scratch)
{
  Strand const strand = strand_in(ARGUMENTS, stage);
  idx const step = INTERLEAVED ? STRIDE * lines : STRIDE;
  if (strand.live)
    FOR_EACH_VALUE(stage, b, r)
    {
      C* const value = v + b * stage.radix + r;
      idx const j = butterfly(stage, b);
      idx const offset = r * butterflies_in(stage);
      __global C* const place = scratch + (strand.first_in_scratch + j * step) + offset * step;
      bool const is_kept = !IS_FIRST_FACTOR || ROWS_KEPT == ROWS || j + offset < ROWS_KEPT;
      if (!to_scratch)
        *value = is_kept ? *place : 0;
      else if (is_kept)
        *place = *value;
    }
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
#define LOAD(stage) move_strand(ARGUMENTS, v, stage, false);
#define STORE(stage) move_strand(ARGUMENTS, v, stage, true);
#define TURN(stage, transform) turn_columns(ARGUMENTS, v, stage, turns##transform);
#define RUN(stage, transform, backwards) run_stage(v, stage, twiddles##transform, backwards);
#define EXCHANGE(maker, next, backwards) exchange(v, shared, maker, next, backwards);

KERNEL fft(PARAMETERS)
{
  __local Shared shared[SHARED_VALUES];
  // Items past the last strand load nothing, but take part in the exchanges.
  C v[POINTS] = {(C)0};
  Strand strand;
  STEPS
}
