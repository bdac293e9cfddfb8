#include "files/wav.hpp"

using namespace vsip;
using namespace test;
using clvsip::Recording;
namespace fs = std::filesystem;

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

  // More than a pipe holds.
  Source const source(std::string(300'000, 0) + counting(3), piped);
  Recording recording(source.path(), {.format = "cs16"});
  CHECK(recording.length_known() == !piped);
  CHECK(recording.skip(75'000) == 75'000);
  check_each(read_rest(recording), {{0, 1}});
  CHECK(recording.length() == 75'001);
  CHECK(recording.truncated());
}

TEST_CASE("another format's header is refused, or is a warning if a format is given")
{
  bool const piped = GENERATE(false, true);
  CHECK_THROWS_WITH(contents_of("FORM....AIFF", piped), has_text("AIFF; convert it to WAV"));
  check_contents(contents_of("\x1F\x8B\x08", piped, {.format = "uint8"}), {0x1F, 0x8B, 8}, "gzip");
}

TEST_CASE("a warning reaches the handler once, as soon as it arises")
{
  std::vector<std::string> heard;
  auto const file = wav_file({}, counting(2));
  Source const source(file + file + file, true);
  Recording recording(source.path(),
                      {.on_warning = [&](auto const& text) { heard.push_back(text); }});
  recording.skip(2);
  CHECK(heard.empty());
  recording.skip(1);
  REQUIRE(heard.size() == 1);
  CHECK(heard[0].starts_with(source.path() + ": "));
  CHECK(recording.skip(9) == 3);
  CHECK(heard == recording.warnings());
  CHECK(heard.size() == 1);
}

TEST_CASE("Q may come first in any complex recording")
{
  clvsip::Recording_options const swapped{.q_first = true};
  check_contents(contents_of(wav_file({.tracks = 2}, counting(4)), false, swapped),
                 {{1, 0}, {3, 2}});
  check_contents(contents_of(npy_file("<c16", "(1,)", bytes_of<double>({1, 2})), false, swapped),
                 {{2, 1}});
  check_contents(contents_of(npy_file("<i2", "(2, 2)", counting(4), true), false, swapped),
                 {{2, 0}, {3, 1}});
  CHECK_THROWS_WITH(contents_of(wav_file({}, counting(4)), false, swapped), has_text("are real"));
}

TEST_CASE("unsigned samples are centred on request")
{
  auto const centred = [](std::string const& bytes, std::optional<std::string> const& format,
                          std::optional<std::size_t> bits = std::nullopt) {
    return contents_of(bytes, false, {.format = format, .adc_bits = bits, .centre_unsigned = true});
  };
  check_contents(centred("\xFF\x7F", "cu8"), {{127.5, -0.5}});
  check_contents(centred("\x80\x01", "ru16_be"), {1.5});
  check_contents(centred(little_endian(0x8000'0001, 4), "ru32"), {1.5});
  check_contents(centred(npy_file("<u8", "(1,)", little_endian((1ULL << 63) + 1, 8)), {}), {1.5});
  check_contents(centred(wav_file({.bits = 8}, "\x80\xFF"), {}), {0, 127});
  check_contents(centred("\xFF", "int8"), {-1});
  check_contents(centred(npy_file("|b1", "(1,)", "\1"), {}), {1});

  auto const twelve_bits = counting(1000, 1500);
  check_contents(centred(twelve_bits, "uint16", 12),
                 tabulate(1000, [](double i) { return 1500 + i - 2047.5; }));
  CHECK_THAT(centred(twelve_bits, "uint16").warnings, has_text("--adc-bits"));
  CHECK_THAT(centred(twelve_bits, "uint16", 10).warnings, has_text("--adc-bits"));
  CHECK_THROWS_WITH(centred(twelve_bits, "uint16", 17), has_text("from 1 to 16"));
  CHECK_THROWS_WITH(centred(twelve_bits, "int16", 17), has_text("--adc-bits"));

  Source const source("\x80", false);
  CHECK_THROWS_WITH(
      Recording(source.path(), {.format = "uint8", .centre_unsigned = true}).read(Vector<int>(1)),
      has_text("float or double"));
}
