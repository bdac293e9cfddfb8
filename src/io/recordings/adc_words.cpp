#include "io/recordings/adc_words.hpp"

#include <algorithm>
#include <cstdlib>

namespace clvsip::io
{
namespace
{

/// The receiver's high-pass filter leaves no DC, so among this many samples some are negative.
constexpr std::uint64_t telling_words = 64;

/// Whether the words gather at both ends of their range, as samples around 0 do when their signs
/// are not extended. Words that are simply positive would fill the middle too.
bool gather_at_ends(std::span<std::byte const> words, std::size_t bits)
{
  int const half = 1 << (bits - 1);
  std::size_t low = 0;
  std::size_t middle = 0;
  for (std::size_t i = 0; i + 1 < words.size(); i += 2)
  {
    auto const word = word_at(&words[i]);
    low += word != 0 && word < half;
    middle += std::abs(word - half) < half / 8;
  }
  return low != 0 && middle * 64 < words.size() / 2;
}

} // namespace

Adc_words::Adc_words(Shared_input input, std::optional<std::size_t> bits) : input_(std::move(input))
{
  if (bits && bits != 12 && bits != 14 && bits != 16)
    reject_file(input_->name(), "the ADC's bits (--adc-bits) are {}, but must be 12, 14 or 16",
                *bits);
  auto const text = input_->first_signal(0, std::nullopt, 2);
  auto const first = std::as_bytes(std::span(text));
  note(first);
  if (bits)
    bits_ = *bits;
  else if (auto const narrow = narrow_bits(); narrow && gather_at_ends(first, *narrow))
    bits_ = *narrow;
  if (!fit(bits_))
    reject_file(input_->name(), misfit());
  check();
}

void Adc_words::check()
{
  if (warned_ || (fit(bits_) && narrow_bits().value_or(bits_) >= bits_))
    return;
  warned_ = true;
  input_->warn("{}", misfit());
}

void Adc_words::extend_signs(std::span<std::byte> words)
{
  note(words);
  check();
  if (bits_ == 16)
    return;
  // The sign is in the high byte.
  auto const sign = std::byte{1} << (bits_ - 9);
  auto const from_sign_up = std::byte{0xFF} << (bits_ - 9);
  for (std::size_t i = 1; i < words.size(); i += 2)
    words[i] |= (words[i] & from_sign_up) == sign ? from_sign_up : std::byte{0};
}

void Adc_words::note(std::span<std::byte const> words)
{
  auto least = least_;
  auto greatest = greatest_;
  for (std::size_t i = 0; i != words.size() / 2; ++i)
  {
    least = std::min(least, word_at(&words[2 * i]));
    greatest = std::max(greatest, word_at(&words[2 * i]));
  }
  least_ = least;
  greatest_ = greatest;
  count_ += words.size() / 2;
}

bool Adc_words::fit(std::size_t bits) const
{
  int const half = 1 << (bits - 1);
  return least_ >= -half && greatest_ < (least_ < 0 ? half : 2 * half);
}

std::optional<std::size_t> Adc_words::narrow_bits() const
{
  for (std::size_t const bits : {12, 14})
    if (count_ >= telling_words && least_ >= 0 && greatest_ >> (bits - 1) == 1)
      return bits;
  return std::nullopt;
}

std::string Adc_words::misfit() const
{
  if (fit(bits_))
    return fmt::format("its words are read as {} bits, but none is negative and the greatest is "
                       "{}; if the ADC has {} bits, give them (--adc-bits)",
                       bits_, greatest_, narrow_bits().value_or(bits_));
  return fmt::format("its words reach from {} to {}, which is more than {} bits hold; give the "
                     "bits that the ADC has (--adc-bits)",
                     least_, greatest_, bits_);
}

} // namespace clvsip::io
