// The Fourier transforms in one precision.

#if VSIP_IMPL_COMPLEX

#define FFT VSIP_R(fft)
#define FFTM VSIP_R(fftm)

struct VSIP_R(fftobject) : Handle<Kind::fft, Transform>
{};

struct VSIP_R(fftmobject) : Handle<Kind::fft, Transform>
{};

#define COMPLEX_PLANS(name, place)                                                                 \
  FFT* VSIP_R(ccfft##name##_create)(vsip_length length, REAL scale, vsip_fft_dir direction,        \
                                    vsip_length, vsip_alg_hint)                                    \
  {                                                                                                \
    OR_NULL(                                                                                       \
        create_transform<FFT, SCALAR, SCALAR, 1>({length}, VSIP_ROW, direction, scale, place));    \
  }                                                                                                \
  FFTM* VSIP_R(ccfftm##name##_create)(vsip_length rows, vsip_length columns, REAL scale,           \
                                      vsip_fft_dir direction, vsip_major major, vsip_length,       \
                                      vsip_alg_hint)                                               \
  {                                                                                                \
    OR_NULL(create_transform<FFTM, SCALAR, SCALAR, 2>({rows, columns}, major, direction, scale,    \
                                                      place));                                     \
  }
#define REAL_PLANS(name, In, Out, direction)                                                       \
  FFT* VSIP_R(name##fftop_create)(vsip_length length, REAL scale, vsip_length, vsip_alg_hint)      \
  {                                                                                                \
    OR_NULL(create_transform<FFT, In, Out, 1>({length}, VSIP_ROW, direction, scale));              \
  }                                                                                                \
  FFTM* VSIP_R(name##fftmop_create)(vsip_length rows, vsip_length columns, REAL scale,             \
                                    vsip_major major, vsip_length, vsip_alg_hint)                  \
  {                                                                                                \
    OR_NULL(create_transform<FFTM, In, Out, 2>({rows, columns}, major, direction, scale));         \
  }
#define TRANSFORM(name, Object, In, Out)                                                           \
  void VSIP_R(name)(Object const* fft, In x, Out y) { OR_ABORT(state_of(fft)(x, y)); }

COMPLEX_PLANS(op, VSIP_FFT_OP)
COMPLEX_PLANS(ip, VSIP_FFT_IP)
REAL_PLANS(rc, REAL, SCALAR, VSIP_FFT_FWD)
REAL_PLANS(cr, SCALAR, REAL, VSIP_FFT_INV)

TRANSFORM(ccfftop, FFT, VECTOR, VECTOR)
TRANSFORM(rcfftop, FFT, REAL_VECTOR, VECTOR)
TRANSFORM(crfftop, FFT, VECTOR, REAL_VECTOR)
TRANSFORM(ccfftmop, FFTM, MATRIX, MATRIX)
TRANSFORM(rcfftmop, FFTM, REAL_MATRIX, MATRIX)
TRANSFORM(crfftmop, FFTM, MATRIX, REAL_MATRIX)

void VSIP_R(ccfftip)(FFT const* fft, VECTOR xy) { OR_ABORT(state_of(fft)(xy, xy)); }
void VSIP_R(ccfftmip)(FFTM const* fft, MATRIX xy) { OR_ABORT(state_of(fft)(xy, xy)); }

void VSIP_R(fft_getattr)(FFT const* fft, VSIP_R(fft_attr)* attributes)
{
  OR_ABORT(state_of(fft).describe(given(attributes)));
}

void VSIP_R(fftm_getattr)(FFTM const* fft, VSIP_R(fftm_attr)* attributes)
{
  OR_ABORT(state_of(fft).describe(given(attributes)));
}

int VSIP_R(fft_destroy)(FFT* fft) { OR_ABORT(destroy(fft)); }
int VSIP_R(fftm_destroy)(FFTM* fft) { OR_ABORT(destroy(fft)); }

#undef FFT
#undef FFTM
#undef COMPLEX_PLANS
#undef REAL_PLANS
#undef TRANSFORM

#endif
