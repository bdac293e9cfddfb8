// The callbacks of a task's one or two transforms of `size` values: they run its stages.
//
// With BLUESTEIN, a transform is a convolution between two multiplications by a chirp, padded to
// SIZE values: at least twice `size`.

#if BLUESTEIN
// The first test is one that the compiler can often decide.
INLINE bool is_inside(PARAMETERS, idx i) { return i < SIZE / 2 && i < size; }

INLINE C into_transform(PARAMETERS, idx i, C value, bool const inverse)
{
  bool const inside = is_inside(ARGUMENTS, i);
  C const chirped = times(swapped_if(inverse, value), chirp[inside ? i : 0]);
  return inside ? chirped : 0;
}

INLINE C out_of_transform(PARAMETERS, idx i, C value, bool const inverse)
{
  return swapped_if(inverse, times(value.yx, chirp[i]));
}
#else
#define size SIZE
#define is_inside(arguments, i) true
#define into_transform(arguments, i, value, inverse) swapped_if(inverse, value)
#define out_of_transform(arguments, i, value, inverse) swapped_if(inverse, value)
#endif

// Outside the line, element 0 is read: that is cheaper than a branch.
INLINE idx clamped(PARAMETERS, idx i) { return is_inside(ARGUMENTS, i) ? i : 0; }

// The spectrum of a real line is stored up to half its size. The rest is the conjugate of that.
INLINE bool is_upper(PARAMETERS, idx i) { return i > size / 2; }
INLINE idx stored_bin(PARAMETERS, idx i) { return is_upper(ARGUMENTS, i) ? size - i : i; }

INLINE C stored_value(PARAMETERS, idx i, C value)
{
  return (C)(value.x, is_upper(ARGUMENTS, i) ? -value.y : value.y);
}

// Whether bin i stands for bin size - i as well, which is in a row that the pipeline leaves out.
INLINE bool stands_for_two(idx i) { return ROWS_KEPT < ROWS && 2 * (i % ROWS) % ROWS != 0; }

// Whether element i is the one that makes the stores for its place in the stage.
INLINE bool owns(PARAMETERS, idx i, bool const is_half_spectrum)
{
  return is_inside(ARGUMENTS, i) &&
         (!is_half_spectrum || !is_upper(ARGUMENTS, i) || stands_for_two(i));
}

#ifdef WITH_enter
typedef struct
{
  C value;
  Values0 values;
#if RUNS_STAGE_padding
  Values_padding padding;
#endif
} enter_step;

INLINE idx input_index(PARAMETERS, idx i)
{
  return REAL_INVERSE ? stored_bin(ARGUMENTS, clamped(ARGUMENTS, i)) : clamped(ARGUMENTS, i);
}

INLINE enter_step enter_read(PARAMETERS, Place at, C nothing)
{
  idx const i = input_index(ARGUMENTS, at.i);
  enter_step step;
#if RUNS_STAGE_padding
  step.values = evaluate0(ARGUMENTS, at.line, min(i, padding_start - 1));
  step.padding = evaluate_padding(ARGUMENTS, at.line, max(i - padding_start, (idx)0));
  if (i >= padding_start)
    step.values.feed = step.padding.feed;
#else
  step.values = evaluate0(ARGUMENTS, at.line, i);
#endif
#if REAL_FORWARD
  C value = (C)(step.values.feed, 0);
#else
  C value = step.values.feed;
#endif
#if REAL_INVERSE
  value = stored_value(ARGUMENTS, at.i, stands_for_two(at.i) ? 2 * value : value);
  if (at.i == 0 || at.i == size - at.i)
    value.y = 0;
#endif
  step.value = into_transform(ARGUMENTS, at.i, value, INVERSE0);
  return step;
}

INLINE void enter_write(PARAMETERS, Place at, enter_step step)
{
  if (!owns(ARGUMENTS, at.i, REAL_INVERSE))
    return;
  idx const i = input_index(ARGUMENTS, at.i);
#if RUNS_STAGE_padding
  if (i >= padding_start)
    store_padding(ARGUMENTS, at.line, i - padding_start, step.padding);
  else
#endif
    store0(ARGUMENTS, at.line, i, step.values);
}
#endif

#ifdef WITH_between
typedef struct
{
  C value;
  Values1 values;
} between_step;

INLINE between_step between_read(PARAMETERS, Place at, C value)
{
  idx const i = clamped(ARGUMENTS, at.i);
  between_step step;
  step.values = evaluate1(ARGUMENTS, at.line, i, out_of_transform(ARGUMENTS, i, value, INVERSE0));
  step.value = into_transform(ARGUMENTS, at.i, step.values.feed, INVERSE1);
  return step;
}

INLINE void between_write(PARAMETERS, Place at, between_step step)
{
  if (is_inside(ARGUMENTS, at.i))
    store1(ARGUMENTS, at.line, at.i, step.values);
}
#endif

#ifdef WITH_leave
#if TRANSFORMS == 2
#define LAST_STAGE(name) name##2
#else
#define LAST_STAGE(name) name##1
#endif

// Where element i of the line is in the last stage.
INLINE idx output_index(PARAMETERS, idx i)
{
  idx const place = REAL_FORWARD ? stored_bin(ARGUMENTS, i) : i;
#if SKIPS
  return place - skipped;
#else
  return place;
#endif
}

INLINE bool is_output(PARAMETERS, idx i)
{
#if CROPS
  if (output_index(ARGUMENTS, i) >= kept || (SKIPS && output_index(ARGUMENTS, i) < 0))
    return false;
#endif
  return owns(ARGUMENTS, i, REAL_FORWARD);
}

typedef struct
{
  C value;
  LAST_STAGE(Values) values;
} leave_step;

INLINE leave_step leave_read(PARAMETERS, Place at, C value)
{
  idx i = clamped(ARGUMENTS, at.i);
  leave_step step;
  step.value = out_of_transform(ARGUMENTS, i, value, INVERSE1);
#if REAL_FORWARD
  step.value = stored_value(ARGUMENTS, i, step.value);
#endif
  if (!is_output(ARGUMENTS, at.i))
    return step;
  i = output_index(ARGUMENTS, i);
#if REAL_INVERSE
  step.values = LAST_STAGE(evaluate)(ARGUMENTS, at.line, i, step.value.x);
#else
  step.values = LAST_STAGE(evaluate)(ARGUMENTS, at.line, i, step.value);
#endif
  return step;
}

INLINE void leave_write(PARAMETERS, Place at, leave_step step)
{
  if (is_output(ARGUMENTS, at.i))
    LAST_STAGE(store)(ARGUMENTS, at.line, output_index(ARGUMENTS, at.i), step.values);
}
#endif
