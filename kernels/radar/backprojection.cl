// See primitive::Backprojection. A group takes a tile of the image, and each item RUN pixels of a
// row.
//
// At orbital range a phase needs some 45 bits, and most GPUs are slow in double. But across a tile
// the range is nearly linear in the pixel's row and column. So for each pulse, one item works out
// that linear part in double, and turns it into whole numbers that wrap exactly as a phase and a
// bin do. Only the curvature of the wavefront is left, which is small enough for float.

DEFINE_MULTIPLY_ADD(C)

#define ROWS (GROUP_SIZE / ITEMS_ACROSS)
#define COLUMNS (ITEMS_ACROSS * RUN)

// A float of this size has no fraction, and its low bits hold the whole number.
#define ROUNDER 0x1.8p23f
// In turns. Beyond this, the curvature would lose too many digits in float.
#define MOST_CURVATURE 16

// Each has a value at a centre, then its steps for a row and for a column.
typedef struct
{
  // The range is 0 if the wavefront is too curved.
  float3 range;
  // In 2^-32 turns.
  uint3 phase;
  uint3 bin;
  // The rest of the bin, less one half.
  float3 fraction;
} Pulse;

// In this order, an item's pixels share the first step.
#define STEPPED(first, linear, down, across) ((first) + (down) * (linear).y + (across) * (linear).z)
#define LINEAR(linear, down, across) STEPPED((linear).x, linear, down, across)

INLINE double3 offset_of(PARAMETERS, double down, double across)
{
  return down * (double3)(grid1_0, grid1_1, grid1_2) +
         across * (double3)(grid2_0, grid2_1, grid2_2);
}

INLINE uint3 low_bits(double3 whole) { return convert_uint3(as_ulong3(convert_long3_sat(whole))); }

// For pixels within `reach` metres of that one.
INLINE Pulse pulse_around(PARAMETERS, idx pulse, idx row, idx column, double reach)
{
  double4 const position = vload4(pulse, antenna);
  double3 const sight =
      (double3)(grid0_0, grid0_1, grid0_2) - position.xyz + offset_of(ARGUMENTS, row, column);
  double const range = sqrt(dot(sight, sight));
  double3 const direction = range == 0 ? sight : sight / range;
  double3 const path = (double3)(range - position.w, dot(direction, offset_of(ARGUMENTS, 1, 0)),
                                 dot(direction, offset_of(ARGUMENTS, 0, 1)));
  double3 const turns = path * turns_per_metre;
  double3 const bins = path * bins_per_metre - (double3)(0.5, 0, 0);
  double const finest = fmax(fabs(turns_per_metre), fabs(bins_per_metre) / 8);
  bool const is_flat = 2 * reach < range && reach * reach * finest < 2 * MOST_CURVATURE * range;

  Pulse const result = {convert_float3((double3)(is_flat ? range : 0, path.yz)),
                        low_bits(rint((turns - rint(turns)) * 0x1p32)), low_bits(rint(bins)),
                        convert_float3(bins - rint(bins))};
  return result;
}

// How much farther the pixel is than the linear part says. `square` is its distance from the
// centre, squared.
INLINE float curvature(float3 range, float down, float across, float square)
{
  float const nearer = STEPPED(0, range, down, across);
  float const along = range.x + nearer;
  float const aside = square - nearer * nearer;
#if NATIVE && defined(__NV_CL_C_VERSION)
  // The native functions would spend as long again on denormals.
  float root;
  float inverse;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(along * along + aside));
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(along + root));
  return aside * inverse;
#else
  return aside / (along + sqrt(along * along + aside));
#endif
}

// `place` is from -1/2 to 1/2, between the two middle samples.
INLINE C interpolate(__global C const* samples, float place)
{
  float const f = 0.5f + place;
  float const g = 0.5f - place;
#if TAPS == 2
  return g * samples[0] + f * samples[1];
#else
  return g * g * g * samples[0] + (4 + f * f * (3 * f - 6)) * samples[1] +
         (4 + g * g * (3 * g - 6)) * samples[2] + f * f * f * samples[3];
#endif
}

