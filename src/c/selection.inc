// The functions of selection.cpp for one value type.

#define EXTREMUM(name, function)                                                                   \
  REAL VSIP_R(name)(VECTOR a, vsip_scalar_vi * index)                                              \
  {                                                                                                \
    OR_ABORT(located(index, [&](Index<1>& where) { return function(in(a), where); }));             \
  }

#if VSIP_IMPL_NUMBER

void VSIP_D(vgather)(VECTOR a, vsip_vview_vi const* list, VECTOR r)
{
  OR_ABORT(store(gather(in(a), as_indices(list)), r));
}

void VSIP_D(vscatter)(VECTOR a, VECTOR r, vsip_vview_vi const* list)
{
  OR_ABORT(scatter(in(a), as_indices(list), out(r)));
}

#endif
#if VSIP_IMPL_INTEGER || VSIP_IMPL_REAL

void VSIP_D(vclip)(VECTOR a, SCALAR low, SCALAR high, SCALAR low_value, SCALAR high_value, VECTOR r)
{
  OR_ABORT(store(clip(in(a), low, high, low_value, high_value), r));
}

void VSIP_D(vinvclip)(VECTOR a, SCALAR low, SCALAR middle, SCALAR high, SCALAR low_value,
                      SCALAR high_value, VECTOR r)
{
  OR_ABORT(store(invclip(in(a), low, middle, high, low_value, high_value), r));
}

#endif
#if VSIP_IMPL_FLOATING

void VSIP_D(vswap)(VECTOR a, VECTOR b) { OR_ABORT(vsip::swap(out(a), out(b))); }

#endif
#if VSIP_IMPL_REAL

OF_TWO(VSIP_D(vmax), max, VECTOR, VECTOR, VECTOR)
OF_TWO(VSIP_D(vmin), min, VECTOR, VECTOR, VECTOR)
OF_TWO(VSIP_D(vmaxmg), maxmg, VECTOR, VECTOR, VECTOR)
OF_TWO(VSIP_D(vminmg), minmg, VECTOR, VECTOR, VECTOR)
EXTREMUM(vmaxval, maxval)
EXTREMUM(vminval, minval)
EXTREMUM(vmaxmgval, maxmgval)
EXTREMUM(vminmgval, minmgval)

#endif
#if VSIP_IMPL_COMPLEX

OF_TWO(VSIP_R(vcmaxmgsq), maxmgsq, VECTOR, VECTOR, REAL_VECTOR)
OF_TWO(VSIP_R(vcminmgsq), minmgsq, VECTOR, VECTOR, REAL_VECTOR)
EXTREMUM(vcmaxmgsqval, maxmgsqval)
EXTREMUM(vcminmgsqval, minmgsqval)

#endif

#undef EXTREMUM
