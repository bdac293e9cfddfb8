// Launch shapes and twiddles for kernels/fft.cl.

#include "codegen/cores.hpp"
#include "core/arrange.hpp"
#include "core/types.hpp"

#include <bit>
#include <numbers>

namespace vsip::impl::codegen
{
namespace
{

constexpr Skeleton skeleton{"fft", {&files::butterflies, &files::fft}};
constexpr std::int64_t max_points = 16;
constexpr std::int64_t max_generated_fft = 4096;

/// Small groups wait less at barriers; across lines, large ones fill whole cache lines.
constexpr std::int64_t wanted_group_size(bool across) { return across ? 256 : 128; }

/// Short transforms use more items, so that neighbouring items still load neighbouring values.
std::int64_t points_per_item(std::int64_t length, bool across)
{
  if (across || length >= 128)
    return std::min(length, max_points);
  return length >= 32 ? 8 : std::min<std::int64_t>(length, 4);
}

/// The local memory that one line needs to exchange values of that type.
std::int64_t exchange_bytes(std::int64_t length, Type type)
{
  return (length + length / 16) * size_of(type);
}

template <typename T>
std::vector<std::byte> twiddles()
{
  std::vector<T> table(max_generated_fft);
  for (std::size_t half = 1; half < table.size(); half *= 2)
    for (std::size_t m = 0; m != half; ++m)
      table[half + m] = convert<T>(std::polar(1.0L, -std::numbers::pi_v<long double> * m / half));
  auto const bytes = std::as_bytes(std::span(table));
  return {bytes.begin(), bytes.end()};
}

std::vector<std::byte> twiddle_table(Table const& table)
{
  return is_double(table.type) ? twiddles<complex<double>>() : twiddles<complex<float>>();
}

} // namespace

bool can_plan_fft(Fft_core const& fft, Device_limits const& limits)
{
  return std::has_single_bit(static_cast<std::uint64_t>(fft.length)) &&
         fft.length <= max_generated_fft &&
         fft.length / points_per_item(fft.length, false) <= limits.max_group_size &&
         exchange_bytes(fft.length, real_type(fft.type)) <= limits.local_memory;
}

Plan plan_core(Task const& task, Fft_core const& fft, Device_limits const& limits)
{
  bool const across = runs_across(task);
  auto const points = points_per_item(fft.length, across);
  auto const items = fft.length / points;

  auto lines =
      std::max<std::int64_t>(1, group_size_up_to(wanted_group_size(across), limits) / items);
  auto const fits = [&](Type type) {
    return items == 1 || lines * exchange_bytes(fft.length, type) <= limits.local_memory;
  };
  while (!fits(real_type(fft.type)))
    lines /= 2;

  auto const total_lines = line_count(task.shape());
  Kernel_plan plan{&task, &skeleton, fft.type, lines * items, ceil_div(total_lines, lines)};
  plan.constants = {{"LENGTH", fft.length},
                    {"POINTS", points},
                    {"LINES", lines},
                    {"ACROSS", across},
                    {"SPLIT", !fits(fft.type)},
                    {"REAL_FORWARD", fft.kind == Fft_core::Kind::real_forward},
                    {"REAL_INVERSE", fft.kind == Fft_core::Kind::real_inverse},
                    {"TRANSFORMS", std::ssize(task.cores)}};
  plan.arguments.push_back({{"lines"}, Argument::Index{total_lines}});
  for (int n = 0; n != std::ssize(task.cores); ++n)
  {
    plan.constants.push_back(
        {n == 0 ? "INVERSE0" : "INVERSE1", std::get<Fft_core>(task.cores[n]).is_inverse()});
    plan.arguments.push_back(
        {{"twiddles", n}, Argument::Buffer{Table{twiddle_table, fft.type, {}}, fft.type, false}});
  }
  return plan;
}

} // namespace vsip::impl::codegen
