// The functions of filters.cpp for one value type.

#if VSIP_IMPL_FLOATING

struct VSIP_D(firobject) : Handle<Kind::filter, With_attributes<Fir_filter, VSIP_D(fir_attr)>>
{};

VSIP_D(fir)* VSIP_D(fir_create)(VECTOR kernel, vsip_symmetry symmetry, vsip_length input_length,
                                vsip_length decimation, vsip_obj_state state, vsip_length,
                                vsip_alg_hint hint)
{
  OR_NULL(create_filter<VSIP_D(fir)>(kernel, symmetry, input_length, decimation, state, hint));
}

int VSIP_D(firflt)(VSIP_D(fir)* filter, VECTOR x, VECTOR y)
{
  OR_ABORT(
      run_filter(state_of(filter).worker, state_of(x).borrow().term, state_of(y).borrow().term));
}

void VSIP_D(fir_reset)(VSIP_D(fir)* filter) { OR_ABORT(state_of(filter).worker.reset()); }

ATTRIBUTES_AND_END(fir, fir)

struct VSIP_D(corr1dobject)
  : Handle<Kind::correlation, With_attributes<Correlator<1, Value_of<SCALAR>>, VSIP_D(corr1d_attr)>>
{};

VSIP_D(corr1d)* VSIP_D(corr1d_create)(vsip_length reference_length, vsip_length input_length,
                                      vsip_support_region support, vsip_length, vsip_alg_hint hint)
{
  OR_NULL(create_correlation<VSIP_D(corr1d), Value_of<SCALAR>>(reference_length, input_length,
                                                               support, hint));
}

void VSIP_D(correlate1d)(VSIP_D(corr1d) const* object, vsip_bias bias, VECTOR reference, VECTOR x,
                         VECTOR y)
{
  OR_ABORT(void(state_of(object).worker(meaning(bias), in(reference), in(x), out(y))));
}

ATTRIBUTES_AND_END(corr1d, corr1d)

#endif
#if VSIP_IMPL_REAL

struct VSIP_D(conv1dobject)
  : Handle<Kind::convolution, With_attributes<Convolver<1, SCALAR>, VSIP_D(conv1d_attr)>>
{};

VSIP_D(conv1d)* VSIP_D(conv1d_create)(VECTOR kernel, vsip_symmetry symmetry,
                                      vsip_length input_length, vsip_length decimation,
                                      vsip_support_region support, vsip_length, vsip_alg_hint hint)
{
  OR_NULL(create_convolution<VSIP_D(conv1d)>(kernel, symmetry, input_length, decimation, support,
                                             hint));
}

void VSIP_D(convolve1d)(VSIP_D(conv1d) const* object, VECTOR x, VECTOR y)
{
  OR_ABORT(void(state_of(object).worker(in(x), out(y))));
}

ATTRIBUTES_AND_END(conv1d, conv1d)

#endif
