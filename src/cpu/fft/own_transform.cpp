// Reduces a line of any kind and length to smooth complex transforms.

#include "cpu/fft/roots.hpp"
#include "cpu/fft/smooth_transform.hpp"
#include "ir/numerics/chirp.hpp"

namespace vsip::impl::cpu
{
namespace
{

using Kind = primitive::Fft::Kind;

template <typename R>
std::int64_t room_for(std::int64_t complex_values)
{
  return Aligned_buffer::round_up(complex_values * sizeof(complex<R>));
}

/// The complex transform in the direction of a real one.
Line_transform const& complex_transform(primitive::Fft fft, std::int64_t length)
{
  fft.kind = fft.is_inverse() ? Kind::inverse : Kind::forward;
  fft.length = length;
  return line_transform(fft);
}

template <typename R>
class Smooth_line final : public Line_transform
{
  using C = complex<R>;

public:
  explicit Smooth_line(primitive::Fft const& fft)
    : smooth_(Smooth_transform<R>::of(fft.length)), is_inverse_(fft.is_inverse())
  {
    scratch_bytes_ = smooth_.scratch_bytes();
  }

  void run(void const* input, void* output, double scale, Workspace workspace) const override
  {
    auto const* const from = static_cast<C const*>(input);
    if (is_inverse_)
      smooth_.inverse(from, static_cast<C*>(output), static_cast<R>(scale), workspace);
    else
      smooth_.forward(from, static_cast<C*>(output), static_cast<R>(scale), workspace);
  }

private:
  Smooth_transform<R> const& smooth_;
  bool is_inverse_;
};

/// A smooth line that has no edge: it is the only column of a band.
template <typename R>
class Lone_column final : public Line_transform
{
  using C = complex<R>;

public:
  explicit Lone_column(primitive::Fft const& fft) : fft_(fft), column_(fft.length)
  {
    scratch_bytes_ = room_for<R>(fft.length * width_);
  }

  void run(void const* input, void* output, double scale, Workspace workspace) const override
  {
    auto const* const from = static_cast<C const*>(input);
    auto* const to = static_cast<C*>(output);
    auto* const band = reinterpret_cast<C*>(workspace.scratch);
    if (fft_.is_inverse())
    {
      column_.inverse({band, width_, 1}, from, 1);
      for (std::int64_t i = 0; i != fft_.length; ++i)
        to[i] = band[i * width_] * static_cast<R>(scale);
    }
    else
    {
      for (std::int64_t i = 0; i != fft_.length; ++i)
        std::fill_n(band + i * width_, width_, from[i]);
      column_.forward({band, width_, 1}, to, 1, static_cast<R>(scale));
    }
  }

private:
  primitive::Fft fft_;
  Band_transform<R> column_;
  std::int64_t width_ = Fft_kernels<R>::get().lanes;
};

/// See ir/numerics/chirp.hpp. The inverse has the conjugate tables.
template <typename R>
class Bluestein final : public Line_transform
{
  using C = complex<R>;

public:
  explicit Bluestein(primitive::Fft const& fft)
    : length_(fft.length), padded_(padded_length(fft.length)),
      smooth_(Smooth_transform<R>::of(padded_)), chirp_(table(fft, chirp(length_))),
      response_(table(fft, chirp_spectrum(length_, padded_)))
  {
    scratch_bytes_ = room_for<R>(padded_) + smooth_.scratch_bytes();
  }

  void run(void const* input, void* output, double scale, Workspace workspace) const override
  {
    auto const multiply = Fft_kernels<R>::get().multiply;
    auto* const line = reinterpret_cast<C*>(workspace.scratch);
    multiply(line, static_cast<C const*>(input), chirp_.as<C>(), length_, 1);
    std::fill(workspace.scratch + length_ * sizeof(C), workspace.scratch + padded_ * sizeof(C),
              std::byte());
    smooth_.filter(line, response_.as<C>(), line, 1, workspace.after(room_for<R>(padded_)));
    multiply(static_cast<C*>(output), line, chirp_.as<C>(), length_, static_cast<R>(scale));
  }

private:
  static std::int64_t padded_length(std::int64_t length)
  {
    auto const least = 2 * length - 1;
    auto best = std::numeric_limits<std::int64_t>::max();
    for (std::int64_t const odd : {1, 3, 5, 7})
      best = std::min(best,
                      odd * std::max<std::int64_t>(16, power_of_two_above(ceil_div(least, odd))));
    return best;
  }

  static Aligned_buffer table(primitive::Fft const& fft, std::vector<complex<double>> const& values)
  {
    Aligned_buffer table(values.size() * sizeof(C));
    std::ranges::transform(values, table.as<C>(), [&](complex<double> value) {
      return C(fft.is_inverse() ? conj(value) : value);
    });
    return table;
  }

