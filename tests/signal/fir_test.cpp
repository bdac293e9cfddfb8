// CTest also runs this file with the limits of a small device.

#include "support/test.hpp"

#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

namespace
{

/// Every `decimation`th output of the filter over the whole stream.
Values filtered(Values const& taps, Values const& stream, std::size_t decimation)
{
  return tabulate((stream.size() + decimation - 1) / decimation, [&](std::size_t k) {
    Value sum;
    for (std::size_t i = 0; i != taps.size() && i <= k * decimation; ++i)
      sum += taps[i] * stream[k * decimation - i];
    return sum;
  });
}

/// Feeds the stream in pieces of the filter's input size, and gathers the outputs.
template <typename T, symmetry_type Symmetry, obj_state State>
Values feed(Fir<T, Symmetry, State>& fir, Values const& stream, Striding layout = Striding::dense)
{
  Values outputs;
  auto const step = static_cast<std::ptrdiff_t>(fir.input_size());
  for (auto piece = stream.begin(); piece != stream.end(); piece += step)
  {
    auto const x = make_vector<T>(fir.input_size(), layout);
    auto const y = make_vector<T>(fir.output_size(), layout);
    set_values(x, Values(piece, piece + step));
    auto const count = fir(x, y);
    auto const values = values_of(y);
    outputs.insert(outputs.end(), values.begin(),
                   values.begin() + static_cast<std::ptrdiff_t>(count));
    if (count != fir.output_size())
      CHECK(std::isnan(values.back().real()));
  }
  return outputs;
}

struct Case
{
  length_type taps;
  length_type input;
  length_type decimation;
};

template <typename T>
void check_stream(Case const& c, Striding layout = Striding::dense)
{
  CAPTURE(c.taps, c.input, c.decimation);
  auto const kernel = make_vector<T>(c.taps, layout);
  auto const taps = randomise(kernel);
  auto const stream = random_values(4 * c.input, impl::Complex<T>);
  Fir<T> fir(kernel, c.input, c.decimation);
  CHECK(relative_error(feed(fir, stream, layout), filtered(taps, stream, c.decimation)) <
        tolerance<T>(1e-5));
}

} // namespace

