#include "files/samples.hpp"

#include <png.h>
#include <sys/resource.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

using namespace vsip;
using namespace test;
using namespace std::string_literals;
using clvsip::read_image;
using clvsip::write_image;
namespace fs = std::filesystem;

namespace
{

using Levels = std::vector<float>;

Levels levels_of(Matrix<float> image)
{
  Levels levels;
  for (index_type r = 0; r != image.size(0); ++r)
    for (index_type c = 0; c != image.size(1); ++c)
      levels.push_back(image.get(r, c));
  return levels;
}

Matrix<float> image_of(std::string const& bytes, bool piped = false,
                       std::optional<double> white = std::nullopt)
{
  return read_image(Source(bytes, piped).path(), white);
}

void check_refused(std::string const& bytes, std::string const& cause)
{
  for (bool const piped : {false, true})
  {
    CAPTURE(bytes.substr(0, 20), bytes.size(), piped);
    Source const source(bytes, piped);
    std::string message;
    try
    {
      read_image(source.path());
    }
    catch (std::runtime_error const& error)
    {
      message = error.what();
    }
    CHECK_THAT(message, has_text(source.path() + ": ") && has_text(cause));
  }
}

struct Png
{
  unsigned width;
  unsigned height;
  int type = PNG_COLOR_TYPE_GRAY;
  int depth = 8;
  int interlace = PNG_INTERLACE_NONE;
  std::vector<png_color> palette = {};
  std::vector<png_byte> alphas = {};
  std::optional<png_color_16> key = std::nullopt;

  /// With a gamma far from any screen's. Without samples, the file ends where they would start.
  std::string encode(std::vector<unsigned> const& samples) const
  {
    std::vector<png_byte> pixels;
    for (auto const sample : samples)
      for (int shift = depth == 16 ? 8 : 0; shift >= 0; shift -= 8)
        pixels.push_back(sample >> shift);
    std::string file;
    auto* png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    auto* info = png_create_info_struct(png);
    auto const append = [](png_structp png, png_bytep bytes, std::size_t count) {
      static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
    };
    png_set_write_fn(png, &file, append, nullptr);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_check_for_invalid_index(png, 0);
    png_set_IHDR(png, info, width, height, depth, type, interlace, 0, 0);
    png_set_gAMA(png, info, 0.2);
    if (type == PNG_COLOR_TYPE_PALETTE)
      png_set_PLTE(png, info, palette.data(), palette.size());
    if (key || !alphas.empty())
      png_set_tRNS(png, info, alphas.data(), alphas.size(), key ? &*key : nullptr);
    png_write_info(png, info);
    png_set_packing(png);
    if (samples.empty())
      file += "\0\0\1\0IDAT"s;
    else
    {
      for (int passes = png_set_interlace_handling(png); passes != 0; --passes)
        for (unsigned r = 0; r != height; ++r)
          png_write_row(png, &pixels[r * pixels.size() / height]);
      png_write_end(png, nullptr);
    }
    png_destroy_write_struct(&png, &info);
    return file;
  }
};

/// Puts a file in the place of a standard stream.
class Redirection
{
public:
  Redirection(int stream, fs::path const& path) : stream_(stream), saved_(dup(stream))
  {
    int const file = open(path.c_str(), O_RDWR | O_CREAT, 0600);
    dup2(file, stream);
    close(file);
  }

  ~Redirection()
  {
    dup2(saved_, stream_);
    close(saved_);
  }

private:
  int stream_;
  int saved_;
};

/// Lets the process map only so much more.
class Memory_limit
{
public:
  explicit Memory_limit(rlim_t bytes)
  {
    REQUIRE(getrlimit(RLIMIT_AS, &saved_) == 0);
    auto const mapped = std::stoul(read_file("/proc/self/statm")) * sysconf(_SC_PAGESIZE);
    rlimit const lower{std::min(saved_.rlim_cur, mapped + bytes), saved_.rlim_max};
    REQUIRE(setrlimit(RLIMIT_AS, &lower) == 0);
  }

  ~Memory_limit() { setrlimit(RLIMIT_AS, &saved_); }

private:
  rlimit saved_{};
};

} // namespace

