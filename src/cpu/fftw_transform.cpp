// Line_transform on FFTW.

#include "core/types.hpp"
#include "cpu/line_transform.hpp"

#include <fftw3.h>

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
  using Kind = Fft_core::Kind;

public:
  explicit Fftw_transform(Fft_core const& fft) : kind_(fft.kind)
  {
    // Estimated plans take no time, touch no data and are the same in every run.
    unsigned const flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
    fftw_iodim64 const line{fft.length, 1, 1};
    Aligned_buffer const input(fft.length * size_of(fft.type));
    Aligned_buffer const output(fft.length * size_of(fft.type));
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

  void run(std::byte* input, std::byte* output) const override
  {
    if (kind_ == Kind::real_forward)
      Fftw::run_real_forward(plan_, real(input), cplx(output));
    else if (kind_ == Kind::real_inverse)
      Fftw::run_real_inverse(plan_, cplx(input), real(output));
    else
      Fftw::run_complex(plan_, cplx(input), cplx(output));
  }

private:
  static auto* real(std::byte* line) { return reinterpret_cast<typename Fftw::Real*>(line); }
  static auto* cplx(std::byte* line) { return reinterpret_cast<typename Fftw::Cplx*>(line); }

  Kind kind_;
  typename Fftw::Plan plan_;
};

} // namespace

std::unique_ptr<Line_transform> fftw_transform(Fft_core const& fft)
{
  // Our lock does not cover the application's own planning.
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
