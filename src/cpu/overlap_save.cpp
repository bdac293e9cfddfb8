#include "cpu/overlap_save.hpp"

#include "cpu/scratch.hpp"

#include <cmath>

namespace vsip::impl::cpu
{
namespace
{

/// Shorter transforms spend too much of their time on getting started.
constexpr std::int64_t shortest_length = 256;
/// Longer ones leave the first-level cache.
constexpr std::int64_t cached_bytes = 1 << 13;

} // namespace

template <typename T>
std::int64_t Overlap_save<T>::length_for(std::int64_t taps, std::int64_t outputs)
{
  auto const roomy =
      std::max(4 * taps, std::min<std::int64_t>(16 * taps, cached_bytes / sizeof(C)));
  auto const enough = taps - 1 + ceil_div(outputs, segments);
  return power_of_two_above(std::max(shortest_length, std::min(roomy, enough)));
}

template <typename T>
double Overlap_save<T>::nanoseconds_for(std::int64_t taps, std::int64_t outputs)
{
  auto const length = length_for(taps, outputs);
  auto const transforms = 1 + 2 * ceil_div(outputs, segments * (length - taps + 1));
  return nanoseconds_per_transform(type_of<C>, length) * static_cast<double>(transforms);
}

template <typename T>
Overlap_save<T>::Overlap_save(std::span<T const> taps, std::int64_t outputs)
  : order_(std::ssize(taps) - 1), length_(length_for(std::ssize(taps), outputs)),
    transform_(Smooth_transform<R>::of(length_)), response_(length_ * sizeof(C))
{
  auto* const response = response_.as<C>();
  std::fill(std::ranges::copy(taps, response).out, response + length_, C());
  transform_->forward(response, response, 1 / static_cast<R>(length_),
                      {Scratch(transform_->scratch_bytes()).data()});
}

template <typename T>
bool Overlap_save<T>::run(T const* inputs, T* outputs, std::int64_t count,
                          std::int64_t decimation) const
{
  auto const line_bytes = length_ * std::int64_t{sizeof(C)};
  Scratch const scratch(line_bytes + transform_->scratch_bytes());
  Workspace const workspace{scratch.data()};
  auto* const line = reinterpret_cast<C*>(workspace.scratch);
  auto* const parts = reinterpret_cast<R*>(line);
  auto const step = length_ - order_;

  if constexpr (Complex<T>)
    transform_->filter(inputs, response_.as<C>(), line, 1, workspace.after(line_bytes));
  else
  {
    for (std::int64_t i = 0, length = length_; i != length; ++i)
    {
      parts[2 * i] = inputs[i];
      parts[2 * i + 1] = inputs[step + i];
    }
    transform_->filter(line, response_.as<C>(), line, 1, workspace.after(line_bytes));
  }
  // Every input has reached every output, so one of them tells.
  if (!std::isfinite(line->real()) || !std::isfinite(line->imag()))
    return false;

  auto const keep = [&](auto stride) {
    if constexpr (Complex<T>)
      for (std::int64_t k = 0; k != count; ++k)
        outputs[k] = line[order_ + k * stride];
    else
    {
      auto const in_first = std::min(count, ceil_div(step, stride));
      for (std::int64_t k = 0; k != in_first; ++k)
        outputs[k] = parts[2 * (order_ + k * stride)];
      for (auto k = in_first; k != count; ++k)
        outputs[k] = parts[2 * (order_ + k * stride - step) + 1];
    }
  };
  if (decimation == 1)
    keep(std::integral_constant<std::int64_t, 1>());
  else
    keep(decimation);
  return true;
}

template class Overlap_save<float>;
template class Overlap_save<double>;
template class Overlap_save<complex<float>>;
template class Overlap_save<complex<double>>;

} // namespace vsip::impl::cpu