INLINE C phasor(PARAMETERS, int phase, float farther)
{
#if NATIVE
  float const angle = phase * (0x1p-31f * M_PI_F) + farther * (float)(2 * M_PI * turns_per_metre);
  return (C)(native_cos(angle), native_sin(angle));
#else
  float const half_turns = phase * 0x1p-31f + farther * (float)(2 * turns_per_metre);
  return (C)(cospi(half_turns), sinpi(half_turns));
#endif
}

INLINE C add_echo(PARAMETERS, C sum, idx number, Pulse pulse, int down, int across, float farther)
{
  float const place = LINEAR(pulse.fraction, down, across) + farther * (float)bins_per_metre;
  float const rounded = place + ROUNDER;
  int const bin = (LINEAR(pulse.bin, down, across) + as_uint(rounded)) & (uint)last_bin;
  C const echo = interpolate(profiles + (number * pitch + bin), place - (rounded - ROUNDER));
  return multiply_add(phasor(ARGUMENTS, as_int(LINEAR(pulse.phase, down, across)), farther), echo,
                      sum);
}

// Inlined, it would take registers from the usual loop.
static __attribute__((noinline)) C add_curved_echo(PARAMETERS, C sum, idx number, idx row,
                                                   idx column)
{
  return add_echo(ARGUMENTS, sum, number, pulse_around(ARGUMENTS, number, row, column, 0), 0, 0, 0);
}

KERNEL backprojection(PARAMETERS)
{
  __local Pulse shared[GROUP_SIZE];
  __local int are_curved;
  int const item = get_local_id(0);
  idx const middle_row = get_group_id(0) / tiles_across * ROWS + ROWS / 2;
  idx const middle_column = get_group_id(0) % tiles_across * COLUMNS + COLUMNS / 2;
  double const reach = fmax(length(offset_of(ARGUMENTS, ROWS / 2, COLUMNS / 2)),
                            length(offset_of(ARGUMENTS, ROWS / 2, -COLUMNS / 2)));

  // Neighbouring items take a compact patch, whose samples are in few banks of the cache.
  int const down = item / ITEMS_ACROSS - ROWS / 2;
#define ACROSS(k) (item % ITEMS_ACROSS + (k) * ITEMS_ACROSS - COLUMNS / 2)
  float squares[RUN];
  C sums[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
  {
    double3 const offset = offset_of(ARGUMENTS, down, ACROSS(k));
    squares[k] = dot(offset, offset);
    sums[k] = 0;
  }

  for (idx first = 0; first < pulses; first += GROUP_SIZE)
  {
    Pulse const own =
        pulse_around(ARGUMENTS, min(first + item, pulses - 1), middle_row, middle_column, reach);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[item] = own;
    if (item == 0)
      are_curved = false;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own.range.x == 0)
      atomic_or(&are_curved, true);
    barrier(CLK_LOCAL_MEM_FENCE);

    idx const end = min(first + GROUP_SIZE, pulses);
    if (are_curved)
      for (idx number = first; number < end; ++number)
#pragma unroll
        for (int k = 0; k < RUN; ++k)
          sums[k] = add_curved_echo(ARGUMENTS, sums[k], number, middle_row + down,
                                    middle_column + ACROSS(k));
    else
#pragma unroll 1
      for (idx number = first; number < end; ++number)
      {
        Pulse const pulse = shared[number - first];
#pragma unroll
        for (int k = 0; k < RUN; ++k)
          sums[k] = add_echo(ARGUMENTS, sums[k], number, pulse, down, ACROSS(k),
                             curvature(pulse.range, down, ACROSS(k), squares[k]));
      }
  }

  idx const row = middle_row + down;
#pragma unroll
  for (int k = 0; k < RUN; ++k)
  {
    idx const column = middle_column + ACROSS(k);
    if (row < rows && column < columns)
      store1(ARGUMENTS, row, column, evaluate1(ARGUMENTS, row, column, sums[k]));
  }
}