  std::int64_t length_;
  std::int64_t padded_;
  Smooth_transform<R> const& smooth_;
  Aligned_buffer chirp_;
  Aligned_buffer response_;
};

/// A real line of even length, as a complex one of half that length.
template <typename R>
class Paired_reals final : public Line_transform
{
  using C = complex<R>;

public:
  static bool takes(std::int64_t length)
  {
    return length % 2 == 0 && length >= 4 * Fft_kernels<R>::get().lanes;
  }

  explicit Paired_reals(primitive::Fft const& fft)
    : half_(fft.length / 2), is_inverse_(fft.is_inverse()), pairs_(complex_transform(fft, half_))
  {
    scratch_bytes_ = room_for<R>(half_) + pairs_.scratch_bytes();
    Roots<R> const root(fft.length);
    for (std::int64_t k = 0; k != half_ / 2 + kernels_.lanes; ++k)
    {
      auto const twiddle = multiply(C(0, -1), root(k));
      twiddles_.push_back(is_inverse_ ? conj(twiddle) : twiddle);
    }
  }

  void run(void const* input, void* output, double scale, Workspace workspace) const override
  {
    auto* const tangled = reinterpret_cast<C*>(workspace.scratch);
    auto const rest = workspace.after(room_for<R>(half_));
    if (is_inverse_)
    {
      auto const* const bins = static_cast<C const*>(input);
      tangled[0] = {bins[0].real() + bins[half_].real(), bins[0].real() - bins[half_].real()};
      kernels_.untangle(tangled, bins, twiddles_.data(), half_, 1);
      pairs_.run(tangled, output, scale, rest);
    }
    else
    {
      auto* const bins = static_cast<C*>(output);
      auto const factor = static_cast<R>(scale);
      pairs_.run(input, tangled, 1, rest);
      bins[0] = C(tangled[0].real() + tangled[0].imag()) * factor;
      kernels_.untangle(bins, tangled, twiddles_.data(), half_, factor / 2);
      bins[half_] = C(tangled[0].real() - tangled[0].imag()) * factor;
    }
  }

private:
  Fft_kernels<R> const& kernels_ = Fft_kernels<R>::get();
  std::int64_t half_;
  bool is_inverse_;
  Line_transform const& pairs_;
  std::vector<C> twiddles_;
};

/// Any other real line, as a complex one of the same length.
template <typename R>
class Widened_reals final : public Line_transform
{
  using C = complex<R>;

public:
  explicit Widened_reals(primitive::Fft const& fft)
    : fft_(fft), whole_(complex_transform(fft, fft.length))
  {
    scratch_bytes_ = room_for<R>(fft.length) + whole_.scratch_bytes();
  }

  void run(void const* input, void* output, double scale, Workspace workspace) const override
  {
    auto const n = fft_.length;
    auto* const line = reinterpret_cast<C*>(workspace.scratch);
    if (fft_.is_inverse())
    {
      auto const* const bins = static_cast<C const*>(input);
      line[n / 2] = bins[n / 2].real();
      line[0] = bins[0].real();
      for (std::int64_t k = 1; 2 * k < n; ++k)
      {
        line[k] = bins[k];
        line[n - k] = conj(bins[k]);
      }
    }
    else
      std::copy_n(static_cast<R const*>(input), n, line);

    whole_.run(line, line, scale, workspace.after(room_for<R>(n)));

    if (fft_.is_inverse())
      std::transform(line, line + n, static_cast<R*>(output), [](C value) { return value.real(); });
    else
    {
      line[0].imag(0);
      std::copy_n(line, n / 2 + 1, static_cast<C*>(output));
    }
  }

private:
  primitive::Fft fft_;
  Line_transform const& whole_;
};

template <typename R>
std::unique_ptr<Line_transform> plan(primitive::Fft const& fft)
{
  if (fft.is_real() && Paired_reals<R>::takes(fft.length))
    return std::make_unique<Paired_reals<R>>(fft);
  if (fft.is_real())
    return std::make_unique<Widened_reals<R>>(fft);
  if (Smooth_transform<R>::takes(fft.length))
    return std::make_unique<Smooth_line<R>>(fft);
  if (is_smooth(fft.length))
    return std::make_unique<Lone_column<R>>(fft);
  return std::make_unique<Bluestein<R>>(fft);
}

} // namespace

std::unique_ptr<Line_transform> own_transform(primitive::Fft const& fft)
{
  return is_double(fft.type) ? plan<double>(fft) : plan<float>(fft);
}

} // namespace vsip::impl::cpu
