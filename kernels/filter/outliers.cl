// Keeps an outlier from the outputs of overlap-save that it is no term of.
//
// A transform spreads the rounding errors of its largest inputs over the whole line. So an output
// is *masked* if all its own inputs are 2^MASKING times smaller, and is then summed directly. There
// are three steps, with a barrier or the end of a kernel between each two:
//
//   MEASURE          finds the line's loudest input, and the quietest of some short probes. Each
//                    output's inputs hold a probe, so in most lines nothing can be masked
//   SURVEY           in the other lines, finds which of their 64 chunks are loud, and which silent
//   END_IF_REPAIRED  goes through their outputs one by one
//
// An input that is not finite *spoils* its chunk. MEASURE keeps it out of the transform, SURVEY
// finds where it lies, and END_IF_REPAIRED puts it back in the outputs that have it as a term.

#define MASKING 10
#define TOP 4000
#define PROBE 4
// Probes are scattered, and so costly to read. One ends at an input within this factor of the peak.
#define ENOUGH 16
#define CHUNK (SEGMENTS * SIZE / 64)
// The depth of a line with a spoiled chunk. It is more than any probe's, and makes may_mask true.
#define SPOILED (TOP + MASKING)

// What is known of a line. It starts as zeros.
typedef struct
{
  // Levels are binary exponents from 1 to TOP, or 0 for silence.
  uint loudest;
  // TOP less the level of the quietest probe.
  uint depth;
  // A bit for each chunk: whether it has an input that cannot be masked, one that is not zero, and
  // one that is not finite.
  uint loud[2];
  uint sounding[2];
  uint spoiled[2];
} Findings;

#define FOUND(line) (((__global Findings*)findings) + (line))
// For a spoiled chunk, the first and last inputs that are not finite, counted from its start.
#define SPOILED_PART(line, chunk) (spoiled_parts + 2 * (64 * (line) + (chunk)))

#if COMPLEX
#define is_all_finite(sample) (isfinite((sample).x) && isfinite((sample).y))
#else
#define is_all_finite(sample) isfinite(sample)
#endif

INLINE uint level_of(R peak) { return peak == 0 ? 0 : min(ilogb(peak), TOP / 2) + TOP / 2; }

INLINE R peak_of(R peak, C value) { return fmax(peak, fmax(fabs(value.x), fabs(value.y))); }

INLINE R peak_with_input(PARAMETERS, R peak, idx line, idx i)
{
  Sample const value = read_input(ARGUMENTS, CHANNEL_OF(line), i, true).value;
#if COMPLEX
  return peak_of(peak, value);
#else
  return fmax(peak, fabs(value));
#endif
}

INLINE idx line_start(PARAMETERS, idx line)
{
  Place const start = {line, 0};
  return input_at(ARGUMENTS, start, 0);
}

#define LINE_INPUTS (SEGMENTS * (SIZE - overlap) + overlap)

// The items of all a line's sub-transforms share its probes and its chunks.
#define WORKERS (SIZE / LENGTH * ITEMS)

INLINE idx worker_in(Subtransform subtransform, Pass pass)
{
  return (subtransform.column + STRIDE * (subtransform.low + ROWS * subtransform.high)) * ITEMS +
         item_in(pass);
}

INLINE bool may_mask(PARAMETERS, idx line)
{
  return TOP + MASKING - FOUND(line)->depth <= FOUND(line)->loudest;
}

#ifdef WITH_enter
// Thousands of items share a line that takes several kernels, and their atomics would queue up. So
// the first of each sub-transform speaks for the rest.
INLINE void post_peak(PARAMETERS, R peak, __local R* peaks, Subtransform subtransform, Pass pass)
{
#if ROWS > 1 && ITEMS > 1
  peaks[item_in(pass) * SUBTRANSFORMS + slot_in(pass)] = peak;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item_in(pass) != 0)
    return;
  for (int item = 1; item < ITEMS; ++item)
    peak = fmax(peak, peaks[item * SUBTRANSFORMS + slot_in(pass)]);
#endif
  if (subtransform.live)
    atomic_max(&FOUND(subtransform.line)->loudest, level_of(peak));
}

