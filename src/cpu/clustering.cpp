// DBSCAN. The points are sorted along the coordinate in which they spread most, so the search for
// a point's neighbours stays within a strip.

#include "cpu/evaluator.hpp"
#include "cpu/run.hpp"

#include <ranges>

namespace vsip::impl::cpu
{
namespace
{

template <typename T>
class Neighbourhoods
{
public:
  explicit Neighbourhoods(primitive::Clustering const& clustering)
    : points_(clustering.points), square_radius_(clustering.square_radius.as<T>())
  {
    for (int point = 0; point != points_.shape.size[0]; ++point)
      if (are_near(point, point)) // or it is not finite
        sorted_.push_back(point);
    if (sorted_.empty())
      return;
    axis_ = std::ranges::max(std::views::iota(std::int64_t{0}, points_.shape.size[1]), {},
                             [&](std::int64_t d) { return spread_along(d); });
    std::ranges::sort(sorted_, {}, [&](int point) { return at(point, axis_); });
  }

  /// Calls `visit` with each point that is near this one, while it returns true.
  void search(int point, auto const& visit) const
  {
    auto const is_in_strip = [&](int other) {
      return square(point, other, axis_) <= square_radius_;
    };
    auto next = std::ranges::partition_point(sorted_, [&](int other) {
      return at(other, axis_) < at(point, axis_) && !is_in_strip(other);
    });
    for (; next != sorted_.end() && is_in_strip(*next); ++next)
      if (are_near(point, *next) && !visit(*next))
        return;
  }

private:
  T at(int point, std::int64_t d) const
  {
    auto const& [storage, type, offset, stride] = points_.operand;
    return reinterpret_cast<T const*>(storage->host())[offset + point * stride[0] + d * stride[1]];
  }

  T square(int a, int b, std::int64_t d) const
  {
    auto const difference = at(a, d) - at(b, d);
    return difference * difference;
  }

  bool are_near(int a, int b) const
  {
    T sum = 0;
    for (std::int64_t d = 0; d != points_.shape.size[1]; ++d)
      sum += square(a, b, d);
    return sum <= square_radius_;
  }

  /// Between the quartiles, which a few outliers do not move.
  T spread_along(std::int64_t d) const
  {
    std::vector<T> values(sorted_.size());
    std::ranges::transform(sorted_, values.begin(), [&](int point) { return at(point, d); });
    std::ranges::sort(values);
    return values[values.size() * 3 / 4] - values[values.size() / 4];
  }

  Region const& points_;
  T square_radius_;
  std::int64_t axis_ = 0;
  std::vector<int> sorted_;
};

template <typename T>
std::vector<int> labels_of(primitive::Clustering const& clustering)
{
  Neighbourhoods<T> const neighbourhoods(clustering);
  auto const is_core = [&](int point) {
    std::int64_t near = 0;
    neighbourhoods.search(point, [&](int) { return ++near < clustering.least_points; });
    return near == clustering.least_points;
  };

  constexpr int none = -1;
  std::vector<int> labels(clustering.points.shape.size[0], none);
  std::vector<int> waiting;
  for (int first = 0, label = 0; first != std::ssize(labels); ++first)
  {
    if (labels[first] != none || !is_core(first))
      continue;
    auto const take = [&](int point) {
      if (labels[point] == none)
      {
        labels[point] = label;
        waiting.push_back(point);
      }
      return true;
    };
    for (take(first); !waiting.empty();)
    {
      auto const point = waiting.back();
      waiting.pop_back();
      if (is_core(point))
        neighbourhoods.search(point, take);
    }
    ++label;
  }
  return labels;
}

} // namespace

void run(Task const& task, primitive::Clustering const& clustering)
{
  auto labels = (is_double(clustering.type) ? labels_of<double> : labels_of<float>)(clustering);
  Evaluator last(task.stages.back());
  for_each_tile({{}, 1, 0, 0}, 0, std::ssize(labels),
                [&](Tile const& tile) { last.run(tile, window_on(&labels[tile.first])); });
}

} // namespace vsip::impl::cpu
