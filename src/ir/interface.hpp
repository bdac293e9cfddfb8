// What every primitive says about itself. Fusion, placement and coherence know no more of it.
//
// A primitive takes the `feed` of the stage before it, and gives the `primitive_output` of the
// stage after it. Its `type` is the type that it works in.
#pragma once

#include "ir/cost.hpp"
#include "ir/parameters.hpp"
#include "ir/shapes.hpp"

#include <boost/container/static_vector.hpp>

#include <optional>
#include <string>

namespace vsip::impl
{

enum class Effect : std::uint8_t { reads, reads_some, writes_some, writes_all };

/// A use of memory by the primitive itself, beside the loads and stores of its stages.
struct Own_access
{
  Region region;
  Effect effect = Effect::reads;
};

using Accesses = boost::container::static_vector<Own_access, 4>;

inline Own_access reading(Storage* whole, Type type)
{
  auto const shape = vector_shape(static_cast<std::int64_t>(whole->bytes()) / size_of(type));
  return {{packed_operand(whole, type, shape), shape}};
}

inline Own_access writing(Storage* whole, Type type)
{
  return {reading(whole, type).region, Effect::writes_all};
}

using Dimensions = boost::container::static_vector<int, max_rank>;

struct Axes
{
  /// Of its input, those that it works along. It treats every index of the others alike.
  Dimensions dimensions;
  /// Whether its output lacks them.
  bool folds = false;
  /// Whether it can take its two dimensions in either order.
  bool may_swap = false;
};

/// How a device reads the primitive's input, which decides what the stage before it may store.
enum class Reads : std::uint8_t {
  /// One work-item computes each element, before it stores any result.
  once,
  /// Several may compute an element, and one of them makes its stores.
  shared,
  /// An element may be computed several times or never, so no store can be made on the way.
  freely,
  /// The stage runs along an axis in order, and reads its own results.
  in_turn
};

template <typename Kind>
concept Describes_itself = std::equality_comparable<Kind> &&
                           requires(Kind const& kind, Kind& movable, int number, Dimensions order,
                                    Shape shape, Parameters& parameters) {
                             // For the trace.
                             { kind.name() } -> std::same_as<std::string>;
                             { kind.accesses() } -> std::same_as<Accesses>;
                             // Adds every storage that it names, and any value that only its
                             // kernels' arguments depend on.
                             movable.list_parameters(parameters);
                             // Takes the rank of its input.
                             { kind.axes(number) } -> std::same_as<Axes>;
                             // Tells it that the dimensions in `order` are now the last ones, from
                             // that number on.
                             movable.move_axes(order, number);
                             { kind.reads() } -> std::same_as<Reads>;
                             // Takes the shapes of its input and its output.
                             { kind.cost(shape, shape) } -> std::same_as<Cost>;
                           };

/// A primitive whose calls in a loop can be one call, with the iterations as a new first dimension.
template <typename Kind>
concept Batches = requires(Kind& kind) { kind.add_outer_dimension(); };

} // namespace vsip::impl