TEST_CASE("a PGM gives its stored values, however its header is laid out")
{
  bool const piped = GENERATE(false, true);
  // The first samples look like more of the header.
  auto const samples = "\n #\r\0\xFF"s;
  for (auto const& file :
       {"P5\n3 2\n255\n" + samples, "P5 3\t2 255 " + samples, "P5\r3 2\r255\r" + samples,
        "P5\r\n3 2\r\n255\r\n" + samples, "P5 3 2 255 # a\r\n" + samples,
        "P5#a\n3#b 7\r2\n# c\n\n255#d\n" + samples, "P5 3 2 255#a\n\n" + samples,
        "P5\n3 2\n255\n" + samples + "\n", "P5 3 2 255\r" + samples + "P5 1 1 255\r\1",
        "P5 3 2 255\r\n" + samples + "P5 1 1 255\r\n\1",
        "P5\n#" + std::string(200'000, 'a') + "\n3 2 255\n" + samples,
        "P2 3 2 255 10 32 35 13 0 255"s, "P2 3 2 255 10 32 35 13 0 255\nP2 1 1 1 1\n"s,
        "\xEF\xBB\xBFP2\r\n3 2\r\n255\r\n010 32 35 # a\r\n13 0 255\r\n"s})
  {
    CAPTURE(file.substr(0, 40));
    auto const image = image_of(file, piped);
    CHECK(image.size(0) == 2);
    CHECK(levels_of(image) == Levels{10, 32, 35, 13, 0, 255});
  }
  CHECK(levels_of(image_of("P5 2 1 256\n\1\0\0\1"s, piped)) == Levels{256, 1});
  CHECK(levels_of(image_of("P2 2 1 65535 65535 258", piped)) == Levels{65535, 258});

  std::string plain = "P2 300 200 65535";
  Levels counting(60'000);
  std::iota(counting.begin(), counting.end(), 0.F);
  for (int const level : counting)
    plain += ' ' + std::to_string(level);
  CHECK(levels_of(image_of(plain, piped)) == counting);
}

TEST_CASE("white stands for the file's full scale")
{
  CHECK(levels_of(image_of("P2 3 1 1000 0 250 1000", false, 1)) == Levels{0, 0.25, 1});
  CHECK(levels_of(image_of("P5 2 1 1\n\0\1"s, false, 255)) == Levels{0, 255});
  for (double const white : {0.0, -1.0, 1e300, std::nan("")})
    CHECK_THROWS_AS(image_of("P2 1 1 1 1", false, white), std::invalid_argument);

  Scratch_directory const scratch;
  auto const path = scratch.path() / "scaled.pgm";
  write_image(path, image_of("P2 3 1 5 0 1 5", false, 1), 8, 1);
  CHECK(levels_of(read_image(path)) == Levels{0, 51, 255});
  CHECK_THROWS_WITH(write_image(path, read_image(path), 8, 0), has_text("white is 0"));
}

TEST_CASE("a PNG of any type and depth gives its stored greys exactly")
{
  int const interlace = GENERATE(PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7);
  // The small sizes leave passes empty.
  unsigned const width = GENERATE(1, 3, 13);
  unsigned const height = GENERATE(1, 10);
  for (auto const type :
       {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA})
    for (int depth = type == PNG_COLOR_TYPE_GRAY ? 1 : 8; depth <= 16; depth *= 2)
    {
      CAPTURE(interlace, width, height, type, depth);
      unsigned const full = (1U << depth) - 1;
      Levels levels;
      std::vector<unsigned> samples;
      for (unsigned i = 0; i != width * height; ++i)
      {
        auto const level = full - (i * 40'503 / 7 & full);
        levels.push_back(level);
        samples.insert(samples.end(), type & PNG_COLOR_MASK_COLOR ? 3 : 1, level);
        samples.insert(samples.end(), type & PNG_COLOR_MASK_ALPHA ? 1 : 0, full);
      }
      auto const file = Png{width, height, type, depth, interlace}.encode(samples);
      auto const image = image_of(file);
      CHECK(image.size(0) == height);
      CHECK(levels_of(image) == levels);
      CHECK(image_of(file, true, 1).get(0, 0) == 1);
    }
}

TEST_CASE("colour becomes luma")
{
  Png const rgb{3, 1, PNG_COLOR_TYPE_RGB, 16};
  CHECK(levels_of(image_of(rgb.encode({1000, 0, 0, 0, 1000, 0, 0, 0, 1000}))) ==
        Levels{299, 587, 114});
  for (int const interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7})
    for (int const depth : {1, 2, 4, 8})
    {
      Png const indexed{3,     2,         PNG_COLOR_TYPE_PALETTE,
                        depth, interlace, {{200, 100, 10}, {7, 7, 7}}};
      auto const file = indexed.encode({0, 1, 1, 1, 0, 1});
      CHECK(levels_of(image_of(file)) == Levels{119.64F, 7, 7, 7, 119.64F, 7});
      CHECK(image_of(file, false, 510).get(0, 1) == 14);
    }
}

TEST_CASE("what is transparent is put on white")
{
  int const interlace = GENERATE(PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7);
  for (int const depth : {8, 16})
  {
    unsigned const full = (1U << depth) - 1;
    unsigned const fifth = full / 5;
    Levels const expected{0, 1.F * full, 4.F * fifth + 2};
    Png const grey{3, 1, PNG_COLOR_TYPE_GA, depth, interlace};
    CHECK(levels_of(image_of(grey.encode({0, full, 0, 0, 10, fifth}))) == expected);
    Png const colour{3, 1, PNG_COLOR_TYPE_RGBA, depth, interlace};
    CHECK(levels_of(image_of(colour.encode({0, 0, 0, full, 1, 2, 3, 0, 10, 10, 10, fifth}))) ==
          expected);
    Png const keyed{.width = 2,
                    .height = 1,
                    .type = PNG_COLOR_TYPE_RGB,
                    .depth = depth,
                    .interlace = interlace,
                    .key = png_color_16{0, 7, 7, 9, 0}};
    CHECK(levels_of(image_of(keyed.encode({7, 7, 7, 7, 7, 9}))) == Levels{7, 1.F * full});
  }
  for (int const depth : {2, 4, 8, 16})
  {
    Png const keyed{.width = 3,
                    .height = 1,
                    .depth = depth,
                    .interlace = interlace,
                    .key = png_color_16{0, 0, 0, 0, 1}};
    CHECK(levels_of(image_of(keyed.encode({0, 1, 2}))) == Levels{0, (1 << depth) - 1.F, 2});
  }
  Png const indexed{
      3, 1, PNG_COLOR_TYPE_PALETTE, 2, interlace, {{0, 0, 0}, {10, 10, 10}, {7, 7, 7}}, {0, 51}};
  CHECK(levels_of(image_of(indexed.encode({0, 1, 2}))) == Levels{255, 206, 7});
}

TEST_CASE("the handler hears what is left out of a picture's file")
{
  auto const png = Png{2, 2}.encode({1, 2, 3, 4});
  auto const pgm = "P5 2 2 255\n\1\2\3\4"s;
  auto const end = png.size() - 12;
  // libpng lets a wrong checksum pass in a chunk that it can do without.
  auto const animated = png.substr(0, end) + "\0\0\0\4fdAT\0\0\0\1CRC."s + png.substr(end);
  auto damaged = Png{.width = 2, .height = 2, .key = png_color_16{}}.encode({1, 2, 3, 4});
  damaged[damaged.find("tRNS") + 6] ^= 1;
  std::vector<std::pair<std::string, std::string>> const cases{
      {png, ""},
      {pgm + "\n# a comment\n", ""},
      {pgm + std::string(500, 0), ""},
      {png + png, "follows the end of the PNG"},
      {animated, "animated"},
      {damaged, "tRNS"},
      {pgm + pgm, "several pictures"},
      {"P2 2 2 9 1 2 3 4\nP2 1 1 1 1", "several pictures"},
      {pgm + "x", "follows the end of the PGM"}};
  for (auto const& [file, warning] : cases)
    for (bool const piped : {false, true})
    {
      std::string heard;
      auto const image = read_image(Source(file, piped).path(), std::nullopt,
                                    [&](std::string const& text) { heard += text; });
      CHECK(levels_of(image) == Levels{1, 2, 3, 4});
      CHECK(heard.empty() == warning.empty());
      CHECK_THAT(heard, has_text(warning));
    }
}

TEST_CASE("a faulty picture is refused with its name and the cause")
{
  auto const png = Png{2, 2}.encode({1, 2, 3, 4});
  auto flipped = png;
  flipped[png.size() - 13] ^= 1;
  std::vector<std::pair<std::string, std::string>> const cases{
      {"", "empty"},
      {"hello", "neither a PNG nor a PGM"},
      {"\xFF\xD8\xFF\xE0", "JPEG"},
      {"P6 1 1 255\nabc", "PPM"},
      {"P5 2 2", "cut short before its maxval"},
      {"P5 2 2 255", "after 0 of its 4 samples"},
      {"P5 2 1 256\n\1\0\0"s, "after 1 of its 2 samples"},
      {"P2 2 2 9 1 2 3 ", "after 3 of its 4 samples"},
      {"P2 2 1 9 1 2 3", "more samples"},
      {"P5 2 2 255\nabcdef", "more samples"},
      {"P5 -2 2 255\n", "\"-2\" where its width"},
      {"P5 1 18446744073709551617 255\na", "where its height"},
      {"P5 0 2 255\n", "width of 0"},
      {"P5 1 1 0\n\0"s, "maxval is 0"},
      {"P5 1 1 65536\naa", "maxval is 65536"},
      {"P5 2 1 97\nab", "row 0, column 1 is \"98\""},
      {"P5 1 2 256\n\1\0\1\1"s, "row 1, column 0 is \"257\""},
      {"P2 1 1 255 256", "\"256\""},
      {"P2 2 1 255 1.5 2", "\"1.5\""},
      {"P5\r\n3 1\r\n255\r\na\r\nb", "as text"},
      {flipped, "CRC"},
      {"\x89PNG\r\r" + png.substr(5), "damaged"},
      {Png{1, 1, PNG_COLOR_TYPE_PALETTE, 8, 0, {{1, 2, 3}}}.encode({1}), "colour 1 of a palette"}};
  for (auto const& [file, cause] : cases)
    check_refused(file, cause);
  for (std::size_t length = 4; length != png.size(); ++length)
    check_refused(png.substr(0, length), "cut short");
  CHECK_THROWS_WITH(read_image("/"), has_text("folder, not a picture"));
}

TEST_CASE("a size that a header only claims is not allocated")
{
  Memory_limit const limit(200 << 20);
  check_refused("P5 16000 16000 65535\nab", "cut short");
  check_refused("P2 16000 16000 65535 1 2", "cut short");
  for (int const interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7})
    check_refused(Png{16'000, 16'000, PNG_COLOR_TYPE_RGB, 8, interlace}.encode({}), "cut short");
  check_refused("P5 16385 16384 255\n", "268435456 in all");
  check_refused("P5 4294967296 4294967296 255\n", "pixels a side");
  check_refused(Png{2'000'000'000, 1}.encode({}), "width of 2000000000");
}

TEST_CASE("a PNG is read from standard input, and libpng prints nothing")
{
  Scratch_directory const scratch;
  auto file = Png{1, 1}.encode({9});
  // libpng warns of a bad checksum in a chunk that it can do without.
  file[file.find("gAMA") + 8] ^= 1;
  write_file(scratch.path() / "in", file);
  {
    Redirection const in(STDIN_FILENO, scratch.path() / "in");
    Redirection const err(STDERR_FILENO, scratch.path() / "err");
    CHECK(read_image("-").get(0, 0) == 9);
    CHECK_THROWS(image_of(file.replace(file.find("IDAT") + 4, 2, "??")));
    std::fflush(stderr);
  }
  CHECK(read_file(scratch.path() / "err").empty());
}

TEST_CASE("values are written rounded and clamped")
{
  Scratch_directory const scratch;
  auto const pgm = scratch.path() / "a.PGM";
  auto const png = scratch.path() / "a.Png";
  Matrix<float> image(2, 4);
  set_values(image, {-3, 0.49999997F, 0.5, 254.6, 258, NAN, HUGE_VAL, -HUGE_VAL});
  write_image(pgm, image);
  CHECK(read_file(pgm) == "P5\n4 2\n255\n\0\0\1\xFF\xFF\0\xFF\0"s);
  write_image(pgm, image, 16);
  CHECK(read_file(pgm) == "P5\n4 2\n65535\n\0\0\0\0\0\1\0\xFF\1\2\0\0\xFF\xFF\0\0"s);
  // The reader is checked against libpng's own files above.
  write_image(png, image);
  CHECK(read_file(png).substr(12, 14) == "IHDR\0\0\0\4\0\0\0\2\x08\0"s);
  CHECK(levels_of(read_image(png)) == Levels{0, 0, 1, 255, 255, 0, 255, 0});
  write_image(png, image, 16);
  CHECK(levels_of(read_image(png)) == Levels{0, 0, 1, 255, 258, 0, 65535, 0});

  auto const old = read_file(png);
  CHECK_THROWS_WITH(write_image(png, image, 12), has_text("bits is 12"));
  CHECK_THROWS_WITH(write_image(png, Matrix<float>(0, 3)), has_text("0 x 3"));
  CHECK_THROWS_WITH(write_image(scratch.path() / "a.jpg", image), has_text(".png or .pgm"));
  CHECK(read_file(png) == old);
  fs::create_symlink("/dev/full", scratch.path() / "full.png");
  CHECK_THROWS_WITH(write_image(scratch.path() / "full.png", image), has_text("No space"));
}

TEST_CASE("every 16-bit level comes back, from subviews and expressions too")
{
  ON_EACH_BACKEND;
  Scratch_directory const scratch;
  Matrix<float> image(128, 512);
  set_values(image, tabulate(65'536, [](double i) { return Value(i); }));
  for (auto const* name : {"a.png", "a.pgm"})
  {
    auto const path = scratch.path() / name;
    write_image(path, 65535.F - image, 16);
    write_image(path, 65535.F - read_image(path), 16);
    CHECK(levels_of(read_image(path)) == levels_of(image));
    write_image(path, image(Domain<2>({1, 2, 2}, {5, -1, 3})).transpose(), 16);
    CHECK(levels_of(read_image(path)) == Levels{517, 1541, 516, 1540, 515, 1539});
  }
}
