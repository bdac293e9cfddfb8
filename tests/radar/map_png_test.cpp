#include "support/process.hpp"
#include "support/test.hpp"

#include <clvsip/radar.hpp>

#include <png.h>

using namespace vsip;
using namespace test;

namespace
{

using Rgb = std::array<std::uint8_t, 3>;

constexpr Rgb weakest{68, 1, 84};
constexpr Rgb strongest{253, 231, 37};
constexpr Rgb marker{255, 48, 48};
constexpr Rgb ink{32, 32, 32};

/// The pixels of one colour.
struct Patch
{
  int count = 0;
  double x = 0;
  double y = 0;
};

/// A map as it was drawn and read back.
class Picture
{
public:
  explicit Picture(const_Matrix<float> map, std::vector<clvsip::Detection> const& detections = {},
                   clvsip::Map_scale const& scale = {})
  {
    Scratch_directory const scratch;
    auto const path = scratch.path() / "map.png";
    clvsip::write_map_png(path, map, detections, scale);

    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    REQUIRE(png_image_begin_read_from_file(&image, path.c_str()));
    REQUIRE(image.width == 1056);
    REQUIRE(image.height == 608);
    image.format = PNG_FORMAT_RGB;
    REQUIRE(png_image_finish_read(&image, nullptr, pixels_.data(), 0, nullptr));
  }

  /// Its centre is in fractions of the plot, from the bottom left corner.
  Patch find(Rgb colour, int left = 124, int top = 24, int width = 768, int height = 512) const
  {
    Patch sum;
    for (int y = 0; y != height; ++y)
      for (int x = 0; x != width; ++x)
        if (pixels_[(top + y) * 1056 + left + x] == colour)
          sum = {sum.count + 1, sum.x + (x + 0.5) / width, sum.y + 1 - (y + 0.5) / height};
    return {sum.count, sum.x / sum.count, sum.y / sum.count};
  }

private:
  std::vector<Rgb> pixels_{1056UL * 608};
};

} // namespace

TEST_CASE("a target is drawn and ringed where the axes say, with velocity rising upwards")
{
  Matrix<float> const map(15, 32, 1.F);
  map.put(7 + 4, 9, 1e4);
  auto const velocity = GENERATE(2.0, -2.0);
  Picture const picture(map, {{9, 4, 40, 40}}, {.range = 10, .velocity = velocity});

  for (auto const& patch : {picture.find(strongest), picture.find(marker)})
  {
    CHECK(std::abs(patch.x - 9.5 / 32) < 0.003);
    CHECK(std::abs(patch.y - (velocity > 0 ? 11.5 : 3.5) / 15) < 0.003);
  }
  // The colour bar runs from the noise to the peak.
  CHECK(picture.find(strongest, 920, 24, 24).y > 0.99);
  CHECK(picture.find(weakest, 920, 24, 24).y < 0.01);
  // Numbers stand left of the plot, under it, and right of the bar.
  CHECK(picture.find(ink, 50, 24, 62).count > 200);
  CHECK(picture.find(ink, 124, 546, 768, 18).count > 200);
  CHECK(picture.find(ink, 954, 24, 50).count > 200);
}

TEST_CASE("a target survives in a map with more cells than pixels")
{
  Matrix<float> const map(2, 10'007, 1.F);
  map.put(0, GENERATE(0, 5001, 10'006), 1e4);
  CHECK(Picture(map).find(strongest).count == 256);
}

TEST_CASE("a map of one pulse is a range profile, with its target ringed")
{
  Matrix<float> const map(1, 100, 1.F);
  map.put(0, 30, 1e4);
  Picture const picture(map, {{30, 0, 40, 40}},
                        {.range = 2, .first_range = 500, .levels = {-20, 60}});
  auto const ring = picture.find(marker, 124, 24, 880);
  CHECK(std::abs(ring.x - 0.305) < 0.003);
  CHECK(std::abs(ring.y - 0.75) < 0.003);
  constexpr Rgb curve{44, 114, 142};
  CHECK(std::abs(picture.find(curve, 500, 24, 500).y - 0.25) < 0.003);
}

TEST_CASE("a colour range decides what is dark and what is bright")
{
  Matrix<float> const map(2, 2);
  set_values(map, {1, 1e2, 1e4, 1e6});
  constexpr int cell = 768 * 512 / 4;
  Picture const clipped(map, {}, {.levels = {.low = 20, .high = 40}});
  CHECK(clipped.find(weakest).count == 2 * cell);
  CHECK(clipped.find(strongest).count == 2 * cell);
  CHECK(Picture(map, {}, {.levels = {.high = -40, .full_scale = 1e6}}).find(strongest).count ==
        3 * cell);
  CHECK_THROWS_WITH(Picture(map, {}, {.levels = {.low = 3, .high = 3}}), has_text("must rise"));
}

TEST_CASE("silence is drawn flat, and what cannot be drawn is refused")
{
  Matrix<float> const silence(4, 4, 0.F);
  CHECK(Picture(silence).find(weakest).count == 768 * 512);
  CHECK_THROWS_WITH(Picture(Matrix<float>(0, 4)), has_text("empty"));
  CHECK_THROWS_WITH(Picture(silence, {}, {.range = 0}), has_text("cannot measure 0"));
}
