// The sub-transforms that a kernel of a pipeline transforms.
//
// A line that is too long for a work-group is an array of BEFORE x LENGTH x STRIDE values, and a
// kernel transforms its sub-transforms along the middle index, in place in `scratch`.

// The first factor makes ROWS rows. A real transform keeps ROWS_KEPT of them; the others are their
// conjugates.
#define ROW_LENGTH (SIZE / ROWS)
#define IS_FIRST_FACTOR (BEFORE == 1)
#define KEPT_BEFORE (IS_FIRST_FACTOR ? 1 : BEFORE / ROWS * ROWS_KEPT)

typedef struct
{
  // Items past the last sub-transform touch no memory, but must reach every barrier.
  bool live;
  idx line;
  idx column;
  // The frequencies that the first and the second factor have left it at.
  idx low;
  idx high;
} Subtransform;

// With INTERLEAVED, neighbouring lines are neighbours in memory, and so they are in scratch.
INLINE Subtransform subtransform_in(PARAMETERS, Pass pass)
{
  // A kernel on columns goes backwards: those before and after it are usually on rows.
  idx number = group_number(PASS0.across) * SUBTRANSFORMS + slot_in(pass);
  Subtransform subtransform;
  subtransform.live = number < lines * (KEPT_BEFORE * STRIDE);
  subtransform.line = INTERLEAVED ? number % lines : number / (KEPT_BEFORE * STRIDE);
  number = INTERLEAVED ? number / lines : number % (KEPT_BEFORE * STRIDE);
  subtransform.column = number % STRIDE;
  subtransform.low = number / STRIDE % ROWS_KEPT;
  subtransform.high = number / STRIDE / ROWS_KEPT;
  return subtransform;
}

// In a kernel with a callback, BEFORE or STRIDE is 1.
INLINE Place place_of(Subtransform subtransform, Pass pass, int b, int r, bool const at_edge)
{
  idx const step = BEFORE * STRIDE;
  idx const start = subtransform.column + subtransform.low + subtransform.high * ROWS;
  idx const first = start + (idx)butterfly(pass, b) * step;
  Place const place = {subtransform.line, first + r * butterflies_in(pass) * step, at_edge};
  return place;
}
