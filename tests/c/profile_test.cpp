#include "support/test.hpp"

#include <vsip.h>
#include <vsip/random.hpp>

extern "C" {

// In checks/profile.c. Doubles would show nothing new of this layer on a device, for twice the
// kernels.
void check_support(int in_double_too);
void check_math(int in_double_too);
void check_signal(int in_double_too);

void report(int holds, char const* text, char const* function, int line)
{
  INFO(function << ", line " << line << ": " << text);
  CHECK(holds);
}

double uniform_draw(vsip_index number)
{
  vsip::Rand<double> generator(7, 3, 2);
  for (; number != 0; --number)
    generator.randu();
  return generator.randu();
}
}

TEST_CASE("C blocks and views")
{
  ON_EACH_BACKEND;
  check_support(!test::is_on_device());
}

TEST_CASE("C elementwise functions and reductions")
{
  ON_EACH_BACKEND;
  check_math(!test::is_on_device());
}

TEST_CASE("C signal processing")
{
  ON_EACH_BACKEND;
  check_signal(!test::is_on_device());
}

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
