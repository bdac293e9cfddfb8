// The cross-ambiguity function, exactly: for each delay, the start of one long transform.

#include "operations/linalg/operands.hpp"
#include "operations/signal/segment_parts.hpp"

#include <clvsip/impl/design.hpp>
#include <clvsip/impl/pulses.hpp>

namespace vsip::impl
{

void submit_cross_ambiguity(Formula const& surveillance, Formula const& reference,
                            Region const& map)
{
  char const* const call = "clvsip::cross_ambiguity";
  if (surveillance.shape != reference.shape)
    refuse(call, "the surveillance has {} samples and the reference {}, but they need as many.",
           surveillance.shape.count(), reference.shape.count());
  auto const type = map.operand.type;
  auto const length = surveillance.shape.count();
  auto const bins = map.shape.size[0];
  auto const delays = map.shape.size[1];

  // A tone moves the lowest Doppler bin to the first output.
  auto const lowest = bins / 2;
  auto const tone =
      phasors(type,
              turns_per_sample(call, static_cast<double>(lowest), static_cast<double>(length)), 0)
          .reindexed([](Operand operand) {
            operand.stride = {operand.stride[1]};
            return operand;
          });
  Temporary const shifted(type, surveillance.shape);
  submit_assignment(shifted.region().operand,
                    Postfix(Op::mul, type, {surveillance, tone}).over(surveillance.shape));
  auto const padded = zeros(type, static_cast<length_type>(delays - 1 + length));
  submit_assignment(vector_in(padded, type, delays - 1), reference);

  // A long transform needs scratch for all of its lines, so they go in batches.
  constexpr std::int64_t batch_values = 1 << 24;
  auto const batch = ceil_div(batch_values, length);
  Fft_plan const transform{
      call, type, type, {2, {1, length}}, 1, Fft_plan::Scope::one_axis_resizing, true, 1};
  for (std::int64_t first = 0; first < delays; first += batch)
  {
    auto const count = std::min(batch, delays - first);
    Postfix const products(Op::jmul, type,
                           {Operand{shifted.region().operand.storage, type, 0, {0, 1}},
                            Operand{padded.get(), type, delays - 1 - first, {-1, 1}}});
    auto by_delay = map.operand;
    by_delay.offset += first * by_delay.stride[1];
    std::swap(by_delay.stride[0], by_delay.stride[1]);
    transform.submit_lines(products.over({2, {count, length}}), {by_delay, {2, {count, bins}}});
  }
}

} // namespace vsip::impl
