// The strands that a kernel of a pipeline transforms, and their way through scratch memory.
//
// A line that is too long for a work-group is an array of BEFORE x LENGTH x STRIDE values, and a
// kernel transforms its strands along the middle index, in place in `scratch`. A launch takes
// `lines` lines, from `first_line` on.

// The first factor makes ROWS rows. A real transform keeps ROWS_KEPT of them; the others are their
// conjugates. Its first and its middle row are their own conjugates: those are the REAL_ROWS.
#define ROW_LENGTH (SIZE / ROWS)
#define IS_FIRST_FACTOR (BEFORE == 1)
#define KEPT_BEFORE (IS_FIRST_FACTOR ? 1 : BEFORE / ROWS * ROWS_KEPT)

#if ROWS == 1
#define first_line 0
#endif

typedef struct
{
  // Items past the last strand touch no memory, but must reach every barrier.
  bool live;
  idx line;
  idx column;
  // The frequencies that the first and the second factor have left it at.
  idx low;
  idx high;
} Strand;

// With INTERLEAVED, neighbouring lines are neighbours in memory, and so they are in scratch.
INLINE Strand strand_in(PARAMETERS, Stage stage)
{
  idx number = (idx)get_group_id(0) * STRANDS + slot_in(stage);
  Strand strand;
  strand.live = number < lines * (KEPT_BEFORE * STRIDE);
  strand.line = first_line + (INTERLEAVED ? number % lines : number / (KEPT_BEFORE * STRIDE));
  number = INTERLEAVED ? number / lines : number % (KEPT_BEFORE * STRIDE);
  strand.column = number % STRIDE;
  strand.low = number / STRIDE % ROWS_KEPT;
  strand.high = number / STRIDE / ROWS_KEPT;
  return strand;
}

#if ROWS > 1
// The place of element i of a row of the strand's line, in a buffer with `rows` for each line.
INLINE idx scratch_index(PARAMETERS, Strand strand, idx const rows, idx row, idx i)
{
  idx const line = strand.line - first_line;
  idx const element = row * ROW_LENGTH + i;
  return INTERLEAVED ? element * lines + line : line * (rows * ROW_LENGTH) + element;
}

typedef struct
{
  bool to_scratch;
  bool backwards;
} Move;

#if REAL_ROWS
// The rotation by that part of half a circle.
INLINE C half_turn(idx part, idx const whole)
{
  return (C)(cospi((R)part / (R)whole), sinpi((R)part / (R)whole));
}

// A row that is its own conjugate needs one real number for each value, which keeps a real
// transform's scratch memory to the size of its data.
//
// Between two factors, the row holds `count` frequencies, each for `extent` columns. Turned by
// `phase`, a value is the conjugate of that at the mirrored frequency. So each of the two keeps the
// mean of its parts, as in a Hartley transform, and their sum and difference give both back.
INLINE void move_real(PARAMETERS, C* value, Strand strand, Stage stage, int b, int r,
                      bool is_middle_row, Move const move)
{
  bool const is_transformed = move.to_scratch != move.backwards;
  idx const extent = is_transformed ? STRIDE : LENGTH * STRIDE;
  idx const count = ROW_LENGTH / extent;
  idx const j = butterfly(stage, b);
  idx const element = j + r * butterflies_in(stage);
  idx const frequency = count == 1 ? 0 : is_transformed ? element : strand.high;
  idx const mirrored = is_middle_row ? count - 1 - frequency : (count - frequency) % count;
  idx const column = is_transformed ? strand.column : element * STRIDE + strand.column;

  // The half turn by column / extent. In two parts, it takes one sine for a whole butterfly.
  C phase = is_transformed
                ? half_turn(column, extent)
                : times(half_turn(j * STRIDE + strand.column, extent), half_turn(r, stage.radix));
  if (!is_middle_row && frequency == 0)
    phase = (C)(1, 0);

  __global R* const own = real_rows + scratch_index(ARGUMENTS, strand, REAL_ROWS, is_middle_row,
                                                    frequency * extent + column);
  if (move.to_scratch)
  {
    C const turned = times(swapped_if(move.backwards, *value), phase / 2);
    *own = turned.x + turned.y;
    return;
  }
  R const other = real_rows[scratch_index(ARGUMENTS, strand, REAL_ROWS, is_middle_row,
                                          mirrored * extent + column)];
  C const turned = (C)(*own + other, *own - other);
  *value = swapped_if(move.backwards, times(turned, (C)(phase.x, -phase.y)));
}

// The first test is one that the compiler can decide.
INLINE bool is_element(Stage stage, int b, int r, int const element)
{
  return r == element / butterflies_in(stage) &&
         butterfly(stage, b) == element % butterflies_in(stage);
}
#endif

INLINE void move_strand(PARAMETERS, C* v, Stage stage, Move const move)
{
  Strand const strand = strand_in(ARGUMENTS, stage);
  if (!strand.live)
    return;
#if REAL_ROWS && !IS_FIRST_FACTOR
  if (2 * strand.low % ROWS == 0)
  {
    FOR_EACH_VALUE(stage, b, r)
    {
      move_real(ARGUMENTS, v + b * stage.radix + r, strand, stage, b, r, strand.low != 0, move);
    }
    return;
  }
#endif
  idx const first =
      scratch_index(ARGUMENTS, strand, ROWS_KEPT - REAL_ROWS, strand.low - (REAL_ROWS != 0),
                    strand.high * (LENGTH * STRIDE) + strand.column);
  idx const step = INTERLEAVED ? STRIDE * lines : STRIDE;
  FOR_EACH_VALUE(stage, b, r)
  {
    C* const value = v + b * stage.radix + r;
#if REAL_ROWS && IS_FIRST_FACTOR
    bool const is_middle_row = REAL_ROWS == 2 && is_element(stage, b, r, ROWS / 2);
    if (is_middle_row || is_element(stage, b, r, 0))
    {
      move_real(ARGUMENTS, value, strand, stage, b, r, is_middle_row, move);
      continue;
    }
#endif
    idx const j = butterfly(stage, b);
    idx const offset = r * butterflies_in(stage);
    __global C* const place = scratch + (first + j * step) + offset * step;
    bool const is_kept = !IS_FIRST_FACTOR || ROWS_KEPT == ROWS || j + offset < ROWS_KEPT;
    if (!move.to_scratch)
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
