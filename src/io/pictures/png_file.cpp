#include "io/pictures/png_file.hpp"

#include "io/atomic_file.hpp"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <exception>
#include <functional>
#include <new>

namespace clvsip::io
{
namespace
{

namespace fs = std::filesystem;

/// libpng's state for one file. It turns libpng's errors into exceptions, and keeps it from
/// printing its warnings.
class Codec
{
public:
  enum Direction { decode, encode };
  /// Fills the bytes from the file, or writes them to it. It may throw.
  using Transfer = std::function<void(std::span<png_byte>)>;

  Codec(Direction direction, fs::path name, Transfer transfer)
    : direction_(direction), name_(std::move(name)), transfer_(std::move(transfer))
  {
    auto const create = direction == decode ? png_create_read_struct : png_create_write_struct;
    png_ = create(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    info_ = png_create_info_struct(png_);
    if (!info_)
    {
      destroy();
      throw std::bad_alloc();
    }
    if (direction == decode)
      png_set_read_fn(png_, this, on_transfer);
    else
      png_set_write_fn(png_, this, on_transfer, [](png_structp) {});
  }

  Codec(Codec const&) = delete;
  Codec& operator=(Codec const&) = delete;
  ~Codec() { destroy(); }

  /// Calls step(png, info). An error leaves it by longjmp, so it must hold nothing that has a
  /// destructor.
  void run(auto const& step)
  {
    if (setjmp(png_jmpbuf(png_)) != 0)
      fail();
    step(png_, info_);
  }

  /// The last of libpng's warnings that bears on the pixels, or nothing.
  std::string_view warning() const { return warning_.data(); }
  /// Whether a frame of an APNG has been passed over.
  bool met_frame() const { return met_frame_; }

private:
  static void on_warning(png_structp png, png_const_charp message)
  {
    auto& kept = static_cast<Codec*>(png_get_error_ptr(png))->warning_;
    if (std::string_view const text = message;
        text.starts_with("tRNS:") || text.starts_with("IDAT:"))
      std::snprintf(kept.data(), kept.size(), "%s", message);
  }

  [[noreturn]] static void on_error(png_structp png, png_const_charp message)
  {
    auto& kept = static_cast<Codec*>(png_get_error_ptr(png))->message_;
    std::snprintf(kept.data(), kept.size(), "%s", message);
    png_longjmp(png, 1);
  }

  static void on_transfer(png_structp png, png_bytep bytes, std::size_t count)
  {
    auto& codec = *static_cast<Codec*>(png_get_io_ptr(png));
    codec.met_frame_ |= png_get_io_chunk_type(png) == unsigned_of("fdAT", std::endian::big);
    // An exception must not cross libpng's frames, nor a longjmp leave a handler.
    try
    {
      codec.transfer_({bytes, count});
    }
    catch (std::exception const&)
    {
      codec.failure_ = std::current_exception();
    }
    if (codec.failure_)
      png_longjmp(png, 1);
  }

  [[noreturn]] void fail() const
  {
    if (failure_)
      std::rethrow_exception(failure_);
    reject_file(name_, "{}: {}",
                direction_ == decode ? "the PNG is damaged" : "cannot encode a PNG",
                excerpt(message_.data()));
  }

  void destroy()
  {
    if (direction_ == decode)
      png_destroy_read_struct(&png_, &info_, nullptr);
    else
      png_destroy_write_struct(&png_, &info_);
  }

  Direction direction_;
  fs::path name_;
  Transfer transfer_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::array<char, 256> message_{};
  std::array<char, 256> warning_{};
  bool met_frame_ = false;
  std::exception_ptr failure_;
};

struct Header
{
  Raster_shape shape;
  bool interlaced;
  /// Empty unless the rows hold indices. The codec owns it.
  std::span<png_color const> palette;
  /// Of the palette's first colours. The rest are opaque.
  std::span<png_byte const> alphas;
  /// The colour that is transparent, in a picture with neither a palette nor alpha.
  png_color_16 const* key;
};

Header read_header(Codec& codec)
{
  Header header{};
  codec.run([&](png_structp png, png_infop info) {
    // check_claimed_size has the better message.
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Text and colour profiles are passed over, where they would be unpacked and kept.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);
    auto const type = png_get_color_type(png, info);
    header.shape = {png_get_image_height(png, info), png_get_image_width(png, info),
                    (1U << png_get_bit_depth(png, info)) - 1, png_get_channels(png, info)};
    header.interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    png_bytep alphas = nullptr;
    int alpha_count = 0;
    png_color_16p key = nullptr;
    png_get_tRNS(png, info, &alphas, &alpha_count, &key);
    if (type != PNG_COLOR_TYPE_PALETTE)
      header.key = key;
    else
    {
      png_colorp colours = nullptr;
      int count = 0;
      png_get_PLTE(png, info, &colours, &count);
      if (count == 0)
        png_error(png, "the palette is empty");
      header.palette = {colours, static_cast<std::size_t>(count)};
      header.alphas = {alphas, static_cast<std::size_t>(alpha_count)};
      header.shape.full_scale = 255;
      header.shape.channels = header.alphas.empty() ? 3 : 4;
    }
  });
  return header;
}

/// A grid of the picture's pixels, which the file holds as a small picture of its own.
struct Pass
{
  std::size_t rows;
  std::size_t columns;
  int top = 0;
  int left = 0;
  int row_step = 1;
  int column_step = 1;
};

std::vector<Pass> passes_of(Header const& header)
{
  auto const rows = header.shape.rows;
  auto const columns = header.shape.columns;
  if (!header.interlaced)
    return {{rows, columns}};
  std::vector<Pass> passes;
  for (int p = 0; p != PNG_INTERLACE_ADAM7_PASSES; ++p)
  {
    Pass pass{0,
              0,
              PNG_PASS_START_ROW(p),
              PNG_PASS_START_COL(p),
              PNG_PASS_ROW_OFFSET(p),
              PNG_PASS_COL_OFFSET(p)};
    pass.rows = (rows + pass.row_step - 1 - pass.top) / pass.row_step;
    pass.columns = (columns + pass.column_step - 1 - pass.left) / pass.column_step;
    if (pass.rows != 0 && pass.columns != 0)
      passes.push_back(pass);
  }
  return passes;
}

/// libpng would show an index past the palette's end as black.
void append_colours(Input const& input, Header const& header, std::span<png_byte const> indices,
                    std::vector<std::uint8_t>& bytes)
{
  auto const palette = header.palette;
  auto place = bytes.insert(bytes.end(), header.shape.channels * indices.size(), 0);
  for (auto const index : indices)
  {
    if (index >= palette.size())
      reject_file(input.name(), "the PNG is damaged: it uses colour {} of a palette of {}", +index,
                  palette.size());
    *place++ = palette[index].red;
    *place++ = palette[index].green;
    *place++ = palette[index].blue;
    if (header.shape.has_alpha())
      *place++ = index < header.alphas.size() ? header.alphas[index] : 255;
  }
}

/// libpng would add alpha, but would also stretch small depths to 8 bits.
void whiten_key(Raster_shape const& shape, png_color_16 const& key, std::span<std::uint8_t> bytes)
{
  auto const width = shape.sample_bytes();
  std::array const samples{shape.has_colour() ? key.red : key.gray, key.green, key.blue};
  std::vector<std::uint8_t> clear(shape.pixel_bytes());
  auto white = clear;
  for (std::size_t channel = 0; channel != shape.channels; ++channel)
  {
    store_sample(&clear[channel * width], width, samples.at(channel) & shape.full_scale);
    store_sample(&white[channel * width], width, shape.full_scale);
  }
  for (auto pixel = bytes.begin(); pixel != bytes.end(); pixel += std::ssize(clear))
    if (std::equal(clear.begin(), clear.end(), pixel))
      std::ranges::copy(white, pixel);
}

std::vector<std::uint8_t> interleave(Raster_shape const& shape, std::span<Pass const> passes,
                                     std::uint8_t const* next)
{
  std::vector<std::uint8_t> bytes(shape.bytes());
  auto const pixel = shape.pixel_bytes();
  for (auto const& pass : passes)
    for (std::size_t r = pass.top; r < shape.rows; r += pass.row_step)
      for (std::size_t c = pass.left; c < shape.columns; c += pass.column_step, next += pixel)
        std::copy_n(next, pixel, &bytes[(r * shape.columns + c) * pixel]);
  return bytes;
}

} // namespace

Raster load_png(Input& input)
{
  std::uint64_t position = 0;
  Codec codec(Codec::decode, input.name(), [&](std::span<png_byte> bytes) {
    auto const count = input.read(position, std::as_writable_bytes(bytes));
    position += count;
    if (count != bytes.size())
      reject_file(input.name(), "the PNG is cut short after {} bytes", position);
  });
  auto const header = read_header(codec);
  auto const& shape = header.shape;
  check_claimed_size(input.name(), shape.rows, shape.columns);
  codec.run([](png_structp png, png_infop info) {
    png_set_packing(png);
    png_read_update_info(png, info);
  });

  // Memory grows as rows arrive, so a false size costs nothing. That is why the passes are put
  // together here: libpng would need the whole picture's memory for the first of them.
  auto const passes = passes_of(header);
  std::vector<std::uint8_t> bytes;
  std::vector<png_byte> row(shape.row_bytes());
  for (auto const& pass : passes)
    for (std::size_t r = 0; r != pass.rows; ++r)
    {
      codec.run([&](png_structp png, png_infop) { png_read_row(png, row.data(), nullptr); });
      if (header.palette.empty())
        bytes.insert(bytes.end(), row.data(), row.data() + pass.columns * shape.pixel_bytes());
      else
        append_colours(input, header, {row.data(), pass.columns}, bytes);
    }
  codec.run([](png_structp png, png_infop) { png_read_end(png, nullptr); });
  if (header.key)
    whiten_key(shape, *header.key, bytes);

  if (!codec.warning().empty())
    input.warn("part of the PNG is damaged, and is ignored: {}", excerpt(codec.warning()));
  if (codec.met_frame())
    input.warn("it is an animated PNG, and all but its first picture are left out");
  // Looking further would wait for the end of a pipe.
  if (input.has_listener() && !input.ends_at(position))
    input.warn("more follows the end of the PNG, and is left out");
  return {shape, header.interlaced ? interleave(shape, passes, bytes.data()) : std::move(bytes)};
}

void save_png(fs::path const& path, Raster_shape const& shape, std::uint8_t const* pixels)
{
  Atomic_file file(path);
  Codec codec(Codec::encode, path, [&](std::span<png_byte> bytes) {
    file.write({reinterpret_cast<char const*>(bytes.data()), bytes.size()});
  });
  codec.run([&](png_structp png, png_infop info) {
    bool const grey = shape.channels == 1;
    png_set_IHDR(png, info, shape.columns, shape.rows, 8 * static_cast<int>(shape.sample_bytes()),
                 grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Grey samples are data, of no known gamma. They are often noisy, and then a search for the
    // best filter and for repeats takes several times as long and finds little.
    if (grey)
    {
      png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
      png_set_compression_strategy(png, Z_RLE);
    }
    else
      png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    for (std::size_t r = 0; r != shape.rows; ++r)
      png_write_row(png, pixels + r * shape.row_bytes());
    png_write_end(png, nullptr);
  });
  file.commit();
}

} // namespace clvsip::io
