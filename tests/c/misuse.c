/* Makes one mistake, for misuse_test.cpp. Usage: c_misuse NAME */

#include <vsip.h>

#include <stdio.h>
#include <string.h>

static char const* mistake;
#define IS(name) (strcmp(mistake, name) == 0)

/* No enumeration has this member. */
#define BAD(enumeration) ((enumeration)9)

static vsip_vview_f* vector(vsip_length length)
{
  vsip_vview_f* const v = vsip_vcreate_f(length, VSIP_MEM_NONE);
  vsip_vfill_f(1, v);
  return v;
}

static vsip_cvview_f* complex_vector(vsip_length length)
{
  return vsip_cvcreate_f(length, VSIP_MEM_NONE);
}

/* It has full rank. */
static vsip_mview_f* matrix(vsip_length rows, vsip_length columns)
{
  vsip_mview_f* const m = vsip_mcreate_f(rows, columns, VSIP_ROW, VSIP_MEM_NONE);
  vsip_mfill_f(0, m);
  vsip_vfill_f(1, vsip_mdiagview_f(m, 0));
  return m;
}

static vsip_cmview_f* complex_matrix(vsip_length rows, vsip_length columns)
{
  return vsip_cmcreate_f(rows, columns, VSIP_ROW, VSIP_MEM_NONE);
}

static vsip_vview_bl* truths(vsip_length length)
{
  vsip_vview_bl* const v = vsip_vcreate_bl(length, VSIP_MEM_NONE);
  vsip_vcopy_f_bl(vector(length), v);
  return v;
}

/* Zeros, and then the last. */
static vsip_vview_vi* indices(vsip_length length, vsip_index last)
{
  vsip_vview_vi* const v = vsip_vcreate_vi(length, VSIP_MEM_NONE);
  for (vsip_index i = 0; i != length; ++i)
    vsip_vput_vi(v, i, i == length - 1 ? last : 0);
  return v;
}

static void misuse_views(vsip_vview_f* v, vsip_cvview_f* z)
{
  float memory[8] = {0};
  vsip_scalar_bl booleans[8] = {0};
  if (IS("null"))
    vsip_vadd_f(v, NULL, v);
  if (IS("sizes"))
    vsip_vadd_f(v, vsip_vsubview_f(v, 0, 5), v);
  if (IS("index"))
    vsip_vget_f(v, 8);
  if (IS("bounds"))
    vsip_vsumval_f(vsip_vputoffset_f(v, 1));
  if (IS("released"))
    vsip_vcopy_f_f(v, vsip_vbind_f(vsip_blockbind_f(memory, 8, VSIP_MEM_NONE), 0, 1, 8));
  if (IS("destroyed"))
  {
    vsip_valldestroy_f(v);
    vsip_vcreate_f(8, VSIP_MEM_NONE);
    vsip_vneg_f(v, v);
  }
  if (IS("viewed") && vsip_vrealview_f(z))
    vsip_cvalldestroy_f(z);
  if (IS("derived"))
    vsip_valldestroy_f(vsip_vimagview_f(z));
  if (IS("kind"))
    vsip_ccfftop_f(vsip_rcfftop_create_f(8, 1, 0, VSIP_ALG_TIME), z, z);
  if (IS("length"))
    vsip_ccfftip_f(vsip_ccfftip_create_f(16, 1, VSIP_FFT_FWD, 0, VSIP_ALG_TIME), z);
  if (IS("rows"))
    vsip_mfill_f(0, vsip_mbind_f(vsip_vgetblock_f(v), 0, 2, 2, 1, 4));
  if (IS("option"))
    vsip_vhisto_f(v, 0, 1, (vsip_hist_opt)0, v);
  if (IS("released booleans"))
    vsip_vanytrue_bl(vsip_vbind_bl(vsip_blockbind_bl(booleans, 8, VSIP_MEM_NONE), 0, 1, 8));
  if (IS("matrix index"))
    vsip_vget_mi(vsip_vcreate_mi(3, VSIP_MEM_NONE), 3);
  if (IS("matrix indices"))
    vsip_vcopy_mi_mi(vsip_vcreate_mi(3, VSIP_MEM_NONE), vsip_vcreate_mi(4, VSIP_MEM_NONE));
}

