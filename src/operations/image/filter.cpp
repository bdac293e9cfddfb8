// Image_filter and pyramid_down, as stencils.

#include "operations/bounded_formula.hpp"
#include "operations/constant_storage.hpp"
#include "operations/fast_stencil.hpp"
#include "operations/separable.hpp"
#include "operations/stencil.hpp"
#include "support/fork_guard.hpp"

#include <clvsip/impl/image.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

char const* const filter_call = "clvsip::Image_filter";

template <typename T>
std::span<T const> values_of(Region const& taps)
{
  if (taps.shape.count() == 0)
    reject(filter_call, "the kernel has size " + to_string(taps.shape) + ", so no taps.");
  return {reinterpret_cast<T const*>(taps.operand.storage->host()),
          static_cast<std::size_t>(taps.shape.count())};
}

template <typename T>
Storage* full_weighting()
{
  static constexpr std::array<T, 3> taps{0.25, 0.5, 0.25};
  // Shared by all calls, so that it is uploaded once.
  return once([] { return storage_holding<T>(taps); }).get();
}

} // namespace

Filter_plan::Filter_plan(Region const& kernel, Border border)
  : kernel_(kernel.shape), border_(border)
{
  visit_inexact(kernel.operand.type, [&]<typename T>() {
    auto const taps = values_of<T>(kernel);
    auto const factors = rank_one_factors(taps, static_cast<std::size_t>(kernel_.size[1]));
    is_separable_ = !factors.empty();
    taps_ = storage_holding(is_separable_ ? std::span(factors) : taps);
  });
}

Filter_plan::Filter_plan(Region const& down, Region const& across, Border border)
  : kernel_{2, {down.shape.count(), across.shape.count()}}, border_(border), is_separable_(true)
{
  visit_inexact(down.operand.type, [&]<typename T>() {
    std::vector<T> factors;
    for (auto const& factor : {down, across})
      std::ranges::copy(values_of<T>(factor), std::back_inserter(factors));
    taps_ = storage_holding<T>(factors);
  });
}

void Filter_plan::submit(Formula const& image, Operand const& output) const
{
  auto const rows = kernel_.size[0];
  auto const columns = kernel_.size[1];
  primitive::Stencil::Axis const down{rows, 1, rows / 2, 0, is_separable_ ? 1 : columns};
  primitive::Stencil::Axis const across{columns, 1, columns / 2, is_separable_ ? rows : 0, 1};
  primitive::Stencil const stencil{
      output.type, {down, across}, taps_.get(), is_separable_, border_};
  Bounded_formula const pixels(filter_call, image);
  if (!submit_by_transforms(filter_call, pixels, stencil, {output, image.shape}))
    submit_stencil(filter_call, pixels, stencil, {output, image.shape});
}

void submit_pyramid_down(Formula const& image, Border border, Region const& output)
{
  char const* const call = "clvsip::pyramid_down";
  constexpr primitive::Stencil::Axis halving{
      .length = 3, .decimation = 2, .phase = 1, .first_tap = 0, .tap_stride = 1};
  auto const type = output.operand.type;
  visit_inexact(type, [&]<typename T>() {
    submit_stencil(call, Bounded_formula(call, image),
                   {type, {halving, halving}, full_weighting<T>(), true, border}, output);
  });
}

Vector<double> taps_of(std::vector<double> const& values)
{
  Vector<double> taps(values.size());
  for (index_type i = 0; i != values.size(); ++i)
    taps.put(i, values[i]);
  return taps;
}

Vector<double> gaussian_taps(double sigma)
{
  constexpr double widest = 10'000;
  if (!(sigma >= 0 && sigma <= widest))
    reject("clvsip::gaussian_filter",
           fmt::format("sigma is {}, but must be from 0 to {}.", sigma, widest));
  auto const radius = std::lround(4 * sigma);
  std::vector<double> taps;
  for (auto i = -radius; i <= radius; ++i)
    taps.push_back(i == 0 ? 1 : std::exp(-0.5 * std::pow(static_cast<double>(i) / sigma, 2)));
  auto const sum = std::reduce(taps.begin(), taps.end());
  for (auto& tap : taps)
    tap /= sum;
  return taps_of(taps);
}

} // namespace vsip::impl
