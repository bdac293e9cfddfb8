#include "files/samples.hpp"

#include <numeric>

using namespace vsip;
using namespace test;
using clvsip::Recording;
namespace fs = std::filesystem;

namespace
{

constexpr char const* ri8 = R"("core:datatype": "ri8")";

Values read_all(Recording recording)
{
  Vector<Cfloat> samples(recording.length());
  auto const count = recording.read(samples);
  CHECK(count == samples.length());
  return values_of(samples);
}

std::string octal(std::uint64_t value, std::size_t digits)
{
  std::string text(digits, '0');
  for (auto digit = text.rbegin(); digit != text.rend(); ++digit, value /= 8)
    *digit += static_cast<char>(value % 8);
  return text;
}

std::string tar_entry(std::string const& name, std::string const& data, char type = '0',
                      std::string const& prefix = "")
{
  std::string header(512, '\0');
  auto const set = [&](std::size_t at, std::string const& text) {
    header.replace(at, text.size(), text);
  };
  set(0, name);
  set(124, octal(data.size(), 11));
  set(148, std::string(8, ' ') + type);
  set(257, "ustar");
  set(345, prefix);
  set(148, octal(std::accumulate(header.begin(), header.end(), 0), 6));
  return header + data + std::string(-data.size() % 512, '\0');
}

constexpr char const* ri8_metadata = R"({"global": {"core:datatype": "ri8"}})";

std::string chunk(std::string const& name, std::string const& data)
{
  return name + little_endian(data.size(), 4) + data + std::string(data.size() % 2, '\0');
}

std::string wav_format(std::uint64_t tag, std::uint64_t tracks, std::uint64_t bytes,
                       bool extensible = false)
{
  auto const extension = little_endian(22, 2) + little_endian(8 * bytes, 6) +
                         little_endian(tag, 8) + std::string(8, '\0');
  return chunk("fmt ", little_endian(extensible ? 0xFFFE : tag, 2) + little_endian(tracks, 2) +
                           little_endian(48000, 8) + little_endian(tracks * bytes, 2) +
                           little_endian(8 * bytes, 2) + (extensible ? extension : ""));
}

std::string wav_file(std::string const& chunks) { return chunk("RIFF", "WAVE" + chunks); }

/// 0, 1, 2, ... as 16-bit numbers.
std::string counting(std::size_t count)
{
  std::vector<std::int16_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return bytes_of(numbers);
}

} // namespace

