/* Reference values for windows and filters, from the standard's formulas. */
#ifndef FORMULAS_H
#define FORMULAS_H

static inline double hanning(vsip_length length, vsip_index k)
{
  return (1 - cos(2 * VSIP_PI * (double)(k + 1) / (double)(length + 1))) / 2;
}

/* The standard has no window of length 1. Ours is the peak. */
static inline double blackman(vsip_length length, vsip_index k)
{
  if (length == 1)
    return 1;
  double const angle = 2 * VSIP_PI * (double)k / (double)(length - 1);
  return 0.42 - 0.5 * cos(angle) + 0.08 * cos(2 * angle);
}

static inline double bessel_i0(double x)
{
  double sum = 0;
  for (int p = 0; p != 40; ++p)
    sum += pow(pow(x / 2, p) / tgamma(p + 1), 2);
  return sum;
}

static inline double kaiser(vsip_length length, double beta, vsip_index k)
{
  double const x = length == 1 ? 0 : 2 * (double)k / (double)(length - 1) - 1;
  return bessel_i0(beta * sqrt(1 - x * x)) / bessel_i0(beta);
}

/* The spectrum is the Chebyshev polynomial of order length - 1, whose side lobes all reach 1. */
static inline double unscaled_chebyshev(vsip_length length, double ripple, vsip_index k)
{
  double const order = (double)(length - 1);
  double const peak = cosh(acosh(1 + pow(10, ripple / 20)) / order);
  double sum = 0;
  for (vsip_index bin = 0; bin != length; ++bin)
  {
    double const angle = VSIP_PI * (double)bin / (double)length;
    sum += creal(ccos(order * cacos(peak * cos(angle)))) * cos(angle * (2 * (double)k - order));
  }
  return sum;
}

static inline double chebyshev(vsip_length length, double ripple, vsip_index k)
{
  if (length == 1)
    return 1;
  return unscaled_chebyshev(length, ripple, k) / unscaled_chebyshev(length, ripple, length / 2);
}

static vsip_symmetry const symmetries[] = {VSIP_NONSYM, VSIP_SYM_EVEN_LEN_ODD,
                                           VSIP_SYM_EVEN_LEN_EVEN};
static vsip_support_region const supports[] = {VSIP_SUPPORT_FULL, VSIP_SUPPORT_SAME,
                                               VSIP_SUPPORT_MIN};

static inline vsip_length whole_length(vsip_length given, vsip_symmetry symmetry)
{
  return symmetry == VSIP_NONSYM ? given : 2 * given - (symmetry == VSIP_SYM_EVEN_LEN_ODD);
}

static inline vsip_length output_length(vsip_support_region support, vsip_length taps,
                                        vsip_length length, vsip_length decimation)
{
  if (support == VSIP_SUPPORT_FULL)
    return (length + taps - 2) / decimation + 1;
  vsip_length const same = (length - 1) / decimation + 1;
  return support == VSIP_SUPPORT_SAME ? same : same - (taps - 1) / decimation;
}

/* How far a convolution is ahead of its input. A correlation is behind, with the ends exchanged. */
static inline vsip_length lead(vsip_support_region support, vsip_support_region least,
                               vsip_length taps)
{
  return support == VSIP_SUPPORT_SAME ? taps / 2 : support == least ? 0 : taps - 1;
}

#endif
