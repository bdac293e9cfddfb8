// A task's transforms, a few lines at a time, so that a fused chain stays in the cache.

#include "core/types.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/line_transform.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Room for the lines of one band.
class Lines
{
public:
  Lines(std::int64_t count, Fft_core const& fft)
    // One cache line more, or lines of 2^n values would all compete for the same cache sets.
    : pitch_(Aligned_buffer::round_up(fft.length * size_of(fft.type)) + Aligned_buffer::alignment),
      memory_(count * pitch_)
  {}

  std::byte* line(std::int64_t index) const { return memory_.data() + index * pitch_; }

  Window window(Tile const& tile, Type type, std::int64_t start = 0) const
  {
    return {memory_.data() + (start + tile.first) * size_of(type), pitch_ / size_of(type)};
  }

private:
  std::int64_t pitch_;
  Aligned_buffer memory_;
};

} // namespace

void run(Task const& task, Fft_core const& first)
{
  auto const input_type =
      first.kind == Fft_core::Kind::real_forward ? real_type(first.type) : first.type;
  auto const output_type =
      first.kind == Fft_core::Kind::real_inverse ? real_type(first.type) : first.type;

  std::vector<Evaluator> passes(task.passes.begin(), task.passes.end());
  std::optional<Evaluator> padding;
  if (task.padding)
    padding.emplace(*task.padding);
  std::vector<Line_transform const*> transforms;
  transforms.reserve(task.cores.size());
  for (auto const& core : task.cores)
    transforms.push_back(&line_transform(std::get<Fft_core>(core)));

  auto const band_lines = lines_per_tile(task);
  Lines const inputs(band_lines, first);
  Lines const outputs(band_lines, first);

  for_each_band(task.shape(), band_lines, [&](Tile const& band) {
    if (auto const start = line_length(task.shape()); padding)
      for_each_tile(band, 0, first.length - start, [&](Tile const& tile) {
        padding->run(tile);
        padding->feed(inputs.window(tile, input_type, start), tile);
      });
    for (std::size_t p = 0; p != passes.size(); ++p)
    {
      bool const feeds_a_core = p != transforms.size();
      for_each_tile(band, 0, line_length(task.passes[p].shape), [&](Tile const& tile) {
        passes[p].run(tile, outputs.window(tile, output_type));
        if (feeds_a_core)
          passes[p].feed(inputs.window(tile, input_type), tile);
      });
      for (std::int64_t line = 0; feeds_a_core && line != band.lines; ++line)
        transforms[p]->run(inputs.line(line), outputs.line(line));
    }
  });
}

} // namespace vsip::impl::cpu
