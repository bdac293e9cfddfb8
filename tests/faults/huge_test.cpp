// Views of more than 2^31 elements, which take a graphics card with 80 GB. Most of the data is made
// there, and only a few values come back.
//
// With CLVSIP_LIMITS=narrow_index=0 the views are small, and the kernels are the same 64-bit ones.

#include "support/settings.hpp"
#include "support/test.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/streaming.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

#include <unistd.h>

#include <cstring>

using namespace vsip;
using namespace test;

namespace
{

/// A prime, so that an index that wraps meets another value.
constexpr std::int64_t period = 251;

double value_at(index_type i) { return static_cast<double>(i % period); }

auto pattern(length_type size)
{
  auto const i = ramp<std::int64_t>(0, 1, size);
  return i - i / period * period;
}

bool is_scaled_down() { return vsip::impl::settings().limits.narrow_index == 0; }

/// 2^exponent, or what stands for it.
length_type edge(int exponent)
{
  return length_type{1} << (is_scaled_down() ? exponent - 14 : exponent);
}

bool has_room()
{
  if (is_scaled_down())
    return true;
  clvsip::Scoped_backend const scope(Backend::opencl);
  auto const device = clvsip::chosen_device().value();
  // The host only reserves addresses, but Linux refuses a block that is larger than its memory.
  auto const host_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (!device.shares_memory && device.memory_bytes >= 72e9 && host_bytes >= 20e9)
    return true;
  skip("more than 2^31 elements need a device with 72 GB of its own, and a host with 20 GB");
  return false;
}

/// Fails the test if a whole view came to the host, or any work did.
class Staying_on_device
{
public:
  Staying_on_device() = default;
  ~Staying_on_device() { CHECK(meter_.read().bytes_to_host < 1 << 24); }

  Staying_on_device(Staying_on_device const&) = delete;
  Staying_on_device& operator=(Staying_on_device const&) = delete;

private:
  Forced_backend forced_{Backend::opencl};
  Meter meter_;
};

/// Checks runs of elements at the start, across the middle and the edge of 2^31, and at the end.
void check_samples(auto const& view, auto const& expected, double tolerance = 0)
{
  using T = typename std::remove_cvref_t<decltype(view)>::value_type;
  constexpr length_type run = 64;
  auto const last = view.size() - run;
  for (auto const first : {index_type{0}, last / 2, std::min(edge(31) - run / 2, last), last})
  {
    CAPTURE(first);
    Vector<T> sample(run);
    sample = view(Domain<1>(first, 1, run));
    check_each(values_of(sample), tabulate(run, [&](index_type i) { return expected(first + i); }),
               tolerance);
  }
}

} // namespace

TEST_CASE("elements, statements and reductions reach past 2^31 and 2^32")
{
  if (!has_room())
    return;
  Staying_on_device const on_device;
  auto const n = edge(GENERATE(31, 32)) + 1001;
  CAPTURE(n);
  Matrix<short> line(1, n, 7);
  auto x = line.row(0);
  x += pattern(n);
  auto const value = [](index_type i) { return 7 + value_at(i); };
  check_samples(x, value);
  CHECK(sumval(x == short{7}) == (n + period - 1) / period);

  for (stride_type const stride : {-1, -3})
  {
    CAPTURE(stride);
    auto const step = static_cast<length_type>(-stride);
    Vector<short> y(n / step);
    y = x(Domain<1>(n - 1, stride, y.size()));
    check_samples(y, [&](index_type i) { return value(n - 1 - step * i); });
  }

  auto const far = n - 500;
  CHECK(x.get(far) == value(far));
  x.put(far, 999);
  CHECK(x.get(far) == 999);
  Index<1> place;
  CHECK(maxval(x, place) == 999);
  CHECK(place[0] == far);
  Vector<index_type> const places(1);
  CHECK(clvsip::max_along<1>(line, places).get(0) == 999);
  CHECK(places.get(0) == far);
}

