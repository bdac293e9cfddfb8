// CTest also runs this file at each level of vector instructions.

#include "math/rounding.hpp"
#include "support/process.hpp"
#include "support/test.hpp"

#include <clvsip/function.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

TEMPLATE_TEST_CASE("each step of a statement is rounded", "", float, double)
{
  ON_EACH_BACKEND;
  // In the inline loop, at once, and as a task.
  length_type const length = GENERATE(61, 1003, 300'007);
  CAPTURE(length);
  CHECK(misrounded_statements<TestType>(length).empty());
}

TEST_CASE("a program's own flags do not fuse its small statements")
{
#ifdef __x86_64__
  if (!__builtin_cpu_supports("fma"))
    return skip("this processor has no fused multiply-add");
#endif
  auto const outcome = run_program({"contracting_probe"}, {"CLVSIP_BACKEND=cpu"});
  CHECK(outcome.out == "contracts\n");
  CHECK(outcome.status == 0);
}

TEMPLATE_TEST_CASE("complex quotients and roots have the same bits everywhere", "", float, double)
{
  ON_EACH_BACKEND;
  using C = complex<TestType>;
  length_type const n = 1003;
  Vector<C> const z = cmplx(unround_values<TestType>(n, 1), unround_values<TestType>(n, 2));
  Vector<C> const w = cmplx(unround_values<TestType>(n, 3), unround_values<TestType>(n, 4));
  // Single elements are computed inline.
  auto const formula = z / w + sqrt(z);
  check_each(values_of(Vector<C>(formula)), values_of(formula));
}

TEMPLATE_TEST_CASE("a complex root is right over the whole range", "", float, double)
{
  ON_EACH_BACKEND;
  using Limits = std::numeric_limits<TestType>;
  using C = complex<TestType>;
  std::vector<C> points;
  std::array<TestType, 6> const parts{0, Limits::min(), 0.75, 4, Limits::max(), Limits::infinity()};
  for (auto const x : parts)
    for (auto const y : parts)
      points.insert(points.end(), {{x, y}, {-x, y}, {-x, -y}});
  Vector<C> const z(points.size());
  for (index_type i = 0; i != z.size(); ++i)
    z.put(i, points[i]);
  Vector<C> const roots = sqrt(z);
  for (index_type i = 0; i != z.size(); ++i)
  {
    auto const expected = std::sqrt(points[i]);
    CAPTURE(points[i], roots.get(i));
    CHECK((roots.get(i) == expected ||
           std::abs((roots.get(i) - expected) / std::abs(expected)) <= 2 * Limits::epsilon()));
  }
}

TEST_CASE("steps are rounded inside a transform's kernel, and in a Function")
{
  ON_EACH_BACKEND;
  length_type const n = 1024;
  Vector<Cfloat> const z = cmplx(unround_values<float>(n, 1), unround_values<float>(n, 2));
  Fft<const_Vector, Cfloat, Cfloat, fft_fwd> fft(n, 1);
  Vector<Cfloat> spectrum(n);
  Vector<float> residue(n);
  spectrum = fft(z * conj(z) - magsq(z));
  check_each(values_of(spectrum), Values(n));
  spectrum = fft(z);
  residue = imag(spectrum * conj(spectrum));
  check_each(values_of(residue), Values(n));

  clvsip::Function const excess([](float a, float b) { return rounded(a * a) - b; },
                                "return a * a - b;");
  residue = excess(real(z), sq(real(z)));
  check_each(values_of(residue), Values(n));
}
