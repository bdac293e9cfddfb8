#include "c/checks/runner.h"
#include "support/test.hpp"

#include <vsip.h>

#include <cstdlib>

void report(int holds, char const* text, char const* function, int line, char const* test_case)
{
  INFO(function << ", line " << line << ": " << text << '\n' << test_case);
  CHECK(holds);
}

namespace
{

/// Each type, layout and shape costs a device a kernel. So it gets one layout in float, unless
/// CLVSIP_TEST_DOUBLES asks for everything in another.
void run_checks(void (*checks)(Plan))
{
  ON_EACH_BACKEND;
  if (test::is_on_device())
    return checks(std::getenv("CLVSIP_TEST_DOUBLES") ? Plan{dense_round, true, true}
                                                     : Plan{strided_round, false, false});
  for (int round = 0; round != round_count; ++round)
  {
    CAPTURE(round);
    checks({round, true, true});
  }
}

} // namespace

TEST_CASE("C blocks, views and copies") { run_checks(check_support); }
TEST_CASE("C scalar and elementwise functions") { run_checks(check_elementwise); }
TEST_CASE("C booleans and selection") { run_checks(check_selection); }
TEST_CASE("C random numbers") { run_checks(check_random); }
TEST_CASE("C transforms and windows") { run_checks(check_transforms); }
TEST_CASE("C filters") { run_checks(check_filters); }
TEST_CASE("C matrix products") { run_checks(check_products); }
TEST_CASE("C solvers") { run_checks(check_solvers); }
TEST_CASE("C outputs that overlap the inputs") { run_checks(check_overlap); }

TEST_CASE("pulse compression in three C calls is one kernel")
{
  test::Forced_backend const forced(test::Backend::opencl);
  constexpr vsip_length rows = 5;
  constexpr vsip_length length = 64;
  auto* const x = vsip_cmcreate_f(rows, length, VSIP_ROW, VSIP_MEM_NONE);
  auto* const y = vsip_cmcreate_f(rows, length, VSIP_ROW, VSIP_MEM_NONE);
  auto* const delay = vsip_cvcreate_f(length, VSIP_MEM_NONE);
  for (vsip_index k = 0; k != length; ++k)
  {
    auto const turn = std::polar(1.F, static_cast<float>(-2 * VSIP_PI * 3 * double(k) / length));
    vsip_cvput_f(delay, k, {turn.real(), turn.imag()});
    for (vsip_index r = 0; r != rows; ++r)
      vsip_cmput_f(x, r, k, {float(r), float(k)});
  }
  auto* const forward =
      vsip_ccfftmop_create_f(rows, length, 1, VSIP_FFT_FWD, VSIP_ROW, 0, VSIP_ALG_TIME);
  auto* const inverse =
      vsip_ccfftmip_create_f(rows, length, 1.F / length, VSIP_FFT_INV, VSIP_ROW, 0, VSIP_ALG_TIME);

  test::Meter const meter;
  vsip_ccfftmop_f(forward, x, y);
  vsip_cvmmul_f(delay, y, VSIP_ROW, y);
  vsip_ccfftmip_f(inverse, y);
  CHECK(meter.read().kernel_launches == 1);

  auto const result = test::tabulate(rows * length, [&](vsip_index i) {
    auto const [real, imag] = vsip_cmget_f(y, i / length, (i + 3) % length);
    return test::Value(real, imag);
  });
  auto const expected = test::tabulate(rows * length, [&](vsip_index i) {
    auto const [real, imag] = vsip_cmget_f(x, i / length, i % length);
    return test::Value(real, imag);
  });
  CHECK(test::relative_error(result, expected) < 1e-5);
  vsip_fftm_destroy_f(forward);
  vsip_fftm_destroy_f(inverse);
  vsip_cvalldestroy_f(delay);
  vsip_cmalldestroy_f(x);
  vsip_cmalldestroy_f(y);
}
