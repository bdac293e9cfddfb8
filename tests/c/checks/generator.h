/* The portable generator, from the standard's chapter on random numbers. */
#ifndef GENERATOR_H
#define GENERATOR_H

#include <stdint.h>

/* The standard also nudges `second` after each 2^32 draws, which no check reaches. */
typedef struct
{
  uint32_t first, second, addend;
} Generator;

static inline int is_prime(uint32_t number)
{
  uint32_t divisor = 2;
  while (number % divisor != 0)
    ++divisor;
  return divisor == number;
}

/* Where the first sequence is after so many steps: x -> a x + c, composed by halves. */
static inline uint32_t skipped(uint32_t x, uint32_t a, uint32_t c, uint32_t steps)
{
  return steps == 0 ? x : skipped(steps % 2 ? a * x + c : x, a * a, a * c + c, steps / 2);
}

static inline Generator generator(uint32_t seed, uint32_t streams, uint32_t id)
{
  Generator g = {skipped(seed, 1664525, 1013904223, UINT32_MAX / streams * (id - 1)), 1, 2};
  for (uint32_t found = 0; found != id;)
    found += (uint32_t)is_prime(++g.addend);
  return g;
}

static inline double uniform(Generator* g, int in_double)
{
  g->first = 1664525 * g->first + 1013904223;
  g->second = 69069 * g->second + g->addend;
  uint32_t const bits = g->first - g->second;
  return in_double ? ldexp(bits + 0.5, -32) : ldexp(bits >> 8 | 1, -24);
}

static inline double sum_of_uniforms(Generator* g, int in_double, int count)
{
  double sum = 0;
  for (int k = 0; k != count; ++k)
    sum += uniform(g, in_double);
  return sum;
}

static inline Value next_uniform(Generator* g, int in_double, int is_complex)
{
  double const real = uniform(g, in_double);
  return is_complex ? real + I * uniform(g, in_double) : real;
}

static inline Value next_normal(Generator* g, int in_double, int is_complex)
{
  if (!is_complex)
    return 6 - sum_of_uniforms(g, in_double, 12);
  double const t1 = sum_of_uniforms(g, in_double, 3);
  double const t2 = sum_of_uniforms(g, in_double, 3);
  return 3 - (t1 + t2) + I * (t1 - t2);
}

#endif