TEMPLATE_TEST_CASE("more than 2^32 bytes go up and come down", "", std::vector<short>,
                   clvsip::Pinned_buffer<short>)
{
  if (!has_room())
    return;
  Forced_backend const forced(Backend::opencl);
  auto const n = edge(31) + 1001;
  TestType memory(n);
  std::memset(memory.data(), 0, n * sizeof(short));
  std::array const places{index_type{1}, edge(30), edge(31), n - 1};
  for (short mark = 1; auto const place : places)
    memory[place] = mark++;

  Dense<1, short> block(n, memory.data());
  block.admit();
  Vector<short> x(block);
  x += short{10};
  CHECK(sumval(x == short{10}) == n - places.size());
  block.release();
  for (short mark = 11; auto const place : places)
  {
    CHECK(memory[place - 1] == 10);
    CHECK(memory[place] == mark++);
  }
}

TEST_CASE("a matrix of more than 2^32 elements is transposed")
{
  if (!has_room())
    return;
  Staying_on_device const on_device;
  length_type const rows = is_scaled_down() ? 513 : 65'537;
  length_type const columns = rows + 2;
  Dense<2, short> from(Domain<2>(rows, columns));
  Dense<2, short> to(Domain<2>(columns, rows));
  Vector<short, Dense<2, short>> all_from(from);
  all_from = pattern(rows * columns);
  Matrix<short> transposed(to);
  transposed = Matrix<short>(from).transpose();
  check_samples(Vector<short, Dense<2, short>>(to),
                [&](index_type i) { return value_at(i % rows * columns + i / rows); });
}

TEST_CASE("the rows of more than 2^31 elements are transformed")
{
  if (!has_room())
    return;
  Staying_on_device const on_device;
  length_type const length = 64;
  auto const rows = edge(31) / length + 3;
  Dense<2, Cfloat> block(Domain<2>(rows, length));
  Vector<Cfloat, Dense<2, Cfloat>> all(block);
  all = pattern(rows * length);
  clvsip::flush();
  Fftm<Cfloat, Cfloat, row, fft_fwd, by_reference>({rows, length}, 1)(Matrix<Cfloat>(block));
  auto const bin = [&](index_type i) {
    auto const line = tabulate(length, [&](index_type j) { return value_at(i - i % length + j); });
    return dft(line, {length}, 0, -1)[i % length];
  };
  check_samples(all, bin, 1e-3);
}

TEST_CASE("more than 2^31 samples are filtered, directly and by overlap-save")
{
  if (!has_room())
    return;
  Staying_on_device const on_device;
  auto const n = edge(31) + 1001;
  auto const taps = GENERATE(as<length_type>(), 3, 50);
  CAPTURE(taps);
  Vector<float> x(n);
  Vector<float> const y(n);
  x = 100 + pattern(n);
  clvsip::flush();
  Fir<float>(Vector<float>(taps, 1.F), n)(x, y);
  auto const sum = [&](index_type i) {
    double total = 0;
    for (index_type k = 0; k != std::min(taps, i + 1); ++k)
      total += 100 + value_at(i - k);
    return total;
  };
  // Overlap-save errs in proportion to the largest output, so no sum may be near 0.
  check_samples(y, sum, 1e-4);
}

TEST_CASE("more than 2^32 values are counted and summed in turn")
{
  if (!has_room())
    return;
  Staying_on_device const on_device;
  auto const n = edge(32) + 1001;
  Vector<int> x(n);
  x = pattern(n);
  clvsip::flush();
  auto const counts = Histogram<const_Vector, int>(0, period, period + 2)(x);
  check_each(values_of(counts), tabulate(period + 2, [&](index_type bin) {
               auto const count = bin == 0 || bin > period ? 0 : (n + period - bin) / period;
               return static_cast<double>(count);
             }));

  cumsum(ite(x == 0, 1, 0), x);
  check_samples(x, [](index_type i) {
    auto const zeros = i / period + 1;
    return static_cast<double>(zeros);
  });
}
