// The callbacks of a long FIR filter. Each segment of SIZE inputs is convolved circularly, and all
// but its first `overlap` results are outputs. A line is one complex segment, or two real ones
// of the same channel, so that no channel's rounding errors reach another.
// kernels/filter/outliers.cl guards the outputs within a channel.

#define SEGMENTS (COMPLEX ? 1 : 2)

INLINE idx input_at(PARAMETERS, Place at, int segment)
{
  return (STREAMING ? 0 : phase) + (PART_OF(at.line) * SEGMENTS + segment) * (SIZE - overlap) -
         overlap + at.i;
}

INLINE bool is_at_edge(PARAMETERS, idx line)
{
  Place const start = {line, 0};
  return input_at(ARGUMENTS, start, 0) < 0 ||
         input_at(ARGUMENTS, start, SEGMENTS - 1) + SIZE > interior_end;
}

#if COMPLEX
#define SEGMENT(value, segment) value
#define is_all_nan(sample) (isnan(sample.x) && isnan(sample.y))
#else
#define SEGMENT(value, segment) (segment == 0 ? value.x : value.y)
#define is_all_nan(sample) isnan(sample)
#endif

#ifdef WITH_enter
typedef struct
{
  C value;
  Input inputs[SEGMENTS];
} enter_step;

INLINE enter_step enter_read(PARAMETERS, Place at, C nothing)
{
  enter_step step;
  step.inputs[0] =
      read_input(ARGUMENTS, CHANNEL_OF(at.line), input_at(ARGUMENTS, at, 0), at.at_edge);
#if COMPLEX
  step.value = step.inputs[0].value;
#else
  step.inputs[1] =
      read_input(ARGUMENTS, CHANNEL_OF(at.line), input_at(ARGUMENTS, at, 1), at.at_edge);
  step.value = (C)(step.inputs[0].value, step.inputs[1].value);
#endif
  return step;
}

INLINE void enter_write(PARAMETERS, Place at, enter_step step)
{
#pragma unroll
  for (int segment = 0; segment < SEGMENTS; ++segment)
    if (at.i >= overlap || (at.at_edge && PART_OF(at.line) == 0 && segment == 0))
      own_input(ARGUMENTS, CHANNEL_OF(at.line), input_at(ARGUMENTS, at, segment),
                step.inputs[segment], at.at_edge);
}
#endif

#ifdef WITH_filter_channel
// As `filter` in kernels/fft/callback.cl, with the channel's own spectrum.
typedef struct
{
  C value;
} filter_channel_step;

INLINE filter_channel_step filter_channel_read(PARAMETERS, Place at, C value)
{
  filter_channel_step const step = {
      times(value, spectrum[FILTER_OF(CHANNEL_OF(at.line)) * SIZE + at.i]).yx};
  return step;
}

INLINE void filter_channel_write(PARAMETERS, Place at, filter_channel_step step) {}
#endif

#ifdef WITH_leave
// Whether the result is an output, and which.
INLINE bool find_output(PARAMETERS, Place at, int segment, idx* k)
{
  idx const past_phase = input_at(ARGUMENTS, at, segment) - phase;
  *k = past_phase / DECIMATION;
  return at.i >= overlap && past_phase % DECIMATION == 0 &&
         (!at.at_edge || (past_phase >= 0 && *k < outputs));
}

typedef struct
{
  C value;
  Values1 values[SEGMENTS];
} leave_step;

INLINE leave_step leave_read(PARAMETERS, Place at, C value)
{
  leave_step step;
  step.value = value.yx;
  idx k;
#pragma unroll
  for (int segment = 0; segment < SEGMENTS; ++segment)
    if (find_output(ARGUMENTS, at, segment, &k))
      step.values[segment] =
          evaluate1(ARGUMENTS, CHANNEL_OF(at.line), k, SEGMENT(step.value, segment));
  return step;
}

INLINE void leave_write(PARAMETERS, Place at, leave_step step)
{
  idx k;
#pragma unroll
  for (int segment = 0; segment < SEGMENTS; ++segment)
    if (find_output(ARGUMENTS, at, segment, &k))
      store1(ARGUMENTS, CHANNEL_OF(at.line), k, step.values[segment]);
}
#endif