INLINE void post_probes(PARAMETERS, R peak, Subtransform subtransform, Pass pass)
{
  // The zeros around the input are no sign of quiet, so a probe keeps off them.
#if STREAMING
  idx const lowest = primed ? -order : 0;
#else
  idx const lowest = 0;
#endif
  idx const spacing = order + 2 - PROBE;
#pragma unroll 1
  for (idx at = worker_in(subtransform, pass) * spacing; at < LINE_INPUTS; at += WORKERS * spacing)
  {
    idx const first =
        max(lowest, min(line_start(ARGUMENTS, subtransform.line) + at, length - PROBE));
    R probed = 0;
#pragma unroll 1
    for (int k = 0; k < PROBE && probed <= peak / ENOUGH; ++k)
      probed = peak_with_input(ARGUMENTS, probed, subtransform.line, first + k);
    atomic_max(&FOUND(subtransform.line)->depth, TOP - level_of(probed));
  }
}

INLINE void clean(PARAMETERS, C* v, Subtransform subtransform, Pass pass)
{
  C all = 0;
  FOR_EACH_VALUE(pass, b, r) { all += v[b * pass.radix + r]; }
  if (isfinite(all.x + all.y))
    return;
  FOR_EACH_VALUE(pass, b, r)
  {
    C const value = v[b * pass.radix + r];
    v[b * pass.radix + r] = (C)(isfinite(value.x) ? value.x : 0, isfinite(value.y) ? value.y : 0);
  }
  if (subtransform.live)
    atomic_max(&FOUND(subtransform.line)->depth, (uint)SPOILED);
}

INLINE void measure(PARAMETERS, C* v, __local Shared* shared, Pass pass)
{
  Subtransform const subtransform = subtransform_in(ARGUMENTS, pass);
  clean(ARGUMENTS, v, subtransform, pass);
  R peak = 0;
  FOR_EACH_VALUE(pass, b, r) { peak = peak_of(peak, v[b * pass.radix + r]); }
  if (subtransform.live)
    post_probes(ARGUMENTS, peak, subtransform, pass);
  post_peak(ARGUMENTS, peak, (__local R*)shared, subtransform, pass);
}

#define MEASURE(pass) measure(ARGUMENTS, v, shared, pass);
#endif

#ifdef WITH_filter_channel
// One item takes a whole chunk, so its part needs neither atomics nor clearing.
INLINE void find_spoiled_part(PARAMETERS, idx line, idx chunk)
{
  idx const start = line_start(ARGUMENTS, line) + chunk * CHUNK;
  uint first = CHUNK;
  uint last = 0;
#pragma unroll 4
  for (int k = 0; k < CHUNK; ++k)
  {
    Sample const value = read_input(ARGUMENTS, CHANNEL_OF(line), start + k, true).value;
    if (!is_all_finite(value))
    {
      first = min(first, (uint)k);
      last = k;
    }
  }
  if (first == CHUNK)
    return;
  SPOILED_PART(line, chunk)[0] = first;
  SPOILED_PART(line, chunk)[1] = last;
  atomic_or(FOUND(line)->spoiled + chunk / 32, 1U << chunk % 32);
}

INLINE void survey(PARAMETERS, Pass pass)
{
  Subtransform const subtransform = subtransform_in(ARGUMENTS, pass);
  if (!subtransform.live || !may_mask(ARGUMENTS, subtransform.line))
    return;
  uint const loudest = FOUND(subtransform.line)->loudest;
  idx const start = line_start(ARGUMENTS, subtransform.line);
  int const piece = min(CHUNK, 16);
#pragma unroll 1
  for (idx at = worker_in(subtransform, pass) * piece; at < LINE_INPUTS; at += WORKERS * piece)
  {
    R peak = 0;
#pragma unroll 4
    for (int k = 0; k < piece; ++k)
      peak = peak_with_input(ARGUMENTS, peak, subtransform.line, start + at + k);
    uint const chunk = at / CHUNK;
    if (peak != 0)
      atomic_or(FOUND(subtransform.line)->sounding + chunk / 32, 1U << chunk % 32);
    if (level_of(peak) + MASKING > loudest)
      atomic_or(FOUND(subtransform.line)->loud + chunk / 32, 1U << chunk % 32);
  }
  if (FOUND(subtransform.line)->depth != SPOILED)
    return;
#pragma unroll 1
  for (idx chunk = worker_in(subtransform, pass); chunk * CHUNK < LINE_INPUTS; chunk += WORKERS)
    find_spoiled_part(ARGUMENTS, subtransform.line, chunk);
}

#define SURVEY(pass) survey(ARGUMENTS, pass);
#endif

#ifdef WITH_leave
// The bits of the chunks from `first` up to `end`.
INLINE ulong chunks_between(uint first, uint end)
{
  return first < end ? ~0UL >> (64 - (end - first)) << first : 0;
}

INLINE ulong chunks_in(__global uint const* words) { return upsample(words[1], words[0]); }

