// Holds the device's transforms to the numerical contract, length by length.
//
// Each length takes several builds, so the default is a few lengths. CLVSIP_TEST_SWEEP=k/n takes
// share k of n of the whole sweep: every length from 1 to 512, and a seeded sample above.

#include "support/test.hpp"

#include <vsip/signal.hpp>

#include <cstdlib>
#include <numbers>
#include <numeric>
#include <random>

using namespace vsip;
using namespace test;

namespace
{

std::vector<length_type> whole_sweep()
{
  std::vector<length_type> lengths(512);
  std::iota(lengths.begin(), lengths.end(), 1);
  lengths.insert(lengths.end(), {1000, 1009, 3000, 4099, 8191, 30030, 65537, 1'000'000});
  for (length_type length = 1024; length <= 1 << 24; length *= 2)
    lengths.push_back(length);

  // In each octave: any two lengths, which nearly always have a large prime factor, and three
  // that have none.
  std::mt19937 engine(4);
  constexpr std::array<length_type, 10> primes{2, 2, 2, 3, 3, 5, 7, 11, 13, 17};
  for (length_type octave = 512; octave != 1 << 21; octave *= 2)
    for (int n = 0; n != 5; ++n)
    {
      length_type length = n < 2 ? octave + engine() % octave : 1;
      while (length < octave)
        length *= primes.at(engine() % primes.size());
      lengths.push_back(length);
    }
  return lengths;
}

std::vector<length_type> chosen_lengths()
{
  char const* const share = std::getenv("CLVSIP_TEST_SWEEP");
  if (!share)
    return {37, 462, 10'007, 19'683, 1 << 19};
  std::string const text = share;
  auto const all = whole_sweep();
  std::vector<length_type> lengths;
  for (auto i = std::stoul(text); i < all.size(); i += std::stoul(text.substr(text.find('/') + 1)))
    lengths.push_back(all[i]);
  return lengths;
}

/// By the definition, or where that would take too long, by the CPU backend in double.
Values spectra_of(Values const& rows, length_type length)
{
  auto const lines = rows.size() / length;
  if (length <= 512)
    return dft(rows, {lines, length}, 1, -1);
  clvsip::Scoped_backend const on_host(Backend::cpu);
  Matrix<Cdouble> const x(lines, length);
  set_values(x, rows);
  return values_of(Fftm<Cdouble, Cdouble, row, fft_fwd>({lines, length}, 1)(x));
}

double allowed_error(length_type length)
{
  for (length_type const prime : {2, 3, 5, 7, 11, 13})
    while (length % prime == 0)
      length /= prime;
  return length == 1 ? 1e-6 : 3e-6;
}

length_type lines_for(length_type length) { return length > 1 << 18 ? 1 : length > 4096 ? 3 : 19; }

} // namespace

TEMPLATE_TEST_CASE("each length is transformed along rows", "", Cfloat, Cdouble)
{
  using T = TestType;
  Forced_backend const forced(Backend::opencl);
  auto const n = GENERATE(from_range(chosen_lengths()));
  CAPTURE(n);
  Matrix<T> const x(lines_for(n), n);
  auto const expected = spectra_of(randomise(x), n);
  auto const y = Fftm<T, T, row, fft_fwd>({x.size(0), n}, 1)(x);
  CHECK(relative_error(values_of(y), expected) < tolerance<T>(allowed_error(n)));
}

TEST_CASE("each length is convolved along columns")
{
  Forced_backend const forced(Backend::opencl);
  auto const n = GENERATE(from_range(chosen_lengths()));
  CAPTURE(n);
  Matrix<Cfloat> x(n, lines_for(n));
  Vector<Cfloat> const h(n);
  auto const input = randomise(x.transpose());
  // The spectrum of a delay by one sample.
  set_values(h, tabulate(n, [&](index_type k) {
               return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) /
                                          static_cast<double>(n));
             }));
  Fftm<Cfloat, Cfloat, col, fft_fwd> const fwd({n, x.size(1)}, 1);
  Fftm<Cfloat, Cfloat, col, fft_inv> const inv({n, x.size(1)}, 1 / static_cast<float>(n));

  x = inv(vmmul<col>(h, fwd(x)));
  auto const delayed =
      tabulate(input.size(), [&](index_type i) { return input[i % n == 0 ? i + n - 1 : i - 1]; });
  CHECK(relative_error(values_of(x.transpose()), delayed) < allowed_error(n));
}

TEST_CASE("each length is transformed from real values and back")
{
  Forced_backend const forced(Backend::opencl);
  auto const n = GENERATE(from_range(chosen_lengths()));
  CAPTURE(n);
  Matrix<float> const x(lines_for(n), n);
  auto const input = randomise(x);
  auto const whole = spectra_of(input, n);
  auto const bins = n / 2 + 1;
  auto const expected =
      tabulate(x.size(0) * bins, [&](index_type i) { return whole[i / bins * n + i % bins]; });

  auto const y = Fftm<float, Cfloat, row, fft_fwd>({x.size(0), n}, 1)(x);
  CHECK(relative_error(values_of(y), expected) < allowed_error(n));
  auto const back = Fftm<Cfloat, float, row, fft_inv>({x.size(0), n}, 1 / static_cast<float>(n))(y);
  CHECK(relative_error(values_of(back), input) < allowed_error(n));
}
