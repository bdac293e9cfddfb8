// The 16-bit words of a DCA1000. Samples of 12 or 14 bits fill the low bits, with zeros above even
// if they are negative.
#pragma once

#include "io/recordings/sample_source.hpp"

namespace clvsip::io
{

inline int word_at(std::byte const* place)
{
  return static_cast<std::int16_t>(std::to_integer<int>(place[0]) | std::to_integer<int>(place[1])
                                                                        << 8);
}

class Adc_words
{
public:
  /// Without `bits`, the first words decide. Throws if they contradict it.
  Adc_words(Shared_input, std::optional<std::size_t> bits);

  std::size_t bits() const { return bits_; }

  /// Makes them 16-bit numbers, and warns once if they do not suit the bits.
  void extend_signs(std::span<std::byte> words);

private:
  void note(std::span<std::byte const> words);
  void check();
  /// Whether the words so far are of that many bits, with their signs extended or not.
  bool fit(std::size_t bits) const;
  /// The bits that the words so far would have, if their signs are not extended.
  std::optional<std::size_t> narrow_bits() const;
  std::string misfit() const;

  Shared_input input_;
  std::size_t bits_ = 16;
  int least_ = 0;
  int greatest_ = 0;
  std::uint64_t count_ = 0;
  bool warned_ = false;
};

} // namespace clvsip::io