// Adds input i's term of the output with that newest input. Both count from the start of the line.
INLINE Sample add_term(PARAMETERS, idx line, idx newest, idx i, Sample sum)
{
  return multiply_add(
      taps[FILTER_OF(CHANNEL_OF(line)) * (order + 1) + newest - i],
      read_input(ARGUMENTS, CHANNEL_OF(line), line_start(ARGUMENTS, line) + i, true).value, sum);
}

// An output's terms in the spoiled parts of the given chunks. If this is not finite, it is the
// output. Each part is read from an end that is not finite, so a NaN is found at once.
INLINE Sample spoiled_sum(PARAMETERS, idx line, idx newest, ulong chunks)
{
  Sample sum = 0;
  while (chunks != 0 && !is_all_nan(sum))
  {
    idx const chunk = 63 - clz(chunks);
    chunks ^= 1UL << chunk;
    idx const part_first = chunk * CHUNK + (idx)SPOILED_PART(line, chunk)[0];
    idx const first = max(part_first, newest - order);
    idx const last = min(chunk * CHUNK + (idx)SPOILED_PART(line, chunk)[1], newest);
#pragma unroll 1
    for (idx k = 0; k <= last - first && !is_all_nan(sum); ++k)
      sum = add_term(ARGUMENTS, line, newest, first == part_first ? first + k : last - k, sum);
  }
  return sum;
}

// An output's terms in the given chunks. Taking them in turn also keeps a long sum accurate.
INLINE Sample direct_sum(PARAMETERS, idx line, idx newest, ulong chunks)
{
  Sample sum = 0;
  while (chunks != 0 && !is_all_nan(sum))
  {
    idx const chunk = 63 - clz(chunks);
    chunks ^= 1UL << chunk;
    Sample part = 0;
#pragma unroll 1
    for (idx i = max(chunk * CHUNK, newest - order); i < min((chunk + 1) * CHUNK, newest + 1); ++i)
      part = add_term(ARGUMENTS, line, newest, i, part);
    sum += part;
  }
  return sum;
}

INLINE bool is_repaired(PARAMETERS, C const* v, Pass pass)
{
  Subtransform const subtransform = subtransform_in(ARGUMENTS, pass);
  if (!subtransform.live)
    return false;
  // An overflow, or a tap that is not finite, masks the whole line.
  C all = 0;
  FOR_EACH_VALUE(pass, b, r) { all += v[b * pass.radix + r]; }
  bool const is_finite = isfinite(all.x + all.y);
  if (is_finite && !may_mask(ARGUMENTS, subtransform.line))
    return false;

  // An index that is not a constant would take all of v out of the registers, in every line.
  C volatile transformed[POINTS];
#pragma unroll
  for (int k = 0; k < POINTS; ++k)
    transformed[k] = v[k].yx;

  ulong const loud = is_finite ? chunks_in(FOUND(subtransform.line)->loud) : 0;
  ulong const sounding = is_finite ? chunks_in(FOUND(subtransform.line)->sounding) : ~0UL;
  ulong const spoiled = is_finite ? chunks_in(FOUND(subtransform.line)->spoiled) : 0;
  idx const channel = CHANNEL_OF(subtransform.line);
#pragma unroll 1
  for (int n = 0; n < POINTS * SEGMENTS; ++n)
  {
    int const k = n / SEGMENTS;
    int const segment = n % SEGMENTS;
    Place const at = place_of(subtransform, pass, k / pass.radix, k % pass.radix, true);
    idx output;
    if (has_butterfly(pass, k / pass.radix) && find_output(ARGUMENTS, at, segment, &output))
    {
      idx const newest = segment * (SIZE - overlap) + at.i;
      idx const oldest = newest - order;
      ulong const inside = chunks_between((oldest + CHUNK - 1) / CHUNK, (newest + 1) / CHUNK);
      ulong const touched = chunks_between(oldest / CHUNK, newest / CHUNK + 1);
      C const both = transformed[k];
      Sample value = spoiled_sum(ARGUMENTS, subtransform.line, newest, spoiled & touched);
      if (is_all_finite(value))
        value = (loud & inside) != 0
                    ? SEGMENT(both, segment)
                    : direct_sum(ARGUMENTS, subtransform.line, newest, sounding & touched);
      store1(ARGUMENTS, channel, output, evaluate1(ARGUMENTS, channel, output, value));
    }
  }
  return true;
}

#define END_IF_REPAIRED(pass)                                                                      \
  if (is_repaired(ARGUMENTS, v, pass))                                                             \
    return;
#endif
