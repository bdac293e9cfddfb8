// One stage of an IIR cascade: SECTIONS second-order sections. ir/numerics/recurrence.hpp has the
// terms.
//
// Each item runs the serial filter over a *span* of 2^span_level samples, twice. In the first
// kernel it starts from rest, and keeps only the state that it ends in. The filter is linear, so
// the true state after a span is that plus A^span times the state before: a scan. In the second
// kernel, for which OUTPUTS is set, each item starts from its true state. No span depends on a
// later one.
//
// Each line is a channel. A group takes a BAND of them, and SPANS spans of each. Neighbouring items
// take neighbouring channels. If the channels are short or many, the kernel is SERIAL: a span is a
// whole channel, and there is no first kernel and no scan.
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

#if RANK == 1
#define channels 1
#define state_size 0
#endif

#define SPANS (GROUP_SIZE / BAND)
#define BANDS ((channels + BAND - 1) / BAND)

// The group's first channel, and its number among the groups of that band.
#define FIRST_CHANNEL ((SERIAL ? (idx)get_group_id(0) : (idx)get_group_id(0) % BANDS) * BAND)
#define PART (SERIAL ? 0 : (idx)get_group_id(0) / BANDS)
// The item's channel, and its span among the group's.
#define CHANNEL (FIRST_CHANNEL + (int)(get_local_id(0) % BAND))
#define SPAN ((int)(get_local_id(0) / BAND))
#define IS_CHANNEL(channel) (BAND == 1 || (channel) < channels)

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

// Joins each item's state to those of the channel's spans before it, which are 2^level samples
// apart. The table stops where a jump is longer than the input.
INLINE State scan_states(PARAMETERS, State mine, int level, __local W* shared)
{
  int const item = get_local_id(0);
#pragma unroll 1
  for (int reach = BAND; reach < GROUP_SIZE; reach *= 2, ++level)
  {
    State const earlier = exchange(mine, max(item - reach, 0), shared);
    if (item >= reach && level < levels)
      mine = join(ARGUMENTS, earlier, level, mine);
  }
  return mine;
}

typedef struct
{
  idx channel;
  idx i;
} Spot;

// The group's pieces, end to end, are moved GROUP_SIZE elements at a time. If their first element
// is `first`, this is element m.
INLINE Spot spot_at(PARAMETERS, Spot first, int m)
{
  first.channel += m / PIECE % BAND;
  first.i += ((idx)(m / PIECE / BAND) << span_level) + m % PIECE;
  return first;
}

// The element that an item moves first, and how much further on its kth is. Where channels lie
// ACROSS, it moves its own piece.
#define FIRST_MOVE ((int)get_local_id(0) * (ACROSS ? PIECE : 1))
#define MOVE(k) ((k) * (ACROSS ? 1 : GROUP_SIZE))
#define SLOT(k) (PADDED(FIRST_MOVE) + PADDED(MOVE(k)))

INLINE bool exists(PARAMETERS, Spot at) { return at.i < length && IS_CHANNEL(at.channel); }

// Past the end, the first sample is read again: that is cheaper than a branch.
INLINE Spot spot_to_read(PARAMETERS, Spot first, int k)
{
  Spot at = spot_at(ARGUMENTS, first, MOVE(k));
  bool const is_inside = exists(ARGUMENTS, at);
  at.channel = is_inside ? at.channel : first.channel;
  at.i = is_inside ? at.i : first.i;
  return at;
}

#define STAGED(at) staged[ACROSS ? at.i * channels + at.channel : at.channel * length + at.i]

INLINE void read_pieces(PARAMETERS, Spot first, __local Sample* tile)
{
#if FIRST_STAGE
  Values0 values[PIECE];
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
  {
    Spot const at = spot_to_read(ARGUMENTS, first, k);
    values[k] = evaluate0(ARGUMENTS, at.channel, at.i);
  }
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
  {
    Spot const at = spot_at(ARGUMENTS, first, MOVE(k));
    if (OUTPUTS && exists(ARGUMENTS, at))
      store0(ARGUMENTS, at.channel, at.i, values[k]);
    tile[SLOT(k)] = SAMPLE(values[k].feed);
  }
#else
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
  {
    Spot const at = spot_to_read(ARGUMENTS, first, k);
    tile[SLOT(k)] = STAGED(at);
  }
#endif
}