static void misuse_elements(vsip_vview_f* v, vsip_cvview_f* z)
{
  if (IS("third operand"))
    vsip_vma_f(v, v, vector(5), v);
  if (IS("comparison"))
    vsip_vllt_f(v, v, truths(5));
  if (IS("polar"))
    vsip_vpolar_f(z, v, vector(5));
  if (IS("modulate"))
    vsip_vmodulate_f(vector(5), 1, 0, z);
  if (IS("swap"))
    vsip_vswap_f(v, vector(5));
  if (IS("gather index"))
    vsip_vgather_f(v, indices(5, 8), vector(5));
  if (IS("gather far"))
    vsip_vgather_f(v, indices(5, (vsip_index)1 << 32), vector(5));
  if (IS("gather sizes"))
    vsip_vgather_f(v, indices(5, 0), vector(6));
  if (IS("scatter index"))
    vsip_vscatter_f(vector(5), v, indices(5, 8));
  if (IS("scatter sizes"))
    vsip_vscatter_f(vector(6), v, indices(5, 0));
  if (IS("indexbool"))
    vsip_vindexbool(truths(8), indices(7, 0));
  if (IS("generator"))
    vsip_randn_f(NULL);
  if (IS("scalar output"))
    vsip_CNEG_f(vsip_cmplx_f(1, 2), NULL);
}

static vsip_conv1d_f* convolution(void)
{
  return vsip_conv1d_create_f(vector(3), VSIP_NONSYM, 8, 1, VSIP_SUPPORT_SAME, 0, VSIP_ALG_TIME);
}

static vsip_corr1d_f* correlation(void)
{
  return vsip_corr1d_create_f(3, 8, VSIP_SUPPORT_SAME, 0, VSIP_ALG_TIME);
}

static vsip_fftm_f* real_transforms(void)
{
  return vsip_rcfftmop_create_f(3, 8, 1, VSIP_ROW, 0, VSIP_ALG_TIME);
}

static void misuse_signals(vsip_vview_f* v)
{
  if (IS("convolution input"))
    vsip_convolve1d_f(convolution(), vector(5), v);
  if (IS("convolution output"))
    vsip_convolve1d_f(convolution(), v, vector(5));
  if (IS("attributes"))
    vsip_conv1d_getattr_f(convolution(), NULL);
  if (IS("reference"))
    vsip_correlate1d_f(correlation(), VSIP_BIASED, vector(5), v, vector(8));
  if (IS("lags"))
    vsip_correlate1d_f(correlation(), VSIP_BIASED, vector(3), v, vector(5));
  if (IS("bias"))
    vsip_correlate1d_f(correlation(), BAD(vsip_bias), vector(3), v, vector(8));
  if (IS("spectra"))
    vsip_rcfftmop_f(real_transforms(), matrix(3, 8), complex_matrix(3, 8));
  if (IS("direction"))
    vsip_crfftmop_f(real_transforms(), complex_matrix(3, 5), matrix(3, 8));
}

static void misuse_products(vsip_vview_f* v)
{
  if (IS("terms"))
    vsip_mprod_f(matrix(2, 3), matrix(4, 5), matrix(2, 5));
  if (IS("product"))
    vsip_mprodt_f(matrix(2, 3), matrix(5, 3), matrix(5, 2));
  if (IS("vector product"))
    vsip_vmprod_f(v, matrix(5, 8), vector(8));
  if (IS("outer"))
    vsip_vouter_f(1, v, vector(5), matrix(5, 8));
  if (IS("transpose"))
    vsip_mtrans_f(matrix(2, 3), matrix(2, 3));
  if (IS("sum"))
    vsip_gems_f(1, matrix(2, 3), VSIP_MAT_TRANS, 1, matrix(2, 3));
  if (IS("operation"))
    vsip_gemp_f(1, matrix(2, 2), VSIP_MAT_NTRANS, matrix(2, 2), BAD(vsip_mat_op), 0, matrix(2, 2));
  if (IS("major"))
    vsip_rvcmmul_f(v, complex_matrix(8, 8), BAD(vsip_major), complex_matrix(8, 8));
}

static vsip_lu_f* lu_of_4(void)
{
  vsip_lu_f* const lu = vsip_lud_create_f(4);
  vsip_lud_f(lu, matrix(4, 4));
  return lu;
}

static vsip_qr_f* qr_of_6_by_4(vsip_qrd_qopt option)
{
  vsip_qr_f* const qr = vsip_qrd_create_f(6, 4, option);
  vsip_qrd_f(qr, matrix(6, 4));
  return qr;
}

