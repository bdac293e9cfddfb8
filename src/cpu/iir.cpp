// An IIR cascade, one sample after another.

#include "cpu/evaluator.hpp"
#include "cpu/run.hpp"

namespace vsip::impl::cpu
{
namespace
{

template <typename T>
void run_typed(Task const& task, Iir_core const& iir)
{
  using W = Like<T, double>;
  std::span const sections(reinterpret_cast<Section<W> const*>(iir.coefficients->host()),
                           iir.sections);
  auto* const states = reinterpret_cast<Section_state<W>*>(iir.next_state->host());
  if (iir.primed)
    std::copy_n(reinterpret_cast<Section_state<W> const*>(iir.state->host()), iir.sections, states);
  else
    std::fill_n(states, iir.sections, Section_state<W>{});

  std::vector<W> wide(std::min(tile_capacity, task.shape().count()));
  run_both_passes<T>(task, [&](Evaluator const& pass, Tile const& tile, T* outputs) {
    auto const samples = std::span(wide).first(tile.count);
    std::copy_n(pass.fed_values<T>(), tile.count, samples.begin());
    run_sections(sections, states, samples);
    std::ranges::transform(samples, outputs, [](W sample) { return convert<T>(sample); });
  });
}

} // namespace

void run(Task const& task, Iir_core const& iir)
{
  visit_type(iir.type, [&]<typename T>() {
    if constexpr (Inexact<T>)
      run_typed<T>(task, iir);
  });
}

} // namespace vsip::impl::cpu
