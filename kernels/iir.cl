// One stage of an IIR cascade: SECTIONS second-order sections. core/recurrence.hpp has the terms.
//
// Each item runs the serial filter over a *span* of 2^span_level samples, twice. In the first
// kernel it starts from rest, and keeps only the state that it ends in. The filter is linear, so
// the true state after a span is that plus A^span times the state before: a scan. In the second
// kernel, for which OUTPUTS is set, each item starts from its true state. No span depends on a
// later one.
//
// T is the type of the task's values. Between stages they lie in `staged`, in double.

#if COMPLEX
typedef double2 W;
#define CONVERT(real, x) CONVERT_EXPANDED(real, x)
#define CONVERT_EXPANDED(real, x) convert_##real##2(x)
#else
typedef double W;
#define CONVERT(real, x) (real)(x)
#endif

#if FIRST_STAGE && LAST_STAGE
typedef T Sample;
#define SAMPLE(x) CONVERT(R, x)
#else
typedef W Sample;
#define SAMPLE(x) CONVERT(double, x)
#endif

#define ORDER (2 * SECTIONS)

// Spans pass through local memory a PIECE at a time, so that global accesses are coalesced. One
// spare element keeps the items' pieces off each other's banks.
#define PADDED(m) ((m) + (m) / PIECE)

typedef struct
{
  W b0, b1, b2, a1, a2;
} Section;

typedef struct
{
  W s[ORDER];
} State;

DEFINE_MULTIPLY_ADD(W)

INLINE W multiply(W a, W x)
{
#if COMPLEX
  return a.x * x + a.y * (W)(-x.y, x.x);
#else
  return a * x;
#endif
}

INLINE Section section(PARAMETERS, int m)
{
  return ((__global Section const*)coefficients)[first_section + m];
}

INLINE State at_rest(void)
{
  State rest;
#pragma unroll
  for (int r = 0; r < ORDER; ++r)
    rest.s[r] = 0;
  return rest;
}

// From the direct form to the basis of the powers if `sign` is 1, and back if it is -1.
INLINE State change_basis(PARAMETERS, State z, double sign)
{
#pragma unroll
  for (int m = 0; m < SECTIONS; ++m)
    z.s[2 * m + 1] =
        multiply_add(section(ARGUMENTS, m).a1 * (-sign / 2), z.s[2 * m], z.s[2 * m + 1]);
  return z;
}

// `later` plus what `earlier` has become after 2^level samples.
INLINE State join(PARAMETERS, State earlier, int level, State later)
{
  __global W const* const power = powers + first_power + level * LEVEL_SIZE;
#pragma unroll
  for (int r = 0; r < ORDER; ++r)
#pragma unroll
    for (int c = 0; c < ORDER; ++c)
      if (c <= (r | 1))
        later.s[r] = multiply_add(power[r * PITCH + c], earlier.s[c], later.s[r]);
  return later;
}

// States lie element by element in memory, `count` apart.
#define READ_STATE(z, from, count)                                                                 \
  _Pragma("unroll") for (int r = 0; r < ORDER; ++r) { (z).s[r] = (from)[r * (count)]; }
#define WRITE_STATE(to, count, z)                                                                  \
  _Pragma("unroll") for (int r = 0; r < ORDER; ++r) { (to)[r * (count)] = (z).s[r]; }

// The state of the item `from`. Every item of the group must call this.
INLINE State exchange(State mine, int from, __local W* shared)
{
  barrier(CLK_LOCAL_MEM_FENCE);
  WRITE_STATE(shared + get_local_id(0), GROUP_SIZE, mine);
  barrier(CLK_LOCAL_MEM_FENCE);
  READ_STATE(mine, shared + from, GROUP_SIZE);
  return mine;
}

// Joins each item's state to those of all the items before it, which are 2^level samples apart.
// The table stops where a jump is longer than the input.
INLINE State scan_states(PARAMETERS, State mine, int level, __local W* shared)
{
  int const item = get_local_id(0);
#pragma unroll 1
  for (int reach = 1; reach < GROUP_SIZE; reach *= 2, ++level)
  {
    State const earlier = exchange(mine, max(item - reach, 0), shared);
    if (item >= reach && level < levels)
      mine = join(ARGUMENTS, earlier, level, mine);
  }
  return mine;
}

// The group's pieces, end to end, are moved GROUP_SIZE elements at a time. This is the distance in
// the signal from their first element to element m.
INLINE idx distance_to(PARAMETERS, int m) { return ((idx)(m / PIECE) << span_level) + m % PIECE; }

// An item that moves sample `first` moves this one on its kth turn, or else has none.
INLINE idx sample_at(PARAMETERS, idx first, int k)
{
  return first + distance_to(ARGUMENTS, k * GROUP_SIZE);
}

// Past the end, the first sample is read again: that is cheaper than a branch.
INLINE idx sample_to_read(PARAMETERS, idx first, int k)
{
  idx const i = sample_at(ARGUMENTS, first, k);
  return i < length ? i : first;
}

#define SLOT(k) (PADDED((int)get_local_id(0)) + PADDED((k) * GROUP_SIZE))

