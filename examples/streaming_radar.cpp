// Streams frames of 16-bit samples through pulse compression, with the upload of one frame, the
// kernel of the next and the download of a third all under way at once.
// Usage: streaming_radar [FRAMES]

#include <clvsip/control.hpp>
#include <clvsip/opencl.hpp>
#include <clvsip/streaming.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

#include <sys/resource.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <numbers>
#include <random>

using namespace vsip;
using clvsip::Completion;
using clvsip::Pinned_buffer;

namespace
{

using Clock = std::chrono::steady_clock;
using Sample = complex<std::int16_t>;

constexpr length_type pulses = 256;
constexpr length_type samples = 4096;
constexpr length_type frame_size = pulses * samples;
constexpr length_type frame_bytes = frame_size * sizeof(Sample);
constexpr length_type chirp_samples = 512;
constexpr float echo_amplitude = 200;
/// Frames under way at once.
constexpr length_type depth = 3;
/// Frames in the digitiser's ring. As it is not a multiple of `depth`, a stale result shows.
constexpr length_type ring_frames = 4;

double seconds_since(Clock::time_point start)
{
  return std::chrono::duration<double>(Clock::now() - start).count();
}

cscalar_f chirp(index_type n)
{
  auto const from_middle = static_cast<double>(n) - chirp_samples / 2.0;
  return cscalar_f(polar(1.0, std::numbers::pi * from_middle * from_middle / chirp_samples));
}

index_type echo_delay(index_type frame) { return 100 + 700 * (frame % ring_frames); }

/// What a digitiser would write: an echo in each pulse, in noise of the same strength.
Pinned_buffer<Sample> record_ring()
{
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> noise(-echo_amplitude, echo_amplitude);
  Pinned_buffer<Sample> ring(ring_frames * frame_size);
  for (index_type i = 0; i != ring.size(); ++i)
  {
    cscalar_f value{noise(random), noise(random)};
    if (auto const n = i % samples - echo_delay(i / frame_size); n < chirp_samples)
      value += echo_amplitude * chirp(n);
    ring[i] = {static_cast<std::int16_t>(value.real()), static_cast<std::int16_t>(value.imag())};
  }
  return ring;
}

class Pipeline
{
public:
  Pipeline()
  {
    for (index_type n = 0; n != chirp_samples; ++n)
      filter_.put(n, chirp(n) / float{chirp_samples});
    filter_ = conj(Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd>(samples, 1)(filter_));
  }

  /// Fills in each frame's seconds from its admission until its result is on the host.
  void run(std::span<double> latencies)
  {
    for (index_type frame = 0; frame != latencies.size() + depth; ++frame)
    {
      if (frame >= depth)
        latencies[frame - depth] = finish(frame - depth);
      if (frame < latencies.size())
        start(frame);
    }
  }

  Sample const* first_frame() const { return ring_.data(); }

private:
  struct Slot
  {
    Pinned_buffer<float> power{frame_size};
    Completion taken;
    Completion delivered;
    Clock::time_point admitted;
  };

  void start(index_type frame)
  {
    auto& slot = slots_.at(frame % depth);
    slot.admitted = Clock::now();
    in_.rebind(&ring_[frame % ring_frames * frame_size]);
    out_.rebind(slot.power.data());
    in_.admit();
    out_.admit(false);

    Matrix<Sample> const raw(in_);
    Matrix<float> power(out_);
    power = magsq(inverse_(vmmul<row>(filter_, forward_(raw * (1 / echo_amplitude)))));

    slot.taken = clvsip::release_async(in_, false);
    slot.delivered = clvsip::release_async(out_);
  }

  double finish(index_type frame)
  {
    auto& slot = slots_.at(frame % depth);
    slot.taken.wait(); // the digitiser may now reuse the frame's memory
    slot.delivered.wait();
    auto const latency = seconds_since(slot.admitted);
    for (index_type const pulse : {frame % pulses, pulses - 1})
      if (!(std::abs(slot.power[pulse * samples + echo_delay(frame)] - 1) < 0.3F))
        throw std::runtime_error("frame " + std::to_string(frame) + " lacks its echo");
    return latency;
  }

