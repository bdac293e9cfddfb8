#include "files/samples.hpp"

#include <png.h>

using namespace vsip;
using namespace test;
using clvsip::read_npy;
using clvsip::Recording;
using clvsip::Sigmf_writer;
using clvsip::write_npy;
namespace fs = std::filesystem;

namespace
{

std::ptrdiff_t count_files(Scratch_directory const& scratch)
{
  return std::distance(fs::directory_iterator(scratch.path()), {});
}

using Rgb = std::array<std::uint8_t, 3>;

struct Picture
{
  explicit Picture(fs::path const& path)
  {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    REQUIRE(png_image_begin_read_from_file(&image, path.c_str()));
    image.format = PNG_FORMAT_RGB;
    width = image.width;
    pixels.resize(width * image.height);
    REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  }

  /// The column and the row of the first pixel of a colour.
  std::pair<int, int> find(Rgb colour) const
  {
    auto const index = std::ranges::find(pixels, colour) - pixels.begin();
    return {index % width, index / width};
  }

  std::size_t width = 0;
  std::vector<Rgb> pixels;
};

} // namespace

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

  fs::remove(path);
  clvsip::Output_file(link).commit();
  CHECK(fs::is_symlink(link));
  CHECK(fs::exists(path));
}

TEST_CASE("a draft has no name, so a program that is killed leaves none behind")
{
  Scratch_directory const scratch;
  int const trial = open(scratch.path().c_str(), O_TMPFILE | O_WRONLY, 0600);
  if (trial < 0)
  {
    WARN("this file system has no unnamed files");
    return;
  }
  close(trial);
  clvsip::Output_file file(scratch.path() / "out");
  file.write(std::string(100'000, 'x'));
  CHECK(count_files(scratch) == 0);
}

TEST_CASE("SigMF is written in each datatype, and reads back with its metadata")
{
  Scratch_directory const scratch;
  auto const stem = scratch.path() / "prise n°1.5";
  Tensor<Cfloat> frame(2, 2, 3);
  set_values(frame, tabulate(12, [](double i) { return Value(i, 100 - i); }));
  for (auto const* type :
       {"cf64_be", "cf32_le", "ci32_le", "cu32_be", "ci16_le", "cu16_be", "ci8", "cu8"})
  {
    clvsip::Metadata const metadata{
        type, 2, 2.4e6, "\"},\\\n é", {{0, 1e9, "2025-11-15T17:34:32.232Z"}, {6, 2e9, {}, 77}}};
    Sigmf_writer writer(stem, metadata);
    writer.write(frame);
    writer.write(frame);
    writer.commit();

    Recording recording(stem);
    auto const& found = recording.metadata();
    CHECK(found.datatype == type);
    CHECK(found.sample_rate == 2.4e6);
    CHECK(found.description == metadata.description);
    CHECK(found.captures.at(0).datetime == metadata.captures[0].datetime);
    CHECK(found.captures.at(1).global_index == 77);
    CHECK(recording.skip(found.captures.at(1).start) == 6);
    Tensor<Cfloat> back(2, 2, 3);
    CHECK(recording.read(back) == 6);
    check_each(values_of(back), values_of(frame));
  }
  CHECK(count_files(scratch) == 2);
}

TEST_CASE("a SigMF writer that fails or is abandoned leaves the old pair")
{
  Scratch_directory const scratch;
  auto const stem = (scratch.path() / "r").string();
  Sigmf_writer first(stem + ".sigmf-data", {.datatype = "ri8"});
  first.write(Vector<float>(2, -127.6F));
  first.commit();

  Sigmf_writer(stem).write(Vector<float>(9, 1.F));
  Sigmf_writer overflowing(stem, {.datatype = "ri8"});
  CHECK_THROWS_WITH(overflowing.write(Vector<Cfloat>(1)), has_text("must be real"));
  CHECK_THROWS_WITH(overflowing.write(Vector<float>(1, 128.F)),
                    has_text("128 does not fit in ri8"));
  CHECK_THROWS_WITH(overflowing.commit(), has_text("after a failure"));
  CHECK_THROWS_WITH(Sigmf_writer(stem, {.captures = {{5}}}).commit(), has_text("sample 5"));
  CHECK_THROWS_WITH(Sigmf_writer(stem, {.datatype = "ri24_le"}), has_text("ri24_le"));
  CHECK_THROWS_WITH(Sigmf_writer(stem, {.sample_rate = NAN}), has_text("sample_rate is nan"));
  CHECK_THROWS_WITH(Sigmf_writer(stem, {.captures = {{0, {}, "today"}}}), has_text("today"));
  CHECK_THROWS_WITH(Sigmf_writer(stem, {.captures = {{0, {}, "2025-31-12T00:00:00Z"}}}),
                    has_text("2025-31"));
  CHECK_THROWS_WITH(Sigmf_writer(stem, {.captures = {{1}, {1}}}), has_text("start is 1"));
  CHECK_THROWS_WITH(Sigmf_writer(stem + ".sigmf"), has_text("archive"));

  Recording old(stem);
  check_each(read_rest(old), {-128, -128});
  CHECK(count_files(scratch) == 2);
}

TEST_CASE("a view goes to .npy and back with its shape and all its digits")
{
  IN_EACH_LAYOUT;
  Scratch_directory const scratch;
  auto const path = scratch.path() / "a.npy";
  auto const tensor = make_tensor<Cdouble>(2, 3, 4, layout);
  set_values(tensor, tabulate(24, [](double i) { return Value(i / 7, 0.1); }));
  write_npy(path, tensor);
  auto const bytes = read_file(path);
  CHECK(bytes.size() == 128 + 24 * 16);
  CHECK_THAT(bytes, has_text("{'descr': '<c16', 'fortran_order': False, 'shape': (2, 3, 4), }"));
  auto const back = read_npy<Tensor<Cdouble>>(path);
  CHECK(back.size(1) == 3);
  check_each(values_of(back), values_of(tensor));
  CHECK_THROWS_WITH(read_npy<Matrix<float>>(path), has_text("shape (2, 3, 4)"));
}

TEST_CASE("results are written from wherever they were computed")
{
  ON_EACH_BACKEND;
  Scratch_directory const scratch;
  auto const path = scratch.path() / "a.npy";
  Vector<float> const x(20'000, 3.F);
  write_npy(path, x * x);
  check_each(values_of(read_npy<Vector<float>>(path)), Values(20'000, 9));
}

TEST_CASE("read_npy converts order and type, but loses no integer")
{
  bool const piped = GENERATE(false, true);
  auto const file = [&](std::string const& bytes) {
    return std::make_unique<Source>(bytes, piped);
  };
  check_each(values_of(read_npy<Matrix<float>>(
                 file(npy_file("|i1", "(2, 3)", "\1\2\3\4\5\6", true))->path())),
             {1, 3, 5, 2, 4, 6});
  auto const large = npy_file("<i8", "(1,)", little_endian((1ULL << 62) + 1, 8));
  CHECK(read_npy<Vector<index_type>>(file(large)->path()).get(0) == (1ULL << 62) + 1);
  CHECK_THROWS_WITH(read_npy<Vector<bool>>(file(large)->path()), has_text("does not fit"));
  CHECK_THROWS_WITH(read_npy<Vector<index_type>>(file(npy_file("<f4", "(1,)", "1234"))->path()),
                    has_text("float or double"));
  CHECK_THROWS_WITH(read_npy<Vector<float>>(file(npy_file("<f4", "(1000000000000,)", ""))->path()),
                    has_text("cut short"));
}

TEST_CASE("a matrix becomes one pixel for each element")
{
  Scratch_directory const scratch;
  auto const path = scratch.path() / "a.png";
  Matrix<float> values(2, 3);
  set_values(values, {10, 12, 20, NAN, HUGE_VAL, 10});
  auto const grey = [](std::uint8_t level) { return Rgb{level, level, level}; };
  clvsip::write_png(path, values, {.grey = true});
  CHECK(Picture(path).width == 3);
  CHECK(Picture(path).pixels ==
        std::vector{grey(0), grey(51), grey(255), grey(0), grey(255), grey(0)});
  clvsip::write_png(path, values, {.low = 0, .high = 12});
  CHECK(Picture(path).pixels[1] == Rgb{253, 231, 37});
  CHECK_THROWS_WITH(clvsip::write_png(path, values, {.low = 1, .high = 1}), has_text("rise"));
  CHECK_THROWS_WITH(clvsip::write_png(path, Matrix<float>(0, 3)), has_text("0 x 3"));
}

TEST_CASE("a tone is drawn at its frequency and its time")
{
  Scratch_directory const scratch;
  auto const path = scratch.path() / "a.png";
  Matrix<float> power(4, 64, 1.F);
  power.put(1, 48, 1e4);
  clvsip::Spectrum_scale const scale{-32, 1e3, 2.4e9, 1e-3};
  clvsip::write_spectrum_png(path, power.row(1), scale);
  CHECK(std::abs(Picture(path).find({44, 114, 142}).first - (124 + 880 * 48.5 / 64)) < 3);

  clvsip::write_spectrogram_png(path, power, scale);
  Picture picture(path);
  // The colour bar has the peak's colour at its top.
  std::fill_n(picture.pixels.begin(), 100 * picture.width, Rgb{});
  CHECK(picture.find({253, 231, 37}) == std::pair(124 + 768 * 48 / 64, 24 + 256));
}
