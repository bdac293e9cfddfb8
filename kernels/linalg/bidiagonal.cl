// Reduces A to a real bidiagonal matrix, by reflections from each side in turn. Its entries, in the
// order in which they are found, go beside a diagonal of zeros. The eigenvalues of that tridiagonal
// matrix are the singular values and their negatives (Golub and Kahan), so nothing is squared.

INLINE void reduce(__local Workspace* space, int lane)
{
  FOR_OWN(i, 0, LENGTH)
    space->diagonal[i] = 0;
#pragma unroll 1
  for (int turn = 0; turn < LENGTH - 1; ++turn)
  {
    // An even turn clears column k, and an item takes a later column. An odd one does so with rows.
    int const k = turn / 2;
    bool const by_rows = turn % 2 != 0;
    __local T* const x = space->a + k * (PITCH + 1) + turn % 2;
    int const along = by_rows ? 1 : PITCH;
    int const across = by_rows ? PITCH : 1;
    int const count = by_rows ? ORDER - 1 - k : HEIGHT - k;
    int const lines = by_rows ? HEIGHT - k : ORDER - k;

    Reflection const h = find_reflection(x, along, count, space->v, lane);
    if (lane == 0)
      space->beside[turn] = h.beta;
    SHARE();
    FOR_OWN(line, 1, lines)
      reflect(x + line * across, along, count, space->v, 1, conjugate(h.tau));
    SHARE();
  }
}