static void misuse_solvers(vsip_vview_f* v)
{
  if (IS("lud"))
    vsip_lud_f(lu_of_4(), matrix(4, 5));
  if (IS("lusol"))
    vsip_lusol_f(lu_of_4(), VSIP_MAT_NTRANS, matrix(5, 4));
  if (IS("lusol operation"))
    vsip_lusol_f(lu_of_4(), BAD(vsip_mat_op), matrix(4, 2));
  if (IS("destroyed solver"))
  {
    vsip_lu_f* const lu = lu_of_4();
    vsip_lud_destroy_f(lu);
    vsip_lusol_f(lu, VSIP_MAT_NTRANS, matrix(4, 2));
  }
  if (IS("chold"))
    vsip_chold_f(vsip_chold_create_f(VSIP_TR_LOW, 4), matrix(5, 5));
  if (IS("qrd"))
    vsip_qrd_f(qr_of_6_by_4(VSIP_QRD_SAVEQ), matrix(5, 4));
  if (IS("no Q"))
    vsip_qrdprodq_f(qr_of_6_by_4(VSIP_QRD_NOSAVEQ), VSIP_MAT_TRANS, VSIP_MAT_LSIDE, matrix(6, 2));
  if (IS("side"))
    vsip_qrdprodq_f(qr_of_6_by_4(VSIP_QRD_SAVEQ), VSIP_MAT_TRANS, BAD(vsip_mat_side), matrix(6, 6));
  if (IS("prodq"))
    vsip_qrdprodq_f(qr_of_6_by_4(VSIP_QRD_SAVEQ), VSIP_MAT_NTRANS, VSIP_MAT_LSIDE, matrix(4, 2));
  if (IS("no room"))
    vsip_qrdprodq_f(qr_of_6_by_4(VSIP_QRD_SAVEQ1), VSIP_MAT_NTRANS, VSIP_MAT_LSIDE, matrix(4, 2));
  if (IS("solr"))
    vsip_qrdsolr_f(qr_of_6_by_4(VSIP_QRD_SAVEQ), VSIP_MAT_NTRANS, 1, matrix(6, 2));
  if (IS("problem"))
    vsip_qrsol_f(qr_of_6_by_4(VSIP_QRD_SAVEQ), BAD(vsip_qrd_prob), matrix(6, 2));
  if (IS("qrsol"))
    vsip_qrsol_f(qr_of_6_by_4(VSIP_QRD_SAVEQ), VSIP_LLS, matrix(4, 2));
  if (IS("covsol"))
    vsip_covsol_f(matrix(6, 4), matrix(6, 2));
  if (IS("wide"))
    vsip_llsqsol_f(matrix(4, 6), matrix(4, 2));
  if (IS("toepsol"))
    vsip_toepsol_f(v, vector(5), vector(8), vector(8));
}

static void leave_objects(vsip_vview_f* v)
{
  vsip_vcreate_bl(3, VSIP_MEM_NONE);
  vsip_vcreate_mi(3, VSIP_MEM_NONE);
  vsip_vcreate_hanning_f(3, VSIP_MEM_NONE);
  vsip_conv1d_create_f(v, VSIP_NONSYM, 8, 1, VSIP_SUPPORT_FULL, 0, VSIP_ALG_TIME);
  correlation();
  real_transforms();
  vsip_clud_create_d(3);
  vsip_chold_create_f(VSIP_TR_UPP, 3);
  vsip_qrd_create_f(3, 2, VSIP_QRD_SAVEQ);
}

int main(int argc, char** argv)
{
  mistake = argv[argc - 1];
  if (vsip_init(NULL) != 0)
    return 2;
  vsip_vview_f* const v = vector(8);
  vsip_cvview_f* const z = complex_vector(8);
  misuse_views(v, z);
  misuse_elements(v, z);
  misuse_signals(v);
  misuse_products(v);
  misuse_solvers(v);
  if (IS("leftovers"))
    leave_objects(v);

  int const nested = vsip_init(NULL) + vsip_finalize(NULL);
  int const early = vsip_finalize(NULL);
  vsip_valldestroy_f(v);
  vsip_cvalldestroy_f(z);
  int const clean = vsip_finalize(NULL);
  int const extra = vsip_finalize(NULL);
  printf("%d %d %d %d\n", nested, early, clean, extra);
  return fflush(stdout); /* a leak checker ends the process before that is done for it */
}
