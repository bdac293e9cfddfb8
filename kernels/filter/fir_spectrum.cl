// The callbacks that turn a filter's taps into the `spectrum` of kernels/fft/callback.cl. They also
// clear the `findings` of kernels/filter/outliers.cl, for which there may be more lines than one.

typedef struct
{
  C value;
} taps_step, spectrum_step;

INLINE taps_step taps_read(PARAMETERS, Place at, C nothing)
{
  taps_step step = {(C)0};
  if (at.i <= order)
#if COMPLEX
    step.value = taps[at.i];
#else
    step.value.x = taps[at.i];
#endif
  return step;
}

INLINE void taps_write(PARAMETERS, Place at, taps_step step) {}

INLINE spectrum_step spectrum_read(PARAMETERS, Place at, C value)
{
  spectrum_step const step = {value * ((R)1 / SIZE)};
  return step;
}

INLINE void spectrum_write(PARAMETERS, Place at, spectrum_step step)
{
  if (at.line == 0)
    spectrum[at.i] = step.value;
  idx const guarded = at.line * CLEARED_BY_LINE + at.i;
  if (at.i < CLEARED_BY_LINE && guarded < guarded_lines)
    ((__global uint8*)findings)[guarded] = 0;
}
