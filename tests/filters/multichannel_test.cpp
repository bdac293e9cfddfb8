// CTest also runs this file with narrower vectors and more threads.

#include "filters/reference.hpp"
#include "support/test.hpp"

#include <clvsip/filters.hpp>
#include <vsip/signal.hpp>

using namespace vsip;
using namespace clvsip;
using namespace test;

namespace
{

struct Case
{
  length_type channels;
  /// Of each call.
  length_type samples;
  /// Or sections.
  length_type taps;
  length_type decimation = 1;
  Striding layout = Striding::dense;
};

constexpr length_type calls = 3;

/// Spares the device the kernels for a dense matrix, which a constructor builds.
template <typename Filter>
Filter unprepared(auto const&... arguments)
{
  Scoped_backend const on_host(Backend::cpu);
  return Filter(arguments...);
}

template <typename T>
void check_fir(Case const& c)
{
  CAPTURE(c.channels, c.samples, c.taps, c.decimation, c.layout);
  Vector<T> const taps(c.taps);
  auto const x = make_matrix<T>(c.channels, calls * c.samples, c.layout);
  auto const expected = resampled(randomise(x), c.channels, randomise(taps), 1, c.decimation);
  auto fir = unprepared<Multichannel_fir<T>>(taps, Domain<2>(c.channels, c.samples), c.decimation);
  auto const most = fir.output_size()[1].size();
  auto y = make_matrix<T>(c.channels, calls * most, c.layout);
  length_type done = 0;
  for (length_type call = 0; call != calls; ++call)
    done += fir(x(whole_domain, Domain<1>(call * c.samples, 1, c.samples)),
                y(whole_domain, Domain<1>(done, 1, most)));
  CHECK(relative_error(values_of(y(whole_domain, Domain<1>(done))), expected) < tolerance<T>(1e-5));
}

/// In direct form I.
Values recursed(Values x, std::size_t channels, Values const& b, Values const& a)
{
  auto const length = x.size() / channels;
  for (std::size_t m = 0; m != a.size() / 2; ++m)
    for (auto* row = x.data(); row != x.data() + x.size(); row += length)
    {
      Value x1, x2, y1, y2;
      for (auto& sample : std::span(row, length))
      {
        auto const y = b[3 * m] * sample + b[3 * m + 1] * x1 + b[3 * m + 2] * x2 - a[2 * m] * y1 -
                       a[2 * m + 1] * y2;
        x2 = std::exchange(x1, sample);
        y2 = std::exchange(y1, y);
        sample = y;
      }
    }
  return x;
}

/// In place. The first section rings for thousands of samples, so every span's state counts.
template <typename T>
void check_iir(Case const& c)
{
  CAPTURE(c.channels, c.samples, c.taps, c.layout);
  Matrix<T> const b(c.taps, 3);
  Matrix<T> const a(c.taps, 2);
  randomise(a, -0.3, 0.3);
  a.put(0, 0, -1.5);
  a.put(0, 1, 0.9990234375);
  auto x = make_matrix<T>(c.channels, calls * c.samples, c.layout);
  auto const expected = recursed(randomise(x), c.channels, randomise(b), values_of(a));
  auto iir = unprepared<Multichannel_iir<T>>(b, a, Domain<2>(c.channels, c.samples));
  for (length_type call = 0; call != calls; ++call)
  {
    auto piece = x(whole_domain, Domain<1>(call * c.samples, 1, c.samples));
    iir(piece, piece);
  }
  CHECK(relative_error(values_of(x), expected) < (is_single<T> ? 1e-6 : 1e-11));
}

constexpr length_type largest_block = 3000;
constexpr length_type uneven_length = 9000;

/// Calls `filter` with blocks of many sizes, and with room for a whole block's outputs. Returns
/// them.
Values in_uneven_blocks(const_Matrix<float> x, length_type room, auto filter)
{
  auto y = make_matrix<float>(x.size(0), uneven_length + room);
  length_type taken = 0;
  length_type done = 0;
  for (length_type const size : {1, 0, 2, 3000, 17, 1, 2999, 300, 2680})
  {
    done += filter(x(whole_domain, Domain<1>(taken, 1, size)),
                   y(whole_domain, Domain<1>(done, 1, room)));
    taken += size;
    CHECK(std::isnan(y.get(0, done)));
  }
  return values_of(y(whole_domain, Domain<1>(done)));
}

} // namespace

TEST_CASE("FIR filters take any block up to their size")
{
  ON_EACH_BACKEND;
  auto const [length, decimation] = GENERATE(std::pair(9UL, 4UL), std::pair(200UL, 1UL));
  CAPTURE(length, decimation);
  Vector<float> const taps(length);
  Matrix<float> const x(3, uneven_length);
  auto const expected = resampled(randomise(x), 3, randomise(taps), 1, decimation);
  Multichannel_fir<> many(taps, {3, largest_block}, decimation);
  Fir<> one(taps, largest_block, decimation);
  CHECK(relative_error(in_uneven_blocks(x, one.output_size(), std::ref(many)), expected) < 1e-5);
  auto const first_row =
      in_uneven_blocks(x(Domain<1>(1), whole_domain), one.output_size(), [&](auto in, auto out) {
        auto const count = one.output_count(in.size());
        CHECK(one(in.row(0), out.row(0)) == count);
        return count;
      });
  CHECK(relative_error(first_row, {expected.begin(), expected.begin() + std::ssize(expected) / 3}) <
        1e-5);
}

