#include "io/recordings/beat_sign.hpp"

#include "cpu/fft/line_transform.hpp"
#include "io/recordings/adc_words.hpp"
#include "support/aligned_buffer.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace clvsip::io
{
namespace
{

/// Where the length of a chirp is not given.
constexpr std::size_t usual_chirp = 256;
constexpr std::size_t shortest_chirp = 16;
constexpr std::size_t longest_stretch = 4096;
constexpr std::size_t most_watched_channels = 16;
/// Noise alone does not tip the balance this far over so many samples.
constexpr double telling_ratio = 4;
constexpr std::size_t fewest_weighed = 1024;
constexpr std::size_t most_weighed = 1 << 15;

} // namespace

Beat_sign::Beat_sign(Shared_input input, std::size_t channels, Recording_options const& options)
  : input_(std::move(input)), q_first_(options.q_first),
    channels_(std::min(channels, most_watched_channels)),
    chirp_length_(options.samples_per_pulse.value_or(usual_chirp)),
    chirps_(channels_ * std::min(chirp_length_, longest_stretch)),
    judged_(chirp_length_ < shortest_chirp)
{}

void Beat_sign::take(std::uint64_t position, Piece const& piece)
{
  auto const stretch = chirps_.size() / channels_;
  for (std::size_t i = 0; i != piece.length && !judged_; ++i)
  {
    auto const n = (position + i) % chirp_length_;
    if (n == 0)
      filled_ = 0;
    if (n != filled_ || n == stretch)
      continue;
    for (std::size_t channel = 0; channel != channels_; ++channel)
    {
      auto const* const sample = piece.first + i * piece.step + channel * piece.channel_step;
      chirps_[channel * stretch + n] = {1.0 * word_at(sample),
                                        1.0 * word_at(sample + piece.part_step)};
    }
    if (++filled_ != stretch)
      continue;
    for (std::size_t channel = 0; channel != channels_; ++channel)
      weigh(std::span(chirps_).subspan(channel * stretch, stretch));
    if (weighed_samples_ >= most_weighed)
      judge();
  }
  if (piece.length == 0 && !judged_)
    judge();
}

void Beat_sign::weigh(std::span<std::complex<double>> chirp)
{
  namespace impl = vsip::impl;
  auto const size = chirp.size();
  // An unused lane, or packets that were lost.
  if (std::ranges::count(chirp, chirp[0]) == std::ssize(chirp))
    return;
  auto const mean = std::reduce(chirp.begin(), chirp.end()) / static_cast<double>(size);
  for (std::size_t n = 0; n != size; ++n)
    chirp[n] = (chirp[n] - mean) * (1 - std::cos(2 * std::numbers::pi * n / size));

  auto const fft = impl::cpu::line_transform(
      {impl::primitive::Fft::Kind::forward, impl::Type::cf64, 0, std::ssize(chirp)});
  impl::Aligned_buffer const scratch(fft->scratch_bytes());
  fft->run(chirp.data(), chirp.data(), 1, {scratch.data()});
  for (std::size_t bin = 1; 2 * bin < size; ++bin)
  {
    positive_ += std::norm(chirp[bin]) / bin;
    negative_ += std::norm(chirp[size - bin]) / bin;
  }
  weighed_samples_ += size;
}

void Beat_sign::judge()
{
  judged_ = true;
  if (weighed_samples_ < fewest_weighed)
    return;
  if (q_first_ ? positive_ > telling_ratio * negative_ : negative_ > telling_ratio * positive_)
    input_->warn("its beat signal lies mostly at negative frequencies, which are the far ranges; "
                 "if the device sends {} first, every target is mirrored, so {} --q-first",
                 q_first_ ? 'I' : 'Q', q_first_ ? "leave out" : "give");
}

} // namespace clvsip::io
