// Matrix products of any aspect. A group makes a tile of ROWS x COLUMNS results. It copies DEPTH
// terms of both factors at a time into panels in local memory, and each item keeps a block of
// BLOCK_DOWN x BLOCK_ALONG sums in registers.
//
// A small tile needs few items, so SLICES sets of them share its terms. If the tiles are too few to
// fill the device, several groups each take one of the `parts` of the terms, and write TO_PARTIALS
// for sum.cl to add up.
//
// A product is MIRRORED if it is that of a matrix and its own transpose, and one tile covers it.
// One panel then serves both factors, and the sums above a block's diagonal are other items' sums
// below it.

#define ITEMS_DOWN (ROWS / BLOCK_DOWN)
#define ITEMS_ALONG (COLUMNS / BLOCK_ALONG)
#define SLICE_ITEMS (ITEMS_DOWN * ITEMS_ALONG)
#define SUMS (BLOCK_DOWN * BLOCK_ALONG)
#define IS_NEEDED(n) (!MIRRORED || (n) / BLOCK_ALONG >= (n) % BLOCK_ALONG)

#if HERMITIAN
#define MIRROR(value) ((T)((value).x, -(value).y))
#else
#define MIRROR(value) (value)
#endif

DEFINE_MULTIPLY_ADD(T)

// What one instruction reads from local memory.
typedef struct
{
  T values[PACK];
} __attribute__((aligned(16))) Pack;

// In a panel, each term has the values of all lines, and a gap that staggers the banks.
#define PITCH(lines) ((lines) + PACK)

// An item's lines lie far apart, so that neighbours store neighbouring results. In the panel they
// are side by side.
INLINE int place_of(int line, int const items)
{
  int const n = line / items;
  return (n / PACK * items + line % items) * PACK + n % PACK;
}

#define SHARE(lines) (((lines) * DEPTH + GROUP_SIZE - 1) / GROUP_SIZE)

// The line and the term of the nth value that this item copies. Neighbours follow memory.
INLINE int2 copied(int n, int const lines, bool const along_inner)
{
  uint const e = (n * GROUP_SIZE + get_local_id(0)) % (lines * DEPTH);
  return along_inner ? (int2)(e / DEPTH, e % DEPTH) : (int2)(e % lines, e / lines);
}

typedef struct
{
  idx matrix;
  idx row;
  idx column;
} Corner;

// Past an edge it repeats the last value, so that no load waits behind a branch.
INLINE void fetch_slab(PARAMETERS, Corner tile, idx first, T* left, T* right)
{
#pragma unroll
  for (int n = 0; n < SHARE(ROWS); ++n)
  {
    int2 const at = copied(n, ROWS, LEFT_ALONG_INNER);
    left[n] = left_factor(ARGUMENTS, tile.matrix, min(tile.row + at.x, rows - 1),
                          min(first + at.y, inner - 1));
  }
#if !MIRRORED
#pragma unroll
  for (int n = 0; n < SHARE(COLUMNS); ++n)
  {
    int2 const at = copied(n, COLUMNS, RIGHT_ALONG_INNER);
    right[n] = right_factor(ARGUMENTS, tile.matrix, min(tile.column + at.x, columns - 1),
                            min(first + at.y, inner - 1));
  }
#endif
}

// Only `terms` are left. The others become zeros, in both factors, because either may be infinite.
#define FILL_PANEL(panel, values, lines, items, along_inner, terms)                                \
  _Pragma("unroll") for (int n = 0; n < SHARE(lines); ++n)                                         \
  {                                                                                                \
    int2 const at = copied(n, lines, along_inner);                                                 \
    if (n * GROUP_SIZE + get_local_id(0) < (lines) * DEPTH)                                        \
      (panel)[at.y * PITCH(lines) + place_of(at.x, items)] = at.y < (terms) ? (values)[n] : (T)0;  \
  }

INLINE void read_block(__local T const* term, int item, int const items, int const size, T* values)
{
#pragma unroll
  for (int p = 0; p < size / PACK; ++p)
  {
    Pack const pack = ((__local Pack const*)term)[p * items + item];
#pragma unroll
    for (int n = 0; n < PACK; ++n)
      values[p * PACK + n] = pack.values[n];
  }
}

INLINE void put(PARAMETERS, Corner tile, idx part, int down, int along, T sum)
{
  idx const line = tile.matrix * lines_per_matrix + (tile.row + down) * lines_per_row;
  idx const column = tile.column + along;
  if (tile.row + down < rows && column < columns)
  {
#if TO_PARTIALS
    partials[part * outputs + line * columns + column] = sum;
#else
    store1(ARGUMENTS, line, column, evaluate1(ARGUMENTS, line, column, sum));
#endif
  }
}