TEST_CASE("so do IIR filters")
{
  ON_EACH_BACKEND;
  Matrix<float> const b(2, 3);
  Matrix<float> const a(2, 2);
  set_values(a, {-1.5, 0.9990234375, 0.25, 0.5});
  Matrix<float> const x(3, uneven_length);
  auto const expected = recursed(randomise(x), 3, randomise(b), values_of(a));
  Multichannel_iir<> many(b, a, {3, largest_block});
  Iir<> one(b, a, largest_block);
  auto const all_rows = in_uneven_blocks(x, largest_block, [&](auto in, auto out) {
    many(in, out);
    return in.size(1);
  });
  CHECK(relative_error(all_rows, expected) < 1e-6);
  auto const first_row =
      in_uneven_blocks(x(Domain<1>(1), whole_domain), largest_block, [&](auto in, auto out) {
        one(in.row(0), out.row(0));
        return in.size(1);
      });
  CHECK(relative_error(first_row, {expected.begin(), expected.begin() + uneven_length}) < 1e-6);
}

TEST_CASE("each channel of a short FIR filter has its own state")
{
  ON_EACH_BACKEND;
  check_fir<float>({3, 4099, 16});
  check_fir<float>({1001, 5, 16});
  check_fir<float>({1001, 9, 4, 1, Striding::transposed});
  check_fir<float>({35, 64, 16});
  check_fir<float>({19, 700, 33, 3, Striding::transposed});
  check_fir<Cdouble>({5, 2, 21, 3, Striding::reversed});
}

TEST_CASE("so has each of a long one")
{
  ON_EACH_BACKEND;
  check_fir<float>({3, 4099, 65});
  check_fir<Cfloat>({67, 40, 130, 3, Striding::transposed});
}

TEST_CASE("and each of an IIR filter")
{
  ON_EACH_BACKEND;
  check_iir<float>({3, 37, 1});
  check_iir<float>({331, 37, 1});
  check_iir<float>({70, 21, 5, 1, Striding::transposed});
  // Long enough for a scan, in groups that take several channels.
  check_iir<float>({11, 9001, 2, 1, Striding::transposed});
  check_iir<float>({3, 9001, 5, 1, Striding::transposed});
  check_iir<float>({7, 601, 1});
  if (!is_on_device())
    check_iir<Cfloat>({2101, 21, 2, 1, Striding::transposed});
  check_iir<Cdouble>({9, 1100, 5, 1, Striding::reversed});
}

TEST_CASE("a channel's NaN and loud signal reach no other channel")
{
  ON_EACH_BACKEND;
  Vector<float> const taps(65);
  Matrix<float> x(3, 4099);
  randomise(x);
  x.put(0, 4098, poison<float>());
  x.put(2, 0, 1e30F);
  auto const expected = resampled(values_of(x.row(1)), 1, randomise(taps), 1, 1);
  Multichannel_fir<float>(taps, {3, 4099})(x, x);
  CHECK(relative_error(values_of(x.row(1)), expected) < 1e-5);
  CHECK(std::isfinite(x.get(0, 4097)));
  CHECK(std::isnan(x.get(0, 4098)));
}

TEST_CASE("the statements around a multichannel filter join its kernel")
{
  ON_EACH_BACKEND;
  Domain<2> const size(300, 50);
  Matrix<float> const x(300, 50);
  Matrix<float> doubled(300, 50, poison<float>());
  Matrix<float> y(300, 50, poison<float>());
  Matrix<float> const b(1, 3);
  Matrix<float> const a(1, 2);
  auto const input = scaled(randomise(x), 2);
  auto const taps = randomise(b);
  auto const poles = randomise(a, -0.4, 0.4);

  auto const check = [&](auto filter, Values const& expected, unsigned tasks) {
    Meter const meter;
    doubled = 2 * x;
    filter(doubled, y);
    y *= 3;
    CHECK(meter.read().kernel_launches == (backend == Backend::opencl ? tasks : 0));
    check_each(values_of(doubled), input);
    check_each(values_of(y), scaled(expected, 3), 1e-5);

    auto copy = filter;
    filter(x, y);
    copy(x, doubled);
    check_each(values_of(doubled), values_of(y));
    filter.reset();
    filter(x, y);
    check_each(values_of(y), scaled(expected, 0.5), 1e-5);
  };
  check(Multichannel_fir<>(b.row(0), size), resampled(input, 300, taps, 1, 1), 1);
  // With no double precision an Iir goes to the CPU, and leaves its neighbours on the device.
  auto const device = clvsip::chosen_device();
  check(Multichannel_iir<>(b, a, size), recursed(input, 300, taps, poles),
        device && device->has_double ? 1 : 3);
}

TEST_CASE("multichannel filters take empty views, and name their bad arguments")
{
  Vector<float> const taps(3, 1.F);
  Matrix<float> const b(1, 3, 1.F);
  Matrix<float> const a(1, 2, 0.F);
  Matrix<float> const x(2, 8, 0.F);
  Matrix<float> const none(0, 8);
  CHECK(Multichannel_fir<>(taps, {0, 8})(none, none) == 8);
  CHECK(Multichannel_iir<>(b, a, {0, 8})(none, none).size() == 0);
  CHECK_THROWS_WITH(Multichannel_fir<>(taps, {2, 8}, 0),
                    "clvsip::Multichannel_fir: the decimation is 0, but must be at least 1.");
  CHECK_THROWS_WITH(Multichannel_fir<>(taps, {8, 2})(x, x), has_text("input has size 2 x 8"));
  CHECK_THROWS_WITH(Multichannel_fir<>(taps, {2, 8}, 2)(x, x), has_text("output_size() is 2 x 4"));
  CHECK_THROWS_WITH(Multichannel_iir<>(b, b, {2, 8}), has_text("Multichannel_iir: B is 1 x 3"));
  CHECK_THROWS_WITH(Multichannel_iir<>(b, a, {3, 8})(x, x), has_text("input_size() is 3 x 8"));
}