INLINE void read_pieces(PARAMETERS, idx first, __local Sample* tile)
{
#if FIRST_STAGE
  Values0 values[PIECE];
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
    values[k] = evaluate0(ARGUMENTS, 0, sample_to_read(ARGUMENTS, first, k));
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
  {
    if (OUTPUTS && sample_at(ARGUMENTS, first, k) < length)
      store0(ARGUMENTS, 0, sample_at(ARGUMENTS, first, k), values[k]);
    tile[SLOT(k)] = SAMPLE(values[k].feed);
  }
#else
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
    tile[SLOT(k)] = staged[sample_to_read(ARGUMENTS, first, k)];
#endif
}

INLINE void write_pieces(PARAMETERS, idx first, __local Sample const* tile)
{
#if OUTPUTS && LAST_STAGE
  Values1 values[PIECE];
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
    values[k] =
        evaluate1(ARGUMENTS, 0, sample_to_read(ARGUMENTS, first, k), CONVERT(R, tile[SLOT(k)]));
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
    if (sample_at(ARGUMENTS, first, k) < length)
      store1(ARGUMENTS, 0, sample_at(ARGUMENTS, first, k), values[k]);
#elif OUTPUTS
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
    if (sample_at(ARGUMENTS, first, k) < length)
      staged[sample_at(ARGUMENTS, first, k)] = tile[SLOT(k)];
#endif
}

// Runs the serial filter over the item's span, or as much of it as there is.
INLINE State filter_span(PARAMETERS, State z, __local Sample* tile)
{
  Section sections[SECTIONS];
#pragma unroll
  for (int m = 0; m < SECTIONS; ++m)
    sections[m] = section(ARGUMENTS, m);

  int const item = get_local_id(0);
  __local Sample* const piece = tile + PADDED(item * PIECE);
  idx const start = (idx)get_group_id(0) * GROUP_SIZE << span_level;
  for (idx first = start; first < start + ((idx)1 << span_level); first += PIECE)
  {
    idx const moved = first + distance_to(ARGUMENTS, item);
    if (moved < length)
      read_pieces(ARGUMENTS, moved, tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    int const count = clamp(length - first - ((idx)item << span_level), (idx)0, (idx)PIECE);
#pragma unroll 8
    for (int k = 0; k < count; ++k)
    {
      W x = CONVERT(double, piece[k]);
#pragma unroll
      for (int m = 0; m < SECTIONS; ++m)
      {
        Section const c = sections[m];
        W const y = multiply_add(c.b0, x, z.s[2 * m]);
        z.s[2 * m] = multiply_add(-c.a1, y, multiply_add(c.b1, x, z.s[2 * m + 1]));
        z.s[2 * m + 1] = multiply_add(-c.a2, y, multiply(c.b2, x));
        x = y;
      }
      if (OUTPUTS)
        piece[k] = SAMPLE(x);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (moved < length)
      write_pieces(ARGUMENTS, moved, tile);
  }
  return z;
}

// `span_ends` has the end from rest of each span, and `group_ends` that of each group's spans.
#if !OUTPUTS

KERNEL iir(PARAMETERS)
{
  __local Sample tile[PADDED(GROUP_SIZE * PIECE)];
  __local W shared[ORDER * GROUP_SIZE];

  State const end = change_basis(ARGUMENTS, filter_span(ARGUMENTS, at_rest(), tile), 1);
  WRITE_STATE(span_ends + get_global_id(0), get_global_size(0), end);
  State const joined = scan_states(ARGUMENTS, end, span_level, shared);
  if (get_local_id(0) == GROUP_SIZE - 1)
    WRITE_STATE(group_ends + get_group_id(0), get_num_groups(0), joined);
}

#else

INLINE State initial_state(PARAMETERS)
{
  State z = at_rest();
  if (primed)
    READ_STATE(z, state + 2 * first_section, 1);
  return z;
}

// The state before the group's first span. It is a join of the initial state, as the end of group
// -1, and the ends of the groups between. Items take those in turn, and the last takes the last.
INLINE State group_start(PARAMETERS, __local W* shared)
{
  int const level = span_level + GROUP_LEVEL;
  int const last = (int)get_group_id(0) - GROUP_SIZE + (int)get_local_id(0);
  State z = at_rest();
  for (int group = (last + 1 + GROUP_SIZE) % GROUP_SIZE - 1; group <= last; group += GROUP_SIZE)
  {
    State end;
    if (group < 0)
      end = change_basis(ARGUMENTS, initial_state(ARGUMENTS), 1);
    else
      READ_STATE(end, group_ends + group, get_num_groups(0));
    z = group < GROUP_SIZE - 1 ? end : join(ARGUMENTS, z, level + GROUP_LEVEL, end);
  }
  return exchange(scan_states(ARGUMENTS, z, level, shared), GROUP_SIZE - 1, shared);
}

KERNEL iir(PARAMETERS)
{
  __local Sample tile[PADDED(GROUP_SIZE * PIECE)];
  __local W shared[ORDER * GROUP_SIZE];
  idx const span = get_global_id(0);

  State z = group_start(ARGUMENTS, shared);
  if (get_local_id(0) != 0)
    READ_STATE(z, span_ends + span - 1, get_global_size(0));
  z = change_basis(ARGUMENTS, scan_states(ARGUMENTS, z, span_level, shared), -1);
  if (span == 0)
    z = initial_state(ARGUMENTS);

  z = filter_span(ARGUMENTS, z, tile);
  if (span == (length - 1) >> span_level)
    WRITE_STATE(next_state + 2 * first_section, 1, z);
}

#endif
