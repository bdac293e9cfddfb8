// Keeps NaN and infinities out of overlap-save, and puts them back in the outputs that have them as
// terms. One such term decides a sum, whatever the finite ones are.
#pragma once

#include "cpu/outliers.hpp"
#include "ir/types.hpp"

#include <cmath>
#include <vector>

namespace vsip::impl::cpu
{

/// Those of one block of inputs. Each thread has its own.
template <typename T>
class Non_finite_inputs
{
public:
  /// False if the block has none, or so many infinities that direct sums are faster.
  bool find(std::span<T const> inputs)
  {
    inputs_ = inputs;
    nans_.clear();
    infinities_.clear();
    cleaned_.assign(inputs.begin(), inputs.end());
    for (std::int64_t first = 0; first < std::ssize(inputs); first += piece)
    {
      auto const count = std::min(piece, std::ssize(inputs) - first);
      if (std::isfinite(masking_level(inputs.subspan(first, count))))
        continue;
      for (auto i = first; i != first + count; ++i)
        if (!all_finite(inputs[i]))
        {
          (has_nan(inputs[i]) ? nans_ : infinities_).push_back(i);
          cleaned_[i] = T();
        }
    }
    return (!nans_.empty() || !infinities_.empty()) &&
           infinities_.size() <= inputs.size() / direct_gain;
  }

  /// The block, with zeros in their place.
  std::span<T const> cleaned() const { return cleaned_; }

  /// Output k has as many inputs as there are taps, from k `decimation` on.
  void put_back(std::span<T const> taps, std::int64_t decimation, std::span<T> outputs) const
  {
    auto const order = std::ssize(taps) - 1;
    auto const outputs_of = [&](std::int64_t i) {
      return Range{ceil_div(std::max<std::int64_t>(i - order, 0), decimation),
                   std::min(i / decimation + 1, std::ssize(outputs))};
    };
    for (auto const i : infinities_)
    {
      auto const [first, end] = outputs_of(i);
      auto const input = inputs_[i];
      for (auto k = first; k < end; ++k)
        outputs[k] += multiply(taps[k * decimation + order - i], input);
    }
    std::int64_t filled = 0;
    for (auto const i : nans_)
    {
      auto const [first, end] = outputs_of(i);
      // The product spreads the NaN to both parts.
      auto const nan = multiply(taps[0], inputs_[i]);
      for (auto k = std::max(first, filled); k < end; ++k)
        outputs[k] = nan;
      filled = end;
    }
  }

private:
  /// So many inputs are tested at once.
  static constexpr std::int64_t piece = 256;
  /// Roughly how much faster a direct sum adds a term than put_back does.
  static constexpr std::size_t direct_gain = 16;

  std::span<T const> inputs_;
  std::vector<T> cleaned_;
  std::vector<std::int64_t> nans_;
  std::vector<std::int64_t> infinities_;
};

} // namespace vsip::impl::cpu
