#include "frames.hpp"

#include <vsip/math.hpp>

namespace tool
{

template <typename T>
void Frame_reader::store_as(clvsip::Recording& recording, vsip::length_type pulses)
{
  using namespace vsip;
  Tensor<T> const stored(recording.channels(), pulses, samples_, T());
  has_integers_ = !std::is_same_v<T, cscalar_f>;
  auto const start = [stored](length_type samples) {
    return Tensor<T>(stored)(whole_domain, whole_domain, Domain<1>(samples));
  };
  read_ = [&recording, start](length_type samples) {
    return std::is_same_v<T, cscalar_f> ? recording.read(start(samples))
                                        : recording.read_uncentred(start(samples));
  };
  auto const part = static_cast<float>(recording.zero());
  cscalar_f const zero(part, recording.is_complex() ? part : 0);
  frame_ = [=](length_type samples) -> Tensor<cscalar_f> {
    if constexpr (!std::is_same_v<T, cscalar_f>)
      return start(samples) - zero;
    else
      return samples == stored.size(2) ? stored : Tensor<cscalar_f>(start(samples));
  };
}

Frame_reader::Frame_reader(clvsip::Recording& recording, vsip::length_type pulses,
                           vsip::length_type samples)
  : samples_(samples)
{
  auto const is = [&](char const* type) {
    return recording.metadata().datatype.substr(1).starts_with(type);
  };
  auto const store = [&]<typename Part>(Part) {
    recording.is_complex() ? store_as<std::complex<Part>>(recording, pulses)
                           : store_as<Part>(recording, pulses);
  };
  if (is("i8"))
    store(std::int8_t());
  else if (is("u8"))
    store(std::uint8_t());
  else if (is("i16"))
    store(std::int16_t());
  else if (is("u16"))
    store(std::uint16_t());
  else
    store_as<vsip::cscalar_f>(recording, pulses);
}

} // namespace tool
