// The callbacks that turn the taps of `spectra` filters into as many lines of `spectrum`. They also
// clear the `findings` of kernels/filter/outliers.cl, for which there may be more lines.

typedef struct
{
  C value;
} taps_step, spectrum_step;

INLINE taps_step taps_read(PARAMETERS, Place at, C nothing)
{
  taps_step step = {(C)0};
  if (at.i <= order && at.line < spectra)
#if COMPLEX
    step.value = taps[at.line * (order + 1) + at.i];
#else
    step.value.x = taps[at.line * (order + 1) + at.i];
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
  if (at.line < spectra)
    spectrum[at.line * SIZE + at.i] = step.value;
  idx const guarded = at.line * CLEARED_BY_LINE + at.i;
  if (at.i < CLEARED_BY_LINE && guarded < guarded_lines)
    ((__global uint8*)findings)[guarded] = 0;
}
