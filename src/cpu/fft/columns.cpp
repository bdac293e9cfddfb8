// Complex transforms of lines that lie side by side in memory. They stay that way: each is a lane
// of the vector instructions, and the stages run along the rows that they make together.

#include "cpu/evaluator.hpp"
#include "cpu/fft/band_transform.hpp"
#include "cpu/fft/bands.hpp"
#include "cpu/plain_stage.hpp"
#include "cpu/scratch.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Processors fetch cache lines in pairs.
constexpr std::int64_t narrowest_row = 128;
constexpr std::int64_t band_bytes = 1 << 14;

/// Exchanges the last two dimensions of every stage.
Task transposed(Task task)
{
  int const last = task.shape().rank - 1;
  for_each_stage(task, [&](Stage& stage, int) {
    std::swap(stage.shape.size[last - 1], stage.shape.size[last]);
  });
  for_each_operand(
      task, [&](Operand& operand) { std::swap(operand.stride[last - 1], operand.stride[last]); });
  return task;
}

template <typename R>
class Columns
{
  using C = complex<R>;

public:
  Columns(Task const& task, int threads)
    : task_(transposed(task)), last_(task.shape().rank - 1), rows_(task.transform()->length),
      threads_(threads), transform_(Band_transform<R>::of(rows_))
  {
    auto const size = rows_ * columns_per_band(task);
    band_ = reinterpret_cast<C*>(scratch_.emplace(2 * size * sizeof(C)).data());
    staging_ = band_ + size;
    if (auto const plain = plain_source(task_.stages.front());
        plain && plain->stride[last_] == 1 && !task.padding)
      source_ = plain;
    if (auto const plain = plain_target(task_.stages.back());
        plain && plain->operand.stride[last_] == 1 && !task.crops_transform())
      target_ = plain;
  }

  void run(Tile const& lines)
  {
    tile_ = {lines.origin, rows_, lines.origin[last_ - 1], lines.lines};
    tile_.origin[last_ - 1] = 0;
    width_ = ceil_div(tile_.count, kernels_.lanes) * kernels_.lanes;
    // Lanes that no line fills go through the staging rows, where they are zeros.
    bool const is_whole = width_ == tile_.count;
    if (!is_whole)
      std::fill_n(staging_, rows_ * width_, C());

    Rows const staged{staging_, width_};
    auto from = source_ && is_whole ? rows_of(*source_) : staged;
    if (task_.padding)
      evaluate(padding_, *task_.padding, task_.shape().size[last_ - 1]);
    if (from.data == staging_)
      evaluate(first_, task_.stages.front());
    if (task_.primitives.size() == 2)
    {
      transform(task_.primitives.front(), std::exchange(from, staged), staged, 1);
      evaluate(middle_, task_.stages[1]);
    }
    if (target_ && is_whole)
      return transform(task_.primitives.back(), from, rows_of(target_->operand), target_->scale);
    transform(task_.primitives.back(), from, staged, 1);
    evaluate(last_stage_, task_.stages.back(), task_.skipped_outputs);
  }

private:
  struct Rows
  {
    C* data;
    std::int64_t stride;
  };

  Rows rows_of(Operand const& operand) const
  {
    auto const window = window_of(operand, last_ + 1, tile_);
    return {reinterpret_cast<C*>(window.data), window.line_stride};
  }

  void transform(Primitive const& primitive, Rows from, Rows to, double scale) const
  {
    typename Band_transform<R>::Band const band{band_, width_, threads_};
    auto const copy = [&](Rows target, Rows source, R factor) {
      for_each_range(rows_, threads_, [&](Range rows) {
        kernels_.copy_rows(target.data, target.stride, source.data, source.stride, width_, rows,
                           factor);
      });
    };
    if (std::get<primitive::Fft>(primitive).is_inverse())
    {
      transform_->inverse(band, from.data, from.stride);
      copy(to, {band_, width_}, static_cast<R>(scale));
    }
    else
    {
      copy({band_, width_}, from, 1);
      transform_->forward(band, to.data, to.stride, static_cast<R>(scale));
    }
  }

  /// Runs a stage over the staging rows, from row `start` on.
  void evaluate(std::optional<Evaluator>& evaluator, Stage const& stage, std::int64_t start = 0)
  {
    evaluate_ranges(
        evaluator, stage, stage.shape.size[last_ - 1], threads_, [&](Evaluator& own, Range rows) {
          auto tile = tile_;
          for (auto& row = tile.origin[last_ - 1] = rows.first; row != rows.end; row += tile.lines)
          {
            tile.lines = std::min(tile_capacity / tile.count, rows.end - row);
            auto const window = window_on(staging_ + (start + row) * width_, width_);
            own.run(tile, window);
            if (stage.feed)
              own.feed(window, tile);
          }
        });
  }

  Task task_;
  int last_;
  std::int64_t rows_;
  int threads_;
  Fft_kernels<R> const& kernels_ = Fft_kernels<R>::get();
  std::shared_ptr<Band_transform<R> const> transform_;
  std::optional<Scratch> scratch_;

  // Each is set if the transforms can do the work of its stage.
  std::optional<Operand> source_;
  std::optional<Plain_target> target_;

  /// The band in hand, in the transposed task.
  Tile tile_{};
  std::int64_t width_ = 0;
  C* band_;
  C* staging_;
  std::optional<Evaluator> padding_;
  std::optional<Evaluator> first_;
  std::optional<Evaluator> middle_;
  std::optional<Evaluator> last_stage_;
};

template <typename R>
void run_typed(Task const& task, std::span<Tile const> bands, int threads)
{
  Columns<R> columns(task, threads);
  for (auto const& band : bands)
    columns.run(band);
}

} // namespace

std::int64_t columns_per_band(Task const& task)
{
  auto const& fft = *task.transform();
  auto const& shape = task.shape();
  auto const size = size_of(fft.type);
  auto const step = narrowest_row / size;
  if (fft.is_real() || !is_smooth(fft.length) || shape.rank == 1 ||
      shape.size[shape.rank - 2] < step / 2)
    return 0;

  bool some_lie_across = false;
  bool some_lie_along = false;
  for_each_operand(task, [&](Operand const& operand) {
    some_lie_across |= lies_across_lines(operand, shape.rank);
    some_lie_along |= operand.stride[shape.rank - 1] == 1 && operand.stride[shape.rank - 2] != 0;
  });
  if (!some_lie_across || some_lie_along)
    return 0;
  return step *
         std::clamp<std::int64_t>(band_bytes / narrowest_row / fft.length, 1, tile_capacity / step);
}

void transform_as_columns(Task const& task, std::span<Tile const> bands, int threads)
{
  (is_double(task.transform()->type) ? run_typed<double> : run_typed<float>)(task, bands, threads);
}

} // namespace vsip::impl::cpu
