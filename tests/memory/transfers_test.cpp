// What crosses the bus. CTest gives the device memory of its own.

#include "support/test.hpp"

#include <vsip/dda.hpp>
#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

namespace
{

constexpr length_type height = 256;
constexpr length_type width = 384;

std::uint64_t floats(length_type count) { return copied(count * sizeof(float)); }

/// Each element is its position, and is on that side alone.
Matrix<float> numbered_on(Backend side)
{
  Matrix<float> m(height, width);
  for (index_type i = 0; i != m.size(); ++i)
    m.put(i / width, i % width, static_cast<float>(i));
  if (side == Backend::opencl)
    m += 0.F;
  return m;
}

} // namespace

TEST_CASE("data crosses the bus only when the other side needs it")
{
  Forced_backend const forced(Backend::opencl);
  length_type const n = 100'000;
  std::vector<float> memory(n, 1.F);
  Dense<1, float> block(n, memory.data());
  Vector<float> const x(block);
  Vector<float> const constant(n, 2.F);
  Vector<float> y(n);

  Meter const meter;
  block.admit();
  for (int round = 0; round != 5; ++round)
    y = x + constant;
  block.release();
  CHECK(meter.read().bytes_to_device == floats(n));
  CHECK(meter.read().bytes_to_host == 0);

  Meter const single;
  for (int round = 0; round != 100; ++round)
  {
    y.put(7, 9.F);
    y += 1.F;
    CHECK(y.get(7) == 10);
  }
  CHECK(single.read().bytes_to_device == floats(100));
  CHECK(single.read().bytes_to_host == floats(100));

  Meter const loop;
  check_each(values_of(y), tabulate(n, [](index_type i) { return i == 7 ? 10 : 103; }));
  CHECK(loop.read().bytes_to_host == floats(n - 1));
}

TEST_CASE("a statement on a subview moves only its elements")
{
  Forced_backend const forced(Backend::opencl);
  auto const [down, across] = GENERATE(table<Domain<1>, Domain<1>>({
      {Domain<1>(5, 1, 1), Domain<1>(width)},
      {Domain<1>(height), Domain<1>(width - 1, 1, 1)},
      {Domain<1>(1, 1, height - 2), Domain<1>(1, 1, width - 2)},
      {Domain<1>(height), Domain<1>(1, 2, width / 2)},
      {Domain<1>(height - 1, -3, 80), Domain<1>(width - 1, -5, 70)},
  }));
  CAPTURE(down.size(), across.size());
  auto m = numbered_on(Backend::cpu);
  auto expected = values_of(m);
  for (index_type i = 0; i != down.size(); ++i)
    for (index_type j = 0; j != across.size(); ++j)
      expected[(down.first() + i * down.stride()) * width + across.first() + j * across.stride()] +=
          1;

  Meter const meter;
  m(down, across) += 1.F;
  check_each(values_of(m), expected);
  CHECK(meter.read().bytes_to_device == floats(down.size() * across.size()));
  CHECK(meter.read().bytes_to_host == floats(down.size() * across.size()));
}

TEST_CASE("a loop that takes turns on the device and the host moves a few times the block")
{
  enum Access { get, put, reference, pointer, statement };
  auto const access = GENERATE(get, put, reference, pointer, statement);
  auto const start = GENERATE(Backend::cpu, Backend::opencl);
  bool const by_rows = GENERATE(true, false);
  CAPTURE(access, start, by_rows);
  Forced_backend const forced(Backend::opencl);
  auto m = numbered_on(start);

  Meter const meter;
  double total = 0;
  for (index_type n = 0; n != m.size(by_rows ? 0 : 1); ++n)
  {
    auto line = by_rows ? m.row(n) : m.col(n);
    line += 1.F;
    if (access == statement)
    {
      clvsip::Scoped_backend const on_host(Backend::cpu);
      line += 1.F;
    }
    std::optional<dda::Data<decltype(line)::block_type, dda::inout>> data;
    if (access == pointer)
      data.emplace(line.block());
    for (index_type i = 0; i != line.size(); ++i)
      if (access == put)
        line.put(i, line.get(i) + 1);
      else if (access == reference)
        line(i) += 1;
      else if (access == pointer)
        data->ptr()[i * data->stride(0)] += 1;
      else
        total += line.get(i);
    data.reset();
    line += 1.F;
  }
  auto const added = access == get ? 2 : 3;
  check_each(values_of(m), tabulate(m.size(), [&](index_type i) { return i + added; }));
  if (auto const count = static_cast<double>(m.size()); access == get || access == statement)
    CHECK(total == count * ((count - 1) / 2 + added - 1));
  // The line makes two round trips, and the block may have to come down first.
  auto const moved = meter.read();
  CHECK(moved.bytes_to_device <= floats(2 * m.size()));
  CHECK(moved.bytes_to_host <= floats((start == Backend::cpu ? 2 : 3) * m.size()));
}