// For the nth sum of that item of a slice.
INLINE void finish(PARAMETERS, Corner tile, idx part, int item, int n, T sum)
{
  int const down = n / BLOCK_ALONG * ITEMS_DOWN + item / ITEMS_ALONG;
  int const along = n % BLOCK_ALONG * ITEMS_ALONG + item % ITEMS_ALONG;
  if (IS_NEEDED(n))
    put(ARGUMENTS, tile, part, down, along, sum);
  if (MIRRORED && n / BLOCK_ALONG > n % BLOCK_ALONG)
    put(ARGUMENTS, tile, part, along, down, MIRROR(sum));
}

KERNEL product(PARAMETERS)
{
  __local T memory[LOCAL_VALUES] __attribute__((aligned(16)));
  __local T* const left_panel = memory;
  __local T* const right_panel = memory + (MIRRORED ? 0 : DEPTH * PITCH(ROWS));

  // Groups that read the same part of the larger factor run together, and find it in the cache.
  idx const tiles = tiles_down * tiles_along;
  idx const number = get_group_id(0) % tiles;
  idx const part = TO_PARTIALS ? get_group_id(0) / tiles % parts : 0;
  bool const goes_down = tiles_down < tiles_along;
  Corner const tile = {get_group_id(0) / (tiles * parts),
                       (goes_down ? number % tiles_down : number / tiles_along) * ROWS,
                       (goes_down ? number / tiles_down : number % tiles_along) * COLUMNS};

  uint const item = get_local_id(0);
  int const along = item % ITEMS_ALONG;
  int const down = item / ITEMS_ALONG % ITEMS_DOWN;
  int const slice = item / SLICE_ITEMS;

  T sums[SUMS];
#pragma unroll
  for (int n = 0; n < SUMS; ++n)
    sums[n] = (T)0;

  // The next slab is on its way while this one is multiplied.
  T next_left[SHARE(ROWS)];
  T next_right[SHARE(COLUMNS)];
  idx const end = min(inner, (part + 1) * part_length);
  fetch_slab(ARGUMENTS, tile, part * part_length, next_left, next_right);
  for (idx first = part * part_length; first < end; first += DEPTH)
  {
    FILL_PANEL(left_panel, next_left, ROWS, ITEMS_DOWN, LEFT_ALONG_INNER, end - first)
#if !MIRRORED
    FILL_PANEL(right_panel, next_right, COLUMNS, ITEMS_ALONG, RIGHT_ALONG_INNER, end - first)
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first + DEPTH < end)
      fetch_slab(ARGUMENTS, tile, first + DEPTH, next_left, next_right);

#pragma unroll UNROLL
    for (int step = 0; step < DEPTH / SLICES; ++step)
    {
      int const term = step * SLICES + slice;
      T left[BLOCK_DOWN];
      T right[BLOCK_ALONG];
      read_block(left_panel + term * PITCH(ROWS), down, ITEMS_DOWN, BLOCK_DOWN, left);
      read_block(right_panel + term * PITCH(COLUMNS), along, ITEMS_ALONG, BLOCK_ALONG, right);
#pragma unroll
      for (int n = 0; n < SUMS; ++n)
        if (IS_NEEDED(n))
          sums[n] = multiply_add(left[n / BLOCK_ALONG], MIRROR(right[n % BLOCK_ALONG]), sums[n]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#if SLICES == 1
#pragma unroll
  for (int n = 0; n < SUMS; ++n)
    finish(ARGUMENTS, tile, part, item, n, sums[n]);
#else
  // The slices join so many of their sums at a time.
#pragma unroll
  for (int first = 0; first < SUMS; first += JOINED)
  {
#pragma unroll
    for (int n = 0; n < JOINED; ++n)
      memory[slice * (JOINED * SLICE_ITEMS + 1) + n * SLICE_ITEMS + item % SLICE_ITEMS] =
          sums[first + n];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int result = item; result < JOINED * SLICE_ITEMS; result += GROUP_SIZE)
    {
      T sum = memory[result];
      for (int other = 1; other < SLICES; ++other)
        sum += memory[other * (JOINED * SLICE_ITEMS + 1) + result];
      finish(ARGUMENTS, tile, part, result % SLICE_ITEMS, first + result / SLICE_ITEMS, sum);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#endif
}
