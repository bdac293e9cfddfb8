#include "support/backend.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <csignal>

using namespace test;

TEST_CASE("misuse from C prints the function and the cause, and aborts")
{
  auto const [mistake, message] = GENERATE(table<std::string, std::string>(
      {{"null", "vsip_vadd_f: the view is NULL."},
       {"sizes", "vsip_vadd_f: the sizes 8 and 5 differ."},
       {"index", "vsip_vget_f: index 8 is outside dimension 0, whose size is 8."},
       {"bounds", "vsip_vsumval_f: a view with offset 1, stride 1 and length 8 leaves its block"},
       {"released", "vsip_vcopy_f_f: a view's block is released."},
       {"destroyed", "vsip_vneg_f: the view has been destroyed."},
       {"viewed", "vsip_cvalldestroy_f: the block still has 1 view"},
       {"derived", "vsip_valldestroy_f: the block is derived"},
       {"kind", "vsip_ccfftop_f: the FFT object was created for another kind"},
       {"length", "vsip_ccfftip_f: the input has size 8, but"},
       {"rows", "vsip_mfill_f: the output's rows overlap"},
       {"option", "vsip_vhisto_f: 0 is not a vsip_hist_opt."},
       {"released booleans", "vsip_vanytrue_bl: a view's block is released."},
       {"matrix index", "vsip_vget_mi: index 3 is outside dimension 0, whose size is 3."},
       {"matrix indices", "vsip_vcopy_mi_mi: the sizes 4 and 3 differ."},
       {"third operand", "vsip_vma_f: the sizes 8 and 5 differ."},
       {"comparison", "vsip_vllt_f: the sizes 5 and 8 differ."},
       {"polar", "vsip_vpolar_f: the sizes 8 and 5 differ."},
       {"modulate", "vsip_vmodulate_f: the sizes 5 and 8 differ."},
       {"swap", "vsip_vswap_f: the sizes 8 and 5 differ."},
       {"gather sizes", "vsip_vgather_f: the sizes 6 and 5 differ."},
       {"scatter sizes", "vsip_vscatter_f: the sizes 6 and 5 differ."},
       {"generator", "vsip_randn_f: the random state is NULL."},
       {"scalar output", "vsip_CNEG_f: a pointer argument is NULL."},
       {"convolution input", "vsip_convolve1d_f: the input has size 5, but"},
       {"convolution output", "vsip_convolve1d_f: the output has size 5, but"},
       {"attributes", "vsip_conv1d_getattr_f: a pointer argument is NULL."},
       {"reference", "vsip_correlate1d_f: the reference has size 5, but"},
       {"lags", "vsip_correlate1d_f: the output has size 5, but"},
       {"bias", "vsip_correlate1d_f: 9 is not a vsip_bias."},
       {"spectra", "vsip_rcfftmop_f: the output has size 3 x 8, but"},
       {"direction", "vsip_crfftmop_f: the FFT object was created for another kind"},
       {"terms", "vsip_mprod_f: cannot multiply size 2 x 3 by size 4 x 5"},
       {"product", "vsip_mprodt_f: the sizes 5 x 2 and 2 x 5 differ."},
       {"vector product", "vsip_vmprod_f: cannot multiply size 8 by size 5 x 8"},
       {"outer", "vsip_vouter_f: the sizes 5 x 8 and 8 x 5 differ."},
       {"transpose", "vsip_mtrans_f: the sizes 2 x 3 and 3 x 2 differ."},
       {"sum", "vsip_gems_f: the sizes 2 x 3 and 3 x 2 differ."},
       {"operation", "vsip_gemp_f: 9 is not a vsip_mat_op."},
       {"major", "vsip_rvcmmul_f: 9 is not a vsip_major."},
       {"lud", "vsip_lud_f: the matrix is 4 x 5, but this object was made for 4 x 4."},
       {"lusol", "vsip_lusol_f: the right-hand side is 5 x 4, but must have 4 rows."},
       {"lusol operation", "vsip_lusol_f: 9 is not a vsip_mat_op."},
       {"destroyed solver", "vsip_lusol_f: the decomposition object has been destroyed."},
       {"chold", "vsip_chold_f: the matrix is 5 x 5, but this object was made for 4 x 4."},
       {"qrd", "vsip_qrd_f: the matrix is 5 x 4, but this object was made for 6 x 4."},
       {"no Q", "vsip_qrdprodq_f: Q is not stored"},
       {"side", "vsip_qrdprodq_f: 9 is not a vsip_mat_side."},
       {"prodq", "vsip_qrdprodq_f: the argument is 4 x 2, so the product would be 6 x 6"},
       {"no room", "vsip_qrdprodq_f: a view with offset 0, column stride 2 and length 6,"},
       {"solr", "vsip_qrdsolr_f: the right-hand side is 6 x 2, but must have 4 rows."},
       {"problem", "vsip_qrsol_f: 9 is not a vsip_qrd_prob."},
       {"qrsol", "vsip_qrsol_f: the right-hand side is 4 x 2, but must have 6 rows."},
       {"covsol", "vsip_covsol_f: the right-hand side is 6 x 2, but must have 4 rows."},
       {"wide", "vsip_llsqsol_f: the matrix is 4 x 6, but must have at least as many rows"},
       {"toepsol", "vsip_toepsol_f: the sizes 8 and 5 differ."}}));
  CAPTURE(mistake);
  auto const outcome = run_program({"c_misuse", mistake}, {"CLVSIP_BACKEND=cpu"});
  CHECK(outcome.status == 128 + SIGABRT);
  CHECK_THAT(outcome.err, has_text(message));
}

