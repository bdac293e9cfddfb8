// A row that is its own conjugate needs one real number for each value, which keeps a real
// transform's scratch memory to the size of its data.
//
// Between two factors, such a row holds some frequencies, each for `extent` columns. Turned by
// column / extent of half a circle, a value is the conjugate of that at the mirrored frequency.
// So each of the two keeps the mean of its parts, as in a Hartley transform, and their sum and
// difference give both back. Frequency 0 of the first row is real without the turn.

#if REAL_ROWS
INLINE C half_turn(idx part, idx const whole)
{
  return (C)(cospi((R)part / (R)whole), sinpi((R)part / (R)whole));
}

INLINE R mean_part(C value) { return value.x / 2 + value.y / 2; }
INLINE C from_means(R own, R mirrored) { return (C)(own + mirrored, own - mirrored); }

typedef struct
{
  __global R* own;
  __global R* mirrored;
  bool needs_turn;
} Real_pair;

INLINE Real_pair pair_at(PARAMETERS, Strand strand, bool is_middle_row, idx frequency,
                         idx const extent)
{
  idx const count = ROW_LENGTH / extent;
  bool const needs_turn = is_middle_row || frequency != 0;
  idx const mirrored = needs_turn && count != 1 ? count - frequency - is_middle_row : 0;
  __global R* const row =
      real_rows + scratch_index(ARGUMENTS, strand, REAL_ROWS, is_middle_row, strand.column);
  idx const pitch = extent / STRIDE * SCRATCH_STEP;
  Real_pair const pair = {row + frequency * pitch, row + mirrored * pitch, needs_turn};
  return pair;
}

// One value of a strand in frequency order. Only an inverse loads those, and its parts are swapped.
INLINE void move_real_value(C* value, Real_pair pair, C turn, bool const to_scratch)
{
  if (!to_scratch)
    *value = from_means(*pair.own, *pair.mirrored).yx;
  if (pair.needs_turn)
    *value = times(*value, turn);
  if (to_scratch)
    *pair.own = mean_part(*value);
}

// A strand in time order has all its values at one frequency.
INLINE void move_real_samples(PARAMETERS, C* v, Strand strand, Stage stage, bool const to_scratch)
{
  Real_pair const pair = pair_at(ARGUMENTS, strand, strand.low != 0, strand.high, LENGTH * STRIDE);
  idx const step = butterflies_in(stage) * SCRATCH_STEP;
  FOR_EACH_BUTTERFLY(stage, b)
  {
    C* const x = v + b * stage.radix;
    idx const j = butterfly(stage, b);
    __global R* const own = pair.own + j * SCRATCH_STEP;
    __global R const* const mirrored = pair.mirrored + j * SCRATCH_STEP;
#pragma unroll
    for (int r = 0; r < (to_scratch ? 0 : stage.radix); ++r)
      x[r] = from_means(own[r * step], mirrored[r * step]);
    if (pair.needs_turn)
    {
      C const base = half_turn(-(j * STRIDE + strand.column), LENGTH * STRIDE);
      times_powers_of(x, stage.radix, half_turn(-1, stage.radix), half_turn(-4, stage.radix),
                      half_turn(-16, stage.radix), &base);
    }
#pragma unroll
    for (int r = 0; r < (to_scratch ? stage.radix : 0); ++r)
      own[r * step] = mean_part(x[r]);
  }
}

// For a later factor, whose strands each lie within a row.
INLINE void move_real_strand(PARAMETERS, C* v, Strand strand, Stage stage, Move const move)
{
  if (!move.is_spectrum)
  {
    move_real_samples(ARGUMENTS, v, strand, stage, move.to_scratch);
    return;
  }
  C const turn = half_turn(strand.column, STRIDE);
  FOR_EACH_VALUE(stage, b, r)
  {
    idx const frequency = butterfly(stage, b) + r * butterflies_in(stage);
    Real_pair const pair = pair_at(ARGUMENTS, strand, strand.low != 0, frequency, STRIDE);
    move_real_value(v + b * stage.radix + r, pair, turn, move.to_scratch);
  }
}

// For the first factor, whose strands have one value in each row.
INLINE void move_real_elements(PARAMETERS, C* v, Strand strand, Stage stage, bool const to_scratch)
{
#pragma unroll
  for (int row = 0; row < REAL_ROWS; ++row)
  {
    int const element = row * (ROWS / 2);
    int const j = element % butterflies_in(stage);
    if (item_in(stage) == j % ITEMS)
      move_real_value(v + j / ITEMS * stage.radix + element / butterflies_in(stage),
                      pair_at(ARGUMENTS, strand, row, 0, STRIDE), half_turn(strand.column, STRIDE),
                      to_scratch);
  }
}
#endif