INLINE void write_pieces(PARAMETERS, Spot first, __local Sample const* tile)
{
#if OUTPUTS && LAST_STAGE
  Values1 values[PIECE];
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
  {
    Spot const at = spot_to_read(ARGUMENTS, first, k);
    values[k] = evaluate1(ARGUMENTS, at.channel, at.i, CONVERT(R, tile[SLOT(k)]));
  }
#endif
#if OUTPUTS
#pragma unroll
  for (int k = 0; k < PIECE; ++k)
  {
    Spot const at = spot_at(ARGUMENTS, first, MOVE(k));
    if (exists(ARGUMENTS, at))
#if LAST_STAGE
      store1(ARGUMENTS, at.channel, at.i, values[k]);
#else
      STAGED(at) = tile[SLOT(k)];
#endif
  }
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
  Spot const start = {FIRST_CHANNEL, PART * SPANS << span_level};
  idx const end = SERIAL ? length : start.i + ((idx)1 << span_level);
  for (idx i = start.i; i < end; i += PIECE)
  {
    Spot const first = {start.channel, i};
    Spot const moved = spot_at(ARGUMENTS, first, FIRST_MOVE);
    if (exists(ARGUMENTS, moved))
      read_pieces(ARGUMENTS, moved, tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    int const count =
        IS_CHANNEL(CHANNEL) ? clamp(length - i - ((idx)SPAN << span_level), (idx)0, (idx)PIECE) : 0;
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
    if (exists(ARGUMENTS, moved))
      write_pieces(ARGUMENTS, moved, tile);
  }
  return z;
}

#define STATE_START (CHANNEL * state_size + 2 * first_section)

INLINE State initial_state(PARAMETERS)
{
  State z = at_rest();
  if (primed && IS_CHANNEL(CHANNEL))
    READ_STATE(z, state + STATE_START, 1);
  return z;
}

// `span_ends` has the end from rest of each span, and `group_ends` that of each group's spans.
#define GROUP_END(part) (group_ends + ((part) * BANDS * BAND + CHANNEL))
#define GROUP_ENDS (get_num_groups(0) * BAND)

#if !OUTPUTS

KERNEL iir(PARAMETERS)
{
  __local Sample tile[PADDED(GROUP_SIZE * PIECE)];
  __local W shared[ORDER * GROUP_SIZE];

  State const end = change_basis(ARGUMENTS, filter_span(ARGUMENTS, at_rest(), tile), 1);
  WRITE_STATE(span_ends + get_global_id(0), get_global_size(0), end);
  State const joined = scan_states(ARGUMENTS, end, span_level, shared);
  if (SPAN == SPANS - 1)
    WRITE_STATE(GROUP_END(PART), GROUP_ENDS, joined);
}

#elif SERIAL

KERNEL iir(PARAMETERS)
{
  __local Sample tile[PADDED(GROUP_SIZE * PIECE)];

  State const z = filter_span(ARGUMENTS, initial_state(ARGUMENTS), tile);
  if (IS_CHANNEL(CHANNEL))
    WRITE_STATE(next_state + STATE_START, 1, z);
}

#else

// The state before the group's first span. It is a join of the initial state, as the end of group
// -1, and the ends of the groups between. Items take those in turn, and the last takes the last.
INLINE State group_start(PARAMETERS, __local W* shared)
{
  int const level = span_level + SPANS_LEVEL;
  int const last = (int)PART - SPANS + SPAN;
  State z = at_rest();
  for (int group = (last + 1 + SPANS) % SPANS - 1; group <= last; group += SPANS)
  {
    State end;
    if (group < 0)
      end = change_basis(ARGUMENTS, initial_state(ARGUMENTS), 1);
    else
      READ_STATE(end, GROUP_END(group), GROUP_ENDS);
    z = group < SPANS - 1 ? end : join(ARGUMENTS, z, level + SPANS_LEVEL, end);
  }
  return exchange(scan_states(ARGUMENTS, z, level, shared),
                  GROUP_SIZE - BAND + get_local_id(0) % BAND, shared);
}

KERNEL iir(PARAMETERS)
{
  __local Sample tile[PADDED(GROUP_SIZE * PIECE)];
  __local W shared[ORDER * GROUP_SIZE];
  idx const span = PART * SPANS + SPAN;

  State z = group_start(ARGUMENTS, shared);
  if (SPAN != 0)
    READ_STATE(z, span_ends + get_global_id(0) - BAND, get_global_size(0));
  z = change_basis(ARGUMENTS, scan_states(ARGUMENTS, z, span_level, shared), -1);
  if (span == 0)
    z = initial_state(ARGUMENTS);

  z = filter_span(ARGUMENTS, z, tile);
  if (span == (length - 1) >> span_level && IS_CHANNEL(CHANNEL))
    WRITE_STATE(next_state + STATE_START, 1, z);
}

#endif
