// dda::Data beside deferred work and the device.

#include "blocks/produce.hpp"

#include <vsip/dda.hpp>
#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

namespace
{

using Subblock = Vector<float>::subview_type::block_type;

Values through(auto const& data)
{
  return tabulate(data.size(), [&](stride_type i) { return data.ptr()[i * data.stride(0)]; });
}

} // namespace

TEMPLATE_TEST_CASE_SIG("sync_in shows later statements through the same pointer", "",
                       ((unsigned Sync), Sync), dda::in, (dda::in | dda::copy))
{
  ON_EACH_BACKEND;
  Vector<float> v(GENERATE(as<length_type>{}, 1, 70'001));
  auto const x = produce(v);
  dda::Data<Dense<1>, Sync> data(v.block());
  auto const* const pointer = data.ptr();
  check_each(through(data), x);
  v = -v;
  data.sync_in();
  CHECK(data.ptr() == pointer);
  check_each(through(data), scaled(x, -1));
}

TEMPLATE_TEST_CASE_SIG("statements see what was written before them, and nothing later", "",
                       ((unsigned Sync), Sync), dda::out, dda::inout, (dda::out | dda::copy))
{
  ON_EACH_BACKEND;
  length_type const n = GENERATE(1, 70'001);
  Vector<float> v(n), before(n, poison<float>()), during(n, poison<float>());
  auto const x = produce(v);
  before = -v;
  {
    dda::Data<Dense<1>, Sync> data(v.block());
    std::fill_n(data.ptr(), n, 1.F);
    data.sync_out();
    during = -v;
    std::fill_n(data.ptr(), n, 2.F);
  }
  Meter const meter;
  v = -v;
  CHECK(meter.read().fallbacks == 0);
  CHECK((meter.read().kernel_launches != 0) == (backend == Backend::opencl));
  check_each(values_of(before), scaled(x, -1));
  check_each(values_of(during), Values(n, -1));
  check_each(values_of(v), Values(n, -2));
}

TEST_CASE("the other elements of a block may be written while part of it is open")
{
  ON_EACH_BACKEND;
  length_type const n = 70'001;
  std::vector<Cfloat> memory(n);
  Dense<1, Cfloat> users(n, memory.data());
  users.admit();
  auto v = GENERATE(true, false) ? Vector<Cfloat>(users) : Vector<Cfloat>(n);
  auto const z = produce(v);
  {
    dda::Data<Subblock, dda::out> real(v.real().block());
    {
      dda::Data<Subblock, dda::inout> imag(v.imag().block());
      imag.ptr()[0] = static_cast<float>(z[0].imag());
    }
    v.imag() *= 2.F;
    for (index_type i = 0; i != n; ++i)
      real.ptr()[i * real.stride(0)] = 3;
  }
  v = -v;
  check_each(values_of(v), tabulate(n, [&](index_type i) { return Value(-3, -2 * z[i].imag()); }));
}

TEST_CASE("Data keeps a temporary's values, and evaluates an expression")
{
  ON_EACH_BACKEND;
  dda::Data<Subblock, dda::in> const kept(Vector<float>(9, 4.F)(Domain<1>(8, -2, 3)).block());
  Vector<float> v(9);
  auto const x = produce(v);
  dda::Data<decltype(-v)::block_type, dda::in> negated((-v).block());
  check_each(through(negated), scaled(x, -1));
  v = -v;
  negated.sync_in();
  check_each(through(negated), x);
  check_each(through(kept), {4, 4, 4});
}

TEST_CASE("the caller's buffer is used only for a copy")
{
  Vector<float> v(3, 1.F);
  std::array<float, 3> buffer{7, 8, 9};
  CHECK(dda::cost(v.block()) == 0);
  CHECK(dda::required_buffer_size(v.block()) == 0);
  CHECK(dda::required_buffer_size(v.block(), true) == 3);
  CHECK(dda::Data<Dense<1>, dda::in>(v.block(), buffer.data()).ptr() == &v(0));
  CHECK(dda::Data < Dense<1>,
        dda::out | dda::copy > (v.block(), buffer.data()).ptr() == buffer.data());
  check_each(values_of(v), {7, 8, 9});
}

TEST_CASE("a released block is the user's")
{
  std::array<float, 2> memory{1, 2};
  Dense<1> users(2, memory.data());
  using Copy = dda::Data<Dense<1>, dda::inout | dda::copy>;
  CHECK_THROWS_AS(Copy(users), std::logic_error);
  users.admit();
  {
    Copy data(users);
    users.release();
    memory[0] = 5;
    CHECK_THROWS_AS(data.sync_out(), std::logic_error);
  }
  CHECK(memory[0] == 5);
}
