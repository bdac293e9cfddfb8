#include "files/reading.hpp"

#include <numeric>

using namespace vsip;
using namespace test;
using clvsip::Recording;

TEST_CASE("NumPy's dtypes, byte orders and versions give their stored values")
{
  bool const piped = GENERATE(false, true);
  std::vector<std::tuple<std::string, std::string, Values>> const cases{
      {"<f2", bytes_of<std::uint16_t>({0xC100, 1, 0x7BFF}), {-2.5, 0x1p-24, 65504}},
      {">f2", "\x3C\x01", {1 + 0x1p-10}},
      {"<f8", bytes_of<double>({0.1}), {0.1}},
      {"=f" + std::to_string(sizeof(long double)), bytes_of<long double>({0.25}), {0.25}},
      {"<c8", bytes_of<float>({1, -2}), {{1, -2}}},
      {"<c16", bytes_of<double>({0.1, 0.2}), {{0.1, 0.2}}},
      {">i2", "\xFF\xFE", {-2}},
      {"<i8", bytes_of<std::int64_t>({-(1LL << 40)}), {-0x1p40}},
      {"<u8", bytes_of<std::uint64_t>({1ULL << 63}), {0x1p63}},
      {"|u1", "\xFE", {254}},
      {"|b1", std::string("\1\0", 2), {1, 0}}};
  char version = 0;
  for (auto const& [type, data, values] : cases)
  {
    CAPTURE(type);
    auto const shape = "(" + std::to_string(values.size()) + ",)";
    version = version % 3 + 1;
    check_each(contents_of(npy_file(type, shape, data, false, version), piped).values, values);
  }
}

TEST_CASE("an array's shape says what its channels are")
{
  bool const piped = GENERATE(false, true);
  auto const read = [&](std::string const& shape, bool fortran,
                        std::optional<std::size_t> channels = std::nullopt) {
    return contents_of(npy_file("<i2", shape, counting(12), fortran), piped, {.channels = channels})
        .values;
  };
  check_each(read("(2, 3)", false, 1), {0, 1, 2, 3, 4, 5});
  check_each(read("(2, 3)", true, 1), {0, 2, 4, 1, 3, 5});
  check_each(read("(2, 3)", false, 2), {0, 3, 1, 4, 2, 5});
  check_each(read("(2, 3)", false, 3), {0, 1, 2, 3, 4, 5});
  check_each(read("(2, 2, 3)", false), {0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11});
  check_each(read("(2, 2, 3)", true), {0, 1, 4, 5, 8, 9, 2, 3, 6, 7, 10, 11});
  check_each(read("(2, 2, 1, 3)", false), {0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11});
  check_each(read("(3, 2)", false), {{0, 1}, {2, 3}, {4, 5}});
  check_each(read("(3, 2)", true), {{0, 3}, {1, 4}, {2, 5}});
  check_each(read("(3, 2)", false, 2), {0, 1, 2, 3, 4, 5});
  check_each(read("(3, 0)", false), {});
  CHECK_THROWS_WITH(read("(2, 3)", false), has_text("pulses or channels"));
  CHECK_THROWS_WITH(
      contents_of(npy_file("<i2", "(2, 1, 2, 3)", counting(12)), piped, {.pulses_per_frame = 4}),
      has_text("frames of 2 pulses, not 4"));
  CHECK_THROWS_WITH(read("(3, 3)", false, 3), has_text("2 axes"));
  CHECK_THROWS_WITH(read("(3, 3)", false, 4), has_text("no axis"));
  CHECK_THROWS_WITH(
      contents_of(npy_file("<i2", "(3, 4)", counting(12)), piped, {.samples_per_pulse = 3}),
      has_text("pulses of 4 samples, not 3"));
}

TEST_CASE("an array that is larger than a tile is read in either order")
{
  constexpr length_type channels = 3;
  constexpr length_type pulses = 1500;
  constexpr length_type samples = 1000;
  bool const fortran = GENERATE(false, true);
  std::vector<double> stored(channels * pulses * samples);
  std::iota(stored.data(), stored.data() + stored.size(), 0.0);
  Source const source(npy_file("<f8", "(3, 1500, 1000)", bytes_of(stored), fortran), false);

  // The first tile then ends with the pulse, and the second before the array does.
  Recording recording(source.path());
  Matrix<double> block(channels, 2);
  for (std::uint64_t position = 999; position < pulses * samples; position += 1000)
  {
    recording.skip(position == 999 ? 999 : 998);
    for (index_type n = 0, count = recording.read(block); n != count; ++n)
    {
      auto const pulse = (position + n) / samples;
      auto const sample = (position + n) % samples;
      auto const expected = fortran ? 2 + channels * (pulse + pulses * sample)
                                    : sample + samples * (pulse + pulses * 2);
      REQUIRE(block.get(2, n) == expected);
    }
  }
  CHECK(recording.read(block) == 0);
}

TEST_CASE("a bad array is refused with its cause, whatever size it claims")
{
  bool const piped = GENERATE(false, true);
  std::vector<std::pair<std::string, std::string>> const cases{
      {npy_file("<f4", "(1000000000000,)", "1234"), "cut short"},
      {npy_file("<f4", "(4, 100000, 100000)", "1234"), "cut short"},
      {npy_file("<f4", "(4294967296, 4294967296)", ""), "2^53"},
      {npy_file("<f4", "(70000, 1, 0)", ""), "70000 channels"},
      {npy_file("<f4", "(-1,)", ""), "damaged"},
      {npy_file("<f4", "((((1", ""), "damaged"},
      {npy_file("|O", "(1,)", ""), "dtype is '|O'"},
      {npy_file("<f4", "(1,)", "1234", false, 4), "version is 4"},
      {npy_file("<f4", "(1,)", "").substr(0, 30), "inside its NumPy header"},
      {"\x93NUMPY\2\1\xFF\xFF\xFF\xFF", "limit is 65535"},
      {"PK\3\4", ".npz"},
      {"\x1F\x8B\x08", "gzip"},
      {"", "is empty"},
      {"1234", "give a format"}};
  for (auto const& [bytes, cause] : cases)
    CHECK_THROWS_WITH(contents_of(bytes, piped), has_text(cause));
}

TEST_CASE("what follows an array is not dropped in silence")
{
  bool const piped = GENERATE(false, true);
  auto const array = npy_file("<i2", "(2,)", counting(2));
  check_contents(contents_of(array + '\n', piped), {0, 1});
  for (auto const& [rest, cause] :
       {std::pair(array, "another array follows"), std::pair(counting(3), "more bytes follow")})
  {
    check_contents(contents_of(array + rest, piped), {0, 1}, cause);
    CHECK_THROWS_WITH(clvsip::read_npy<Vector<int>>(Source(array + rest, piped).path()),
                      has_text(cause));
  }
  check_contents(contents_of(npy_file("<i2", "(2, 3)", counting(9)), piped, {.channels = 2}),
                 {0, 3, 1, 4, 2, 5}, "its array of shape (2, 3)");
}
