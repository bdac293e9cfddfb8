#include "io/pictures/raster.hpp"

#include "io/file.hpp"

#include <vsip/impl/errors.hpp>

#include <algorithm>
#include <string>

namespace clvsip::io
{
namespace
{

/// libpng's own limit, which its readers share.
constexpr std::size_t longest_side = 1'000'000;
constexpr std::size_t most_pixels = 1 << 28;

bool fits(std::size_t rows, std::size_t columns)
{
  return std::min(rows, columns) != 0 && std::max(rows, columns) <= longest_side &&
         rows <= most_pixels / columns;
}

std::string limits()
{
  return fmt::format("a picture has from 1 to {} pixels a side and up to {} in all", longest_side,
                     most_pixels);
}

} // namespace

void check_matrix_size(char const* call, std::size_t rows, std::size_t columns)
{
  if (!fits(rows, columns))
    vsip::impl::reject(call,
                       fmt::format("the matrix is {} x {}, but {}.", rows, columns, limits()));
}

void check_claimed_size(std::filesystem::path const& path, std::size_t rows, std::size_t columns)
{
  if (!fits(rows, columns))
    reject_file(path, "its header claims a width of {} and a height of {}, but {}", columns, rows,
                limits());
}

} // namespace clvsip::io
