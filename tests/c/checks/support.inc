/* Blocks and views. */

#if VSIP_IMPL_COMPLEX

static void VSIP_D(check_user_data)(void)
{
  REAL both[6] = {1, 2, 3, 4, 5, 6};
  REAL real[3] = {10, 20, 30};
  REAL imag[3] = {40, 50, 60};
  REAL* first = both;
  REAL* second = both;
  BLOCK* const block = VSIP_D(blockbind)(both, NULL, 3, VSIP_MEM_NONE);
  VECTOR* const v = VSIP_D(vbind)(block, 0, 1, 3);
  REAL_VECTOR* const parts = VSIP_R(vimagview)(v);
  VSIP_D(blockfind)(block, &first, &second);
  CHECK(first == both && second == NULL);

  CHECK(VSIP_D(blockadmit)(block, VSIP_TRUE) == 0);
  VSIP_D(blockrebind)(block, real, imag, &first, &second);
  CHECK(first == NULL && second == NULL);
  VSIP_R(vneg)(parts, parts);
  VSIP_D(blockrelease)(block, VSIP_TRUE, &first, &second);
  CHECK(first == both && second == NULL && both[4] == 5 && both[5] == -6);

  VSIP_D(blockrebind)(block, real, imag, &first, &second);
  CHECK(first == both && second == NULL);
  CHECK(VSIP_R(blockadmit)(VSIP_R(vgetblock)(parts), VSIP_TRUE) != 0);
  CHECK(VSIP_D(blockadmit)(block, VSIP_TRUE) == 0);
  VSIP_R(vneg)(parts, parts);
  CHECK(VSIP_R(blockrelease)(VSIP_R(vgetblock)(parts), VSIP_TRUE) == NULL);
  VSIP_D(blockrelease)(block, VSIP_TRUE, &first, &second);
  CHECK(first == real && second == imag && real[1] == 20 && imag[1] == -50);

  VSIP_R(vdestroy)(parts);
  VSIP_D(blockdestroy)(VSIP_D(vdestroy)(v));
  CHECK(VSIP_D(blockbind)(NULL, imag, 3, VSIP_MEM_NONE) == NULL);
  CHECK(VSIP_D(storage)() == VSIP_CMPLX_INTERLEAVED && vsip_cstorage() == VSIP_CMPLX_INTERLEAVED);
}

static void VSIP_D(check_parts)(void)
{
  VECTOR* const v = SAMPLES(n, 1);
  REAL_VECTOR* const real = VSIP_R(vrealview)(v);
  REAL_VECTOR* const rebound = VSIP_R(vbind)(VSIP_R(vgetblock)(real), VSIP_R(vgetoffset)(real),
                                             2 * VSIP_R(vgetstride)(real), n / 2);
  CHECK_EACH(n / 2, REAL_AT(rebound, i) == creal(AT(v, 2 * i)));
  VSIP_R(vdestroy)(rebound);
  VSIP_R(vdestroy)(real);

  MATRIX* const m = VSIP_D(mcreate)(2, 3, VSIP_COL, VSIP_MEM_NONE);
  VSIP_R(mview)* const real_parts = VSIP_R(mrealview)(m);
  VSIP_R(mview)* const imag_parts = VSIP_R(mimagview)(m);
  VSIP_R(mput)(real_parts, 1, 2, 5);
  VSIP_R(mput)(imag_parts, 1, 2, 6);
  CHECK(VALUE(VSIP_D(mget)(m, 1, 2)) == 5 + 6 * I);
  VSIP_R(mdestroy)(real_parts);
  VSIP_R(mdestroy)(imag_parts);
  VSIP_D(malldestroy)(m);
}

#else

