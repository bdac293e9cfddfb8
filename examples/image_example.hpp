// What the examples on images share: their arguments, their input and their clock.
//
// Each takes --size ROWS COLUMNS, to work at that size, and -o PICTURE.png.
#pragma once

#include <clvsip/arrays.hpp>
#include <clvsip/control.hpp>
#include <clvsip/image.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

#include <chrono>
#include <cstdio>

namespace example
{

using namespace vsip;

inline Domain<2> size_of(auto const& image) { return {image.size(0), image.size(1)}; }

/// Each pixel's own row or column. It takes no memory.
template <dimension_type Axis>
auto coordinate(Domain<2> const& size)
{
  return clvsip::broadcast<Axis>(ramp(0.F, 1.F, size[Axis].size()), size);
}

/// A texture with detail at every scale, from 0 to 255, moved by that many pixels.
inline Matrix<float> texture(Domain<2> const& size, float right = 0, float down = 0)
{
  Matrix<float> image(size[0].size(), size[1].size(), 127.5F);
  for (int wave = 0; wave != 12; ++wave)
  {
    auto const k = std::polar(0.015F * std::pow(1.4F, float(wave)), 2.4F * float(wave));
    image += 10.5F * sin(k.real() * (coordinate<1>(size) - right) +
                         k.imag() * (coordinate<0>(size) - down) + float(wave));
  }
  return image;
}

struct Arguments
{
  std::vector<std::string> words = {};
  /// The numbers after --size, and the same as a domain if there are two.
  std::vector<length_type> sides = {};
  std::optional<Domain<2>> size = {};
  std::string picture;

  /// The file that word `n` names, from 0 to 255, or a texture if there is none.
  Matrix<float> image(std::size_t n = 0) const
  {
    if (n >= words.size())
      return texture(size.value_or(Domain<2>(270, 480)));
    auto const stored = clvsip::read_image(words[n], 255, [](std::string const& warning) {
      std::fprintf(stderr, "warning: %s\n", warning.c_str());
    });
    return size ? Matrix<float>(clvsip::resize(stored, *size)) : stored;
  }

  void draw(const_Matrix<float> values, clvsip::Png_options const& options = {}) const
  {
    clvsip::write_png(picture, values, options);
    std::printf("Picture: %s\n", picture.c_str());
  }
};

inline double number(std::string const& word)
{
  char* end = nullptr;
  auto const value = std::strtod(word.c_str(), &end);
  if (word.empty() || *end != 0 || !std::isfinite(value))
    throw std::invalid_argument('"' + word + "\" is not a number");
  return value;
}

inline length_type side(std::string const& word, length_type least)
{
  auto const value = number(word);
  if (value < double(least) || value > 32768 || value != std::floor(value))
    throw std::invalid_argument("a side is a whole number from " + std::to_string(least) +
                                " to 32768, not " + word);
  return static_cast<length_type>(value);
}

/// The time that `work` takes, to the end of all that it starts.
double seconds_for(auto const& work)
{
  clvsip::sync();
  auto const start = std::chrono::steady_clock::now();
  work();
  clvsip::sync();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline std::uint64_t bytes_moved_since(clvsip::Stats const& start)
{
  auto const now = clvsip::stats();
  return now.bytes_to_device + now.bytes_to_host - start.bytes_to_device - start.bytes_to_host;
}

struct Usage
{
  std::string name;
  char const* words;
  std::size_t most_words;
  length_type least_side = 16;
  bool takes_volumes = false;
};

inline Arguments parse(int argc, char** argv, Usage const& usage)
{
  auto const is_whole_number = [](std::string_view word) {
    return word.find_first_not_of("0123456789") == word.npos;
  };
  Arguments arguments{.picture = usage.name + ".png"};
  for (int i = 1; i != argc; ++i)
    if (std::string const word = argv[i]; word == "-o" && i + 1 < argc)
      arguments.picture = argv[++i];
    else if (word == "--size" && i + 2 < argc)
    {
      bool const is_volume = usage.takes_volumes && i + 3 < argc && is_whole_number(argv[i + 3]);
      arguments.sides.resize(is_volume ? 3 : 2);
      for (auto& length : arguments.sides)
        length = side(argv[++i], usage.least_side);
    }
    else if (word.starts_with("--") || word == "-o" || arguments.words.size() == usage.most_words)
      throw std::invalid_argument(std::string("the arguments are [--size ") +
                                  (usage.takes_volumes ? "[PLANES] " : "") +
                                  "ROWS COLUMNS] [-o PICTURE.png]" + usage.words);
    else
      arguments.words.push_back(word);
  if (!arguments.picture.ends_with(".png"))
    throw std::invalid_argument("the picture is a PNG, so its name must end in .png");
  if (arguments.sides.size() == 2)
    arguments.size.emplace(arguments.sides[0], arguments.sides[1]);
  return arguments;
}

/// Returns the exit status. `example` returns whether its answer is right.
inline int run(int argc, char** argv, Usage const& usage, bool (*example)(Arguments const&))
try
{
  vsipl const library(argc, argv);
  bool const is_right = example(parse(argc, argv, usage));
  std::puts(is_right ? "The answer is right." : "The answer is wrong.");
  return is_right ? 0 : 1;
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "%s: %s\n", usage.name.c_str(), error.what());
  return 2;
}

} // namespace example
