// What the enumerators of <vsip.h> mean in C++. Each function throws for any other number.
#pragma once

#include "c/boundary.hpp"

#include <vsip/impl/signal/types.hpp>
#include <vsip/impl/solvers/cholesky.hpp>

namespace vsip::impl::c
{

template <typename Meaning>
Meaning one_of(int value, std::initializer_list<std::pair<int, Meaning>> meanings, char const* name)
{
  for (auto const& [each, meaning] : meanings)
    if (value == each)
      return meaning;
  misuse(std::to_string(value) + " is not a " + name + ".");
}

#define MEANING(function, Enumeration, Meaning, ...)                                               \
  inline Meaning function(Enumeration value)                                                       \
  {                                                                                                \
    return one_of<Meaning>(value, {__VA_ARGS__}, #Enumeration);                                    \
  }

MEANING(is_by_rows, vsip_major, bool, {VSIP_ROW, true}, {VSIP_COL, false})
MEANING(is_forward, vsip_fft_dir, bool, {VSIP_FFT_FWD, true}, {VSIP_FFT_INV, false})
MEANING(accumulates, vsip_hist_opt, bool, {VSIP_HIST_RESET, false}, {VSIP_HIST_ACCUM, true})
MEANING(is_portable, vsip_rng, bool, {VSIP_PRNG, true}, {VSIP_NPRNG, false})
MEANING(is_covariance, vsip_qrd_prob, bool, {VSIP_COV, true}, {VSIP_LLS, false})
MEANING(meaning, vsip_symmetry, symmetry_type, {VSIP_NONSYM, nonsym},
        {VSIP_SYM_EVEN_LEN_ODD, sym_even_len_odd}, {VSIP_SYM_EVEN_LEN_EVEN, sym_even_len_even})
MEANING(meaning, vsip_obj_state, obj_state, {VSIP_STATE_NO_SAVE, state_no_save},
        {VSIP_STATE_SAVE, state_save})
MEANING(meaning, vsip_support_region, support_region_type, {VSIP_SUPPORT_FULL, support_full},
        {VSIP_SUPPORT_SAME, support_same}, {VSIP_SUPPORT_MIN, support_min})
MEANING(meaning, vsip_bias, bias_type, {VSIP_BIASED, biased}, {VSIP_UNBIASED, unbiased})
MEANING(meaning, vsip_mat_op, mat_op_type, {VSIP_MAT_NTRANS, mat_ntrans},
        {VSIP_MAT_TRANS, mat_trans}, {VSIP_MAT_HERM, mat_herm}, {VSIP_MAT_CONJ, mat_conj})
MEANING(meaning, vsip_mat_side, product_side_type, {VSIP_MAT_LSIDE, mat_lside},
        {VSIP_MAT_RSIDE, mat_rside})
MEANING(meaning, vsip_mat_uplo, mat_uplo, {VSIP_TR_LOW, lower}, {VSIP_TR_UPP, upper})
MEANING(meaning, vsip_qrd_qopt, storage_type, {VSIP_QRD_NOSAVEQ, qrd_nosaveq},
        {VSIP_QRD_SAVEQ, qrd_saveq}, {VSIP_QRD_SAVEQ1, qrd_saveq1})

#undef MEANING

/// Any other hint is ignored.
inline alg_hint_type meaning(vsip_alg_hint hint)
{
  return hint == VSIP_ALG_NOISE ? alg_noise : alg_time;
}

} // namespace vsip::impl::c
