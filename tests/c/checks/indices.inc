/* Booleans and indices. Unlike the other lists, this one is included once. */

#define TRUTH(v) (vsip_vget_bl(v, i) != 0)

/* Some of these true values share no bit, and some have none in their low byte. */
static vsip_scalar_bl truth_sample(vsip_index seed, vsip_index i)
{
  vsip_scalar_bl const trues[] = {1, 2, -1, 256, INT_MIN};
  return creal(noise(seed, i)) > 0 ? trues[(i + seed) % COUNT(trues)] : VSIP_FALSE;
}

static vsip_vview_bl* truth_samples(vsip_index seed)
{
  vsip_vview_bl* const v = vsip_test_blank_bl(n, seed);
  for (vsip_index i = 0; i != n; ++i)
    vsip_vput_bl(v, i, truth_sample(seed, i));
  return v;
}

static void check_index_of_truths(vsip_vview_bl const* a, vsip_length room)
{
  vsip_index places[n];
  vsip_length count = 0;
  for (vsip_index i = 0; i != n; ++i)
    if (TRUTH(a))
      places[count++] = i;
  CHECK(vsip_vsumval_bl(a) == count);
  CHECK(!vsip_vanytrue_bl(a) == (count == 0));
  CHECK(!vsip_valltrue_bl(a) == (count != n));

  vsip_vview_vi* const whole = vsip_test_blank_vi(count + room, 3);
  vsip_vview_vi* const index = vsip_test_keep_vi(vsip_vcloneview_vi(whole));
  CHECK(vsip_vindexbool(a, index) == count);
  /* With nothing to list, the view keeps its length. */
  CHECK(vsip_vgetlength_vi(index) == (count == 0 ? room : count));
  CHECK(vsip_vgetoffset_vi(index) == vsip_vgetoffset_vi(whole) &&
        vsip_vgetstride_vi(index) == vsip_vgetstride_vi(whole));
  CHECK_EACH(count + room, vsip_vget_vi(whole, i) == (i < count ? places[i] : UNTOUCHED));
}

/* The views have the samples with seeds 1 and 2. */
static void check_logic(vsip_vview_bl const* a, vsip_vview_bl const* b)
{
  vsip_vview_bl* const r = vsip_test_blank_bl(n, 0);
  CHECK_EACH(n, TRUTH(a) == !!truth_sample(1, i) && TRUTH(b) == !!truth_sample(2, i));
  vsip_vand_bl(a, b, r);
  CHECK_EACH(n, TRUTH(r) == (TRUTH(a) && TRUTH(b)));
  vsip_vor_bl(a, b, r);
  CHECK_EACH(n, TRUTH(r) == (TRUTH(a) || TRUTH(b)));
  vsip_vxor_bl(a, b, r);
  CHECK_EACH(n, TRUTH(r) == (TRUTH(a) != TRUTH(b)));
  vsip_vnot_bl(a, r);
  CHECK_EACH(n, TRUTH(r) == !TRUTH(a));
  vsip_vcopy_bl_bl(a, r);
  CHECK_EACH(n, TRUTH(r) == TRUTH(a));

  vsip_vview_f* const x = vsip_test_blank_f(n, 0);
  vsip_vcopy_bl_f(a, x);
  CHECK_EACH(n, vsip_test_at_f(x, i) == TRUTH(a));
  check_index_of_truths(a, 0);
  check_index_of_truths(b, 4);
}

static void check_boolean_user_data(void)
{
  vsip_scalar_bl memory[2][n];
  for (vsip_index i = 0; i != n; ++i)
  {
    memory[0][i] = truth_sample(1, i);
    memory[1][i] = truth_sample(2, i);
  }
  vsip_block_bl* const block = vsip_blockbind_bl(*memory, n + n, VSIP_MEM_NONE);
  vsip_vview_bl* const a = vsip_vbind_bl(block, 0, 1, n);
  vsip_vview_bl* const b = vsip_vbind_bl(block, n, 1, n);
  CHECK(vsip_blockadmit_bl(block, VSIP_TRUE) == 0);
  check_logic(a, b);
  vsip_vxor_bl(a, b, b);
  CHECK(vsip_blockrelease_bl(block, VSIP_TRUE) == *memory);
  CHECK_EACH(n, !memory[0][i] == !truth_sample(1, i));
  CHECK_EACH(n, !memory[1][i] == (!truth_sample(1, i) == !truth_sample(2, i)));

  /* Each admission reads the memory anew. */
  for (vsip_index i = 0; i != n; ++i)
    memory[0][i] = 1 << i;
  CHECK(vsip_blockadmit_bl(block, VSIP_TRUE) == 0);
  CHECK(vsip_valltrue_bl(a) && vsip_vsumval_bl(a) == n);
  vsip_vdestroy_bl(a);
  vsip_valldestroy_bl(b);
}

