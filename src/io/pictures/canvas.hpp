// A picture in memory, with just enough drawing for plots.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace clvsip::io
{

struct Colour
{
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;
};

/// In pixels from the top left corner.
struct Box
{
  int left;
  int top;
  int width;
  int height;

  int right() const { return left + width; }
  int bottom() const { return top + height; }
};

/// Whatever falls outside it is left out.
class Canvas
{
public:
  Canvas(int width, int height, Colour background);

  void put(int x, int y, Colour);
  void fill(Box const&, Colour);
  void ring(int x, int y, int inner_radius, int outer_radius, Colour);

  static int text_width(std::string_view);
  /// Text is centred on (x, y). The font has the characters of numbers and of the plots' labels.
  void text(int x, int y, std::string_view, Colour);
  void upward_text(int x, int y, std::string_view, Colour);

  /// As a PNG file.
  void save(std::filesystem::path const&) const;

private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

} // namespace clvsip::io
