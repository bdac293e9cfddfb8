// The value of the matrix `source` at a place between its elements. A place is (row, column).

// The two samples around a place, along one axis.
typedef struct
{
  idx before;
  idx after;
  bool has_before;
  bool has_after;
  R fraction;
} Neighbours;

INLINE Neighbours neighbours_of(R place, idx length, idx stride)
{
  R const bounded = fmin(fmax(place, (R)-FARTHEST), (R)FARTHEST);
  idx const i = (idx)floor(bounded);
  idx const before = index_within(i, length);
  idx const after = index_within(i + 1, length);
  Neighbours const neighbours = {before * stride, after * stride, !ZERO_BORDER || before == i,
                                 !ZERO_BORDER || after == i + 1, bounded - floor(bounded)};
  return neighbours;
}

// A sample of no weight is left out, in case it is not finite. A flat region stays exactly flat.
INLINE T blend(Neighbours along, T before, T after)
{
  T const first = along.has_before ? before : (T)0;
  T const second = along.has_after ? after : (T)0;
  T const mixed = first == second ? first : (1 - along.fraction) * first + along.fraction * second;
  return along.fraction == 0 ? first : mixed;
}

INLINE T look_up(PARAMETERS, Values0 wanted)
{
  C const place = wanted.feed;
  Neighbours const down = neighbours_of(place.x, source_rows, row_step);
  Neighbours const across = neighbours_of(place.y, source_columns, column_step);
  __global T const* const upper = source + (origin + down.before);
  __global T const* const lower = source + (origin + down.after);
  T const value = blend(down, blend(across, upper[across.before], upper[across.after]),
                        blend(across, lower[across.before], lower[across.after]));
  return isnan(place.x) || isnan(place.y) ? (T)(place.x + place.y) : value;
}