TEST_CASE("a filter carries its state and phase from call to call")
{
  ON_EACH_BACKEND;
  // Among them: one tap, inputs shorter than the kernel or the decimation, inputs that end with a
  // tile, and more branches than a tile takes at once.
  check_stream<float>(GENERATE(Case{1, 5, 1}, Case{16, 1, 1}, Case{16, 2048, 1},
                               Case{16, 10'007, 1}, Case{33, 101, 3}, Case{33, 2, 3},
                               Case{33, 6145, 3}, Case{4, 50, 7}, Case{150, 30'001, 19}));
}

TEST_CASE("so does a long filter, by overlap-save")
{
  ON_EACH_BACKEND;
  check_stream<float>(GENERATE(Case{65, 1920, 1}, Case{65, 10'007, 1}, Case{100, 7, 1},
                               Case{130, 7001, 3}, Case{130, 2, 3}, Case{2500, 2600, 1}));
}

TEST_CASE("a value that is not finite reaches only the outputs that it is a term of")
{
  ON_EACH_BACKEND;
  Vector<float> const kernel(GENERATE(as<length_type>(), 16, 65));
  auto const taps = randomise(kernel, 0.5, 1);
  auto stream = random_values(10'000, false);
  stream[3000] = std::numeric_limits<double>::quiet_NaN();
  stream[4990] = std::numeric_limits<double>::infinity();
  Fir<float> fir(kernel, 5000);
  auto expected = filtered(taps, stream, 1);
  for (auto& value : expected)
    value = value.real();
  check_each(feed(fir, stream), expected, 1e-5);
}

TEST_CASE("the statements around a filter make each of their stores once")
{
  ON_EACH_BACKEND;
  Vector<float> const kernel(GENERATE(as<length_type>(), 33, 130));
  length_type const n = 9001;
  Vector<float> const x(n);
  Vector<float> doubled(n, poison<float>());
  Vector<float> y((n + 2) / 3);
  Vector<float> total(y.size(), 1.F);
  auto const taps = randomise(kernel);
  auto const input = scaled(randomise(x), 2);
  auto const expected = filtered(taps, input, 3);
  Fir<float> fir(kernel, n, 3);

  Meter const meter;
  doubled = 2.F * x;
  fir(doubled, y);
  total += y;
  // Overlap-save transforms its taps first.
  CHECK(meter.read().kernel_launches == (backend == Backend::cpu ? 0
                                         : kernel.size() == 33   ? 1
                                                                 : 2));
  check_each(values_of(doubled), input);
  CHECK(relative_error(values_of(total),
                       tabulate(y.size(), [&](index_type k) { return expected[k] + 1.0; })) < 1e-5);
}

TEMPLATE_TEST_CASE("a filter takes each value type", "", double, Cfloat, Cdouble)
{
  ON_EACH_BACKEND;
  check_stream<TestType>(GENERATE(Case{21, 3001, 1}, Case{21, 3001, 4}, Case{90, 3001, 1}));
}

TEST_CASE("a filter takes any layout")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  check_stream<float>({33, 101, 3}, layout);
}

TEST_CASE("feeding a short filter in pieces equals feeding it at once")
{
  ON_EACH_BACKEND;
  Vector<float> const kernel(33);
  randomise(kernel);
  auto const stream = random_values(7000, false);
  Fir<float> whole(kernel, 7000, 3);
  Fir<float> pieces(kernel, 700, 3);
  check_each(feed(pieces, stream), feed(whole, stream));
}

TEST_CASE("a symmetric kernel is unfolded")
{
  ON_EACH_BACKEND;
  Vector<float> const half(3);
  set_values(half, {1, 2, 3});
  Values const impulse{1, 0, 0, 0, 0, 0, 0};

  Fir<float, sym_even_len_odd> odd(half, 7);
  check_each(feed(odd, impulse), {1, 2, 3, 2, 1, 0, 0});
  CHECK(odd.kernel_size() == 5);
  CHECK(odd.symmetry() == sym_even_len_odd);
  static_assert(decltype(odd)::symmetry == sym_even_len_odd);

  Fir<float, sym_even_len_even> even(half, 7);
  check_each(feed(even, impulse), {1, 2, 3, 3, 2, 1, 0});
  CHECK(even.filter_order() == 6);
}

TEST_CASE("a filter owns its taps and its state")
{
  ON_EACH_BACKEND;
  Vector<float> kernel(33);
  auto const taps = randomise(kernel);
  auto const first = random_values(101, false);
  auto const second = random_values(101, false);

  Fir<float> fir(kernel, 101, 3);
  Fir<float, nonsym, state_no_save> stateless(kernel, 101, 3);
  kernel = 0.F;
  auto const from_rest = feed(fir, first);
  CHECK(relative_error(from_rest, filtered(taps, first, 3)) < 1e-5);

  auto copy = fir;
  auto const continued = feed(fir, second);
  check_each(feed(copy, second), continued);

  fir.reset();
  check_each(feed(fir, first), from_rest);

  feed(stateless, second);
  check_each(feed(stateless, first), from_rest);
}

TEST_CASE("a filter's output may be assigned back to its input")
{
  ON_EACH_BACKEND;
  Vector<float> const kernel(16);
  Vector<float> x(20'000);
  Vector<float> t(20'000);
  auto const taps = randomise(kernel);
  auto const input = randomise(x);
  Fir<float>(kernel, x.size())(x, t);
  x = t;
  CHECK(relative_error(values_of(x), filtered(taps, input, 1)) < 1e-5);
}

TEST_CASE("a bad filter call names the values")
{
  Vector<float> const kernel(4, 1.F);
  CHECK_THROWS_WITH(Fir<float>(kernel, 10, 0), has_text("vsip::Fir: the decimation is 0"));
  CHECK_THROWS_WITH(Fir<float>(Vector<float>(0), 10), has_text("the kernel is empty"));
  Fir<float> fir(kernel, 10, 3);
  CHECK_THROWS_WITH(fir(Vector<float>(11), Vector<float>(4)), has_text("input has size 11"));
  CHECK_THROWS_WITH(fir(Vector<float>(10), Vector<float>(3)), has_text("output_size() is 4"));
}
