// CLBlast's parameters belong to the process, so a test can give it those of another device.

#include "support/test.hpp"

#include <clvsip/opencl.hpp>
#include <vsip/math.hpp>

#include <clblast.h>

using namespace vsip;
using namespace test;

TEMPLATE_TEST_CASE("products are right under a row of parameters that CLBlast mishandles", "",
                   float, Cfloat)
{
  Forced_backend const forced(Backend::opencl);
  auto const precision =
      impl::Complex<TestType> ? clblast::Precision::kComplexSingle : clblast::Precision::kSingle;
  auto* const device = clvsip::opencl::device();
  length_type const n = 256;
  Matrix<TestType> const a(n, n);
  Matrix<TestType> const b(n, n);
  randomise(a);
  randomise(b);
  auto const expected = [&] {
    clvsip::Scoped_backend const host(Backend::cpu);
    return values_of(prod(a, b));
  }();

  // Before the library's first product, and after it.
  for (int turn = 0; turn != 2; ++turn)
  {
    // That of Intel's Skylake GT2.
    REQUIRE(clblast::OverrideParameters(device, "Xgemm", precision,
                                        {{"GEMMK", 1},
                                         {"KREG", 2},
                                         {"KWG", 1},
                                         {"KWI", 1},
                                         {"MDIMA", 4},
                                         {"MDIMC", 4},
                                         {"MWG", 32},
                                         {"NDIMB", 8},
                                         {"NDIMC", 8},
                                         {"NWG", 64},
                                         {"SA", 0},
                                         {"SB", 0},
                                         {"STRM", 0},
                                         {"STRN", 0},
                                         {"VWM", 2},
                                         {"VWN", 2}}) == clblast::StatusCode::kSuccess);
    REQUIRE(clblast::OverrideParameters(device, "GemmRoutine", precision,
                                        {{"XGEMM_MIN_INDIRECT_SIZE", 64}}) ==
            clblast::StatusCode::kSuccess);
    CHECK(relative_error(values_of(prod(a, b)), expected) < 1e-6);
  }
}
