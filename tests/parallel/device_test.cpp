// Redistribution of data that is on the device. One that shares the host's memory takes the host's
// path, so on several ranks these run with CLVSIP_LIMITS=shared_memory=0.

#include "parallel/maps.hpp"
#include "support/trace.hpp"

#include <vsip/selgen.hpp>

using namespace vsip;
using namespace test;

namespace
{

bool has_a_bus()
{
  clvsip::Scoped_backend const device(Backend::opencl);
  return copied(1) != 0;
}

std::uint64_t over_bus(std::uint64_t bytes) { return has_a_bus() ? bytes : 0; }

/// Afterwards only the device has this processor's values.
void increment_on_device(auto const& view)
{
  clvsip::Scoped_backend const device(Backend::opencl);
  view.local() += typename std::decay_t<decltype(view)>::value_type(1);
  clvsip::flush();
}

/// No two values are equal, as far as the type allows.
template <typename T>
Matrix<T> counting_matrix(length_type rows, length_type columns)
{
  clvsip::Scoped_backend const host(Backend::cpu);
  Matrix<T> matrix(rows, columns);
  for (index_type r = 0; r != rows; ++r)
    matrix.row(r) = ramp(static_cast<int>(r * (columns | 1)), 1, columns);
  clvsip::flush();
  return matrix;
}

/// The twin has not been incremented.
template <typename View>
bool is_incremented(View const& view, auto const& twin, int times)
{
  using T = typename View::value_type;
  clvsip::Scoped_backend const host(Backend::cpu);
  Matrix<T> const expected(twin(global_domain(view)) + T(times));
  return alltrue(view.local() == expected);
}

template <typename T, typename Order>
void check_turn_on_device(length_type rows, length_type columns)
{
  CAPTURE(rows, columns);
  auto const twin = counting_matrix<T>(rows, columns);
  Spread<2, T> from(rows, columns, by_rows());
  Spread<2, T, Order> to(rows, columns, by_columns());
  from = twin;
  auto const kept = from.local().size(0) * to.local().size(1);
  for (int turn = 1; turn != 3; ++turn)
  {
    CAPTURE(turn);
    increment_on_device(from);
    std::uint64_t const routes = impl::counters.routes_planned;
    Meter const meter;
    to = from;
    auto const work = meter.read();
    CHECK(is_incremented(to, twin, turn));
    if (num_processors() == 1 || !has_a_bus())
      continue;
    CHECK(work.bytes_to_host == (from.local().size() - kept) * sizeof(T));
    CHECK(work.bytes_to_device == (to.local().size() - kept) * sizeof(T));
    CHECK(work.fallbacks == 0);
    CHECK(work.kernel_launches >= 3);
    // A kernel for each message would be hundreds.
    CHECK(work.kernel_launches <= 12 * num_processors());
    if (turn != 1)
    {
      CHECK(work.device_allocations == 0);
      CHECK(work.plans == 0);
      CHECK(work.program_builds == 0);
      CHECK(impl::counters.routes_planned == routes);
    }
  }
}

} // namespace

TEST_CASE("a corner turn of device data moves only what leaves or arrives, and is planned once")
{
  // Messages of whole rows, of equal parts of rows, and of unequal ones.
  check_turn_on_device<Cfloat, row2_type>(515, 1031);
  check_turn_on_device<Cfloat, col2_type>(384, 12288);
  check_turn_on_device<int, row2_type>(301, 25013);
}

TEMPLATE_TEST_CASE("the device turns elements of any size", "", std::uint8_t, std::int16_t, double,
                   Cdouble)
{
  check_turn_on_device<TestType, col2_type>(1003, 1201);
}

