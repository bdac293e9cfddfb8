// Welch's spectrum of a stream in which some samples are not finite.
#pragma once

#include <clvsip/spectra.hpp>
#include <vsip/dda.hpp>

#include <cmath>
#include <cstdint>
#include <vector>

namespace tool
{

/// The mean over the segments of the power summed over the channels. One bad sample would spoil a
/// Welch's mean for good, so the stream ends there, and starts again with the next segment.
class Mean_power
{
public:
  /// One for each channel.
  Mean_power(std::vector<clvsip::Welch<>> means, vsip::length_type hop)
    : means_(std::move(means)), hop_(hop), sums_(means_[0].bins())
  {}

  /// Takes the next channels x samples. Unless they are known to be finite, the host reads them.
  void add(auto const& block, bool is_finite)
  {
    auto const bad = is_finite ? std::vector<char>(block.size(1)) : bad_columns(block);
    auto const take_up_to = [&](vsip::index_type end) {
      if (next_ >= position_ + end)
        return;
      vsip::Domain<1> const stretch(next_ - position_, 1, position_ + end - next_);
      for (vsip::index_type channel = 0; channel != means_.size(); ++channel)
        means_[channel](block.row(channel)(stretch));
      next_ = position_ + end;
      streaming_ = true;
    };
    for (vsip::index_type n = 0; n != bad.size(); ++n)
      if (bad[n])
      {
        take_up_to(n);
        end_stream();
        next_ = ((position_ + n) / hop_ + 1) * hop_;
      }
    take_up_to(bad.size());
    position_ += bad.size();
  }

  /// In the FFT's order.
  std::vector<double> finish()
  {
    end_stream();
    for (auto& sum : sums_)
      sum /= static_cast<double>(segments_);
    return std::move(sums_);
  }

  /// Those that count in the mean, once it is finished.
  std::uint64_t segments() const { return segments_; }

private:
  template <typename View>
  static std::vector<char> bad_columns(View const& block)
  {
    vsip::dda::Data<typename View::block_type, vsip::dda::in> const data(block.block());
    std::vector<char> bad(block.size(1));
    for (vsip::index_type channel = 0; channel != block.size(0); ++channel)
    {
      auto const* const row = data.ptr() + channel * data.stride(0);
      auto const step = data.stride(1);
      for (std::ptrdiff_t n = 0; n != std::ssize(bad); ++n)
        bad[n] |= !std::isfinite(std::norm(row[n * step]));
    }
    return bad;
  }

  void end_stream()
  {
    if (!std::exchange(streaming_, false))
      return;
    auto const count = means_[0].segments();
    segments_ += count;
    for (auto& mean : means_)
    {
      if (count != 0)
      {
        auto const power = mean.power();
        for (vsip::index_type bin = 0; bin != sums_.size(); ++bin)
          sums_[bin] += static_cast<double>(count) * power.get(bin);
      }
      mean.reset();
    }
  }

  std::vector<clvsip::Welch<>> means_;
  vsip::length_type hop_;
  std::vector<double> sums_;
  std::uint64_t segments_ = 0;
  /// Of the next block.
  std::uint64_t position_ = 0;
  /// The next sample that a segment needs.
  std::uint64_t next_ = 0;
  bool streaming_ = false;
};

} // namespace tool
