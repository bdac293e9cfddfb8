// The four steps of primitive::Clustering, with an item for each point that looks at all the
// others.
//
// The core points form trees in `parents`. A parent is never later than its child, so a cluster's
// root is its first core point, in whatever order the items run.

INLINE bool are_near(PARAMETERS, idx a, idx b)
{
#pragma OPENCL FP_CONTRACT OFF
  T sum = 0;
  for (idx d = 0; d < coordinates; ++d)
  {
    __global T const* const column = points + origin + d * coordinate_step;
    T const difference = column[a * point_step] - column[b * point_step];
    sum += difference * difference;
  }
  return sum <= square_radius;
}

#if STEP == 0

INLINE void take_step(PARAMETERS, int point)
{
  idx near = 0;
  for (int other = 0; other < count && near < least_points; ++other)
    near += are_near(ARGUMENTS, point, other);
  is_core[point] = near == least_points;
  parents[point] = point;
}

#elif STEP == 1

// While other items join trees. On its way it hangs each point from its grandparent.
INLINE int root_of(PARAMETERS, int point)
{
  int parent = atomic_or(parents + point, 0);
  while (parent != point)
  {
    int const next = atomic_or(parents + parent, 0);
    atomic_min(parents + point, next);
    point = parent;
    parent = next;
  }
  return point;
}

// Returns the root of both. A root that has just got a parent makes the exchange fail.
INLINE int join(PARAMETERS, int a, int b)
{
  while (a != b)
  {
    int const later = max(a, b);
    a = min(a, b);
    b = atomic_cmpxchg(parents + later, later, a) == later ? a : root_of(ARGUMENTS, later);
  }
  return a;
}

INLINE void take_step(PARAMETERS, int point)
{
  int root = point;
  for (int other = 0; is_core[point] && other < point; ++other)
    if (is_core[other] && are_near(ARGUMENTS, point, other))
      root = join(ARGUMENTS, root, root_of(ARGUMENTS, other));
}

#elif STEP == 2

INLINE int root_of(PARAMETERS, int point)
{
  while (parents[point] != point)
    point = parents[point];
  return point;
}

INLINE void take_step(PARAMETERS, int point)
{
  int root = is_core[point] ? root_of(ARGUMENTS, point) : count;
  for (int other = 0; !is_core[point] && other < count; ++other)
    if (is_core[other] && are_near(ARGUMENTS, point, other))
      root = min(root, root_of(ARGUMENTS, other));
  roots[point] = root < count ? root : -1;
}

#else

INLINE void take_step(PARAMETERS, int point)
{
  int const root = roots[point];
  int label = root < 0 ? -1 : 0;
  for (int other = 0; other < root; ++other)
    label += roots[other] == other;
  store1(ARGUMENTS, 0, point, evaluate1(ARGUMENTS, 0, point, label));
}

#endif

KERNEL clustering(PARAMETERS)
{
  if (get_global_id(0) < count)
    take_step(ARGUMENTS, get_global_id(0));
}