TEST_CASE("processors may differ in the side of their data")
{
  auto const columns = GENERATE(length_type{12288}, length_type{13001});
  bool const is_on_host = local_processor() % 2 == 1;
  auto const twin = counting_matrix<Cfloat>(204, columns);
  clvsip::Scoped_backend const host(Backend::cpu);
  Spread<2, Cfloat> from(204, columns, by_rows());
  Spread<2, Cfloat> to(204, columns, by_columns());
  from = twin;
  if (is_on_host)
    from.local() += 1.F;
  else
    increment_on_device(from);
  Meter const meter;
  {
    clvsip::Scoped_backend const any(Backend::automatic);
    to = from;
  }
  auto const work = meter.read();
  CHECK(is_incremented(to, twin, 1));
  if (num_processors() > 1)
  {
    CHECK((work.kernel_launches != 0) == (has_a_bus() && !is_on_host));
    CHECK((work.bytes_to_device != 0) == (has_a_bus() && !is_on_host));
  }
}

TEST_CASE("a long transfer reuses its staging, and a processor may only send or only receive")
{
  if (num_processors() == 1)
    return;
  // Six legs, and only four slots.
  length_type const size = (21 << 20) + 5;
  clvsip::Scoped_backend const device(Backend::opencl);
  Spread<1, int> from(size, Map<>(processor_set()(Domain<1>(0, 1, 1)), 1));
  Spread<1, int> to(size, 0, Map<>(processor_set()(Domain<1>(1, 1, 1)), 1));
  from.local() = ramp(0, 1, from.local().size());
  increment_on_device(to);
  Meter const meter;
  to = from;
  auto const work = meter.read();
  CHECK(work.bytes_to_host == over_bus(from.local().size() * sizeof(int)));
  CHECK(work.bytes_to_device == over_bus(to.local().size() * sizeof(int)));
  CHECK(alltrue(to.local() == ramp(0, 1, to.local().size())));
}

TEST_CASE("values that go to several processors are downloaded once")
{
  clvsip::Scoped_backend const device(Backend::opencl);
  auto const twin = counting_matrix<int>(600, 700);
  Spread<2, int> from(600, 700, by_columns());
  Spread<2, int> everywhere(600, 700, Replicated_map<2>());
  from = twin;
  increment_on_device(from);
  Meter const meter;
  everywhere = from;
  auto const work = meter.read();
  auto const own = from.local().size() * sizeof(int);
  CHECK(work.bytes_to_host == (num_processors() == 1 ? 0 : over_bus(own)));
  CHECK(work.bytes_to_device == over_bus(twin.size() * sizeof(int) - own));
  CHECK(is_incremented(everywhere, twin, 1));
}

TEST_CASE("device data moves between any two maps, of any subviews")
{
  clvsip::Scoped_backend const device(Backend::opencl);
  Chooser choose;
  for (int trial = 0; trial != 40; ++trial)
  {
    CAPTURE(trial);
    Spread<2, int> to(19, 23, choose.map(2));
    Spread<2, int, col2_type> from(29, 21, choose.map(2));
    Matrix<int> to_twin(19, 23);
    Matrix<int> from_twin(29, 21);
    number(to, to_twin);
    number(from, from_twin, 1000);
    increment_on_device(to);
    increment_on_device(from);
    auto const a = choose.from(1, 19);
    auto const b = choose.from(1, 23);
    Domain<2> const target{choose.domain(a, 19), choose.domain(b, 23)};
    Domain<2> const source{choose.domain(b, 29), choose.domain(a, 21)};

    std::uint64_t const sent = impl::counters.bytes_sent;
    Meter const meter;
    to(target) = from(source).transpose();
    auto const work = meter.read();
    CHECK(work.bytes_to_host <= impl::counters.bytes_sent - sent);
    CHECK(total(work.bytes_to_device) == total(over_bus(impl::counters.bytes_sent - sent)));
    CHECK(work.fallbacks == 0);

    clvsip::Scoped_backend const host(Backend::cpu);
    to_twin(target) = from_twin(source).transpose();
    to_twin += 1;
    check_own(to, to_twin);
  }
}
