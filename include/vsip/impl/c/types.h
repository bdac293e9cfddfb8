/* The types of <vsip.h> that each value type has. See each_type.h. */

#if VSIP_IMPL_COMPLEX
typedef struct
{
  VSIP_R(scalar) r, i;
} VSIP_D(scalar);
#endif

typedef struct VSIP_D(blockobject) VSIP_D(block);
typedef struct VSIP_D(vviewobject) VSIP_D(vview);

/* Putting attributes ignores `block`. */
typedef struct
{
  vsip_offset offset;
  vsip_stride stride;
  vsip_length length;
  VSIP_D(block)* block;
} VSIP_D(vattr);

#if VSIP_IMPL_NUMBER

typedef struct VSIP_D(mviewobject) VSIP_D(mview);

typedef struct
{
  vsip_offset offset;
  vsip_stride row_stride;
  vsip_length row_length;
  vsip_stride col_stride;
  vsip_length col_length;
  VSIP_D(block)* block;
} VSIP_D(mattr);

#endif
#if VSIP_IMPL_FLOATING

typedef struct VSIP_D(firobject) VSIP_D(fir);
typedef struct VSIP_D(corr1dobject) VSIP_D(corr1d);
typedef struct VSIP_D(luobject) VSIP_D(lu);
typedef struct VSIP_D(choldobject) VSIP_D(chol);
typedef struct VSIP_D(qrobject) VSIP_D(qr);

/* A kernel's length is that of the whole kernel, even if only half was given. */
typedef struct
{
  vsip_scalar_vi kernel_len;
  vsip_symmetry symm;
  vsip_scalar_vi in_len;
  vsip_scalar_vi out_len;
  vsip_length decimation;
  vsip_obj_state state;
} VSIP_D(fir_attr);

typedef struct
{
  vsip_scalar_vi ref_len;
  vsip_scalar_vi data_len;
  vsip_support_region support;
  vsip_scalar_vi lag_len;
} VSIP_D(corr1d_attr);

typedef struct
{
  vsip_length n;
} VSIP_D(lu_attr);

typedef struct
{
  vsip_mat_uplo uplo;
  vsip_length n;
} VSIP_D(chol_attr);

typedef struct
{
  vsip_length m;
  vsip_length n;
  vsip_qrd_qopt Qopt;
} VSIP_D(qr_attr);

#endif
#if VSIP_IMPL_REAL

typedef struct VSIP_D(conv1dobject) VSIP_D(conv1d);

typedef struct
{
  vsip_scalar_vi kernel_len;
  vsip_symmetry symm;
  vsip_scalar_vi data_len;
  vsip_support_region support;
  vsip_scalar_vi out_len;
  vsip_length decimation;
} VSIP_D(conv1d_attr);

#endif
#if VSIP_IMPL_COMPLEX

typedef struct VSIP_R(fftobject) VSIP_R(fft);
typedef struct VSIP_R(fftmobject) VSIP_R(fftm);

typedef struct
{
  vsip_scalar_vi input;
  vsip_scalar_vi output;
  vsip_fft_place place;
  VSIP_R(scalar) scale;
  vsip_fft_dir dir;
} VSIP_R(fft_attr);

typedef struct
{
  vsip_scalar_mi input;
  vsip_scalar_mi output;
  vsip_fft_place place;
  VSIP_R(scalar) scale;
  vsip_fft_dir dir;
  vsip_major major;
} VSIP_R(fftm_attr);

#endif
