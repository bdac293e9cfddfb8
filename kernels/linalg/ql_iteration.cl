// The implicit QL iteration, with Wilkinson's shift. A sweep is serial, so a matrix's first item
// makes it. With VECTORS, each item then applies the sweep's rotations to a row of Q.

// Two or three for each value are usual.
#define MAX_SWEEPS (30 * LENGTH)

// Whether the entry beside (i, i) is negligible. The constant is far below the matrix's norm.
INLINE bool splits_after(__local Workspace const* space, int i)
{
  R const size = fabs(space->diagonal[i]) + fabs(space->diagonal[i + 1]) + LITERAL(0.0625);
  return fabs(space->beside[i]) <= EPSILON / 2 * size;
}

// The first block, from `first` on, that is not yet diagonal.
INLINE Span next_span(__local Workspace const* space, int first)
{
  while (first < LENGTH - 1 && splits_after(space, first))
    ++first;
  int last = first;
  while (last < LENGTH - 1 && !splits_after(space, last))
    ++last;
  Span const span = {first, last};
  return span;
}

INLINE void sweep(__local Workspace* space, Span span)
{
  __local R* const d = space->diagonal;
  __local R* const e = space->beside;
  R const ratio = (d[span.first + 1] - d[span.first]) / (2 * e[span.first]);
  R const shift =
      d[span.first] - e[span.first] / (ratio + copysign(sqrt(ratio * ratio + 1), ratio));

  // Each rotation turns (bulge, pivot) into (0, length), and takes `moved` from one diagonal entry
  // to the next.
  R pivot = d[span.last] - shift;
  R cosine = 1;
  R sine = 1;
  R moved = 0;
  for (int i = span.last - 1; i >= span.first; --i)
  {
    R const bulge = sine * e[i];
    R const coupling = cosine * e[i];
    R const square = bulge * bulge + pivot * pivot;
    bool const turns = square > EPSILON * EPSILON * EPSILON * EPSILON;
    R const length = sqrt(square);
    sine = turns ? bulge / length : 0;
    cosine = turns ? pivot / length : 1;
    R const lower = d[i + 1] - moved;
    R const mixed = (d[i] - lower) * sine + 2 * cosine * coupling;
    moved = sine * mixed;
    pivot = cosine * mixed - coupling;
    d[i + 1] = lower + moved;
    e[i + 1] = length;
    if (VECTORS)
    {
      space->cosines[i] = cosine;
      space->sines[i] = sine;
    }
  }
  d[span.first] -= moved;
  e[span.first] = pivot;
  e[span.last] = 0;
}

INLINE void rotate_row(__local Workspace const* space, __local T* row, Span span)
{
  T right = row[span.last];
#pragma unroll 4
  for (int i = span.last - 1; i >= span.first; --i)
  {
    T const left = row[i];
    row[i + 1] = space->sines[i] * left + space->cosines[i] * right;
    right = space->cosines[i] * left - space->sines[i] * right;
  }
  row[span.first] = right;
}

// The first item's step. It leaves an empty span once the matrix is diagonal.
INLINE bool advance(__local Workspace* space, bool is_first)
{
  Span const span = next_span(space, is_first ? 0 : space->span.first);
  space->span.first = span.first;
  space->span.last = span.last;
  if (span.first != span.last)
    sweep(space, span);
  return span.first != span.last;
}

// Takes all the workspaces of the group. Returns whether this item's matrix converged.
INLINE bool diagonalise(__local Workspace* spaces, __local Workspace* space, int lane)
{
#if VECTORS
  // Every item reads the same spans, so all leave the loop together.
  bool is_busy = true;
#pragma unroll 1
  for (int sweeps = 0; sweeps < MAX_SWEEPS && is_busy; ++sweeps)
  {
    if (lane == 0)
      advance(space, sweeps == 0);
    SHARE();
    Span const span = {space->span.first, space->span.last};
    FOR_OWN(i, 0, ORDER)
      rotate_row(space, space->a + i * PITCH, span);
    is_busy = false;
    for (int m = 0; m < MATRICES; ++m)
      is_busy |= spaces[m].span.first != spaces[m].span.last;
    SHARE();
  }
#else
  bool is_busy = lane == 0;
  for (int sweeps = 0; sweeps < MAX_SWEEPS && is_busy; ++sweeps)
    is_busy = advance(space, sweeps == 0);
  SHARE();
#endif
  return space->span.first == space->span.last;
}
