// The signal-processing functions for one value type.

#define VECTOR VSIP_D(vview) const*
#define REAL VSIP_R(scalar)

#if VSIP_IMPL_FLOATING

void VSIP_D(vrandu)(vsip_randstate* generator, VECTOR r)
{
  OR_ABORT(state_of(generator).fill(state_of(r).term()));
}

struct VSIP_D(firobject) : Handle<Kind::filter, Fir_filter>
{};

VSIP_D(fir)* VSIP_D(fir_create)(VECTOR kernel, vsip_symmetry symmetry, vsip_length input_length,
                                vsip_length decimation, vsip_obj_state state, vsip_length,
                                vsip_alg_hint hint)
{
  OR_NULL(create_filter<VSIP_D(fir)>(kernel, symmetry, input_length, decimation, state, hint));
}

int VSIP_D(firflt)(VSIP_D(fir)* filter, VECTOR x, VECTOR y)
{
  OR_ABORT(run_filter(state_of(filter), state_of(x).term(), state_of(y).term()));
}

void VSIP_D(fir_reset)(VSIP_D(fir)* filter) { OR_ABORT(state_of(filter).reset()); }
int VSIP_D(fir_destroy)(VSIP_D(fir)* filter) { OR_ABORT(destroy(filter)); }

#endif
#if VSIP_IMPL_FLOATING && !VSIP_IMPL_COMPLEX

void VSIP_D(vhisto)(VECTOR x, REAL low, REAL high, vsip_hist_opt option, VECTOR histogram)
{
  OR_ABORT(count_into(x, low, high, option, histogram));
}

#endif
#if VSIP_IMPL_COMPLEX

#define FFT VSIP_R(fft)
#define FFTM VSIP_R(fftm)

struct VSIP_R(fftobject) : Handle<Kind::fft, Fft_plan>
{};

struct VSIP_R(fftmobject) : Handle<Kind::fft, Fft_plan>
{};

// A plan serves both in place and out of place.
#define COMPLEX_PLANS(place)                                                                       \
  FFT* VSIP_R(ccfft##place##_create)(vsip_length length, REAL scale, vsip_fft_dir direction,       \
                                     vsip_length, vsip_alg_hint)                                   \
  {                                                                                                \
    OR_NULL(create<FFT>(                                                                           \
        fft_plan<complex<REAL>, complex<REAL>>(Sizes<1>{length}, 0, direction, scale)));           \
  }                                                                                                \
  FFTM* VSIP_R(ccfftm##place##_create)(vsip_length rows, vsip_length columns, REAL scale,          \
                                       vsip_fft_dir direction, vsip_major major, vsip_length,      \
                                       vsip_alg_hint)                                              \
  {                                                                                                \
    OR_NULL(create<FFTM>(fft_plan<complex<REAL>, complex<REAL>>(                                   \
        Sizes<2>{rows, columns}, is_by_rows(major) ? 1 : 0, direction, scale)));                   \
  }

COMPLEX_PLANS(op)
COMPLEX_PLANS(ip)

FFT* VSIP_R(rcfftop_create)(vsip_length length, REAL scale, vsip_length, vsip_alg_hint)
{
  OR_NULL(create<FFT>(fft_plan<REAL, complex<REAL>>(Sizes<1>{length}, 0, VSIP_FFT_FWD, scale)));
}

FFT* VSIP_R(crfftop_create)(vsip_length length, REAL scale, vsip_length, vsip_alg_hint)
{
  OR_NULL(create<FFT>(fft_plan<complex<REAL>, REAL>(Sizes<1>{length}, 0, VSIP_FFT_INV, scale)));
}

void VSIP_R(ccfftop)(FFT const* fft, VECTOR x, VECTOR y) { OR_ABORT(transform(fft, x, y)); }
void VSIP_R(ccfftip)(FFT const* fft, VECTOR xy) { OR_ABORT(transform(fft, xy, xy)); }
void VSIP_R(rcfftop)(FFT const* fft, VSIP_R(vview) const* x, VECTOR y)
{
  OR_ABORT(transform(fft, x, y));
}
void VSIP_R(crfftop)(FFT const* fft, VECTOR x, VSIP_R(vview) const* y)
{
  OR_ABORT(transform(fft, x, y));
}
void VSIP_R(ccfftmop)(FFTM const* fft, VSIP_D(mview) const* x, VSIP_D(mview) const* y)
{
  OR_ABORT(transform(fft, x, y));
}
void VSIP_R(ccfftmip)(FFTM const* fft, VSIP_D(mview) const* xy)
{
  OR_ABORT(transform(fft, xy, xy));
}

int VSIP_R(fft_destroy)(FFT* fft) { OR_ABORT(destroy(fft)); }
int VSIP_R(fftm_destroy)(FFTM* fft) { OR_ABORT(destroy(fft)); }

#undef FFT
#undef FFTM
#undef COMPLEX_PLANS

#endif

#undef VECTOR
#undef REAL
