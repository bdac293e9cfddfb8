// The compiled side of the products, the selection functions, Histogram and Rand.
#pragma once

#include <vsip/impl/ir/formula.hpp>
#include <vsip/impl/ir/random_math.hpp>

#include <optional>

namespace vsip::impl
{

/// Sums along one dimension of `terms`, by default the last. The output has the others.
void submit_sum(char const* call, Formula const& terms, Operand const& output,
                std::optional<int> axis = {});
/// Of matrices whose sizes agree and are not zero. All three have one value type.
void submit_product(char const* call, Formula const& a, Formula const& b, Region const& c);
void submit_scan(char const* call, Formula const& values, Operand const& output, int axis);

/// The output starts at index `first` of the input, and wraps round in each dimension.
void submit_rotation(char const* call, Region const& input, Shape const& first,
                     Operand const& output);

// `indices` is the first coordinate of a vector of Index; the other coordinates follow each one.
// The values and the flags are not empty.

void submit_gather(Region const& source, Region const& indices, Operand const& output);
void submit_scatter(Formula const& values, Region const& indices, Region const& target);
length_type run_indexbool(Formula const& flags, Region const& indices);

/// Sets `counts`, a whole storage of int, to the histogram of the values plus any `earlier` counts.
void submit_histogram(Formula const& values, Scalar const& low, Scalar const& high,
                      Region const& counts, Storage* earlier);

/// Stream `id`, counted from 1, of so many.
Random_sequence random_sequence(index_type seed, index_type streams, index_type id);
/// The values that follow the first `drawn` draws, in row-major order.
void submit_random(Random_sequence, std::uint64_t drawn, Deviate, Integer_range,
                   Region const& output);
/// From `low` up to `high`. Throws unless there are some, and the type holds them all.
Integer_range integer_range(Type, std::int64_t low, std::int64_t high);

} // namespace vsip::impl
