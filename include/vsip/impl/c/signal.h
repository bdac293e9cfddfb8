/* Random numbers, filters, windows and transforms. See functions.h. */

#if VSIP_IMPL_FLOATING

/* All of these continue the generator's one sequence. */
VSIP_D(scalar) VSIP_D(randu)(vsip_randstate*);
VSIP_D(scalar) VSIP_D(randn)(vsip_randstate*);
void VSIP_D(vrandu)(vsip_randstate*, VSIP_D(vview) const*);
void VSIP_D(vrandn)(vsip_randstate*, VSIP_D(vview) const*);

VSIP_D(fir)* VSIP_D(fir_create)(VSIP_D(vview) const* kernel, vsip_symmetry,
                                vsip_length input_length, vsip_length decimation, vsip_obj_state,
                                vsip_length ntimes, vsip_alg_hint);
/* Returns the number of outputs. */
int VSIP_D(firflt)(VSIP_D(fir)*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(fir_reset)(VSIP_D(fir)*);
void VSIP_D(fir_getattr)(VSIP_D(fir) const*, VSIP_D(fir_attr)*);
int VSIP_D(fir_destroy)(VSIP_D(fir)*);

VSIP_D(corr1d)* VSIP_D(corr1d_create)(vsip_length reference_length, vsip_length input_length,
                                      vsip_support_region, vsip_length ntimes, vsip_alg_hint);
/* It is the input that is conjugated. */
void VSIP_D(correlate1d)(VSIP_D(corr1d) const*, vsip_bias, VSIP_D(vview) const* reference,
                         VSIP_D(vview) const* input, VSIP_D(vview) const*);
void VSIP_D(corr1d_getattr)(VSIP_D(corr1d) const*, VSIP_D(corr1d_attr)*);
int VSIP_D(corr1d_destroy)(VSIP_D(corr1d)*);

#endif
#if VSIP_IMPL_REAL

VSIP_D(conv1d)* VSIP_D(conv1d_create)(VSIP_D(vview) const* kernel, vsip_symmetry,
                                      vsip_length input_length, vsip_length decimation,
                                      vsip_support_region, vsip_length ntimes, vsip_alg_hint);
void VSIP_D(convolve1d)(VSIP_D(conv1d) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_D(conv1d_getattr)(VSIP_D(conv1d) const*, VSIP_D(conv1d_attr)*);
vsip_length VSIP_D(conv1d_destroy)(VSIP_D(conv1d)*);

/* Each has a block of its own. */
VSIP_D(vview)* VSIP_D(vcreate_hanning)(vsip_length, vsip_memory_hint);
VSIP_D(vview)* VSIP_D(vcreate_blackman)(vsip_length, vsip_memory_hint);
VSIP_D(vview)* VSIP_D(vcreate_kaiser)(vsip_length, VSIP_D(scalar) beta, vsip_memory_hint);
VSIP_D(vview)* VSIP_D(vcreate_cheby)(vsip_length, VSIP_D(scalar) ripple_db, vsip_memory_hint);

void VSIP_D(vhisto)(VSIP_D(vview) const*, VSIP_D(scalar) low, VSIP_D(scalar) high, vsip_hist_opt,
                    VSIP_D(vview) const*);

#endif
#if VSIP_IMPL_COMPLEX

VSIP_R(fft)* VSIP_R(ccfftop_create)(vsip_length, VSIP_R(scalar) scale, vsip_fft_dir,
                                    vsip_length ntimes, vsip_alg_hint);
VSIP_R(fft)* VSIP_R(ccfftip_create)(vsip_length, VSIP_R(scalar) scale, vsip_fft_dir,
                                    vsip_length ntimes, vsip_alg_hint);
VSIP_R(fft)* VSIP_R(rcfftop_create)(vsip_length, VSIP_R(scalar) scale, vsip_length ntimes,
                                    vsip_alg_hint);
VSIP_R(fft)* VSIP_R(crfftop_create)(vsip_length, VSIP_R(scalar) scale, vsip_length ntimes,
                                    vsip_alg_hint);
void VSIP_R(ccfftop)(VSIP_R(fft) const*, VSIP_D(vview) const*, VSIP_D(vview) const*);
void VSIP_R(ccfftip)(VSIP_R(fft) const*, VSIP_D(vview) const*);
void VSIP_R(rcfftop)(VSIP_R(fft) const*, VSIP_R(vview) const*, VSIP_D(vview) const*);
void VSIP_R(crfftop)(VSIP_R(fft) const*, VSIP_D(vview) const*, VSIP_R(vview) const*);
void VSIP_R(fft_getattr)(VSIP_R(fft) const*, VSIP_R(fft_attr)*);
int VSIP_R(fft_destroy)(VSIP_R(fft)*);

/* VSIP_ROW transforms each row. For a real transform, the sizes are those of the real side. */
VSIP_R(fftm)* VSIP_R(ccfftmop_create)(vsip_length rows, vsip_length columns, VSIP_R(scalar) scale,
                                      vsip_fft_dir, vsip_major, vsip_length ntimes, vsip_alg_hint);
VSIP_R(fftm)* VSIP_R(ccfftmip_create)(vsip_length rows, vsip_length columns, VSIP_R(scalar) scale,
                                      vsip_fft_dir, vsip_major, vsip_length ntimes, vsip_alg_hint);
VSIP_R(fftm)* VSIP_R(rcfftmop_create)(vsip_length rows, vsip_length columns, VSIP_R(scalar) scale,
                                      vsip_major, vsip_length ntimes, vsip_alg_hint);
VSIP_R(fftm)* VSIP_R(crfftmop_create)(vsip_length rows, vsip_length columns, VSIP_R(scalar) scale,
                                      vsip_major, vsip_length ntimes, vsip_alg_hint);
void VSIP_R(ccfftmop)(VSIP_R(fftm) const*, VSIP_D(mview) const*, VSIP_D(mview) const*);
void VSIP_R(ccfftmip)(VSIP_R(fftm) const*, VSIP_D(mview) const*);
void VSIP_R(rcfftmop)(VSIP_R(fftm) const*, VSIP_R(mview) const*, VSIP_D(mview) const*);
void VSIP_R(crfftmop)(VSIP_R(fftm) const*, VSIP_D(mview) const*, VSIP_R(mview) const*);
void VSIP_R(fftm_getattr)(VSIP_R(fftm) const*, VSIP_R(fftm_attr)*);
int VSIP_R(fftm_destroy)(VSIP_R(fftm)*);

#endif
