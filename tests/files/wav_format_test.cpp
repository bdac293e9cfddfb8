#include "files/wav.hpp"

using namespace test;
using namespace std::string_literals;

TEST_CASE("WAV gives its stored values, and stereo is I and Q")
{
  bool const piped = GENERATE(false, true);
  bool const extensible = GENERATE(false, true);
  std::vector<std::tuple<std::uint64_t, std::string, Value>> const cases{
      {1, "\xFE\x03", {254, 3}},
      {1, bytes_of<std::int16_t>({-300, 3}), {-300, 3}},
      {1, "\xFE\xFF\xFF\x01\x02\x03", {-2, 0x030201}},
      {1, bytes_of<std::int32_t>({-70000, 3}), {-70000, 3}},
      {3, bytes_of<float>({-0.5, 3}), {-0.5, 3}},
      {3, bytes_of<double>({0.1, 3}), {0.1, 3}}};
  for (auto const& [encoding, data, value] : cases)
  {
    auto const bits = 4 * data.size();
    Fmt const format{
        .tracks = 2, .bits = bits, .encoding = encoding, .valid_bits = extensible ? bits : 0};
    auto const file = wav_file(chunk("JUNK", "odd") + format.chunk() + chunk("data", data) +
                               chunk("LIST", "after the samples"));
    auto const iq = contents_of(file, piped);
    check_contents(iq, {value});
    CHECK(iq.metadata.sample_rate == 48000);
    check_each(contents_of(file, piped, {.channels = 2}).values, {value.real(), value.imag()});
  }
}

TEST_CASE("RIFX is big-endian")
{
  auto const file = "RIFX\0\0\0\x28WAVEfmt \0\0\0\x10\0\1\0\2\0\0\x1F\x40\0\0\x7D\0\0\4\0\x10"
                    "data\0\0\0\4\xFF\xFE\1\2"s;
  auto const found = contents_of(file, GENERATE(false, true));
  check_contents(found, {{-2, 258}});
  CHECK(found.metadata.sample_rate == 8000);
}

TEST_CASE("a block size that contradicts the rest of the header is overruled")
{
  bool const piped = GENERATE(false, true);
  for (std::uint64_t const block : {0, 1, 3, 4})
    check_contents(contents_of(wav_file({.block = block, .byte_rate = 96000}, counting(4)), piped),
                   {0, 1, 2, 3}, "read as blocks of 2");
  check_contents(contents_of(wav_file({.tracks = 2, .block = 2}, counting(4)), piped),
                 {{0, 1}, {2, 3}}, "read as blocks of 4");
  check_contents(contents_of(wav_file({.byte_rate = 7}, counting(2)), piped), {0, 1});
}

TEST_CASE("samples show where they lie in a larger container")
{
  bool const piped = GENERATE(false, true);
  auto const read = [&](Fmt const& format, std::vector<std::int32_t> const& words) {
    return contents_of(wav_file(format, bytes_of(words)), piped);
  };
  for (auto const& format :
       {Fmt{.tracks = 2, .bits = 24, .block = 8}, Fmt{.tracks = 2, .bits = 32, .valid_bits = 24}})
  {
    check_contents(read(format, {-3 * 256, 5 * 256}), {{-3 * 256, 5 * 256}});
    check_contents(read(format, {-3, 5}), {{-3, 5}});
    check_contents(read(format, {0, 0, 0xFF'FFFD, 5}), {0, {-3, 5}});
  }
  std::vector<std::int32_t> late(5000);
  late.back() = 0xFF'FFFD;
  CHECK(read({.bits = 24, .block = 4}, late).values.back() == Value(-3));
  check_contents(read({.block = 4}, {0x1'0001}), {0x1'0001}, "which are spare");
  check_contents(contents_of(wav_file({.bits = 12, .block = 2}, counting(1, -16)), piped), {-16});
}

TEST_CASE("an auxi chunk gives the frequency")
{
  auto const captures = [](std::string const& auxi) {
    return contents_of(wav_file(Fmt().chunk() + chunk("auxi", auxi) + chunk("data", "")), false)
        .metadata.captures;
  };
  auto const time = bytes_of<std::uint16_t>({2025, 11, 6, 15, 17, 34, 32, 232});
  CHECK(captures(time + time + little_endian(2'400'000'000, 8)).at(0).frequency == 2.4e9);
  CHECK(captures("<\0?\0x\0m\0l\0"s + std::string(100, 'x')).empty());
}

TEST_CASE("a WAV header that cannot be read is refused with its cause")
{
  bool const piped = GENERATE(false, true);
  auto const data = chunk("data", "");
  std::vector<std::pair<std::string, std::string>> const cases{
      {Fmt{.bits = 8, .encoding = 7}.chunk() + data, "encoding is 0x0007"},
      {Fmt{.tracks = 0}.chunk() + data, "0 channels"},
      {Fmt{.bits = 40}.chunk() + data, "5 bytes"},
      {Fmt().chunk(), "before its data chunk"},
      {Fmt().chunk().substr(0, 14), "inside its fmt chunk"},
      {chunk("data", "12"), "no fmt chunk"},
      {std::string(100'000, 0), "no chunk at byte"}};
  for (auto const& [chunks, cause] : cases)
    CHECK_THROWS_WITH(contents_of(wav_file(chunks), piped), has_text(cause));
  CHECK_THROWS_WITH(contents_of(wav_file({}, ""), piped, {.format = "cu8"}), has_text("WAV file"));
}