  Domain<2> shape_{pulses, samples};
  Pinned_buffer<Sample> ring_ = record_ring();
  std::array<Slot, depth> slots_;
  Dense<2, Sample> in_{shape_, ring_.data()};
  Dense<2, float> out_{shape_, slots_[0].power.data()};
  Vector<cscalar_f> filter_{samples, 0.F};
  Fftm<cscalar_f, cscalar_f, row, fft_fwd> forward_{shape_, 1};
  Fftm<cscalar_f, cscalar_f, row, fft_inv> inverse_{shape_, 1.F / samples};
};

/// In bytes a second, by plain OpenCL calls that upload one frame again and again.
double pinned_rate(Sample const* frame)
{
  constexpr int uploads = 200;
  Vector<Sample> const target(frame_size);
  clvsip::opencl::Borrowed_buffer<dda::out> const borrowed(target);
  auto const upload = [&](cl_bool waits) {
    if (clEnqueueWriteBuffer(clvsip::opencl::queue(), borrowed.buffer(), waits, 0, frame_bytes,
                             frame, 0, nullptr, nullptr) != CL_SUCCESS)
      throw std::runtime_error("an upload failed");
  };
  upload(CL_TRUE);
  auto const start = Clock::now();
  for (int i = 1; i <= uploads; ++i)
    upload(i == uploads);
  return uploads * frame_bytes / seconds_since(start);
}

long peak_kibibytes()
{
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

length_type parse_frames(std::string_view text)
{
  length_type frames = 0;
  auto const [end, error] = std::from_chars(text.begin(), text.end(), frames);
  if (error != std::errc() || end != text.end() || frames == 0 || frames > 100'000'000)
    throw std::invalid_argument("FRAMES must be a whole number from 1 to 100000000");
  return frames;
}

} // namespace

int main(int argc, char** argv)
try
{
  vsipl const library(argc, argv);
  auto const device = clvsip::chosen_device();
  // `auto` weighs one frame at a time, and cannot know that transfers will overlap.
  clvsip::Scoped_backend const backend(device ? clvsip::Backend::opencl : clvsip::Backend::cpu);
  bool const has_gpu = device && device->type == clvsip::Device_type::gpu;
  std::vector<double> latencies(argc > 1 ? parse_frames(argv[1]) : has_gpu ? 10'000 : 20);
  std::printf("Device:     %s\n", device ? device->name.c_str() : "none, so the CPU backend");
  std::printf("Frames:     %zu of %zu pulses x %zu samples, %zu under way at once\n",
              latencies.size(), pulses, samples, depth);

  Pipeline pipeline;
  std::array<double, 4 * depth> warm_up{};
  pipeline.run(warm_up);
  auto const before = clvsip::stats();
  auto const memory_before = peak_kibibytes();
  auto const start = Clock::now();
  pipeline.run(latencies);
  auto const rate = static_cast<double>(latencies.size() * frame_bytes) / seconds_since(start);
  auto const growth = peak_kibibytes() - memory_before;
  auto const after = clvsip::stats();

  std::ranges::sort(latencies);
  auto const percentile = [&](length_type n) {
    return 1e6 * latencies[(latencies.size() - 1) * n / 100];
  };
  std::printf("Latency:    median %.0f us, 99th percentile %.0f us, worst %.0f us\n",
              percentile(50), percentile(99), percentile(100));
  std::printf("Throughput: %.2f GB/s of samples in, and as much power out\n", rate / 1e9);
  if (device && !device->shares_memory)
  {
    auto const bus = pinned_rate(pipeline.first_frame());
    std::printf("            %.0f%% of the %.2f GB/s of bare uploads\n", 100 * rate / bus,
                bus / 1e9);
  }
  auto const builds = after.program_builds - before.program_builds;
  auto const allocations = after.device_allocations - before.device_allocations;
  std::printf("Meanwhile:  %ju kernel launches, %ju builds, %ju device allocations, %ld KiB more "
              "peak host memory\n",
              std::uintmax_t{after.kernel_launches - before.kernel_launches},
              std::uintmax_t{builds}, std::uintmax_t{allocations}, growth);
  return builds == 0 && allocations == 0 && after.fallbacks == 0 ? 0 : 1;
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "streaming_radar: %s\n", error.what());
  return 1;
}
