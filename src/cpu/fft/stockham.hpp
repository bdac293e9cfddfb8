// Stockham's transform, for lines that are too short or too odd to split into a band of whole
// packs. No step works in place, so its last pack may overlap the one before.
#pragma once

#include "cpu/fft/line_transform.hpp"
#include "cpu/fft/roots.hpp"
#include "cpu/fft/steps.hpp"

#include <map>

namespace vsip::impl::cpu
{

template <typename R>
class Stockham final : public Line_transform
{
  using C = std::complex<R>;

public:
  static bool takes(std::int64_t length) { return rough_part(length) <= largest_odd_radix; }

  explicit Stockham(primitive::Fft const& fft)
    : Line_transform(fft.length * sizeof(C)), steps_(cheapest_steps(fft.length, fft.is_inverse()))
  {
    scratch_bytes_ = 2 * batch_bytes();
    for (auto& step : steps_)
    {
      auto const table = twiddles_of(step, fft.length);
      table_bytes_ += table.size() * sizeof(C);
      step.twiddles = tables_.emplace_back(table.size() * sizeof(C)).template as<C>();
      std::ranges::copy(table, tables_.back().template as<C>());
    }
  }

private:
  void run_batch(Lines from, Lines to, std::int64_t count, double scale,
                 Workspace const& workspace) const override
  {
    auto between = batch_in(workspace);
    auto spare = batch_in(workspace.after(batch_bytes()));
    auto const& last = steps_.back();
    for (auto const* step = steps_.data(); step != &last; ++step)
    {
      step->loop(*step, from, between, count, 1);
      from = between;
      std::swap(between, spare);
    }
    last.loop(last, from, to, count, static_cast<R>(scale));
  }

  /// The product of the prime factors that are not unrolled.
  static std::int64_t rough_part(std::int64_t length)
  {
    for (int radix = 2; radix <= largest_unrolled_radix; ++radix)
      while (length % radix == 0)
        length /= radix;
    return length;
  }

  /// Roughly in instructions.
  static std::int64_t cost_of(Step<R> const& step)
  {
    constexpr std::array arithmetic_per_value{0, 0, 1, 3, 2, 4, 4, 5, 4, 6, 5, 7, 5, 8, 6, 7, 6};
    constexpr int call = 30, loop = 12, load_and_store = 3, twiddle = 3;
    auto const butterfly = loop + step.radix * (load_and_store + arithmetic_per_value[step.radix]) +
                           (step.rows == 1 ? 0 : (step.radix - 1) * twiddle);
    if (step.columns != 1)
      return call + step.rows * ceil_div(step.columns, step.lanes) * butterfly;
    auto const shuffles =
        ceil_div(step.radix, step.lanes) * step.lanes * std::countr_zero<std::uint64_t>(step.lanes);
    return call + ceil_div(step.rows, step.lanes) * (butterfly + shuffles);
  }

  static std::vector<Step<R>> cheapest_steps(std::int64_t length, bool is_inverse)
  {
    // The cheapest way to each number of columns, and its cost.
    std::map<std::int64_t, std::pair<std::vector<Step<R>>, std::int64_t>> ways;
    auto const first = length <= largest_unrolled_radix ? length : rough_part(length);
    auto& start = ways[first].first;
    if (first != 1 || length == 1)
      start.emplace_back(first, length / first, 1, is_inverse);
    for (auto const& [columns, way] : ways)
      for (std::int64_t radix = 2; radix <= largest_unrolled_radix; ++radix)
        if (length / columns % radix == 0)
        {
          auto [steps, cost] = way;
          cost += cost_of(steps.emplace_back(radix, length / columns / radix, columns, is_inverse));
          if (auto& best = ways[columns * radix]; best.first.empty() || cost < best.second)
            best = {steps, cost};
        }
    return ways.at(length).first;
  }

  static std::vector<C> twiddles_of(Step<R> const& step, std::int64_t length)
  {
    Roots<R> const roots(length);
    auto const root = [&](std::int64_t k) { return step.is_inverse ? conj(roots(k)) : roots(k); };
    bool const is_unrolled = step.radix <= largest_unrolled_radix;
    auto const group = is_unrolled && step.columns == 1 && step.rows != 1 ? step.lanes : 1;
    std::vector<C> table;
    for (std::int64_t next = 0; next < step.rows; next += group)
      for (std::int64_t q = 1; q != step.radix; ++q)
        for (std::int64_t lane = 0; lane != group; ++lane)
          table.push_back(root(q * step.columns * (std::min(next, step.rows - group) + lane)));
    for (std::int64_t j = 1; !is_unrolled && 2 * j < step.radix; ++j)
      for (bool const is_sine : {false, true})
        for (std::int64_t k = 1; 2 * k < step.radix; ++k)
        {
          auto const value = root(j * k % step.radix * step.rows);
          table.push_back(C(1, 1) * (is_sine ? value.imag() : value.real()));
        }
    return table;
  }

  std::vector<Step<R>> steps_;
  std::vector<Aligned_buffer> tables_;
};

} // namespace vsip::impl::cpu
