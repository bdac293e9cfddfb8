// Whole matrices to and from PNG and PGM files.

#include "io/pictures/pgm_file.hpp"
#include "io/pictures/png_file.hpp"
#include "io/view_lines.hpp"

#include <clvsip/files.hpp>

#include <algorithm>
#include <array>
#include <limits>

namespace clvsip
{
namespace
{

using namespace vsip;
using namespace std::string_view_literals;
namespace fs = std::filesystem;

struct Signature
{
  std::string_view start;
  char const* kind;
};

constexpr std::array<Signature, 15> other_formats{
    {{"\xFF\xD8\xFF", "a JPEG"},
     {"P1", "a PBM"},
     {"P4", "a PBM"},
     {"P3", "a PPM"},
     {"P6", "a PPM"},
     {"P7", "a PAM"},
     {"GIF8", "a GIF"},
     {"BM", "a BMP"},
     {"II*\0"sv, "a TIFF"},
     {"MM\0*"sv, "a TIFF"},
     {"\x93NUMPY", "a NumPy array"},
     {"\x1F\x8B", "compressed with gzip"},
     {"\xFF\xFE", "UTF-16 text"},
     {"\xFE\xFF", "UTF-16 text"},
     {"version https://git-lfs", "a Git LFS pointer"}}};

io::Raster load(io::Input& input)
{
  auto const start = input.text(0, 32);
  if (start.starts_with("\x89PNG"))
    return io::load_png(input);
  if (io::is_pgm(start))
    return io::load_pgm(input);
  if (start.empty())
    io::reject_file(input.name(), "it is empty");
  for (auto const& other : other_formats)
    if (start.starts_with(other.start))
      io::reject_file(input.name(), "it is {}, but only PNG and PGM are read", other.kind);
  io::reject_file(input.name(), "it is neither a PNG nor a PGM");
}

/// Calls visit(element, place of its pixel) for all of a matrix.
void for_each_pixel(impl::Host_array const& view, io::Raster& raster, auto const& visit)
{
  auto const step = raster.shape.pixel_bytes();
  auto const rows = static_cast<stride_type>(view.size[0]);
  auto const columns = static_cast<stride_type>(view.size[1]);
  auto const stride = view.stride;
  auto* const values = static_cast<scalar_f*>(view.values);
  auto* pixel = raster.bytes.data();
  for (stride_type r = 0; r != rows; ++r)
    for (stride_type c = 0; c != columns; ++c, pixel += step)
      visit(values[r * stride[0] + c * stride[1]], pixel);
}

/// BT.601, in whole thousandths so that equal parts give their own value exactly.
double luma(std::uint8_t const* pixel, std::size_t width)
{
  return (299 * io::load_sample(pixel, width) + 587 * io::load_sample(pixel + width, width) +
          114 * io::load_sample(pixel + 2 * width, width)) /
         1000.0;
}

/// On a white ground.
double level_of(io::Raster_shape const& shape, std::uint8_t const* pixel)
{
  auto const width = shape.sample_bytes();
  auto const level = shape.has_colour() ? luma(pixel, width) : io::load_sample(pixel, width);
  if (!shape.has_alpha())
    return level;
  double const white = shape.full_scale;
  auto const opacity = io::load_sample(pixel + shape.pixel_bytes() - width, width) / white;
  return opacity * level + (1 - opacity) * white;
}

void check_white(char const* call, std::optional<double> white)
{
  if (white && !(*white > 0 && *white <= std::numeric_limits<scalar_f>::max()))
    io::reject_view(call, "white is {}, but must be positive and fit in a float", *white);
}

} // namespace

Matrix<scalar_f> read_image(fs::path const& path, std::optional<double> white,
                            Warning_handler const& on_warning)
{
  check_white("clvsip::read_image", white);
  io::Input input(path, on_warning, "picture");
  auto raster = load(input);
  auto const& shape = raster.shape;
  auto const gain = white ? *white / shape.full_scale : 1;
  Matrix<scalar_f> image(shape.rows, shape.columns);
  impl::with_host_array<dda::out>(image, [&](auto const& view) {
    for_each_pixel(view, raster, [=](scalar_f& value, std::uint8_t const* pixel) {
      value = gain * level_of(shape, pixel);
    });
  });
  return image;
}

void write_image(fs::path const& path, const_Matrix<scalar_f> image, int bits,
                 std::optional<double> white)
{
  constexpr auto call = "clvsip::write_image";
  auto const extension = io::lower_case(path.extension().string());
  if (extension != ".png" && extension != ".pgm")
    io::reject_view(call, "\"{}\" must end in .png or .pgm, which chooses the format",
                    path.string());
  if (bits != 8 && bits != 16)
    io::reject_view(call, "bits is {}, but must be 8 or 16", bits);
  check_white(call, white);
  io::check_matrix_size(call, image.size(0), image.size(1));

  io::Raster_shape const shape{image.size(0), image.size(1), (1U << bits) - 1};
  io::Raster raster{shape, std::vector<std::uint8_t>(shape.bytes())};
  double const most = shape.full_scale;
  auto const gain = most / white.value_or(most);
  auto const width = shape.sample_bytes();
  impl::with_host_array<dda::in>(image, [&](auto const& view) {
    for_each_pixel(view, raster, [=](double value, std::uint8_t* pixel) {
      // In double, adding the half is exact where it matters. NaN fails the comparison.
      io::store_sample(pixel, width,
                       value > 0 ? static_cast<unsigned>(std::min(gain * value + 0.5, most)) : 0);
    });
  });
  (extension == ".png" ? io::save_png : io::save_pgm)(path, shape, raster.bytes.data());
}

} // namespace clvsip
