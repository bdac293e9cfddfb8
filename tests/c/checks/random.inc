/* Random numbers. */

#if VSIP_IMPL_FLOATING

#define NEXT(kind) next_##kind(&model, sizeof(REAL) == sizeof(double), VSIP_IMPL_COMPLEX)

/* Scalars and vectors, of any type and distribution, continue one sequence. */
static void VSIP_D(check_stream)(uint32_t seed, uint32_t streams, uint32_t id)
{
  CASE("seed %u, stream %u of %u", seed, id, streams);
  vsip_randstate* const state = vsip_randcreate(seed, streams, id, VSIP_PRNG);
  Generator model = generator(seed, streams, id);
  VECTOR* const a = BLANK(n, 0);
  VECTOR* const r = BLANK(n, 1);
  for (int turn = 0; turn != 2; ++turn)
  {
    CHECK(VALUE(VSIP_D(randu)(state)) == NEXT(uniform));
    VSIP_D(vrandu)(state, r);
    CHECK_EACH(n, R == NEXT(uniform));
    CHECK(NEAR(VALUE(VSIP_D(randn)(state)), NEXT(normal)));
    CHECK(vsip_randu_f(state) == uniform(&model, 0) && vsip_randu_d(state) == uniform(&model, 1));

    /* The scalar is drawn while the vector's work may be pending. */
    VSIP_D(vrandn)(state, a);
    SCALAR const after = VSIP_D(randu)(state);
    CHECK_EACH(n, NEAR(A, NEXT(normal)));
    CHECK(VALUE(after) == NEXT(uniform));
  }
  CHECK(vsip_randdestroy(state) == 0);
}

/* A vector has the very values of so many scalars, from either kind of generator. */
static void VSIP_D(check_twins)(vsip_rng kind)
{
  CASE("generator %d", kind);
  vsip_randstate* const one = vsip_randcreate(11, 2, 2, kind);
  vsip_randstate* const other = vsip_randcreate(11, 2, 2, kind);
  VECTOR* const r = BLANK(n, 1);
  VSIP_D(vrandn)(one, r);
  CHECK_EACH(n, R == VALUE(VSIP_D(randn)(other)));
  VSIP_D(vrandu)(one, r);
  CHECK(vsip_randdestroy(one) == 0);
  CHECK_EACH(n, R == VALUE(VSIP_D(randu)(other)));
  CHECK_EACH(n, creal(R) > 0 && creal(R) < 1 && R != AT(r, (i + 1) % n));
  CHECK(vsip_randdestroy(other) == 0);
}

static void VSIP_D(check_random)(void)
{
  VSIP_D(check_stream)(0, 1, 1);
  VSIP_D(check_stream)(7, 3, 2);
  VSIP_D(check_stream)(UINT32_MAX, 15, 9);
  VSIP_D(check_twins)(VSIP_PRNG);
  VSIP_D(check_twins)(VSIP_NPRNG);
  CHECK(vsip_randcreate(7, 3, 0, VSIP_PRNG) == NULL && vsip_randcreate(7, 3, 4, VSIP_PRNG) == NULL);
  CHECK(vsip_randcreate(7, (vsip_index)UINT32_MAX + 1, 1, VSIP_PRNG) == NULL);
  CHECK(vsip_randcreate(7, 3, 1, BAD(vsip_rng)) == NULL);
  CHECK(vsip_randdestroy(NULL) == 0);
}

#endif
