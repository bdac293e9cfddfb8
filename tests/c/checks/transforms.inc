/* Fourier transforms. */

#if VSIP_IMPL_COMPLEX

static int VSIP_D(has_attributes)(VSIP_R(fft) const* fft, vsip_length input, vsip_length output,
                                  vsip_fft_place place, REAL scale, vsip_fft_dir dir)
{
  UNSET(VSIP_R(fft_attr), a);
  VSIP_R(fft_getattr)(fft, &a);
  return a.input == input && a.output == output && a.place == place && a.scale == scale &&
         a.dir == dir;
}

static void VSIP_D(check_complex_transform)(vsip_length length, vsip_fft_dir dir)
{
  CASE("length %zu, direction %d", length, dir);
  VECTOR* const x = NOISE(length, 1);
  VECTOR* const y = BLANK(length, 0);
  Table const spectrum = dft(VSIP_D(test_column)(x), dir, VSIP_COL);
  VSIP_R(fft)* const apart = VSIP_R(ccfftop_create)(length, 0.5, dir, 0, VSIP_ALG_TIME);
  VSIP_R(fft)* const in_place = VSIP_R(ccfftip_create)(length, 3, dir, 1, VSIP_ALG_SPACE);
  CHECK(VSIP_D(has_attributes)(apart, length, length, VSIP_FFT_OP, 0.5, dir));
  CHECK(VSIP_D(has_attributes)(in_place, length, length, VSIP_FFT_IP, 3, dir));
  VSIP_R(ccfftop)(apart, x, y);
  CHECK(NEAR_TABLE(VSIP_D(test_column)(y), scaled(0.5, spectrum)));
  VSIP_R(ccfftip)(in_place, x);
  CHECK(NEAR_TABLE(VSIP_D(test_column)(x), scaled(3, spectrum)));
  CHECK(VSIP_R(fft_destroy)(apart) == 0 && VSIP_R(fft_destroy)(in_place) == 0);
}

static void VSIP_D(check_real_transform)(vsip_length length)
{
  CASE("length %zu", length);
  vsip_length const half = length / 2 + 1;
  VSIP_R(fft)* const of_real = VSIP_R(rcfftop_create)(length, 0.5, 0, VSIP_ALG_TIME);
  VSIP_R(fft)* const to_real = VSIP_R(crfftop_create)(length, 3, 0, VSIP_ALG_NOISE);
  CHECK(VSIP_D(has_attributes)(of_real, length, half, VSIP_FFT_OP, 0.5, VSIP_FFT_FWD));
  CHECK(VSIP_D(has_attributes)(to_real, half, length, VSIP_FFT_OP, 3, VSIP_FFT_INV));

  REAL_VECTOR* const x = VSIP_R(test_noise)(length, 1);
  VECTOR* const y = BLANK(half, 0);
  Table const spectrum = dft(VSIP_R(test_column)(x), VSIP_FFT_FWD, VSIP_COL);
  VSIP_R(rcfftop)(of_real, x, y);
  CHECK(NEAR_TABLE(VSIP_D(test_column)(y), scaled(0.5, resized(spectrum, half, 1))));

  VECTOR* const z = NOISE(half, 2);
  Table const signal = real_inverse_dft(VSIP_D(test_column)(z), length, VSIP_COL);
  VSIP_R(crfftop)(to_real, z, x);
  CHECK(NEAR_TABLE(VSIP_R(test_column)(x), scaled(3, signal)));
  CHECK(VSIP_R(fft_destroy)(of_real) == 0 && VSIP_R(fft_destroy)(to_real) == 0);
}

static int VSIP_D(has_multiple_attributes)(VSIP_R(fftm) const* fft, Table input, Table output,
                                           vsip_fft_place place, REAL scale, vsip_fft_dir dir,
                                           vsip_major major)
{
  UNSET(VSIP_R(fftm_attr), a);
  VSIP_R(fftm_getattr)(fft, &a);
  return is_index(a.input, input.rows, input.columns) &&
         is_index(a.output, output.rows, output.columns) && a.place == place && a.scale == scale &&
         a.dir == dir && a.major == major;
}

static void VSIP_D(check_complex_transforms)(vsip_fft_dir dir, vsip_major major)
{
  CASE("direction %d, major %d", dir, major);
  Table const t = NOISE_TABLE(7, 12, 1);
  MATRIX* const x = MATRIX_OF(t, 1);
  MATRIX* const y = BLANK_MATRIX(7, 12, 0);
  VSIP_R(fftm)* const apart = VSIP_R(ccfftmop_create)(7, 12, 0.5, dir, major, 0, VSIP_ALG_TIME);
  VSIP_R(fftm)* const in_place = VSIP_R(ccfftmip_create)(7, 12, 3, dir, major, 0, VSIP_ALG_TIME);
  CHECK(VSIP_D(has_multiple_attributes)(apart, t, t, VSIP_FFT_OP, 0.5, dir, major));
  CHECK(VSIP_D(has_multiple_attributes)(in_place, t, t, VSIP_FFT_IP, 3, dir, major));
  VSIP_R(ccfftmop)(apart, x, y);
  CHECK(HOLDS(y, scaled(0.5, dft(t, dir, major))));
  VSIP_R(ccfftmip)(in_place, x);
  CHECK(HOLDS(x, scaled(3, dft(t, dir, major))));
  CHECK(VSIP_R(fftm_destroy)(apart) == 0 && VSIP_R(fftm_destroy)(in_place) == 0);
}

