// What the batched decompositions share. LANES neighbouring items work on one matrix, which is in
// local memory as HEIGHT x ORDER. A wide matrix is transposed on the way.
//
// All the items of a group meet every barrier, whatever becomes of their own matrix. Between two
// barriers, nothing that one item writes is used by another.

#define MATRICES (GROUP_SIZE / LANES)
#define SHARE() barrier(CLK_LOCAL_MEM_FENCE)

// Odd, so that a column has no more bank conflicts than a row.
#define PITCH (ORDER | 1)

// Goes through the indices below `end` that are this item's, from `first` on.
#define FOR_OWN(i, first, end) for (int i = (first) + lane; i < (end); i += LANES)

// Items past the end of the batch work on its last matrix again, and store nothing.
INLINE idx own_matrix() { return get_group_id(0) * MATRICES + get_local_id(0) / LANES; }

// Returns the largest part among the entries that this item loaded, or infinity if one is not
// finite. Of a HERMITIAN matrix it reads the lower triangle, and sets the rest to zero.
INLINE R load_matrix(PARAMETERS, __local T* a, int lane)
{
  idx const matrix = min(own_matrix(), batch - 1);
  R largest = 0;
#pragma unroll 4
  FOR_OWN(n, 0, ROWS * COLUMNS)
  {
    Entry const entry = nth_entry(n);
    // An unwanted entry repeats a wanted one, so that no branch keeps the loads from overlapping.
    int const column = HERMITIAN ? min(entry.column, entry.row) : entry.column;
    T value = evaluate0(ARGUMENTS, matrix * ROWS + entry.row, column).feed;
    if (HERMITIAN && entry.column >= entry.row)
      value = from_real(entry.column == entry.row ? real_part(value) : 0);
    a[ROWS < COLUMNS ? entry.column * PITCH + entry.row : entry.row * PITCH + entry.column] = value;
    largest = fmax(largest, is_finite(value) ? larger_part(value) : (R)INFINITY);
  }
  return largest;
}
