#include "files/reading.hpp"

using namespace test;

namespace
{

constexpr std::size_t chirp_samples = 64;

/// 32 chirps with an echo in the given range bin, in whole numbers.
Values echo_in(double bin, double amplitude)
{
  auto values = random_values(32 * chirp_samples, true, -20, 20);
  for (std::size_t i = 0; i != values.size(); ++i)
  {
    auto const value = values[i] + amplitude * phasor(bin * (i % chirp_samples) / chirp_samples);
    values[i] = {std::round(value.real()), std::round(value.imag())};
  }
  return values;
}

/// One receiver on two lanes.
std::string capture_of(Values const& values, bool q_first = false, int bits = 16)
{
  std::string bytes;
  for (std::size_t pair = 0; pair != values.size(); pair += 2)
    for (bool const q : {q_first, !q_first})
      for (auto const value : {values[pair], values[pair + 1]})
        bytes += little_endian(std::lround(q ? value.imag() : value.real()) & ((1 << bits) - 1), 2);
  return bytes;
}

Contents read_capture(std::string const& bytes, bool piped, bool q_first = false,
                      std::optional<std::size_t> bits = std::nullopt)
{
  return contents_of(bytes, piped,
                     {.format = "dca1000",
                      .channels = 1,
                      .samples_per_pulse = chirp_samples,
                      .q_first = q_first,
                      .adc_bits = bits});
}

} // namespace

TEST_CASE("a DCA1000's lanes and chirps are sorted into channels")
{
  bool const piped = GENERATE(false, true);
  auto const read = [&](char const* format, std::size_t numbers,
                        std::optional<std::size_t> channels, std::optional<std::size_t> samples) {
    return contents_of(counting(numbers), piped, {format, channels, samples});
  };
  check_each(read("dca1000", 16, 2, 4).values,
             {{0, 2}, {8, 10}, {1, 3}, {9, 11}, {4, 6}, {12, 14}, {5, 7}, {13, 15}});
  check_each(read("dca1000", 8, 1, {}).values, {{0, 2}, {1, 3}, {4, 6}, {5, 7}});
  check_each(read("dca1000-real", 12, 2, 3).values, {0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11});
  check_each(read("dca1000-4lane", 16, 2, {}).values, {{0, 4}, {1, 5}, {8, 12}, {9, 13}});
  check_each(read("dca1000-4lane-real", 8, 2, {}).values, {0, 1, 4, 5});
  auto const two_transmitters = read("dca1000-4lane", 32, 8, 2).values;
  check_each({two_transmitters.at(3), two_transmitters.at(4), two_transmitters.at(8)},
             {{3, 7}, {16, 20}, {8, 12}});
  CHECK(read("dca1000", 20, 2, 4).truncated);
  CHECK_THROWS_WITH(read("dca1000", 0, {}, 4), has_text("--channels"));
  CHECK_THROWS_WITH(read("dca1000", 0, 4, {}), has_text("--samples"));
  CHECK_THROWS_WITH(read("dca1000", 0, 3, 3), has_text("in pairs"));
  CHECK_THROWS_WITH(read("dca1000", 0, 4, 1ULL << 62), has_text("1048576"));
}

TEST_CASE("either order of I and Q is read, and the bits are found or given")
{
  bool const piped = GENERATE(false, true);
  bool const q_first = GENERATE(false, true);
  int const bits = GENERATE(12, 14, 16);
  auto values = echo_in(9.3, GENERATE(0, 100, 1700));
  // Lost packets are filled with zeros.
  values.insert(values.begin(), 32 * chirp_samples, 0);
  CAPTURE(piped, q_first, bits);
  check_contents(read_capture(capture_of(values, q_first, bits), piped, q_first), values);
  for (int const stored : {bits, 16})
    check_contents(read_capture(capture_of(values, q_first, stored), piped, q_first, bits), values);
}

TEST_CASE("a beat at negative frequencies names the option, and is read as given")
{
  bool const piped = GENERATE(false, true);
  auto const near = echo_in(9, 900);
  CHECK_THAT(read_capture(capture_of(near, true), piped).warnings, has_text("give --q-first"));
  CHECK_THAT(read_capture(capture_of(near), piped, true).warnings, has_text("leave out --q-first"));

  // A far target alone looks mirrored, but not beside even weaker leakage.
  auto far = echo_in(50, 900);
  check_contents(read_capture(capture_of(far), piped), far, "--q-first");
  std::ranges::transform(far, echo_in(1.5, 300), far.begin(), std::plus());
  check_contents(read_capture(capture_of(far), piped), far);
}

TEST_CASE("words that contradict the bits name the option")
{
  bool const piped = GENERATE(false, true);
  auto const loud = capture_of(echo_in(9, 3000));
  auto const narrow = capture_of(echo_in(9, 900), false, 12);
  CHECK_THROWS_WITH(read_capture(loud, piped, false, 12), has_text("more than 12 bits hold"));
  CHECK_THROWS_WITH(read_capture(loud, piped, false, 13), has_text("12, 14 or 16"));
  CHECK_THAT(read_capture(narrow + loud, piped).warnings, has_text("more than 12 bits hold"));
  CHECK_THAT(read_capture(narrow, piped, false, 16).warnings,
             has_text("12 bits, give them (--adc-bits)"));
  CHECK_THAT(read_capture(narrow, piped, false, 14).warnings,
             has_text("12 bits, give them (--adc-bits)"));

  // These could as well be 16-bit words, so they stay as they are.
  auto const rising =
      contents_of(counting(2048, 2000), piped, {.format = "dca1000-real", .channels = 1});
  check_contents(rising, tabulate(2048, [](std::size_t i) { return 2000 + i; }), "--adc-bits");
}

TEST_CASE("packets that still have their headers are refused")
{
  bool const with_size = GENERATE(false, true);
  std::string packets;
  for (std::uint64_t n = 0; n != 3; ++n)
    packets += little_endian(n + 1, 4) + (with_size ? little_endian(1456, 4) : "") +
               little_endian(1456 * n, 6) + counting(728);
  CHECK_THROWS_WITH(read_capture(packets, GENERATE(false, true)), has_text("packet headers"));
}

TEST_CASE("a real TI frame raises no warning in its own order, and one in the other")
{
  auto const stem = find_recording("radar/ti-fmcw-two-movers");
  if (!stem)
    return;
  clvsip::Recording frame(*stem);
  auto const all = read_rest(frame, 4096);
  auto const check_channels = [&](std::size_t first, std::size_t count) {
    CAPTURE(first, count);
    auto const chirps = tabulate(all.size() / 8 * count, [&](std::size_t i) {
      return all[(i / 128 / count * 128 + i % 128) * 8 + first + i / 128 % count];
    });
    clvsip::Recording_options const options{"dca1000", count, 128};
    auto const expected = tabulate(
        chirps.size(), [&](std::size_t i) { return all[i / count * 8 + first + i % count]; });
    for (int const bits : {12, 14, 16})
      check_contents(contents_of(capture_of(chirps, false, bits), false, options), expected);
    return contents_of(capture_of(chirps, true), false, options).warnings;
  };
  for (std::size_t channel = 0; channel != 8; ++channel)
    check_channels(channel, 1);
  CHECK_THAT(check_channels(0, 8), has_text("--q-first"));
}
