// These tests run on any number of processors, all of which make the same choices.
#pragma once

#include "support/test.hpp"

#include <vsip/math.hpp>
#include <vsip/parallel.hpp>

#include <algorithm>
#include <numeric>
#include <random>

namespace test
{

using vsip::dimension_type;
using vsip::index_type;

/// Every map converts to this, so a test compiles once for all of them.
using Any_map = vsip::impl::Distributed_map;

template <dimension_type D, typename T, typename Order = vsip::row3_type>
using Spread = vsip::impl::View_for<D, T, vsip::Dense<D, T, Order, Any_map>>;

inline Any_map by_rows() { return vsip::Map<>(vsip::num_processors()); }
inline Any_map by_columns() { return vsip::Map<>(1, vsip::num_processors()); }

class Chooser
{
public:
  /// Only the processors of a map's set can get the results of its statements.
  enum class Sets { any, full };

  explicit Chooser(Sets sets = Sets::any) : sets_(sets) {}

  length_type from(length_type least, length_type most)
  {
    return least + engine_() % (most - least + 1);
  }

  /// On some of the processors, in any order.
  Any_map map(dimension_type dimensions, length_type most_contiguity = 3)
  {
    std::vector<vsip::processor_type> shuffled(vsip::num_processors());
    std::iota(shuffled.begin(), shuffled.end(), 0);
    std::ranges::shuffle(shuffled, engine_);
    auto room = from(0, 2) == 0 ? from(1, shuffled.size()) : shuffled.size();
    vsip::Vector<vsip::processor_type> set(sets_ == Sets::full ? shuffled.size() : room);
    for (index_type i = 0; i != set.size(); ++i)
      set.put(i, shuffled[i]);
    if (from(0, 6) == 0)
      return vsip::Replicated_map<1>(set);

    vsip::impl::Distributions each{vsip::Whole_dist(), vsip::Whole_dist(), vsip::Whole_dist()};
    for (auto d = from(0, 2), left = length_type{dimensions}; left != 0; --left, ++d)
    {
      auto const ways = std::min(room, from(1, room + 1));
      room /= ways;
      if (from(0, 1) == 0)
        each[d % dimensions] = vsip::Block_dist(ways);
      else
        each[d % dimensions] = vsip::Cyclic_dist(ways, from(1, most_contiguity));
    }
    return Any_map(vsip::impl::divide_among(vsip::impl::listed(set), each));
  }

  /// `length` of the indices below `size`, at any stride but 0.
  vsip::Domain<1> domain(length_type length, length_type size)
  {
    auto const step =
        length == 1 ? 1 : from(1, std::min<length_type>(9, (size - 1) / (length - 1)));
    auto const span = (length - 1) * step;
    auto const first = from(0, size - 1 - span);
    auto const stride = static_cast<vsip::stride_type>(step);
    return from(0, 3) == 0 ? vsip::Domain<1>(first + span, -stride, length)
                           : vsip::Domain<1>(first, stride, length);
  }

private:
  Sets sets_;
  std::mt19937 engine_{9};
};

/// The standard's formula for the subblock of an index, along one dimension.
inline index_type turn_of(Any_map const& map, dimension_type d, index_type index, length_type size)
{
  auto const ways = std::max<length_type>(1, map.num_subblocks(d));
  return map.distribution(d) == vsip::cyclic ? index / map.cyclic_contiguity(d) % ways
                                             : index / ((size + ways - 1) / ways);
}

/// Of an element of a whole block.
template <typename View>
index_type expected_subblock(View const& view, auto... indices)
{
  Any_map const map = view.block().map();
  index_type subblock = 0;
  dimension_type d = 0;
  for (index_type const index : {indices...})
  {
    subblock = subblock * map.num_subblocks(d) + turn_of(map, d, index, view.size(d));
    ++d;
  }
  return subblock;
}

/// Checks this processor's subblock against a local twin, with no help from the code under test.
template <typename View>
void check_own(View const& view, auto const& twin, double tolerance = 0)
{
  Values expected;
  for_each_index(twin, [&](auto... at) {
    if (expected_subblock(view, at...) == view.block().map().subblock())
      expected.push_back(to_value(twin.get(at...)));
  });
  check_each(values_of(view.local()), expected, tolerance);
}

/// Gives both views the values `first`, `first + 1`, ... in row-major order.
void number(auto const& view, auto const& twin, double first = 0)
{
  auto const values = tabulate(view.size(), [&](std::size_t i) { return first + double(i); });
  set_values(view, values);
  set_values(twin, values);
}

/// The sum over all processors.
inline double total(std::uint64_t own)
{
  Spread<1, double> const each(vsip::num_processors(), by_rows());
  each.local().put(0, static_cast<double>(own));
  clvsip::Scoped_backend const host(Backend::cpu);
  return vsip::sumval(each);
}

} // namespace test