TEST_CASE("a few reads of a large result leave the rest on the device")
{
  Forced_backend const forced(Backend::opencl);
  length_type const n = 1 << 20;
  Vector<float> y(n, 1.F);
  y += 1.F;
  Meter const meter;
  for (index_type i = 0; i != 1000; ++i)
    REQUIRE(y.get(n / 2 + i) == 2);
  CHECK(meter.read().bytes_to_host <= floats(n / 16));
}

TEST_CASE("puts into a row or a column upload just that")
{
  Forced_backend const forced(Backend::opencl);
  auto m = numbered_on(Backend::opencl);
  auto line = GENERATE(true, false) ? m.row(9) : m.col(9);
  Meter const meter;
  for (index_type i = 0; i != line.size(); ++i)
    line.put(i, -1.F);
  m += 1.F;
  CHECK(meter.read().bytes_to_device == floats(line.size()));
  CHECK(meter.read().bytes_to_host == 0);
  check_each(values_of(line), Values(line.size(), 0));
  CHECK(m.get(10, 10) == 10 * width + 11);
}

TEST_CASE("a loop of puts over a device result moves it once each way")
{
  Forced_backend const forced(Backend::opencl);
  auto m = numbered_on(Backend::opencl);
  Vector<float, Dense<2>> flat(m.block());
  auto const step = GENERATE(as<length_type>(), 2, 7919);
  auto expected = values_of(numbered_on(Backend::cpu));

  Meter const meter;
  for (index_type i = 0; i != m.size() / 2; ++i)
  {
    flat.put(i * step % m.size(), -1.F);
    expected[i * step % m.size()] = -1;
  }
  m += 0.F;
  CHECK(meter.read().bytes_to_host <= floats(m.size()));
  CHECK(meter.read().bytes_to_device == floats(m.size()));
  check_each(values_of(m), expected);
}

TEST_CASE("scattered results stay right past the bound on their record")
{
  Forced_backend const forced(Backend::opencl);
  auto m = numbered_on(Backend::cpu);
  Vector<float, Dense<2>> flat(m.block());
  auto expected = values_of(m);
  length_type const pieces = 3000;
  Meter const meter;
  for (index_type n = 0; n != pieces; ++n)
  {
    auto const first = n * 7919 % (m.size() / 4) * 4;
    flat(Domain<1>(first, 1, 2)) += 1.F;
    expected[first] += 1;
    expected[first + 1] += 1;
    clvsip::flush(); // or they would be batched into a few strided ones
  }
  CHECK(meter.read().bytes_to_host >= floats(pieces));
  check_each(values_of(m), expected);
  CHECK(meter.read().bytes_to_host == floats(2 * pieces));
}

TEST_CASE("a block that ends unreleased leaves its memory alone, however scattered its results")
{
  Forced_backend const forced(Backend::opencl);
  length_type const side = 1500;
  std::vector<float> memory(side * side, 1.F);
  Meter const meter;
  {
    Dense<2, float> block(Domain<2>(side, side), memory.data());
    block.admit();
    Matrix<float> m(block);
    m.col(0) += 1.F;
    m.diag() += 1.F;
    clvsip::sync();
  }
  CHECK(meter.read().bytes_to_host == 0);
}
