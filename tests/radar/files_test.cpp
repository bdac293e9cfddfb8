#include "radar/scene.hpp"

#include <clvsip/files.hpp>

#include <algorithm>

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

  write_file(scratch.path() / "x.bin", "HEAD\1END");
  check_each(read_all(Recording(stem)), {1});
  CHECK(Recording(stem).truncated());
}

TEST_CASE("headerless complex float32 is known by its name")
{
  Scratch_directory const scratch;
  auto const path = scratch.path() / GENERATE("x.cf32", "x.fc32", "x.cfile");
  write_file(path, cf32_bytes({{1, -2}}) + "odd");
  check_each(read_all(Recording(path)), {{1, -2}});
  CHECK(Recording(path).truncated());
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
      {with(R"(, "core:dataset": "../x")"), "same folder"},
      {with(R"(, "core:metadata_only": true)"), "no samples"},
      {with(R"(, "core:trailing_bytes": 5)"), "fewer than its 5 trailing bytes"},
      {with("", "{}"), "must be an array"},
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
  CHECK_THROWS_WITH(Recording(stem + ".sigmf"), has_text("archives"));
  CHECK_THROWS_WITH(Recording(scratch.path()), has_text("not a recording"));

  Recording opened(stem);
  fs::resize_file(stem + ".sigmf-data", 1);
  CHECK_THROWS_WITH(read_all(std::move(opened)), has_text("became shorter"));
  fs::remove(stem + ".sigmf-data");
  CHECK_THROWS_WITH(Recording(stem), has_text("r.sigmf-data: cannot open"));
}

TEST_CASE("an output file is replaced whole or not at all, and a link to it stays")
{
  Scratch_directory const scratch;
  auto const path = scratch.path() / "out";
  auto const link = scratch.path() / "link";
  write_file(path, "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, link);

  clvsip::Output_file(link).write("abandoned");
  clvsip::Output_file file(link);
  file.write("new");
  CHECK(read_file(path) == "old");
  file.commit();
  CHECK(read_file(path) == "new");
  CHECK(fs::is_symlink(link));
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 2);
  CHECK_THROWS_WITH(file.write("late"), has_text("after commit()"));
}
