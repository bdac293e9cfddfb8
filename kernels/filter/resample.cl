// A FIR filter whose input has INTERPOLATION - 1 zeros after each value, without the zeros.
//
// Output k falls at t = phase + k DECIMATION. Its newest input is t / INTERPOLATION, and it meets
// only every INTERPOLATIONth tap from t % INTERPOLATION on. A work-group makes TILE outputs of one
// channel, and brings their inputs to local memory a CHUNK at a time.

#define TILE (GROUP_SIZE * RUN)

INLINE idx time_of(PARAMETERS, idx output) { return phase + output * DECIMATION; }

// A long sum stays accurate if it is made in batches.
#define BATCH 64

typedef struct
{
  Sample total;
  Sample batch;
} Sum;

// Adds the output's terms among the inputs from `start` on. The oldest comes first, so no bit of
// the sum depends on where chunks or calls begin.
INLINE Sum add_chunk(PARAMETERS, Sum sum, idx channel, idx output, __local Sample const* chunk,
                     idx start)
{
  __global Sample const* const filter = taps + FILTER_OF(channel) * TAPS;
  idx const newest = time_of(ARGUMENTS, output) / INTERPOLATION - start;
  idx const branch = time_of(ARGUMENTS, output) % INTERPOLATION;
  idx const terms = (TAPS - branch + INTERPOLATION - 1) / INTERPOLATION;
  idx const last = max(newest - (CHUNK - 1), (idx)0);
  for (idx q = min(terms - 1, newest); q >= last;)
  {
    idx const last_of_batch = TAPS <= BATCH * INTERPOLATION ? 0 : q / BATCH * BATCH;
#pragma unroll 4
    for (; q >= max(last, last_of_batch); --q)
      sum.batch = multiply_add(filter[branch + q * INTERPOLATION], chunk[newest - q], sum.batch);
    if (q < last_of_batch)
    {
      sum.total += sum.batch;
      sum.batch = 0;
    }
  }
  return sum;
}

KERNEL resample(PARAMETERS)
{
  __local Sample chunk[CHUNK];
  int const item = get_local_id(0);
  idx const channel = CHANNEL_OF((idx)get_group_id(0));
  idx const part = PART_OF((idx)get_group_id(0));

  idx const first_owned = STORES_INPUT ? min(length - order, (idx)0) : length - order;
  for (idx i = first_owned + part * GROUP_SIZE + item; i < length; i += parts * GROUP_SIZE)
    own_input(ARGUMENTS, channel, i, read_input(ARGUMENTS, channel, i, true), true);

  Sum sums[RUN];
#pragma unroll
  for (int k = 0; k < RUN; ++k)
    sums[k].total = sums[k].batch = 0;

  idx const first = part * TILE;
  idx const oldest = time_of(ARGUMENTS, first) / INTERPOLATION - order;
  idx const newest =
      time_of(ARGUMENTS, clamp(outputs - 1, first, first + TILE - 1)) / INTERPOLATION;
  for (idx start = oldest; start <= newest; start += CHUNK)
  {
    for (int n = item; n < CHUNK && start + n <= newest; n += GROUP_SIZE)
      chunk[n] = read_input(ARGUMENTS, channel, start + n, true).value;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < RUN; ++k)
      if (first + item + k * GROUP_SIZE < outputs)
        sums[k] =
            add_chunk(ARGUMENTS, sums[k], channel, first + item + k * GROUP_SIZE, chunk, start);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (int k = 0; k < RUN; ++k)
  {
    idx const output = first + item + k * GROUP_SIZE;
    if (output < outputs)
      store1(ARGUMENTS, channel, output, evaluate1(ARGUMENTS, channel, output, sums[k].total));
  }
}
