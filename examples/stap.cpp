// Space-time adaptive processing. A jammer and the ground's clutter drown a target. Weights that
// are estimated for each range segment null both, and keep unit gain on the target.

#include <clvsip/linalg.hpp>
#include <vsip/initfin.hpp>
#include <vsip/random.hpp>

#include <cstdio>
#include <numbers>

using namespace vsip;

namespace
{

constexpr length_type elements = 8;
constexpr length_type pulses = 4;
constexpr length_type channels = elements * pulses;
constexpr length_type segments = 64;
/// The range cells of each segment.
constexpr length_type cells = 128;

// Angles are in cycles for each element, and Doppler shifts in cycles for each pulse.
constexpr float target_angle = 0;
constexpr float target_doppler = 0.3F;
constexpr float jammer_angle = 0.19F;
constexpr length_type clutter_patches = 24;
// Against noise of 1 in each channel.
constexpr float jammer_amplitude = 100;
constexpr float patch_amplitude = 5;

/// What a source looks like to the channels, in every segment.
void steer(auto all_segments, float angle, float doppler, float amplitude = 1)
{
  for (index_type channel = 0; channel != channels; ++channel)
  {
    index_type const pulse = channel / elements;
    float const cycles = angle * (channel % elements) + doppler * pulse;
    auto const response = std::polar(amplitude, 2 * std::numbers::pi_v<float> * cycles);
    for (index_type segment = 0; segment != segments; ++segment)
      all_segments.put(segment, channel, response);
  }
}

/// The mean power of all that the weights let through.
float output_db(Tensor<cscalar_f> const& data, Matrix<cscalar_f> const& weights)
{
  Matrix<cscalar_f> outputs(segments, data.size(2));
  clvsip::batch_prod(data.transpose<0, 2, 1>(), conj(weights), outputs);
  return 10 * std::log10(meanval(magsq(outputs)));
}

} // namespace

int main()
{
  vsipl const library;

  // The jammer is one source in each Doppler bin. The clutter's shift follows its angle.
  constexpr length_type sources = pulses + clutter_patches;
  Tensor<cscalar_f> responses(segments, channels, sources);
  for (index_type source = 0; source != sources; ++source)
  {
    auto const response = responses(whole_domain, whole_domain, source);
    float const fraction = float(source) / (source < pulses ? pulses : clutter_patches);
    if (source < pulses)
      steer(response, jammer_angle, fraction, jammer_amplitude / std::sqrt(float(pulses)));
    else
      steer(response, fraction, fraction, patch_amplitude);
  }

  Rand<cscalar_f> random(1);
  auto const noise = [&](length_type rows) {
    Tensor<cscalar_f> values(segments, rows, cells);
    for (index_type segment = 0; segment != segments; ++segment)
      values(segment, whole_domain, whole_domain) = random.randn(rows, cells);
    return values;
  };
  auto const receive = [&] {
    Tensor<cscalar_f> data(segments, channels, cells);
    clvsip::batch_prod(responses, noise(sources), data);
    return data += noise(channels);
  };
  Matrix<cscalar_f> target(segments, channels);
  steer(target, target_angle, target_doppler);

  // The weights are inverse(R) s, scaled so that herm(w) s is 1.
  Tensor<cscalar_f> covariances(segments, channels, channels);
  Tensor<cscalar_f> unscaled(segments, channels, 1);
  Matrix<cscalar_f> gains(segments, 1);
  Matrix<cscalar_f> weights(segments, channels);
  clvsip::batch_covariance(receive(), covariances);
  auto const solved =
      clvsip::batch_cholesky_solve(covariances, target, unscaled(whole_domain, whole_domain, 0));
  clvsip::batch_prod(unscaled.transpose<0, 2, 1>(), conj(target), gains);
  clvsip::batch_prod(unscaled, recip(gains), weights);

  // They are judged on data that they were not trained on.
  Tensor<cscalar_f> const data = receive();
  Tensor<cscalar_f> const jammer = responses(whole_domain, whole_domain, Domain<1>(pulses));
  Matrix<cscalar_f> const plain = target / float(channels);
  float const noise_db = -10 * std::log10(float(channels));
  float const residue_db = output_db(data, weights) - noise_db;
  float const null_db = output_db(jammer, weights) - output_db(jammer, plain);
  std::printf("Output over that of noise alone: %.1f dB plain, %.1f dB adaptive.\n",
              output_db(data, plain) - noise_db, residue_db);
  std::printf("The adaptive weights take %.1f dB more off the jammer.\n", -null_db);

  // Training on four cells for each channel costs 1.2 dB, and the nulls a little more.
  bool const is_right = alltrue(solved) && residue_db > 0 && residue_db < 3 && null_db < -35;
  std::puts(is_right ? "The jammer is nulled." : "Wrong: the jammer is not nulled.");
  return is_right ? 0 : 1;
}
