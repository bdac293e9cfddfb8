// The input of a FIR filter: `length` values of pass 0, after the history and between zeros.
// Several items may read a value, but one owns it and makes its stores.
//
// Inputs from 0 up to `interior_end` need no checks. `at_edge` is a constant that asks for them.

#if COMPLEX
typedef C Sample;
#else
typedef R Sample;
#endif

DEFINE_MULTIPLY_ADD(Sample)

#if RUNS_PASS0
typedef struct
{
  Sample value;
  Values0 values;
} Input;

INLINE Input read_input(PARAMETERS, idx i, bool const at_edge)
{
  Input input;
  input.value = 0;
  if (!at_edge || (i >= 0 && i < length))
  {
    input.values = evaluate0(ARGUMENTS, 0, i);
    input.value = input.values.feed;
  }
#if STREAMING
  else if (i < 0 && i >= -order && primed)
    input.value = history[order + i];
#endif
  return input;
}

// An input shorter than the history leaves some of the old history in it, so that has owners too.
INLINE void own_input(PARAMETERS, idx i, Input input, bool const at_edge)
{
#if STREAMING
  if (!at_edge || (i >= 0 && i < length))
    store0(ARGUMENTS, 0, i, input.values);
  if (at_edge && i >= length - order && i < length)
    next_history[i - (length - order)] = input.value;
#endif
}
#endif
