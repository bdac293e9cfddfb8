// The value of a line of `source` at a place between its samples: linear if RADIUS is 1, and
// otherwise by a sinc under a Blackman window.

#if DOUBLE_PLACES
typedef double Place;
#else
typedef float Place;
#endif

INLINE T sample_at(PARAMETERS, idx line_start, idx i)
{
  idx const nearest = clamp(i, (idx)0, samples - 1);
  T const value = source[line_start + nearest * step];
  return i == nearest ? value : (T)0;
}

INLINE T look_up(PARAMETERS, Values0 wanted)
{
  Place const place = wanted.feed;
  idx const start = wanted.position;
  // With some slack, because the bound may round.
  if (!(place > -RADIUS && place < (Place)(samples + RADIUS) * 1.001f))
    return isnan(place) ? (T)place : (T)0;
  idx const below = (idx)floor(place);
  // In the wider of the two types, because below zero it is not exact.
  R const fraction = place - (R)0 - floor(place);
  // Rounding makes the fraction 1 for a place just below a sample.
  if (fraction == 0 || fraction == 1)
    return sample_at(ARGUMENTS, start, below + (fraction == 1));

#if RADIUS == 1
  return (1 - fraction) * sample_at(ARGUMENTS, start, below) +
         fraction * sample_at(ARGUMENTS, start, below + 1);
#else
  R const sine = sinpi(fraction) * LITERAL(0.3183098861837906715);
  T sum = 0;
#pragma unroll 1
  for (int j = 1 - RADIUS; j <= RADIUS; ++j)
  {
    R const distance = fraction - j;
    R const cosine = cospi(distance * ((R)1 / RADIUS));
    R const blackman = LITERAL(0.34) + cosine * (LITERAL(0.5) + LITERAL(0.16) * cosine);
    sum +=
        (j % 2 == 0 ? sine : -sine) / distance * blackman * sample_at(ARGUMENTS, start, below + j);
  }
  return sum;
#endif
}
