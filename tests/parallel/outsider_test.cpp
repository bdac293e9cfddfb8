// Maps whose sets leave some processors out.

#include "parallel/maps.hpp"

#include <vsip/complex.hpp>
#include <vsip/selgen.hpp>

using namespace vsip;
using namespace test;

namespace
{

Any_map only_on(index_type processor) { return Map<>(processor_set()(Domain<1>(processor, 1, 1))); }

} // namespace

TEST_CASE("only the processors of a statement's maps need run it")
{
  auto const members = (num_processors() + 1) / 2;
  auto const set = processor_set()(Domain<1>(members));
  Spread<1, int> a(9, 1, Map<>(set, members));
  Spread<1, int> b(9, Map<Cyclic_dist>(set, members));
  if (local_processor_index() < members)
  {
    b = a + ramp(0, 1, 9);
    CHECK(sumval(b) == 45);
    CHECK(b.get(8) == 9);
    CHECK(Vector<int>(b).get(7) == 8);
  }
  Spread<1, int> all(9, Replicated_map<1>());
  all = b;
  CHECK(sumval(all.local()) == 45);
}

TEST_CASE("an outsider gets an error, and never the result of a statement that it skipped")
{
  Spread<1, float> const a(10, 1.F, only_on(0));
  Spread<1, float> const b(10, 2.F, only_on(0));
  Vector<float> copy(10);
  auto const check = [&](auto const& read, float expected) {
    if (local_processor_index() == 0)
    {
      CHECK(read(a) == expected / 2);
      CHECK(read(b) == expected);
    }
    else
      CHECK_THROWS_WITH(read(b), has_text("is not in the processor set"));
  };
  check([](auto const& v) { return sumval(v); }, 20);
  check([](auto const& v) { return v.get(3); }, 2);
  check([&](auto const& v) { return (copy = v).get(3); }, 2);
}

TEST_CASE("a reduction's result reaches the processors of all its operands")
{
  auto const last = num_processors() - 1;
  Spread<1, float> const a(10, 3.F, only_on(0));
  Spread<1, float> const b(10, 2.F, only_on(last));
  if (local_processor_index() == 0 || local_processor_index() == last)
  {
    CHECK(dot(a, b) == 60);
    CHECK(sumval(b - a) == -10);
  }
  else
    CHECK_THROWS_AS(dot(a, b), std::invalid_argument);
}

TEST_CASE("elementwise statements take operands on any sets")
{
  Chooser choose;
  for (int trial = 0; trial != 40; ++trial)
  {
    CAPTURE(trial);
    Spread<2, float> a(5, 7, choose.map(2));
    Spread<2, float> b(5, 7, choose.map(2));
    Spread<2, Cfloat> c(5, 7, choose.map(2));
    Spread<1, float> v(7, choose.map(1));
    Matrix<float> a_twin(5, 7);
    Matrix<float> b_twin(5, 7);
    Matrix<Cfloat> c_twin(5, 7);
    Vector<float> v_twin(7);
    number(a, a_twin);
    number(b, b_twin, -9);
    number(v, v_twin, 2);
    auto const run = [](auto& w, auto& x, auto& y, auto& z) {
      swap(w, x);
      swap(w.row(1), z);
      y = w * x - 2.F;
      y.imag() = vmmul<row>(z, w);
      recttopolar(y, w, x);
    };
    run(a, b, c, v);
    run(a_twin, b_twin, c_twin, v_twin);
    check_own(a, a_twin, 1e-3);
    check_own(b, b_twin, 1e-5);
    check_own(v, v_twin);
  }
}
