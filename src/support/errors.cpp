#include <vsip/impl/errors.hpp>

#include <fmt/format.h>

#include <span>

namespace vsip::impl
{
namespace
{

[[noreturn]] void reject_range(char const* call, std::string const& problem)
{
  throw std::out_of_range(fmt::format("{}: {}", qualified(call), problem));
}

} // namespace

std::string to_string(Shape const& shape)
{
  // As the user gave them, even if they are too large to be signed.
  std::string text;
  for (auto const size : std::span(shape.size.data(), shape.rank))
    text += (text.empty() ? "" : " x ") + std::to_string(static_cast<length_type>(size));
  return text;
}

std::string qualified(char const* call)
{
  return (std::string_view(call).starts_with("clvsip::") ? "" : "vsip::") + std::string(call);
}

void reject(char const* call, std::string const& problem)
{
  throw std::invalid_argument(fmt::format("{}: {}", qualified(call), problem));
}

void reject_sizes(char const* call, Shape const& first, Shape const& second)
{
  reject(call, fmt::format("the sizes {} and {} differ.", to_string(first), to_string(second)));
}

void reject_index(char const* call, dimension_type d, index_type index, length_type size)
{
  reject_range(call,
               fmt::format("index {} is outside dimension {}, whose size is {}.", index, d, size));
}

void reject_dimension(dimension_type d, dimension_type rank)
{
  reject_range("size", fmt::format("there is no dimension {} in a view with {}.", d, rank));
}

void reject_domain(dimension_type d, Domain<1> const& domain, length_type size)
{
  reject_range("subview",
               fmt::format("Domain<1>({}, {}, {}) leaves dimension {}, whose size is {}. "
                           "A Domain is (first, stride, length).",
                           domain.first(), domain.stride(), domain.length(), d, size));
}

void reject_diagonal(index_difference_type offset, Shape const& shape)
{
  reject_range("Matrix::diag",
               fmt::format("a {} matrix has no diagonal {}.", to_string(shape), offset));
}

void require_shape(char const* call, char const* role, Shape const& actual, Shape const& expected)
{
  if (actual != expected)
    reject(call, fmt::format("the {0} has size {1}, but this object's {0}_size() is {2}.", role,
                             to_string(actual), to_string(expected)));
}

namespace
{

void require_start_of(char const* call, char const* role, Shape const& actual, Shape const& planned)
{
  auto start = planned;
  auto const last = planned.rank - 1;
  start.size[last] = std::min(actual.size[last], planned.size[last]);
  if (actual != start)
    require_shape(call, role, actual, planned);
}

} // namespace

void require_block(char const* call, Shape const& input, Shape const& planned)
{
  require_start_of(call, "input", input, planned);
}

void require_room(char const* call, Shape const& output, Shape const& planned, length_type count)
{
  require_start_of(call, "output", output, planned);
  if (std::cmp_less(output.size[output.rank - 1], count))
    reject(call, fmt::format("the output has size {}, but this input gives {} outputs. This "
                             "object's output_size() is {}.",
                             to_string(output), count, to_string(planned)));
}

} // namespace vsip::impl