/* The pointers are void, because those of matrix indices point to their members. */
static void VSIP_D(check_user_data)(void)
{
  SCALAR first[3] = {SCALAR_OF(1), SCALAR_OF(3), SCALAR_OF(5)};
  SCALAR second[3] = {SCALAR_OF(4), SCALAR_OF(6), SCALAR_OF(8)};
  void* const ping = first;
  void* const pong = second;
  BLOCK* const block = VSIP_D(blockbind)(NULL, 3, VSIP_MEM_NONE);
  VECTOR* const v = VSIP_D(vbind)(block, 1, 1, 2);
  CHECK(VSIP_D(blockadmit)(block, VSIP_TRUE) != 0);
  CHECK(VSIP_D(blockrebind)(block, ping) == NULL);
  CHECK(VSIP_D(blockfind)(block) == ping);

  CHECK(VSIP_D(blockadmit)(block, VSIP_TRUE) == 0);
  CHECK(VSIP_D(blockfind)(block) == NULL && VSIP_D(blockrebind)(block, pong) == NULL);
#if VSIP_IMPL_NUMBER
  VSIP_D(vfill)(7, v);
#else
  VSIP_D(vput)(v, 0, SCALAR_OF(7));
  VSIP_D(vput)(v, 1, SCALAR_OF(7));
#endif
  /* Neither call is an error the second time, or changes a value. */
  CHECK(VSIP_D(blockadmit)(block, VSIP_TRUE) == 0);
  CHECK(VSIP_D(blockrelease)(block, VSIP_TRUE) == ping);
  CHECK(VSIP_D(blockrelease)(block, VSIP_TRUE) == ping);
  CHECK_EACH(3, VALUE(first[i]) == STORED(i == 0 ? 1 : 7));

  CHECK(VSIP_D(blockrebind)(block, pong) == ping);
  CHECK(VSIP_D(blockadmit)(block, VSIP_TRUE) == 0);
  CHECK(AT(v, 0) == STORED(6) && AT(v, 1) == STORED(8));
  CHECK(VSIP_D(vdestroy)(v) == block);
  VSIP_D(blockdestroy)(block);

  CHECK(VSIP_D(blockcreate)(0, VSIP_MEM_NONE) == NULL);
  CHECK(VSIP_D(blockbind)(ping, 0, VSIP_MEM_NONE) == NULL);
  BLOCK* const own = VSIP_D(blockcreate)(3, VSIP_MEM_NONE);
  CHECK(VSIP_D(blockadmit)(own, VSIP_TRUE) == 0 && VSIP_D(blockrelease)(own, VSIP_TRUE) == NULL);
  VSIP_D(blockdestroy)(own);
}

#endif

static void VSIP_D(check_vectors)(void)
{
  VECTOR* const all = VSIP_D(vcreate)(10, VSIP_MEM_NONE);
  for (vsip_index i = 0; i != 10; ++i)
    VSIP_D(vput)(all, i, SCALAR_OF((double)i));

  VECTOR* const v = VSIP_D(vcloneview)(all);
  /* It leaves its block on the way. */
  CHECK(VSIP_D(vputlength)(VSIP_D(vputstride)(VSIP_D(vputoffset)(v, 9), -3), 4) == v);
  CHECK_EACH(4, AT(v, i) == STORED((double)(9 - 3 * i)));
  VECTOR* const part = VSIP_D(vsubview)(v, 1, 2);
  CHECK(VSIP_D(vgetoffset)(part) == 6 && VSIP_D(vgetstride)(part) == -3 &&
        VSIP_D(vgetlength)(part) == 2);
  VSIP_D(vput)(part, 0, SCALAR_OF(11));
  VSIP_D(vput)(part, 1, SCALAR_OF(11));
  CHECK_EACH(10, AT(all, i) == STORED(i == 3 || i == 6 ? 11 : (double)i));

  VSIP_D(vattr) attributes;
  VSIP_D(vgetattrib)(v, &attributes);
  CHECK(attributes.offset == 9 && attributes.stride == -3 && attributes.length == 4 &&
        attributes.block == VSIP_D(vgetblock)(all));
  attributes.stride = 0;
  attributes.block = NULL;
  CHECK(AT(VSIP_D(vputattrib)(part, &attributes), 3) == STORED(9));
  CHECK(VSIP_D(vgetstride)(part) == 0 && VSIP_D(vgetblock)(part) == VSIP_D(vgetblock)(all));

  CHECK(VSIP_D(vcreate)(0, VSIP_MEM_NONE) == NULL);
  CHECK(VSIP_D(vcreate)(VSIP_MAX_SCALAR_VI, VSIP_MEM_NONE) == NULL);
  CHECK(VSIP_D(vbind)(NULL, 0, 1, 1) == NULL);
  CHECK(VSIP_D(vbind)(VSIP_D(vgetblock)(all), 1, 3, 4) == NULL);
  CHECK(VSIP_D(vbind)(VSIP_D(vgetblock)(all), 8, -3, 4) == NULL);
  CHECK(VSIP_D(vbind)(VSIP_D(vgetblock)(all), 0, LONG_MIN, 3) == NULL);
  CHECK(VSIP_D(vsubview)(v, 3, 2) == NULL);
  CHECK(VSIP_D(vdestroy)(NULL) == NULL);
  VSIP_D(valldestroy)(NULL);
  VSIP_D(vdestroy)(part);
  VSIP_D(vdestroy)(v);
  VSIP_D(valldestroy)(all);
}

