// The sum of the earlier items' values; `total` receives that of all. `shared` has room for two
// values of each item. Every item must call this, with a barrier before it calls it again.
INLINE uint sum_before(uint value, __local uint* shared, uint* total)
{
  int const item = get_local_id(0);
  uint sum = value;
  int side = 0;
  shared[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int reach = 1; reach < GROUP_SIZE; reach *= 4)
  {
#pragma unroll
    for (int k = 1; k < 4; ++k)
      if (item >= k * reach)
        sum += shared[side + item - k * reach];
    side = GROUP_SIZE - side;
    shared[side + item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  *total = shared[side + GROUP_SIZE - 1];
  return sum - value;
}