static void check_booleans(void)
{
  check_logic(truth_samples(1), truth_samples(2));
  check_boolean_user_data();

  /* None, only the last, all but the last, and all. */
  vsip_vview_bl* const a = vsip_test_blank_bl(n, 1);
  for (int pattern = 0; pattern != 4; ++pattern)
  {
    CASE("pattern %d", pattern);
    for (vsip_index i = 0; i != n; ++i)
      vsip_vput_bl(a, i, pattern & (i == n - 1 ? 1 : 2));
    check_index_of_truths(a, 3);
  }
}

static void check_vector_indices(void)
{
  vsip_scalar_vi memory[n];
  for (vsip_index i = 0; i != n; ++i)
    memory[i] = VSIP_MAX_SCALAR_VI - i * i;
  vsip_block_vi* const block = vsip_blockbind_vi(memory, n, VSIP_MEM_NONE);
  vsip_vview_vi* const a = vsip_vbind_vi(block, n - 1, -1, n);
  vsip_vview_vi* const r = vsip_test_blank_vi(n, 0);
  CHECK(vsip_blockadmit_vi(block, VSIP_TRUE) == 0);
  vsip_vcopy_vi_vi(a, r);
  CHECK_EACH(n, vsip_vget_vi(r, n - 1 - i) == VSIP_MAX_SCALAR_VI - i * i);

  vsip_vview_i* const numbers = vsip_test_blank_i(n, 1);
  vsip_vview_i* const back = vsip_test_blank_i(n, 2);
  for (vsip_index i = 0; i != n; ++i)
    vsip_vput_i(numbers, i, INT_MAX - (int)i);
  vsip_vcopy_i_vi(numbers, a);
  vsip_vcopy_vi_i(a, back);
  CHECK_EACH(n, vsip_vget_i(back, i) == INT_MAX - (int)i);
  CHECK(vsip_blockrelease_vi(block, VSIP_TRUE) == memory);
  CHECK_EACH(n, memory[n - 1 - i] == INT_MAX - i);
  vsip_valldestroy_vi(a);
}

static int is_index(vsip_scalar_mi index, vsip_index row, vsip_index column)
{
  return index.r == row && index.c == column;
}

/* The user's memory has each row followed by its column. */
static void check_matrix_indices(void)
{
  vsip_index const far = VSIP_MAX_SCALAR_VI;
  vsip_scalar_vi memory[8] = {1, 2, 3, far, far - 1, 6, 7, 8};
  vsip_block_mi* const block = vsip_blockbind_mi(memory, 4, VSIP_MEM_NONE);
  vsip_vview_mi* const a = vsip_vbind_mi(block, 0, 1, 3);
  vsip_vview_mi* const b = vsip_vbind_mi(block, 3, -1, 3);
  vsip_vview_mi* const r = vsip_test_blank_mi(3, 0);
  CHECK(vsip_blockadmit_mi(block, VSIP_TRUE) == 0);
  vsip_vcopy_mi_mi(a, r);
  CHECK_EACH(3, is_index(vsip_vget_mi(r, i), vsip_vget_mi(a, i).r, vsip_vget_mi(a, i).c));
  CHECK(is_index(vsip_vget_mi(r, 1), 3, far));
  vsip_vcopy_mi_mi(a, b);
  vsip_scalar_vi const* const released = vsip_blockrelease_mi(block, VSIP_TRUE);
  vsip_scalar_vi const expected[8] = {1, 2, far - 1, 6, 3, far, 1, 2};
  CHECK(released == memory);
  CHECK_EACH(8, memory[i] == expected[i]);
  vsip_vdestroy_mi(a);
  vsip_valldestroy_mi(b);

  vsip_scalar_mi index = vsip_matindex_mi(3, far);
  CHECK(is_index(index, 3, far));
  CHECK(vsip_rowindex_mi(index) == 3 && vsip_colindex_mi(index) == far);
  vsip_MATINDEX_mi(far, 5, &index);
  CHECK(is_index(index, far, 5));

  /* The clauses spell them otherwise than the profile. */
  CHECK(is_index(vsip_matindex(4, far), 4, far));
  CHECK(vsip_mrowindex(index) == far && vsip_mcolindex(index) == 5);
  vsip_MATINDEX(6, far, &index);
  CHECK(is_index(index, 6, far));
}
