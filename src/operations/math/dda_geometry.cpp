#include <vsip/impl/dda/geometry.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>

namespace vsip::impl
{
namespace
{

/// In bytes.
std::size_t alignment_of(pack_type packing)
{
  constexpr std::size_t cache_line = 64;
  if (packing < aligned)
    return 1;
  return packing == aligned ? cache_line : std::size_t{8} << (packing - aligned_8);
}

/// Every stride but the minor one is a multiple of this.
stride_type stride_quantum(Layout_request const& request)
{
  auto const alignment = alignment_of(request.packing);
  return alignment / std::gcd(alignment, request.element_size);
}

stride_type round_up(stride_type value, stride_type quantum)
{
  return (value + quantum - 1) / quantum * quantum;
}

/// From the lowest value to the highest.
length_type span_of(Geometry const& geometry)
{
  length_type span = 1;
  for (dimension_type d = 0; d != geometry.dim; ++d)
    span += (geometry.size[d] - 1) * std::abs(geometry.stride[d]);
  return span;
}

/// The values in row-major order, if one stride reaches them all.
std::optional<Geometry> flattened(Geometry const& block)
{
  Geometry line{.stride = {1}};
  for (auto d = block.dim; d-- != 0;)
  {
    if (block.size[d] == 1)
      continue;
    if (line.size[0] == 1)
      line.stride[0] = block.stride[d];
    else if (block.stride[d] != line.stride[0] * static_cast<stride_type>(line.size[0]))
      return std::nullopt;
    line.size[0] *= block.size[d];
  }
  return line;
}

/// Whether no stride is smaller than that of a more minor dimension.
bool is_ordered(Geometry const& block, Layout_request const& request)
{
  stride_type previous = 0;
  for (auto const d : request.order)
    if (d < block.dim && block.size[d] > 1)
    {
      if (std::abs(block.stride[d]) < previous)
        return false;
      previous = std::abs(block.stride[d]);
    }
  return true;
}

/// The block, if it has the request's order and packing. A dimension of size 1 can have any stride,
/// so it is given the one that a caller expects.
std::optional<Geometry> conforming(Geometry block, Layout_request const& request)
{
  if (request.packing == any_packing)
    return request.any_order || is_ordered(block, request) ? std::optional(block) : std::nullopt;

  auto const quantum = stride_quantum(request);
  stride_type tightest = 1;
  stride_type span = 1;
  bool is_minor = true;
  for (auto const d : request.order)
  {
    if (d >= block.dim)
      continue;
    auto& stride = block.stride[d];
    if (block.size[d] == 1)
      stride = tightest;
    else if (is_minor || request.packing == dense
                 ? stride != tightest
                 : stride % quantum != 0 || std::abs(stride) < span)
      return std::nullopt;
    auto const size = static_cast<stride_type>(block.size[d]);
    tightest = round_up(std::abs(stride) * size, quantum);
    span += std::abs(stride) * (size - 1);
    is_minor = false;
  }
  return block;
}

} // namespace

std::optional<Geometry> direct_geometry(Geometry block, void const* address, Layout_request request)
{
  if (std::ranges::count(block.size, 0) != 0)
    return copy_geometry(block, request);

  auto const alignment = alignment_of(request.packing);
  if (alignment != 1 && (!address || reinterpret_cast<std::uintptr_t>(address) % alignment != 0))
    return std::nullopt;

  auto const seen = request.dim == block.dim ? block : flattened(block);
  if (!seen)
    return std::nullopt;

  // Row-major is the last permutation, so from there this tries them all.
  auto result = conforming(*seen, request);
  while (!result && request.any_order && std::ranges::prev_permutation(request.order).found)
    result = conforming(*seen, request);
  if (result)
    result->extent = span_of(*result);
  return result;
}

Geometry copy_geometry(Geometry block, Layout_request const& request)
{
  if (request.dim != block.dim)
    block = {.size = {count_of(block.size), 1, 1}};

  // An expression or a subview of stride 0 can be larger than any memory.
  auto const most = std::numeric_limits<stride_type>::max() / max_alignment / request.element_size;
  block.extent = 1;
  for (auto const d : request.order)
    if (d < block.dim)
    {
      block.stride[d] = static_cast<stride_type>(block.extent);
      if (__builtin_mul_overflow(block.extent, block.size[d], &block.extent) || block.extent > most)
        throw std::bad_array_new_length();
      if (block.dim > 1)
        block.extent = round_up(static_cast<stride_type>(block.extent), stride_quantum(request));
    }
  return block;
}

} // namespace vsip::impl