TEST_CASE("misuse that only the values show aborts on either backend")
{
  auto const backend = GENERATE(from_range(backends()));
  auto const [mistake, message] = GENERATE(table<std::string, std::string>(
      {{"gather index", "vsip_vgather_f: index 8 is outside dimension 0, whose size is 8."},
       {"gather far", "vsip_vgather_f: index 4294967296 is outside dimension 0"},
       {"scatter index", "vsip_vscatter_f: index 8 is outside dimension 0, whose size is 8."},
       {"indexbool", "vsip_vindexbool: 8 values are true, but there is room for 7 indices."}}));
  CAPTURE(backend, mistake);
  auto const outcome =
      run_program({"c_misuse", mistake},
                  {backend == Backend::cpu ? "CLVSIP_BACKEND=cpu" : "CLVSIP_BACKEND=opencl"});
  CHECK(outcome.status == 128 + SIGABRT);
  CHECK_THAT(outcome.err, has_text(message));
}

TEST_CASE("the outermost vsip_finalize reports the objects that are alive")
{
  auto const outcome = run_program({"c_misuse", "none"}, {"CLVSIP_BACKEND=cpu"});
  CHECK(outcome.out == "0 1 0 1\n");
  CHECK(outcome.err == "vsip_finalize: still alive: 2 blocks, 2 views.\n"
                       "vsip_finalize: no vsip_init is left to match it.\n");
}

TEST_CASE("vsip_finalize counts each kind of object")
{
  auto const outcome = run_program({"c_misuse", "leftovers"}, {"CLVSIP_BACKEND=cpu"});
  CHECK(outcome.out == "0 1 1 1\n");
  CHECK_THAT(outcome.err,
             has_text("still alive: 3 blocks, 3 views, 1 FFT object, 1 convolution object, "
                      "1 correlation object, 3 decomposition objects."));
}

TEST_CASE("a bad setting fails vsip_init")
{
  auto const outcome = run_program({"c_misuse", "none"}, {"CLVSIP_BACKEND=gpu"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, has_text("vsip_init: CLVSIP_BACKEND is \"gpu\""));
}