#if VSIP_IMPL_NUMBER

static void VSIP_D(check_line)(VECTOR* line, vsip_length length, double first, double step)
{
  CHECK(VSIP_D(vgetlength)(line) == length);
  CHECK_EACH(length, AT(line, i) == first + step * (double)i);
  VSIP_D(vdestroy)(line);
}

static void VSIP_D(check_matrices)(void)
{
  MATRIX* const all = VSIP_D(mcreate)(3, 4, VSIP_ROW, VSIP_MEM_NONE);
  for (vsip_index i = 0; i != 12; ++i)
    VSIP_D(mput)(all, i / 4, i % 4, SCALAR_OF((double)i));
  VSIP_D(check_line)(VSIP_D(vbind)(VSIP_D(mgetblock)(all), 0, 1, 12), 12, 0, 1);
  VSIP_D(check_line)(VSIP_D(mrowview)(all, 1), 4, 4, 1);
  VSIP_D(check_line)(VSIP_D(mcolview)(all, 2), 3, 2, 4);
  VSIP_D(check_line)(VSIP_D(mdiagview)(all, 1), 3, 1, 5);
  VSIP_D(check_line)(VSIP_D(mdiagview)(all, -1), 2, 4, 5);

  MATRIX* const turned = VSIP_D(mtransview)(all);
  MATRIX* const part = VSIP_D(msubview)(turned, 1, 1, 3, 2);
  CHECK(VSIP_D(mgetoffset)(part) == 5 && VSIP_D(mgetcolstride)(part) == 1 &&
        VSIP_D(mgetcollength)(part) == 3 && VSIP_D(mgetrowstride)(part) == 4 &&
        VSIP_D(mgetrowlength)(part) == 2);

  MATRIX* const m = VSIP_D(mcloneview)(part);
  VSIP_D(mputcollength)(VSIP_D(mputcolstride)(VSIP_D(mputoffset)(m, 11), -6), 2);
  VSIP_D(mputrowlength)(VSIP_D(mputrowstride)(m, -1), 5);
  CHECK_EACH(10, VALUE(VSIP_D(mget)(m, i / 5, i % 5)) == (double)(11 - i - (i > 4)));

  VSIP_D(mattr) attributes;
  VSIP_D(mgetattrib)(m, &attributes);
  CHECK(attributes.offset == 11 && attributes.col_stride == -6 && attributes.col_length == 2 &&
        attributes.row_stride == -1 && attributes.row_length == 5);
  CHECK(VALUE(VSIP_D(mget)(VSIP_D(mputattrib)(turned, &attributes), 1, 4)) == 1);

  /* Its rows interleave, as no subview's can: 0 3 6 and 2 5 8. */
  MATRIX* const woven = VSIP_D(mbind)(attributes.block, 0, 2, 2, 3, 3);
  VSIP_D(mfill)(SCALAR_OF(-1), woven);
  CHECK_EACH(12, VALUE(VSIP_D(mget)(all, i / 4, i % 4)) == (i < 9 && i % 3 != 1 ? -1 : (double)i));

  CHECK(VSIP_D(mcreate)(3, 4, (vsip_major)2, VSIP_MEM_NONE) == NULL);
  CHECK(VSIP_D(mcreate)((vsip_length)1 << 32, ((vsip_length)1 << 32) + 1, VSIP_ROW,
                        VSIP_MEM_NONE) == NULL);
  CHECK(VSIP_D(mbind)(attributes.block, 1, 4, 3, 1, 4) == NULL);
  CHECK(VSIP_D(mrowview)(all, 3) == NULL && VSIP_D(mdiagview)(all, 4) == NULL);
  CHECK(VSIP_D(mdestroy)(woven) == attributes.block);
  VSIP_D(mdestroy)(m);
  VSIP_D(mdestroy)(part);
  VSIP_D(mdestroy)(turned);
  VSIP_D(malldestroy)(all);
}

#endif

static void VSIP_D(check_support)(void)
{
  VSIP_D(check_user_data)();
  VSIP_D(check_vectors)();
#if VSIP_IMPL_NUMBER
  VSIP_D(check_matrices)();
#endif
#if VSIP_IMPL_COMPLEX
  VSIP_D(check_parts)();
#endif
}