static void VSIP_D(check_real_transforms)(vsip_length rows, vsip_length columns, vsip_major major)
{
  CASE("%zu x %zu, major %d", rows, columns, major);
  Table const t = VSIP_R(test_noise_table)(rows, columns, 1);
  Table const half = major == VSIP_ROW ? NOISE_TABLE(rows, columns / 2 + 1, 2)
                                       : NOISE_TABLE(rows / 2 + 1, columns, 2);
  VSIP_R(fftm)* const of_real =
      VSIP_R(rcfftmop_create)(rows, columns, 0.5, major, 0, VSIP_ALG_TIME);
  VSIP_R(fftm)* const to_real = VSIP_R(crfftmop_create)(rows, columns, 3, major, 0, VSIP_ALG_TIME);
  CHECK(VSIP_D(has_multiple_attributes)(of_real, t, half, VSIP_FFT_OP, 0.5, VSIP_FFT_FWD, major));
  CHECK(VSIP_D(has_multiple_attributes)(to_real, half, t, VSIP_FFT_OP, 3, VSIP_FFT_INV, major));

  REAL_MATRIX* const x = VSIP_R(test_matrix)(t, 1);
  MATRIX* const y = BLANK_MATRIX(half.rows, half.columns, 0);
  VSIP_R(rcfftmop)(of_real, x, y);
  CHECK(HOLDS(y, scaled(0.5, resized(dft(t, VSIP_FFT_FWD, major), half.rows, half.columns))));

  MATRIX* const z = MATRIX_OF(half, 2);
  Table const signals = real_inverse_dft(half, major == VSIP_ROW ? columns : rows, major);
  VSIP_R(crfftmop)(to_real, z, x);
  CHECK(NEAR_TABLE(VSIP_R(test_table)(x), scaled(3, signals)));
  CHECK(HOLDS(z, half));
  CHECK(VSIP_R(fftm_destroy)(of_real) == 0 && VSIP_R(fftm_destroy)(to_real) == 0);
}

static void VSIP_D(check_transforms)(void)
{
  VSIP_D(check_complex_transform)(12, VSIP_FFT_FWD);
  VSIP_D(check_complex_transform)(7, VSIP_FFT_INV);
  VSIP_D(check_real_transform)(12);
  VSIP_D(check_complex_transforms)(VSIP_FFT_FWD, VSIP_ROW);
  VSIP_D(check_complex_transforms)(VSIP_FFT_INV, VSIP_COL);
  VSIP_D(check_real_transforms)(7, 12, VSIP_ROW);
  VSIP_D(check_real_transforms)(10, 3, VSIP_COL);
  if (is_thorough)
  {
    VSIP_D(check_real_transform)(7);
    VSIP_D(check_complex_transforms)(VSIP_FFT_INV, VSIP_ROW);
    VSIP_D(check_complex_transforms)(VSIP_FFT_FWD, VSIP_COL);
    VSIP_D(check_real_transforms)(7, 12, VSIP_COL);
    VSIP_D(check_real_transforms)(1, 2, VSIP_ROW);
    VSIP_D(check_real_transforms)(4, 9, VSIP_ROW);
  }

  vsip_alg_hint const hint = VSIP_ALG_TIME;
  CHECK(VSIP_R(ccfftop_create)(0, 1, VSIP_FFT_FWD, 0, hint) == NULL);
  CHECK(VSIP_R(ccfftop_create)(8, 1, (vsip_fft_dir)0, 0, hint) == NULL);
  CHECK(VSIP_R(ccfftmop_create)(4, 8, 1, VSIP_FFT_FWD, BAD(vsip_major), 0, hint) == NULL);
  CHECK(VSIP_R(rcfftmop_create)(0, 8, 1, VSIP_ROW, 0, hint) == NULL);
  CHECK(VSIP_R(rcfftmop_create)(4, 8, 1, BAD(vsip_major), 0, hint) == NULL);
  CHECK(VSIP_R(crfftmop_create)(4, 0, 1, VSIP_ROW, 0, hint) == NULL);
  CHECK(VSIP_R(crfftmop_create)(4, 8, 1, BAD(vsip_major), 0, hint) == NULL);
  CHECK(VSIP_R(fft_destroy)(NULL) == 0 && VSIP_R(fftm_destroy)(NULL) == 0);
}

#endif
