// Line_transform on FFTW. Its plans are estimated: timing them takes up to seconds, and the limit
// on that time is one for the whole process, the application's own plans included.

#include "cpu/fft/smooth_transform.hpp"
#include "cpu/simd.hpp"
#include "support/aligned_buffer.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cstring>

namespace vsip::impl::cpu
{
namespace
{

#define VSIP_IMPL_FFTW(Name, Real_type, prefix)                                                    \
  struct Name                                                                                      \
  {                                                                                                \
    using Real = Real_type;                                                                        \
    using Cplx = prefix##_complex;                                                                 \
    using Plan = prefix##_plan;                                                                    \
    static constexpr auto plan_complex = prefix##_plan_guru64_dft;                                 \
    static constexpr auto plan_real_forward = prefix##_plan_guru64_dft_r2c;                        \
    static constexpr auto plan_real_inverse = prefix##_plan_guru64_dft_c2r;                        \
    static constexpr auto destroy = prefix##_destroy_plan;                                         \
    static constexpr auto alignment_of = prefix##_alignment_of;                                    \
    static constexpr auto run_complex = prefix##_execute_dft;                                      \
    static constexpr auto run_real_forward = prefix##_execute_dft_r2c;                             \
    static constexpr auto run_real_inverse = prefix##_execute_dft_c2r;                             \
  }
VSIP_IMPL_FFTW(Single, float, fftwf);
VSIP_IMPL_FFTW(Double, double, fftw);
#undef VSIP_IMPL_FFTW

template <typename Fftw>
class Fftw_transform final : public Line_transform
{
  using Kind = primitive::Fft::Kind;

public:
  explicit Fftw_transform(primitive::Fft const& fft)
    : kind_(fft.kind), input_reals_(reals_of(fft, !fft.is_inverse())),
      output_reals_(reals_of(fft, fft.is_inverse())),
      room_(Aligned_buffer::round_up(fft.length * size_of(fft.type)))
  {
    scratch_bytes_ = 2 * room_;
    unsigned const flags = FFTW_ESTIMATE | FFTW_PRESERVE_INPUT;
    fftw_iodim64 const line{fft.length, 1, 1};
    Aligned_buffer const input(room_);
    Aligned_buffer const output(room_);
    auto* const in = input.data();
    auto* const out = output.data();
    if (kind_ == Kind::real_forward)
      plan_ = Fftw::plan_real_forward(1, &line, 0, nullptr, real(in), cplx(out), flags);
    else if (kind_ == Kind::real_inverse)
      plan_ = Fftw::plan_real_inverse(1, &line, 0, nullptr, cplx(in), real(out), flags);
    else
      plan_ = Fftw::plan_complex(1, &line, 0, nullptr, cplx(in), cplx(out),
                                 fft.is_inverse() ? FFTW_BACKWARD : FFTW_FORWARD, flags);
    if (!plan_)
      throw computation_error("clVSIP: FFTW cannot plan a length of " + std::to_string(fft.length));
  }

  ~Fftw_transform() override { Fftw::destroy(plan_); }
  Fftw_transform(Fftw_transform const&) = delete;
  Fftw_transform& operator=(Fftw_transform const&) = delete;

  /// The plan needs lines that are aligned and apart, so others go through the scratch memory.
  void run(void const* input, void* output, double scale, Workspace workspace) const override
  {
    auto* from = static_cast<std::byte*>(const_cast<void*>(input));
    auto* const to = static_cast<std::byte*>(output);
    if (!is_aligned(from))
      from = static_cast<std::byte*>(
          std::memcpy(workspace.scratch, from, input_reals_ * sizeof(Real)));
    bool const are_apart = !std::less()(from, to + output_reals_ * sizeof(Real)) ||
                           !std::less()(to, from + input_reals_ * sizeof(Real));
    auto* const result = is_aligned(to) && are_apart ? to : workspace.scratch + room_;
    execute(from, result);
    if (result != to || scale != 1)
      std::transform(real(result), real(result) + output_reals_, real(to),
                     [factor = static_cast<Real>(scale)](Real value) { return value * factor; });
  }

private:
  using Real = typename Fftw::Real;

  static std::int64_t reals_of(primitive::Fft const& fft, bool is_signal)
  {
    if (!fft.is_real())
      return 2 * fft.length;
    return is_signal ? fft.length : 2 * (fft.length / 2 + 1);
  }

  static bool is_aligned(std::byte* line) { return Fftw::alignment_of(real(line)) == 0; }

  void execute(std::byte* input, std::byte* output) const
  {
    if (kind_ == Kind::real_forward)
      Fftw::run_real_forward(plan_, real(input), cplx(output));
    else if (kind_ == Kind::real_inverse)
      Fftw::run_real_inverse(plan_, cplx(input), real(output));
    else
      Fftw::run_complex(plan_, cplx(input), cplx(output));
  }

  static auto* real(std::byte* line) { return reinterpret_cast<Real*>(line); }
  static auto* cplx(std::byte* line) { return reinterpret_cast<typename Fftw::Cplx*>(line); }

  Kind kind_;
  std::int64_t input_reals_;
  std::int64_t output_reals_;
  std::int64_t room_;
  typename Fftw::Plan plan_;
};

} // namespace

bool suits_fftw(primitive::Fft const& fft)
{
  // Our own transform gains by wide vectors, which a line must split into enough columns to fill.
  constexpr std::int64_t longest_codelet = 64;
  return simd() == Simd::portable || fft.length <= longest_codelet ||
         (is_smooth(fft.length) && !Smooth_transform<float>::takes(fft.length));
}

std::unique_ptr<Line_transform> fftw_transform(primitive::Fft const& fft)
{
  // Other threads may be planning, the application's too.
  [[maybe_unused]] static bool const is_safe = [] {
    fftwf_make_planner_thread_safe();
    fftw_make_planner_thread_safe();
    return true;
  }();
  if (is_double(fft.type))
    return std::make_unique<Fftw_transform<Double>>(fft);
  return std::make_unique<Fftw_transform<Single>>(fft);
}

} // namespace vsip::impl::cpu
