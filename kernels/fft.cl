// One kernel of a pipeline of transforms. The generator lists its STEPS, from the macros below.
//
// The first factor's kernel meets the junctions in time order and the last one's those in frequency
// order. A second transform takes the factors backwards, so it shares a kernel with the first.

// In a kernel with a junction, BEFORE or STRIDE is 1.
INLINE Place place_of(Strand strand, Stage stage, int b, int r, bool const at_edge)
{
  idx const step = BEFORE * STRIDE;
  idx const start = strand.column + strand.low + strand.high * ROWS;
  idx const first = start + (idx)butterfly(stage, b) * step;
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

// Each transform has its own pointer to the same twiddles. With one pointer, the compiler keeps the
// first transform's twiddles alive for the second, and runs out of registers.
#define TURN(stage, transform) turn_columns(ARGUMENTS, v, stage, turns##transform);
#define RUN(stage, transform, backwards) run_stage(v, stage, twiddles##transform, backwards);
#define EXCHANGE(maker, next, backwards) exchange(v, shared, maker, next, backwards);
#define LOAD(stage, backwards) move_strand(ARGUMENTS, v, stage, (Move){false, backwards});
#define STORE(stage, backwards) move_strand(ARGUMENTS, v, stage, (Move){true, backwards});

KERNEL fft(PARAMETERS)
{
  __local Shared shared[SHARED_VALUES];
  // Items past the last strand load nothing, but take part in the exchanges.
  C v[POINTS] = {(C)0};
  Strand strand;
  STEPS
}