TEST_CASE("all 28 datatypes give their stored values")
{
  struct Case
  {
    std::string type;
    std::string little_endian;
    double first;
    double second;
  };
  auto const [type, little_endian, first, second] =
      GENERATE(Case{"f64", bytes_of<double>({-1.5, 0x1p40}), -1.5, 0x1p40},
               Case{"f32", bytes_of<float>({-1.5, 0x1p40}), -1.5, 0x1p40},
               Case{"i32", bytes_of<std::int32_t>({-70000, 3}), -70000, 3},
               Case{"u32", bytes_of<std::uint32_t>({4'000'000'000, 3}), 4e9, 3},
               Case{"i16", bytes_of<std::int16_t>({-300, 3}), -300, 3},
               Case{"u16", bytes_of<std::uint16_t>({60000, 3}), 60000, 3},
               Case{"i8", "\xFE\x03", -2, 3}, Case{"u8", "\xFE\x03", 254, 3});
  CAPTURE(type);
  Scratch_directory const scratch;
  auto const read = [&](std::string const& datatype, std::string const& data) {
    return read_all(Recording(
        write_sigmf(scratch.path() / "r", R"("core:datatype": ")" + datatype + '"', data)));
  };

  auto const little = little_endian.size() == 2 ? type : type + "_le";
  check_each(read("r" + little, little_endian), {first, second});
  check_each(read("c" + little, little_endian), {{first, second}});
  if (little_endian.size() == 2)
    return;
  std::string const reversed(little_endian.rbegin(), little_endian.rend());
  check_each(read("r" + type + "_be", reversed), {second, first});
  check_each(read("c" + type + "_be", reversed), {{second, first}});
}

TEST_CASE("channels are sorted into frames, and the last frame may be partial")
{
  constexpr length_type channels = 3;
  constexpr length_type length = 2 * 1500UL;
  auto const stored = tabulate(channels * (2 * length + 7), [](std::size_t i) { return i; });
  Scratch_directory const scratch;
  Recording recording(write_sigmf(scratch.path() / "r",
                                  R"("core:datatype": "cf32_le", "core:num_channels": 3)",
                                  cf32_bytes(stored)));
  CHECK(recording.channels() == channels);
  CHECK(recording.length() == 2 * length + 7);
  CHECK(!recording.truncated());
  CHECK(!recording.sample_rate());

  Tensor<Cfloat> frame(channels, 2, length / 2);
  for (std::size_t n = 0; n != 2; ++n)
  {
    REQUIRE(recording.read(frame) == length);
    check_each(values_of(frame), tabulate(frame.size(), [&](std::size_t i) {
                 return (n * length + i % length) * channels + i / length;
               }));
  }
  CHECK(recording.read(frame) == 7);
  CHECK(recording.read(frame) == 0);

  Vector<Cfloat> one_channel(4);
  CHECK_THROWS_WITH(recording.read(one_channel), has_text("has 3 channels"));
}

TEST_CASE("metadata is read as people save it, under any of its names")
{
  Scratch_directory const scratch;
  auto const stem = write_sigmf(scratch.path() / "mesure n°1.5", "", "\1\2");
  write_file(stem + ".sigmf-meta",
             "\xEF\xBB\xBF{\r\n\"global\": {\"core:datatype\": \"ri8\", \"x:y\": [{}],\r\n"
             "\"core:description\": \"\\\"" +
                 std::string(100, '[') +
                 "\", \"core:num_channels\": 1.0, \"core:sample_rate\": 2.4e6},\r\n"
                 "\"captures\": [{\"core:sample_start\": 0E+0, \"core:frequency\": 5}]}\r\n");
  for (auto const* suffix : {"", ".sigmf-meta", ".sigmf-data"})
    check_each(read_all(Recording(stem + suffix)), {1, 2});
  CHECK(Recording(stem).sample_rate() == 2.4e6);
  CHECK(Recording(stem).frequency() == 5);
}

TEST_CASE("headers and trailers in another format's file are skipped")
{
  Scratch_directory const scratch;
  auto const stem = write_sigmf(
      scratch.path() / "r",
      ri8 + std::string(R"(, "core:dataset": "x.bin", "core:trailing_bytes": 3, "core:offset": 9)"),
      "", R"({"core:sample_start": 9, "core:header_bytes": 4},
             {"core:sample_start": 11, "core:header_bytes": 2})");
  write_file(scratch.path() / "x.bin", "HEAD\1\2HH\3\4\5END");
  check_each(read_all(Recording(stem)), {1, 2, 3, 4, 5});
  CHECK(!Recording(stem).truncated());

  fs::rename(stem + ".sigmf-meta", scratch.path() / "x.sigmf-meta");
  check_each(read_all(Recording(scratch.path() / "x.bin")), {1, 2, 3, 4, 5});
  fs::rename(scratch.path() / "x.sigmf-meta", stem + ".sigmf-meta");

  write_file(scratch.path() / "x.bin", "HEAD\1END");
  check_each(read_all(Recording(stem)), {1});
  CHECK(Recording(stem).truncated());
}

TEST_CASE("what Python and MATLAB write is read, and fields of no use count as absent")
{
  Scratch_directory const scratch;
  auto const stem = write_sigmf(scratch.path() / "r", "", "H\1\2");
  write_file(stem + ".sigmf-meta", R"({"annotations": [{"global": "]}", "a": [NaN]}],
    "global": {"core:datatype": "ri8", "x:y": [NaN, -Infinity], "core:description": "NaN"},
    "captures": {"core:header_bytes": 1, "core:frequency": "", "core:global_index": -1}})");
  check_each(read_all(Recording(stem)), {1, 2});
  auto const metadata = Recording(stem).metadata();
  CHECK(metadata.description == "NaN");
  CHECK(!metadata.captures.at(0).frequency);
  CHECK(!metadata.captures.at(0).global_index);
}

TEST_CASE("captures may count from 0 whatever the offset")
{
  Scratch_directory const scratch;
  check_each(read_all(Recording(write_sigmf(
                 scratch.path() / "r", ri8 + std::string(R"(, "core:offset": 1000)"), "H\1\2H\3",
                 R"({"core:header_bytes": 1}, {"core:sample_start": 2, "core:header_bytes": 1})"))),
             {1, 2, 3});
}

TEST_CASE("bare samples are read by the metadata beside them, or not at all")
{
  Scratch_directory const scratch;
  auto const path = (scratch.path() / "x.cf32").string();
  write_file(path, "\1\2");
  write_file(scratch.path() / "x.sigmf-meta", R"({"global": {"core:dataset": "x.cf32",}})");
  CHECK_THROWS_WITH(Recording(path), has_text("x.sigmf-meta: it is not valid JSON"));
  write_file(path + ".sigmf-meta", ri8_metadata);
  check_each(read_all(Recording(path)), {1, 2});
}

TEST_CASE("headerless complex float32 is known by its name")
{
  Scratch_directory const scratch;
  auto const path = scratch.path() / GENERATE("x.cf32", "x.fc32", "x.cfile");
  write_file(path, cf32_bytes({{1, -2}}) + "odd");
  check_each(read_all(Recording(path)), {{1, -2}});
  CHECK(Recording(path).truncated());
  write_file(path, "BZh91AY&SY");
  CHECK_THROWS_WITH(Recording(path), has_text("bzip2"));
}

TEST_CASE("bad metadata is refused with its cause")
{
  auto const with = [](std::string const& fields, std::string const& captures = "[]") {
    return R"({"global": {"core:datatype": "ri8")" + fields + "}, \"captures\": " + captures + "}";
  };
  std::vector<std::pair<std::string, std::string>> const cases{
      {"", "is empty"},
      {"{\"global\": ", "not valid JSON"},
      {"\xFF\xFE{", "UTF-16"},
      {std::string(1'000'000, '['), "nests more than 64"},
      {"[]", "not SigMF"},
      {"{}", "global is missing"},
      {R"({"global": {}})", "core:datatype is missing"},
      {R"({"global": {"core:datatype": "ci16"}})", R"(core:datatype is "ci16")"},
      {with(R"(, "core:num_channels": 0)"), "core:num_channels is 0"},
      {with(R"(, "core:num_channels": 1.5)"), "core:num_channels is 1.5"},
      {with(R"(, "core:num_channels": 1e18)"), "from 1 to 65536"},
      {with(R"(, "core:sample_rate": "fast")"), "must be a number"},
      {with(R"(, "core:datatype": "ru8")"), "core:datatype twice"},
      {with(R"(, "core:dataset": "../x")"), "same folder"},
      {with(R"(, "core:metadata_only": true)"), "no samples"},
      {with(R"(, "core:trailing_bytes": 5)"), "fewer than its 5 trailing bytes"},
      {with("", "7"), "must be an array"},
      {with("", R"([{"core:header_bytes": 0, "core:header_bytes": 1}])"), "header_bytes twice"},
      {with("", R"([], "global": {})"), "global twice"},
      {with("", R"([], "annotations": [{})"), "not valid JSON"},
      {with("", std::string(5'000'000, ',')), "more than 4194304 values"},
      {with("", R"([{"core:header_bytes": -1}])"), "core:header_bytes is -1"}};

  Scratch_directory const scratch;
  auto const stem = write_sigmf(scratch.path() / "r", "", "\1\2");
  for (auto const& [metadata, cause] : cases)
  {
    write_file(stem + ".sigmf-meta", metadata);
    CHECK_THROWS_WITH(Recording(stem), has_text(stem) && has_text(cause));
  }
  fs::resize_file(stem + ".sigmf-meta", 65 << 20);
  CHECK_THROWS_WITH(Recording(stem), has_text("64 MiB"));
}

TEST_CASE("a file that is missing, foreign or shrinking is named")
{
  Scratch_directory const scratch;
  auto const stem = write_sigmf(scratch.path() / "r", ri8, "\1\2");
  CHECK_THROWS_WITH(Recording(stem + "x"), has_text("rx.sigmf-meta: cannot open"));
  CHECK_THROWS_WITH(Recording(stem + ".sigmf"), has_text("r.sigmf: cannot open"));
  CHECK_THROWS_WITH(Recording(stem + ".sigmf-collection"), has_text("one of its recordings"));
  CHECK_THROWS_WITH(Recording(stem, {.format = "ri8"}), has_text("its own format"));
  CHECK_THROWS_WITH(Recording(stem, {.channels = 2}), has_text("1 channels, not 2"));
  CHECK_THROWS_WITH(Recording(stem, {.member = "r"}), has_text("not an archive"));
  CHECK_THROWS_WITH(Recording(scratch.path()), has_text("not a recording"));

  Recording opened(stem);
  fs::resize_file(stem + ".sigmf-data", 1);
  CHECK_THROWS_WITH(read_all(std::move(opened)), has_text("became shorter"));
  fs::remove(stem + ".sigmf-data");
  CHECK_THROWS_WITH(Recording(stem), has_text("r.sigmf-data: cannot open"));
}

TEST_CASE("captures are listed in order, and samples can be skipped to one")
{
  Scratch_directory const scratch;
  Recording recording(write_sigmf(
      scratch.path() / "r", R"("core:datatype": "RI8_LE", "core:sample_rate": "2e6")", "\1\2H\3\4",
      R"({"core:sample_start": 2, "core:header_bytes": 1, "core:frequency": 7,
          "core:global_index": 18014398509481985},
         {"core:sample_start": 0, "core:datetime": "2025-01-01T00:00:00Z"})"));
  auto const& captures = recording.metadata().captures;
  REQUIRE(captures.size() == 2);
  CHECK(captures[0].datetime == "2025-01-01T00:00:00Z");
  CHECK(captures[1].frequency == 7);
  CHECK(captures[1].global_index == 18014398509481985U);
  CHECK(recording.metadata().datatype == "ri8");
  CHECK(recording.sample_rate() == 2e6);
  CHECK(recording.skip(captures[1].start) == 2);
  check_each(read_rest(recording), {3, 4});
  CHECK(recording.skip(1) == 0);
}

TEST_CASE("samples go into any view that has room for them")
{
  IN_EACH_LAYOUT;
  Source const source(counting(8), false);
  Recording recording(source.path(), {.format = "int16", .channels = 2});
  auto const rows = make_matrix<float>(2, 3, layout);
  CHECK(recording.read(rows) == 3);
  check_each(values_of(rows), {0, 2, 4, 1, 3, 5});
  CHECK(recording.read(rows) == 1);
  check_each(values_of(rows), {6, 2, 4, 7, 3, 5});
  CHECK_THROWS_WITH(Recording(source.path(), {.format = "cs16", .channels = 2}).read(rows),
                    has_text("is complex"));
}

TEST_CASE("an archive is read in any order of its members, under long names too")
{
  bool const piped = GENERATE(false, true);
  std::string const folder(120, 'f');
  auto const entry = [&](int style, std::string const& name, std::string const& data) {
    auto const path = folder + '/' + name;
    auto const record = std::to_string(path.size() + 10) + " path=" + path + '\n';
    return style == 0   ? tar_entry(name, data, '0', folder)
           : style == 1 ? tar_entry("@LongLink", path + '\0', 'L') + tar_entry("cut", data)
                        : tar_entry("pax", record, 'x') + tar_entry("cut", data);
  };
  for (int style = 0; style != 3; ++style)
  {
    auto const data = entry(style, "r.sigmf-data", "\1\2\3");
    auto const metadata = entry(style, "r.sigmf-meta", ri8_metadata);
    auto const rest = tar_entry("._r.sigmf-meta", "attributes") + std::string(1024, '\0');
    for (auto const& archive : {data + metadata, metadata + data})
      check_each(contents_of(archive + rest, piped).values, {1, 2, 3});
  }
}

TEST_CASE("an archive of several recordings needs a choice, and a damaged one is refused")
{
  auto const recording = [](std::string const& stem, std::string const& data) {
    return tar_entry(stem + ".sigmf-meta", ri8_metadata) + tar_entry(stem + ".sigmf-data", data);
  };
  auto const archive = recording("./x/a", "\1") + recording("x/b", "\2") + recording("y/b", "\3");
  auto const member = [&](char const* name) {
    return contents_of(archive, false, {.member = name});
  };
  check_each(member("a").values, {1});
  check_each(member("y/b.sigmf-meta").values, {3});
  CHECK_THROWS_WITH(member("b"), has_text(R"("x/b", "y/b")"));
  CHECK_THROWS_WITH(member("c"), has_text("no recording \"c\""));

  auto const renamed =
      tar_entry("a.sigmf-meta", R"({"global": {"core:datatype": "ri8", "core:dataset": "b.bin"}})");
  check_each(contents_of(renamed + tar_entry("a.sigmf-data", "\4"), false).values, {4});

  auto const one = recording("a", std::string(600, 1));
  std::vector<std::pair<std::string, std::string>> const cases{
      {archive, "holds 3 recordings"},
      {one.substr(0, 1024), "has no a.sigmf-data"},
      {one.substr(0, 1100), "cut short inside"},
      {one.substr(0, 2000), "should have 600 bytes"},
      {'b' + one.substr(1), "damaged"},
      {tar_entry("pax", "99 path=x\n", 'x') + one, "pax header"},
      {tar_entry("pax", "27 size=999999999999999999\n", 'x') + one, "cut short"},
      {one + tar_entry("a.sigmf-data", "", '2'), "is a link"},
      {tar_entry("notes", "text"), "no .sigmf-meta"}};
  for (auto const& [bytes, cause] : cases)
    CHECK_THROWS_WITH(contents_of(bytes, false), has_text(cause));
}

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

TEST_CASE("WAV gives its stored values, and stereo is I and Q")
{
  bool const piped = GENERATE(false, true);
  bool const extensible = GENERATE(false, true);
  std::vector<std::tuple<int, std::string, Value>> const cases{
      {1, "\xFE\x03", {254, 3}},
      {1, bytes_of<std::int16_t>({-300, 3}), {-300, 3}},
      {1, "\xFE\xFF\xFF\x01\x02\x03", {-2, 0x030201}},
      {1, bytes_of<std::int32_t>({-70000, 3}), {-70000, 3}},
      {3, bytes_of<float>({-0.5, 3}), {-0.5, 3}},
      {3, bytes_of<double>({0.1, 3}), {0.1, 3}}};
  for (auto const& [tag, data, value] : cases)
  {
    auto const file =
        wav_file(chunk("JUNK", "odd") + wav_format(tag, 2, data.size() / 2, extensible) +
                 chunk("data", data) + chunk("LIST", "after the samples"));
    auto const iq = contents_of(file, piped);
    check_each(iq.values, {value});
    CHECK(iq.metadata.sample_rate == 48000);
    CHECK(!iq.truncated);
    check_each(contents_of(file, piped, {.channels = 2}).values, {value.real(), value.imag()});
  }
}

TEST_CASE("WAV's size may be missing, elsewhere, stale or too large")
{
  bool const piped = GENERATE(false, true);
  auto const start = [](std::uint64_t size) {
    return wav_format(1, 1, 2) + "data" + little_endian(size, 4);
  };
  for (std::uint64_t const size : {0U, 0xFFFF'FFFFU, 0x7FFF'F000U, 0x8000'0000U, 100U})
  {
    auto const found = contents_of(wav_file(start(size)) + counting(3), piped);
    check_each(found.values, {0, 1, 2});
    CHECK(found.truncated == (size == 100));
  }
  check_each(contents_of(wav_file(start(0) + chunk("LIST", "text")), piped).values, {});
  check_each(contents_of(wav_file(start(0) + counting(3)), piped).values, {0, 1, 2});
  for (auto const& after : {std::string(500, 0), "TAG" + std::string(125, 'x')})
    check_each(contents_of(wav_file(start(4) + counting(2)) + after, piped).values, {0, 1});
  auto const stale = wav_file(start(4)) + counting(20);
  if (piped)
    CHECK_THROWS_WITH(contents_of(stale, piped), has_text("run past the 4 bytes"));
  else
    CHECK(contents_of(stale, piped).values.size() == 20);
  auto const sizes = chunk("ds64", little_endian(0, 8) + little_endian(4, 8) + std::string(12, 0));
  check_each(
      contents_of("RF64\xFF\xFF\xFF\xFFWAVE" + sizes + start(0xFFFF'FFFF) + counting(3), piped)
          .values,
      {0, 1});

  std::vector<std::pair<std::string, std::string>> const cases{
      {wav_format(7, 1, 1), "encoding is 0x0007"},
      {wav_format(1, 0, 2), "0 channels"},
      {wav_format(1, 1, 5), "5 bytes"},
      {wav_format(1, 1, 2), "before its data chunk"},
      {start(0).substr(0, 14), "inside its fmt chunk"},
      {chunk("data", "12"), "no fmt chunk"},
      {std::string(100'000, 0), "first 1024 chunks"}};
  for (auto const& [chunks, cause] : cases)
    CHECK_THROWS_WITH(contents_of(wav_file(chunks), piped), has_text(cause));
}

TEST_CASE("bare samples take their format from the caller")
{
  bool const piped = GENERATE(false, true);
  for (auto const& [alias, datatype] : {std::pair{"cs16", "ci16_le"},
                                        {"SC8", "ci8"},
                                        {"complex64", "cf32_le"},
                                        {"cu8", "cu8"},
                                        {"f32", "rf32_le"},
                                        {"ci16_be", "ci16_be"}})
    CHECK(contents_of("", piped, {.format = alias}).metadata.datatype == datatype);
  CHECK_THROWS_WITH(contents_of("", piped, {.format = "cs12"}), has_text("format is \"cs12\""));
  CHECK_THROWS_WITH(contents_of("", piped, {.format = "cu8", .channels = 0}), has_text("from 1"));
  CHECK_THROWS_WITH(contents_of(wav_file(""), piped, {.format = "cu8"}), has_text("WAV file"));

  // More than a pipe holds.
  Source const source(std::string(300'000, 0) + counting(3), piped);
  Recording recording(source.path(), {.format = "cs16"});
  CHECK(recording.length_known() == !piped);
  CHECK(recording.skip(75'000) == 75'000);
  check_each(read_rest(recording), {{0, 1}});
  CHECK(recording.length() == 75'001);
  CHECK(recording.truncated());
}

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
  auto const two_transmitters = read("dca1000-4lane", 32, 8, 2).values;
  check_each({two_transmitters.at(3), two_transmitters.at(4), two_transmitters.at(8)},
             {{3, 7}, {16, 20}, {8, 12}});
  CHECK(read("dca1000", 20, 2, 4).truncated);
  CHECK_THROWS_WITH(read("dca1000", 0, {}, 4), has_text("--channels"));
  CHECK_THROWS_WITH(read("dca1000", 0, 4, {}), has_text("--samples"));
  CHECK_THROWS_WITH(read("dca1000", 0, 3, 3), has_text("in pairs"));
  CHECK_THROWS_WITH(read("dca1000", 0, 4, 1ULL << 62), has_text("1048576"));
}
