// A task's transforms, a band of lines at a time, so that a fused task stays in the cache.

#include "cpu/fft/bands.hpp"
#include "cpu/fft/line_transform.hpp"
#include "cpu/partition.hpp"
#include "cpu/ranges.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{

void run(Task const& task, primitive::Fft const& first)
{
  auto const columns = columns_per_band(task);
  auto const transform = columns != 0 ? transform_as_columns : transform_as_rows;
  std::vector<Tile> bands;
  for_each_band(task.shape(), columns != 0 ? columns : lines_per_tile(task),
                [&](Tile const& band) { bands.push_back(band); });

  auto const line_time = nanoseconds_per_transform(first.type, first.length) *
                         static_cast<double>(task.primitives.size());
  auto const threads = threads_for_stage(task.stages.back(),
                                         line_time * static_cast<double>(line_count(task.shape())));
  if (auto const sharers = std::min(
          threads,
          threads_for_line(line_time * static_cast<double>(std::max<std::int64_t>(columns, 1))));
      sharers > std::ssize(bands))
    return transform(task, bands, sharers);
  for_each_range(std::ssize(bands), threads, [&](Range range) {
    transform(task, {bands.begin() + range.first, bands.begin() + range.end}, 1);
  });
}

} // namespace vsip::impl::cpu
