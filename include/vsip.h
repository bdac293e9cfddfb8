/* The Core profile of the C VSIPL standard. It is C99, and C++ too.
 *
 * A function that creates an object returns NULL if it fails, and a solver returns a status. Any
 * other failure prints the function and the cause, and aborts. The prototypes are in the headers
 * that <vsip/impl/c/functions.h> lists. */
#ifndef VSIP_H
#define VSIP_H

#include <float.h>
#include <limits.h>
#include <stddef.h>

/* C may pass any number as an enumeration. C++ allows that only with an underlying type. */
#ifdef __cplusplus
#define VSIP_IMPL_INT : int
extern "C" {
#else
#define VSIP_IMPL_INT
#endif

typedef float vsip_scalar_f;
typedef double vsip_scalar_d;
typedef int vsip_scalar_i;
typedef int vsip_scalar_bl;
typedef size_t vsip_scalar_vi;
typedef struct
{
  vsip_scalar_vi r, c;
} vsip_scalar_mi;

typedef vsip_scalar_bl vsip_bool;
typedef vsip_scalar_vi vsip_index;
typedef vsip_scalar_vi vsip_offset;
typedef vsip_scalar_vi vsip_length;
typedef ptrdiff_t vsip_stride;

#define VSIP_FALSE 0
#define VSIP_TRUE 1
#define VSIP_PI 3.14159265358979323846
#define VSIP_MAX_SCALAR_F FLT_MAX
#define VSIP_MIN_SCALAR_F FLT_MIN
#define VSIP_MAX_SCALAR_D DBL_MAX
#define VSIP_MIN_SCALAR_D DBL_MIN
#define VSIP_MAX_SCALAR_I INT_MAX
#define VSIP_MIN_SCALAR_I INT_MIN
#define VSIP_MAX_SCALAR_VI ((vsip_scalar_vi)(-1))
#define VSIP_MIN_SCALAR_VI 0

/* Hints are ignored. */
typedef enum VSIP_IMPL_INT {
  VSIP_MEM_NONE,
  VSIP_MEM_RDONLY,
  VSIP_MEM_CONST,
  VSIP_MEM_SHARED,
  VSIP_MEM_SHARED_RDONLY,
  VSIP_MEM_SHARED_CONST
} vsip_memory_hint;
typedef enum VSIP_IMPL_INT { VSIP_ALG_TIME, VSIP_ALG_SPACE, VSIP_ALG_NOISE } vsip_alg_hint;

typedef enum VSIP_IMPL_INT {
  VSIP_CMPLX_INTERLEAVED,
  VSIP_CMPLX_SPLIT,
  VSIP_CMPLX_NONE
} vsip_cmplx_mem;
typedef enum VSIP_IMPL_INT { VSIP_ROW, VSIP_COL } vsip_major;
typedef enum VSIP_IMPL_INT { VSIP_PRNG, VSIP_NPRNG } vsip_rng;
typedef enum VSIP_IMPL_INT { VSIP_FFT_FWD = -1, VSIP_FFT_INV = 1 } vsip_fft_dir;
typedef enum VSIP_IMPL_INT { VSIP_FFT_IP, VSIP_FFT_OP } vsip_fft_place;
typedef enum VSIP_IMPL_INT {
  VSIP_NONSYM,
  VSIP_SYM_EVEN_LEN_ODD,
  VSIP_SYM_EVEN_LEN_EVEN
} vsip_symmetry;
typedef enum VSIP_IMPL_INT { VSIP_STATE_NO_SAVE = 1, VSIP_STATE_SAVE } vsip_obj_state;
typedef enum VSIP_IMPL_INT { VSIP_HIST_RESET = 1, VSIP_HIST_ACCUM } vsip_hist_opt;
typedef enum VSIP_IMPL_INT {
  VSIP_SUPPORT_FULL,
  VSIP_SUPPORT_SAME,
  VSIP_SUPPORT_MIN
} vsip_support_region;
typedef enum VSIP_IMPL_INT { VSIP_BIASED, VSIP_UNBIASED } vsip_bias;
typedef enum VSIP_IMPL_INT {
  VSIP_MAT_NTRANS,
  VSIP_MAT_TRANS,
  VSIP_MAT_HERM,
  VSIP_MAT_CONJ
} vsip_mat_op;
typedef enum VSIP_IMPL_INT { VSIP_MAT_LSIDE, VSIP_MAT_RSIDE } vsip_mat_side;
typedef enum VSIP_IMPL_INT { VSIP_TR_LOW, VSIP_TR_UPP } vsip_mat_uplo;
typedef enum VSIP_IMPL_INT { VSIP_QRD_NOSAVEQ, VSIP_QRD_SAVEQ, VSIP_QRD_SAVEQ1 } vsip_qrd_qopt;
typedef enum VSIP_IMPL_INT { VSIP_COV, VSIP_LLS } vsip_qrd_prob;

typedef struct vsip_randomstate vsip_randstate;

/* Pass NULL. Calls nest, and return 0 on success. The outermost vsip_finalize waits for the
 * thread's work. If objects are still alive, it lists them on standard error, fails, and ends
 * nothing. */
int vsip_init(void* reserved);
int vsip_finalize(void* reserved);
/* Waits for the thread's work. */
void vsip_complete(void);

vsip_cmplx_mem vsip_cstorage(void);

/* The standard and its Core profile spell these four differently. */
vsip_scalar_mi vsip_matindex(vsip_index row, vsip_index column);
vsip_scalar_mi vsip_matindex_mi(vsip_index row, vsip_index column);
void vsip_MATINDEX(vsip_index row, vsip_index column, vsip_scalar_mi*);
void vsip_MATINDEX_mi(vsip_index row, vsip_index column, vsip_scalar_mi*);
vsip_index vsip_mrowindex(vsip_scalar_mi);
vsip_index vsip_rowindex_mi(vsip_scalar_mi);
vsip_index vsip_mcolindex(vsip_scalar_mi);
vsip_index vsip_colindex_mi(vsip_scalar_mi);

vsip_randstate* vsip_randcreate(vsip_index seed, vsip_index numprocs, vsip_index id, vsip_rng);
int vsip_randdestroy(vsip_randstate*);

#define VSIP_IMPL_LIST <vsip/impl/c/types.h>
#include <vsip/impl/c/each_type.h>

#define VSIP_IMPL_LIST <vsip/impl/c/functions.h>
#include <vsip/impl/c/each_type.h>

#ifdef __cplusplus
}
#endif

#endif
