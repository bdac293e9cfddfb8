// References and pointers from `()` behave as in plain C++.

#include "support/test.hpp"

#include <vsip/math.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

static_assert(std::is_same_v<decltype(std::declval<Vector<float>&>()(0)), float&>);
static_assert(std::is_same_v<decltype(std::declval<const_Matrix<float>&>()(0, 0)), float const&>);

TEST_CASE("a reference sees the statements after it")
{
  ON_EACH_BACKEND;
  length_type const n = GENERATE(100, 300'000);
  Vector<float> v(n, 1.F);
  Vector<float> w(n, 1.F);
  float const& read_only = const_Vector<float>(v)(n - 1);
  float& writable = w(n - 1);
  for (float const expected : {2, 3})
  {
    v += 1.F;
    w += 1.F;
    CHECK(read_only == expected);
    CHECK(writable == expected);
  }
}

TEST_CASE("a statement sees the writes before it through a pointer, and none after")
{
  ON_EACH_BACKEND;
  length_type const n = GENERATE(100, 300'000);
  Matrix<float> x(2, n, 0.F);
  std::span const second_row(&x(0, 0) + n, n);
  Vector<float> first(n);
  Vector<float> second(n);
  std::ranges::fill(second_row, 1.F);
  first = x.row(1) + 1.F;
  std::ranges::fill(second_row, 2.F);
  second = x.row(1) + first;
  x.row(1) += 1.F;
  second_row[5] = 7;
  check_each(values_of(first), Values(n, 2));
  check_each(values_of(second), Values(n, 4));
  check_each(values_of(x.row(1)), tabulate(n, [](index_type i) { return i == 5 ? 7 : 3; }));
}

TEST_CASE("temporaries fuse between blocks with references")
{
  Forced_backend const forced(Backend::opencl);
  length_type const n = 1024;
  Fft<const_Vector, Cfloat, Cfloat, fft_fwd> const forward(n, 1);
  Fft<const_Vector, Cfloat, Cfloat, fft_inv> const inverse(n, 1.F / n);
  Vector<Cfloat> x(n, 0.F), h(n), y(n);
  for (index_type i = 0; i != n; ++i)
    h(i) = 2;
  x(3) = 1;
  auto const& result = y(3);
  Meter const meter;
  y = inverse(h * forward(x));
  CHECK(std::abs(result - 2.F) < 1e-5F);
  CHECK(meter.read().kernel_launches == 1);
}

TEST_CASE("a table with references is uploaded only when it has changed")
{
  Forced_backend const forced(Backend::opencl);
  length_type const n = 100'000;
  Vector<float> table(n, 1.F);
  Vector<float> total(n, 0.F);
  float& last = table(n - 1);
  Meter const meter;
  for (int round = 0; round != 10; ++round)
  {
    last = round < 5 ? 1 : 3;
    total += table;
  }
  CHECK(meter.read().kernel_launches == 2);
  CHECK(meter.read().bytes_to_device == copied(2 * n * sizeof(float)));
  CHECK(total.get(n - 1) == 20);
}

TEST_CASE("a block stays on the device again once its references have ended")
{
  Forced_backend const forced(Backend::opencl);
  length_type const n = 100'000;
  std::vector<float> memory(n);
  Dense<1, float> block(n, memory.data());
  block.admit();
  Vector<float> v(block);
  SECTION("by a call")
  {
    v(0) = 1;
    clvsip::end_references(v(Domain<1>(2)));
  }
  SECTION("by a release")
  {
    v(0) = 1;
    block.release();
    block.admit();
  }
  SECTION("or if it had none") { v.put(0, v.get(0) + 1); }

  Meter const meter;
  for (int round = 0; round != 5; ++round)
    v += 1.F;
  CHECK(meter.read().kernel_launches == 1);
  CHECK(meter.read().bytes_to_device == copied(n * sizeof(float)));
  CHECK(meter.read().bytes_to_host == 0);
  CHECK(v(0) == 6);
}
