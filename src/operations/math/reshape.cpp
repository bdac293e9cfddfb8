// New sizes for the same elements, found from the strides alone.

#include <clvsip/impl/arrays.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace vsip::impl
{
namespace
{

/// With any size of -1 filled in.
Shape completed(char const* call, Shape const& own, Shape wanted)
{
  auto const sizes = std::span(wanted.size).first(wanted.rank);
  auto const text = [given = wanted] {
    return fmt::format("{}", fmt::join(std::span(given.size).first(given.rank), " x "));
  };
  if (std::ranges::count(sizes, -1) > 1 || std::ranges::min(sizes) < -1)
    reject(call, fmt::format("the sizes are {}, but only one may be negative, as -1.", text()));

  std::int64_t known = 1;
  bool overflows = false;
  for (auto const size : sizes)
    overflows |= __builtin_mul_overflow(known, std::abs(size), &known);
  if (auto const open = std::ranges::find(sizes, -1); open != sizes.end() && known > 0)
    known *= * open = own.count() / known;
  if (overflows || known != own.count() || std::ranges::min(sizes) < 0)
    reject(call, fmt::format("a view of size {} has {} elements, which cannot be arranged as {}.",
                             to_string(own), own.count(), text()));
  return wanted;
}

} // namespace

Region reshaped(char const* call, Region const& view, Shape const& sizes)
{
  auto const& [operand, own] = view;
  Region result{{operand.storage, operand.type, operand.offset}, completed(call, own, sizes)};

  // From the last dimension on, each takes its share of a run of evenly spaced elements.
  std::int64_t run = 1;
  std::int64_t stride = 1;
  int next = own.rank - 1;
  for (int d = sizes.rank; d-- != 0;)
  {
    auto const size = std::max<std::int64_t>(result.shape.size[d], 1);
    for (; own.count() != 0 && run % size != 0; --next)
    {
      if (run == 1)
        stride = operand.stride[next];
      else if (own.size[next] != 1 && operand.stride[next] != stride * run)
        reject(call, fmt::format("the elements of this {} view are not spaced so that they can be "
                                 "seen as {}. Copy it to a new view first.",
                                 to_string(own), to_string(result.shape)));
      run *= own.size[next];
    }
    result.operand.stride[d] = stride;
    stride *= size;
    run /= size;
  }
  return result;
}

} // namespace vsip::impl
