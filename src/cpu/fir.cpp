// The direct form of a FIR filter, over a sliding window of the input.

#include "core/types.hpp"
#include "cpu/evaluator.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{
namespace
{

/// Each output adds its terms in tap order, so it does not depend on how the input was cut up.
template <typename T>
void filter(T* __restrict outputs, std::int64_t count, T const* newest, std::span<T const> taps,
            std::int64_t decimation)
{
  std::fill_n(outputs, count, T());
  auto const accumulate = [&](auto step) {
    for (auto const* inputs = newest; T const tap : taps)
    {
      for (std::int64_t k = 0; k != count; ++k)
        outputs[k] += multiply(tap, inputs[k * step]);
      --inputs;
    }
  };
  if (decimation == 1)
    accumulate(std::integral_constant<std::int64_t, 1>());
  else
    accumulate(decimation);
}

template <typename T>
void run_typed(Task const& task, Fir_core const& fir)
{
  auto const order = fir.length - 1;
  auto const input_length = line_length(task.shape());
  auto const output_length = line_length(task.passes.back().shape);
  // A convolution goes on past its input, into zeros.
  auto const span = std::max(input_length, fir.phase + (output_length - 1) * fir.decimation + 1);
  auto const chunk = std::min(span, std::max(4 * tile_capacity, order));
  std::span const taps(reinterpret_cast<T const*>(fir.taps->host()), fir.length);

  // The last `order` inputs, and then a chunk of new ones.
  std::vector<T> window(order + chunk);
  std::vector<T> outputs(std::min(tile_capacity, output_length));
  if (fir.primed)
    std::copy_n(reinterpret_cast<T const*>(fir.history->host()), order, window.begin());
  auto const at = [](T* values) { return Window{reinterpret_cast<std::byte*>(values), 0}; };

  Evaluator load(task.passes[0]);
  Evaluator store(task.passes[1]);
  Tile const line{{}, 1, 0, 0};
  auto const outputs_before = [&](std::int64_t input) {
    return std::clamp<std::int64_t>(ceil_div(input - fir.phase, fir.decimation), 0, output_length);
  };

  for (std::int64_t begin = 0; begin != span;)
  {
    auto const end = std::min(begin + chunk, span);
    auto const zeros = std::clamp(input_length, begin, end);
    auto const input = [&](std::int64_t i) { return window.data() + (order + i - begin); };
    std::fill(input(zeros), input(end), T());
    for_each_tile(line, begin, zeros, [&](Tile const& tile) {
      load.run(tile);
      load.feed(at(input(tile.first)), tile);
    });
    for_each_tile(line, outputs_before(begin), outputs_before(end), [&](Tile const& tile) {
      filter(outputs.data(), tile.count, input(fir.phase + tile.first * fir.decimation), taps,
             fir.decimation);
      store.run(tile, at(outputs.data()));
    });
    std::copy(input(end - order), input(end), window.begin());
    begin = end;
  }
  if (fir.is_streaming())
    std::copy_n(window.begin(), order, reinterpret_cast<T*>(fir.next_history->host()));
}

} // namespace

void run(Task const& task, Fir_core const& fir)
{
  visit_type(fir.type, [&]<typename T>() {
    if constexpr (Inexact<T>)
      run_typed<T>(task, fir);
  });
}

} // namespace vsip::impl::cpu
