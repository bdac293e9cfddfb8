// The input of a FIR filter: in each channel, `length` values of stage 0, after its history and
// between zeros. Several items may read a value, but one owns it and makes its stores.
//
// Inputs from 0 up to `interior_end` need no checks. `at_edge` is a constant that asks for them.

#if COMPLEX
typedef C Sample;
#else
typedef R Sample;
#endif

DEFINE_MULTIPLY_ADD(Sample)

// A channel's work is in `parts`, and the parts of all channels are numbered so that neighbours lie
// together in memory.
#if RANK == 1
#define CHANNEL_OF(number) 0
#define PART_OF(number) (number)
#elif ACROSS
#define CHANNEL_OF(number) ((number) % channels)
#define PART_OF(number) ((number) / channels)
#else
#define CHANNEL_OF(number) ((number) / parts)
#define PART_OF(number) ((number) % parts)
#endif

#define FILTER_OF(channel) (TAPS_BY_LINE ? (channel) : 0)

#if RUNS_STAGE0
typedef struct
{
  Sample value;
  Values0 values;
} Input;

INLINE Input read_input(PARAMETERS, idx channel, idx i, bool const at_edge)
{
  Input input;
  input.value = 0;
  if (!at_edge || (i >= 0 && i < length))
  {
    input.values = evaluate0(ARGUMENTS, channel, i);
    input.value = input.values.feed;
  }
#if STREAMING
  else if (i < 0 && i >= -order && primed)
    input.value = history[channel * order + order + i];
#endif
  return input;
}

// An input shorter than the history leaves some of the old history in it, so that has owners too.
INLINE void own_input(PARAMETERS, idx channel, idx i, Input input, bool const at_edge)
{
#if STREAMING
  if (!at_edge || (i >= 0 && i < length))
    store0(ARGUMENTS, channel, i, input.values);
  if (at_edge && i >= length - order && i < length)
    next_history[channel * order + (i - (length - order))] = input.value;
#endif
}
#endif
