#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"
#include "operations/math/lines.hpp"

#include <clvsip/impl/arrays.hpp>

#include <fmt/format.h>

namespace vsip::impl
{

void submit_interpolation(char const* call, Region const& samples, Formula const& places,
                          length_type radius, length_type least_radius, Operand const& output)
{
  constexpr length_type greatest_radius = 1024;
  if (radius < least_radius || radius > greatest_radius)
    reject(call, fmt::format("the radius is {}, but must be from {} to {}.", radius, least_radius,
                             greatest_radius));
  int const last = samples.shape.rank - 1;
  if (last != 0 && without(samples.shape, last) != without(places.shape, last))
    reject(call, fmt::format("the samples have size {} and the places {}, but only their last "
                             "dimensions may differ.",
                             to_string(samples.shape), to_string(places.shape)));
  require_values(call, samples.shape, last);

  Operand line_start{nullptr, Type::i64, samples.operand.offset, samples.operand.stride};
  auto const stride = std::exchange(line_start.stride[last], 0);
  Bounded_formula const bounded(call, places);
  auto first = input_stage(bounded);
  first.position = first.load(line_start);
  submit(call, {{std::move(first), output_stage({output, places.shape})},
                {primitive::Interpolation{output.type, samples, samples.shape.size[last], stride,
                                          static_cast<std::int64_t>(radius)}}});
}

} // namespace vsip::impl
