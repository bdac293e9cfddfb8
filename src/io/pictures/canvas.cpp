#include "io/pictures/canvas.hpp"

#include "io/pictures/png_file.hpp"

#include <array>

namespace clvsip::io
{
namespace
{

constexpr int glyph_width = 5;
constexpr int glyph_pitch = glyph_width + 1;
constexpr int capital_height = 7;
constexpr int glyph_height = 9;
/// The side of one dot of a glyph, in pixels.
constexpr int dot = 2;

struct Glyph_strip
{
  std::string_view characters;
  std::array<std::string_view, glyph_height> rows;
};

constexpr std::array<Glyph_strip, 4> font{{
    {"0123456789+-.",
     {" ###    #    ###   ###     #  #####   ##  #####  ###   ###                   ",
      "#   #  ##   #   # #   #   ##  #      #        # #   # #   #   #              ",
      "#  ##   #       #     #  # #  ####  #        #  #   # #   #   #              ",
      "# # #   #      #    ##  #  #      # ####    #    ###   #### ##### #####      ",
      "##  #   #     #       # #####     # #   #  #    #   #     #   #              ",
      "#   #   #    #    #   #    #  #   # #   #  #    #   #    #    #          ##  ",
      " ###   ###  #####  ###     #   ###   ###   #     ###   ##                ##  ",
      "                                                                             ",
      "                                                                             "}},
    {"()/BDPRVabcde",
     {"   #   #        # ####  ####  ####  ####  #   #       #               #      ",
      "  #     #       # #   # #   # #   # #   # #   #       #               #      ",
      " #       #     #  #   # #   # #   # #   # #   #  ###  ####   ####  ####  ### ",
      " #       #    #   ####  #   # ####  ####  #   #     # #   # #     #   # #   #",
      " #       #   #    #   # #   # #     # #   #   #  #### #   # #     #   # #####",
      "  #     #   #     #   # #   # #     #  #   # #  #   # #   # #     #   # #    ",
      "   #   #    #     ####  ####  #     #   #   #    #### ####   ####  ####  ### ",
      "                                                                             ",
      "                                                                             "}},
    {"gilmnoprstwy",
     {"        #    ##                                        #               ",
      "              #                                        #               ",
      " ####  ##     #   ## #  ####   ###  ####  # ##   #### ####  #   # #   #",
      "#   #   #     #   # # # #   # #   # #   # ##  # #      #    #   # #   #",
      "#   #   #     #   # # # #   # #   # #   # #      ###   #    # # # #   #",
      "#   #   #     #   # # # #   # #   # #   # #         #  #  # # # # #   #",
      " ####  ###   ###  # # # #   #  ###  ####  #     ####    ##   # #   ####",
      "    #                               #                                 #",
      " ###                                #                              ### "}},
    {"FGHMTfkquzS",
     {"#####  ###  #   # #   # #####   ##  #                        ####",
      "#     #   # #   # ## ##   #    #  # #                       #    ",
      "#     #     #   # # # #   #    #    #  #   #### #   # ##### #    ",
      "####  # ### ##### # # #   #   ###   # #   #   # #   #    #   ### ",
      "#     #   # #   # #   #   #    #    ##    #   # #   #   #       #",
      "#     #   # #   # #   #   #    #    # #   #   # #  ##  #        #",
      "#      ###  #   # #   #   #    #    #  #   ####  ## # ##### #### ",
      "                                              #                  ",
      "                                              #                  "}},
}};

/// Calls `visit` with the corner of each dot, measured from the middle of the text.
void for_each_dot(std::string_view text, auto const& visit)
{
  int left = -Canvas::text_width(text) / 2;
  for (char const character : text)
  {
    for (auto const& strip : font)
      if (auto const glyph = strip.characters.find(character); glyph != std::string_view::npos)
        for (int y = 0; y != glyph_height; ++y)
          for (int x = 0; x != glyph_width; ++x)
            if (strip.rows[y][glyph * glyph_pitch + x] == '#')
              visit(left + x * dot, y * dot - capital_height * dot / 2);
    left += glyph_pitch * dot;
  }
}

} // namespace

Canvas::Canvas(int width, int height, Colour background)
  : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, background)
{}

void Canvas::put(int x, int y, Colour colour)
{
  if (x >= 0 && x < width_ && y >= 0 && y < height_)
    pixels_[y * width_ + x] = colour;
}

void Canvas::fill(Box const& box, Colour colour)
{
  for (int y = box.top; y < box.bottom(); ++y)
    for (int x = box.left; x < box.right(); ++x)
      put(x, y, colour);
}

void Canvas::ring(int x, int y, int inner_radius, int outer_radius, Colour colour)
{
  for (int dy = -outer_radius; dy <= outer_radius; ++dy)
    for (int dx = -outer_radius; dx <= outer_radius; ++dx)
      if (int const square = dx * dx + dy * dy;
          square >= inner_radius * inner_radius && square < outer_radius * outer_radius)
        put(x + dx, y + dy, colour);
}

int Canvas::text_width(std::string_view text)
{
  return (static_cast<int>(text.size()) * glyph_pitch - 1) * dot;
}

void Canvas::text(int x, int y, std::string_view text, Colour colour)
{
  for_each_dot(text, [&](int along, int down) { fill({x + along, y + down, dot, dot}, colour); });
}

void Canvas::upward_text(int x, int y, std::string_view text, Colour colour)
{
  for_each_dot(text, [&](int along, int down) { fill({x + down, y - along, dot, dot}, colour); });
}

void Canvas::save(std::filesystem::path const& path) const
{
  static_assert(sizeof(Colour) == 3);
  save_png(path, {static_cast<std::size_t>(height_), static_cast<std::size_t>(width_), 255, 3},
           reinterpret_cast<std::uint8_t const*>(pixels_.data()));
}

} // namespace clvsip::io
