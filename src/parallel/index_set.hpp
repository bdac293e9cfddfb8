// The indices that a subblock holds along one dimension of a view. They repeat, so nothing here
// takes time or memory for each of them.
#pragma once

#include <vsip/support.hpp>

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include <cstdint>
#include <vector>

namespace vsip::impl
{

/// The indices i for which `first + step * i` lies in chunk `turn` of each `ways` chunks.
class Index_window
{
public:
  Index_window(std::int64_t first, std::int64_t step, std::int64_t chunk, std::int64_t ways,
               std::int64_t turn);

  bool holds(std::int64_t i) const { return place(i) < width_; }
  /// For how many indices from i the answer stays the same, at least.
  std::int64_t steady_for(std::int64_t i) const;
  std::int64_t period() const;
  std::int64_t usual_run() const;

private:
  std::int64_t place(std::int64_t i) const { return (phase_ + step_ * i) % cycle_; }

  std::int64_t width_;
  std::int64_t cycle_;
  /// At most half a cycle.
  std::int64_t step_;
  std::int64_t phase_;
};

/// They stand for the indices that all of them hold. There is room for those of two subblocks.
using Windows = boost::container::static_vector<Index_window, std::size_t{2} * VSIP_MAX_DIMENSION>;

struct Progression
{
  std::int64_t first = 0;
  std::int64_t step = 1;
  std::int64_t count = 0;
};

/// The held indices below `size`, in few progressions. Along each, a subblock that has some of the
/// windows stores its elements at even distances.
std::vector<Progression> progressions(Windows const&, std::int64_t size);

/// The held indices below a size, in order. A *run* is a longest sequence of consecutive ones.
class Index_set
{
public:
  /// Empty.
  Index_set() = default;
  Index_set(Windows const&, std::int64_t size);

  std::int64_t count() const { return rank(size_); }
  /// How many are below i.
  std::int64_t rank(std::int64_t i) const { return since_origin(i) - since_origin(0); }
  /// The one with that rank.
  std::int64_t select(std::int64_t rank) const;

  std::int64_t count_runs() const;
  /// For a held index.
  std::int64_t run_of(std::int64_t i) const;
  Progression run(std::int64_t number) const;

private:
  struct Run
  {
    /// From the origin.
    std::int64_t first;
    std::int64_t length;
    /// The total length of those before it.
    std::int64_t rank;
  };

  void find_runs(Windows const&, std::int64_t length);
  // These count from the origin, and so are negative before it.
  std::int64_t since_origin(std::int64_t i) const;
  std::int64_t runs_begun_by(std::int64_t i) const;

  std::int64_t size_ = 0;
  /// A period starts here, and no run crosses its ends.
  std::int64_t origin_ = 0;
  std::int64_t period_ = 1;
  std::int64_t held_in_period_ = 0;
  boost::container::small_vector<Run, 2> runs_;
};

} // namespace vsip::impl
