// Transforms of whole lines. They go from and to the operands' own memory where they can, and
// otherwise through staging lines that the stages fill and empty.

#include "cpu/evaluator.hpp"
#include "cpu/fft/bands.hpp"
#include "cpu/fft/smooth_transform.hpp"
#include "cpu/plain_stage.hpp"
#include "cpu/scratch.hpp"

namespace vsip::impl::cpu
{
namespace
{

template <typename R>
class Rows
{
  using C = complex<R>;

public:
  Rows(Task const& task, std::int64_t band_lines, int threads)
    : task_(task), fft_(*task.transform()), rank_(task.shape().rank)
  {
    if (!task.padding)
      source_ = if_contiguous(plain_source(task.stages.front()));
    if (auto const plain = plain_target(task.stages.back());
        plain && if_contiguous(plain->operand) && !task.crops_transform())
    {
      target_ = plain->operand;
      scale_ = plain->scale;
    }
    if (is_fast_convolution())
      response_ = if_contiguous(plain_factor(task.stages[1]));

    std::int64_t scratch_bytes = 0;
    if (response_)
    {
      filter_ = Smooth_transform<R>::of(fft_.length);
      scratch_bytes = filter_->scratch_bytes();
    }
    for (std::size_t c = 0; !filter_ && c != task.primitives.size(); ++c)
    {
      transforms_.at(c) = line_transform(std::get<primitive::Fft>(task.primitives[c]));
      scratch_bytes = std::max(scratch_bytes, transforms_[c]->scratch_bytes());
    }
    // One cache line more, or lines of 2^n values would all compete for the same cache sets.
    staging_.pitch = Aligned_buffer::round_up(fft_.length * sizeof(C)) + Aligned_buffer::alignment;
    workspace_ = {scratch_.emplace(scratch_bytes + band_lines * staging_.pitch).data(), threads};
    staging_.data = workspace_.scratch + scratch_bytes;
  }

  void run(Tile const& band)
  {
    if (task_.padding)
      evaluate(padding_, *task_.padding, band, line_length(task_.shape()));
    if (!source_)
      evaluate(first_, task_.stages.front(), band);

    auto const from = source_ ? lines_of(*source_, band) : staging_;
    auto const to = target_ ? lines_of(*target_, band) : staging_;
    auto const transform = [&](int primitive, Lines input, Lines output, double scale) {
      transforms_[primitive]->run(input, output, band.lines, scale, workspace_);
    };
    if (filter_)
    {
      auto const responses = lines_of(*response_, band);
      for (std::int64_t line = 0; line != band.lines; ++line)
        filter_->filter(from.template at<C>(line), responses.template at<C>(line),
                        to.template at<C>(line), static_cast<R>(scale_), workspace_);
    }
    else if (task_.primitives.size() == 1)
      transform(0, from, to, scale_);
    else
    {
      transform(0, from, staging_, 1);
      evaluate(middle_, task_.stages[1], band);
      transform(1, staging_, to, scale_);
    }

    if (!target_)
      evaluate(last_, task_.stages.back(), band, task_.skipped_outputs);
  }

private:
  std::optional<Operand> if_contiguous(std::optional<Operand> const& operand) const
  {
    return operand && operand->stride[rank_ - 1] == 1 ? operand : std::nullopt;
  }

  /// A small one may also run statement by statement, and must then give the same bits.
  bool is_fast_convolution() const
  {
    return task_.primitives.size() == 2 && !fft_.is_inverse() &&
           std::get<primitive::Fft>(task_.primitives[1]).is_inverse() &&
           task_.stages[1].shape.count() > small_transform &&
           Smooth_transform<R>::takes(fft_.length);
  }

  Lines lines_of(Operand const& operand, Tile const& band) const
  {
    auto const window = window_of(operand, rank_, band);
    return {window.data, window.line_stride * size_of(operand.type)};
  }

  /// Runs a stage over the staging lines, from element `start` on.
  void evaluate(std::optional<Evaluator>& evaluator, Stage const& stage, Tile const& band,
                std::int64_t start = 0)
  {
    bool const is_real = fft_.kind == (stage.feed ? primitive::Fft::Kind::real_forward
                                                  : primitive::Fft::Kind::real_inverse);
    std::int64_t const size = is_real ? sizeof(R) : sizeof(C);
    evaluate_ranges(evaluator, stage, line_length(stage.shape), workspace_.threads,
                    [&](Evaluator& own, Range elements) {
                      for_each_tile(band, elements.first, elements.end, [&](Tile const& tile) {
                        Window const window{staging_.at<std::byte>(0) + (start + tile.first) * size,
                                            staging_.pitch / size};
                        own.run(tile, window);
                        if (stage.feed)
                          own.feed(window, tile);
                      });
                    });
  }

  Task const& task_;
  primitive::Fft fft_;
  int rank_;

  // Each is set if the transforms do the work of its stage.
  std::optional<Operand> source_;
  std::optional<Operand> response_;
  std::optional<Operand> target_;
  double scale_ = 1;

  std::shared_ptr<Smooth_transform<R> const> filter_;
  std::array<std::shared_ptr<Line_transform const>, 2> transforms_;
  std::optional<Scratch> scratch_;
  Workspace workspace_{};
  Lines staging_{};
  std::optional<Evaluator> padding_;
  std::optional<Evaluator> first_;
  std::optional<Evaluator> middle_;
  std::optional<Evaluator> last_;
};

template <typename R>
void run_typed(Task const& task, std::span<Tile const> bands, int threads)
{
  Rows<R> rows(task, std::ranges::max(bands, {}, &Tile::lines).lines, threads);
  for (auto const& band : bands)
    rows.run(band);
}

} // namespace

void transform_as_rows(Task const& task, std::span<Tile const> bands, int threads)
{
  (is_double(task.transform()->type) ? run_typed<double> : run_typed<float>)(task, bands, threads);
}

} // namespace vsip::impl::cpu
