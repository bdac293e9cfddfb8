#include "files/reading.hpp"

using namespace vsip;
using namespace test;
using clvsip::Recording;
namespace fs = std::filesystem;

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

TEST_CASE("offsets are exact up to 2^63 - 1")
{
  Scratch_directory const scratch;
  auto const open = [&](std::string const& offset, std::string const& captures) {
    return Recording(write_sigmf(scratch.path() / "r", ri8 + (R"(, "core:offset": )" + offset),
                                 "\1\2H\3", captures));
  };
  for (std::uint64_t const offset : {(1ULL << 53) + 1, (1ULL << 63) - 3})
    for (std::string const quote : {"", "\""})
    {
      auto const start = [&](int sample) {
        return (quote + std::to_string(offset + sample)).append(quote);
      };
      auto recording = open(start(0), R"({"core:sample_start": )" + start(0) +
                                          R"(}, {"core:header_bytes": 1, "core:sample_start": )" +
                                          start(2) + "}");
      CHECK(recording.metadata().captures.at(1).start == 2);
      CHECK(recording.warnings().empty());
      check_each(read_rest(recording), {1, 2, 3});
    }
  CHECK(open("9223372036854775807", "").length() == 4);
  CHECK(open("1e18", "").length() == 4);
  CHECK(open("0", R"({"core:header_bytes": 9223372036854775807})").truncated());
  CHECK_THROWS_WITH(open("9223372036854775808", ""), has_text("to 9223372036854775807"));
}

TEST_CASE("core:metadata_only counts only if the dataset is missing")
{
  Scratch_directory const scratch;
  auto const only = ri8 + std::string(R"(, "core:metadata_only": true)");
  auto const stem = write_sigmf(scratch.path() / "r", only, "\1\2");
  check_each(read_all(Recording(stem)), {1, 2});

  write_sigmf(stem, only + R"(, "core:dataset": "x.bin")", "");
  CHECK_THROWS_WITH(Recording(stem), has_text("core:metadata_only"));
  CHECK(Recording(stem, {.describe_only = true}).length() == 0);
  write_file(scratch.path() / "x.bin", "\3");
  check_each(read_all(Recording(stem)), {3});
}

TEST_CASE("metadata that is not understood is a warning")
{
  std::vector<std::array<std::string, 3>> const cases{
      {R"(, "core:extensions": [{"name": "a", "optional": true}, {"name": "b", "optional": false}])",
       "", "ignored: \"b\""},
      {R"(, "core:header_bytes": 1)", "", "core:header_bytes does not belong in global"},
      {"", R"({"core:sample_rate": 1}, {"core:sample_rate": 2})", "core:sample_rate does not"},
      {"", R"({"core:frequency": "2.4 GHz"})", "core:frequency is not a number"},
      {R"(, "core:offset": 1)", R"({}, {"core:sample_start": 2})", "before core:offset"}};
  Scratch_directory const scratch;
  for (auto const& [global, captures, warning] : cases)
  {
    Recording const recording(write_sigmf(scratch.path() / "r", ri8 + global, "\1\2", captures));
    REQUIRE(recording.warnings().size() == 1);
    CHECK_THAT(recording.warnings()[0], has_text("r.sigmf-meta: ") && has_text(warning));
  }
}
