// The strands that a kernel of a pipeline transforms, and their places in scratch memory.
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
  // A kernel on columns goes backwards: those before and after it are usually on rows.
  idx number = group_number(STAGE0.across) * STRANDS + slot_in(stage);
  Strand strand;
  strand.live = number < lines * (KEPT_BEFORE * STRIDE);
  strand.line = first_line + (INTERLEAVED ? number % lines : number / (KEPT_BEFORE * STRIDE));
  number = INTERLEAVED ? number / lines : number % (KEPT_BEFORE * STRIDE);
  strand.column = number % STRIDE;
  strand.low = number / STRIDE % ROWS_KEPT;
  strand.high = number / STRIDE / ROWS_KEPT;
  return strand;
}

// In a kernel with a junction, BEFORE or STRIDE is 1.
INLINE Place place_of(Strand strand, Stage stage, int b, int r, bool const at_edge)
{
  idx const step = BEFORE * STRIDE;
  idx const start = strand.column + strand.low + strand.high * ROWS;
  idx const first = start + (idx)butterfly(stage, b) * step;
  Place const place = {strand.line, first + r * butterflies_in(stage) * step, at_edge};
  return place;
}

#if ROWS > 1
// The place of element i of a row of the strand's line, in a buffer with `rows` for each line.
INLINE idx scratch_index(PARAMETERS, Strand strand, idx const rows, idx row, idx i)
{
  idx const line = strand.line - first_line;
  idx const element = row * ROW_LENGTH + i;
  return INTERLEAVED ? element * lines + line : line * (rows * ROW_LENGTH) + element;
}

#define SCRATCH_STEP (INTERLEAVED ? STRIDE * lines : STRIDE)

typedef struct
{
  bool to_scratch;
  // Whether the strand is in frequency order.
  bool is_spectrum;
} Move;
#endif
