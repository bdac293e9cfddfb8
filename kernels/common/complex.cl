// Complex functions, once for each precision: R is the real type and C its vector of two.

// Smith's method, which never squares the divisor.
INLINE C FN(divide, R)(C a, C b)
{
  if (fabs(b.x) < fabs(b.y))
  {
    a = (C)(a.y, -a.x);
    b = (C)(b.y, -b.x);
  }
  // Halving a large operand keeps its sums from overflowing.
  R const of_a = fabs(a.x) + fabs(a.y) > 0x1p100f ? 0.5f : 1;
  R const of_b = fabs(b.x) > 0x1p100f ? 0.5f : 1;
  a *= of_a;
  b *= of_b;
  R const ratio = b.y / b.x;
  return (C)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio) * (of_b / of_a);
}

// The steps of square_root on the host.
INLINE C FN(sqrt, R)(C a)
{
  R const x = fabs(a.x);
  R const y = fabs(a.y);
  if (isinf(y) || (x == 0 && y == 0))
    return (C)(y, a.y);
  R const most = x > y ? x : y;
  R const ratio = (x > y ? y : x) / most;
  R const mean = ((x > y ? 1 : ratio) + sqrt(1 + ratio * ratio)) / 2;
  R const scale = most < 1 ? 0x1p30f : 0.5f;
  R const larger = sqrt(most * (scale * scale) * mean) / scale;
  R const smaller = y / (2 * larger);
  return a.x >= 0 ? (C)(larger, copysign(smaller, a.y)) : (C)(smaller, copysign(larger, a.y));
}

INLINE C FN(exp, R)(C a)
{
  R const size = exp(a.x);
  return (C)(size * cos(a.y), a.y == 0 ? a.y : size * sin(a.y));
}

INLINE C FN(log, R)(C a) { return (C)(log(hypot(a.x, a.y)), atan2(a.y, a.x)); }

INLINE C FN(pow, R)(C a, C b)
{
  if (a.x == 0 && a.y == 0)
    return (C)(b.x == 0 && b.y == 0 ? 1 : 0, 0);
  C const logarithm = FN(log, R)(a);
  return FN(exp, R)(logarithm * b.x + (C)(-logarithm.y, logarithm.x) * b.y);
}

// Kahan's form, which neither overflows nor cancels.
INLINE C FN(tanh, R)(C a)
{
  if (fabs(a.x) > 20)
    return (C)(copysign((R)1, a.x), 2 * sin(2 * a.y) * exp(-2 * fabs(a.x)));
  R const t = tan(a.y);
  R const s = sinh(a.x);
  R const beta = 1 + t * t;
  return (C)(beta * s * cosh(a.x), t) / (1 + beta * s * s);
}
