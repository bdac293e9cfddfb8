// Reduces a line of any kind and length to smooth complex transforms.

#include "cpu/fft/line_transform.hpp"

#include "cpu/fft/plan_cache.hpp"
#include "cpu/fft/roots.hpp"
#include "cpu/fft/smooth_transform.hpp"
#include "cpu/fft/stockham.hpp"
#include "ir/numerics/chirp.hpp"

namespace vsip::impl::cpu
{
namespace
{

using Kind = primitive::Fft::Kind;

/// The complex transform in the direction of a real one.
std::shared_ptr<Line_transform const> complex_transform(primitive::Fft fft, std::int64_t length)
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
    : Line_transform(fft.length * sizeof(C)), smooth_(Smooth_transform<R>::of(fft.length)),
      is_inverse_(fft.is_inverse())
  {
    scratch_bytes_ = smooth_->scratch_bytes();
  }

private:
  void run_batch(Lines from, Lines to, std::int64_t count, double scale,
                 Workspace const& workspace) const override
  {
    auto const transform =
        is_inverse_ ? &Smooth_transform<R>::inverse : &Smooth_transform<R>::forward;
    for (std::int64_t line = 0; line != count; ++line)
      (smooth_.get()->*transform)(from.at<C>(line), to.at<C>(line), static_cast<R>(scale),
                                  workspace);
  }

  std::shared_ptr<Smooth_transform<R> const> smooth_;
  bool is_inverse_;
};

/// See ir/numerics/chirp.hpp. The inverse has the conjugate tables.
template <typename R>
class Bluestein final : public Line_transform
{
  using C = complex<R>;

public:
  explicit Bluestein(primitive::Fft const& fft)
    : Line_transform(padded_length(fft.length) * sizeof(C)), length_(fft.length),
      padded_(padded_length(fft.length)), smooth_(Smooth_transform<R>::of(padded_)),
      chirp_(table(fft, chirp(length_))), response_(table(fft, chirp_spectrum(length_, padded_)))
  {
    scratch_bytes_ = batch_bytes() + smooth_->scratch_bytes();
    table_bytes_ = (length_ + padded_) * sizeof(C);
  }

private:
  void run_batch(Lines from, Lines to, std::int64_t count, double scale,
                 Workspace const& workspace) const override
  {
    Lines const padded = batch_in(workspace);
    for (std::int64_t line = 0; line != count; ++line)
    {
      kernels_.multiply(padded.at<C>(line), from.at<C>(line), chirp_.as<C>(), length_, 1);
      std::fill_n(padded.at<R>(line) + 2 * length_, 2 * (padded_ - length_), R());
    }
    for (std::int64_t line = 0; line != count; ++line)
      smooth_->filter(padded.at<C>(line), response_.as<C>(), padded.at<C>(line), 1,
                      workspace.after(batch_bytes()));
    for (std::int64_t line = 0; line != count; ++line)
      kernels_.multiply(to.at<C>(line), padded.at<C>(line), chirp_.as<C>(), length_,
                        static_cast<R>(scale));
  }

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

  Fft_kernels<R> const& kernels_ = Fft_kernels<R>::get();
  std::int64_t length_;
  std::int64_t padded_;
  std::shared_ptr<Smooth_transform<R> const> smooth_;
  Aligned_buffer chirp_;
  Aligned_buffer response_;
};

/// A real line of even length, as a complex one of half that length.
template <typename R>
class Paired_reals final : public Line_transform
{
  using C = complex<R>;

public:
  explicit Paired_reals(primitive::Fft const& fft)
    : Line_transform(fft.length * sizeof(R)), half_(fft.length / 2), is_inverse_(fft.is_inverse()),
      kernels_(Fft_kernels<R>::get(half_ - 1)), pairs_(complex_transform(fft, half_))
  {
    scratch_bytes_ = batch_bytes() + pairs_->scratch_bytes();
    Roots<R> const root(fft.length);
    for (std::int64_t k = 0; k != half_ / 2 + kernels_.lanes; ++k)
    {
      auto const twiddle = multiply(C(0, -1), root(k));
      twiddles_.push_back(is_inverse_ ? conj(twiddle) : twiddle);
    }
    table_bytes_ = twiddles_.capacity() * sizeof(C);
  }

private:
  void run_batch(Lines from, Lines to, std::int64_t count, double scale,
                 Workspace const& workspace) const override
  {
    auto const tangled = batch_in(workspace);
    auto const rest = workspace.after(batch_bytes());
    typename Fft_kernels<R>::Tangle const tangle{half_, twiddles_.data(), is_inverse_};
    if (is_inverse_)
    {
      kernels_.untangle(tangle, from, tangled, count, 1);
      pairs_->run(tangled, to, count, scale, rest);
    }
    else
    {
      pairs_->run(from, tangled, count, 1, rest);
      kernels_.untangle(tangle, tangled, to, count, static_cast<R>(scale));
    }
  }

  std::int64_t half_;
  bool is_inverse_;
  Fft_kernels<R> const& kernels_;
  std::shared_ptr<Line_transform const> pairs_;
  std::vector<C> twiddles_;
};

/// Any other real line, as a complex one of the same length.
template <typename R>
class Widened_reals final : public Line_transform
{
  using C = complex<R>;

public:
  explicit Widened_reals(primitive::Fft const& fft)
    : Line_transform(fft.length * sizeof(C)), fft_(fft), whole_(complex_transform(fft, fft.length))
  {
    scratch_bytes_ = batch_bytes() + whole_->scratch_bytes();
  }

private:
  void run_batch(Lines from, Lines to, std::int64_t count, double scale,
                 Workspace const& workspace) const override
  {
    Lines const whole = batch_in(workspace);
    for (std::int64_t line = 0; line != count; ++line)
      widen(from.at(line), whole.at<C>(line));
    whole_->run(whole, whole, count, scale, workspace.after(batch_bytes()));
    for (std::int64_t line = 0; line != count; ++line)
      narrow(whole.at<C>(line), to.at(line));
  }

  /// Each bin stands for its mirror image too, since only the real parts of the result count.
  void widen(void const* input, C* line) const
  {
    auto const n = fft_.length;
    if (!fft_.is_inverse())
      return void(std::copy_n(static_cast<R const*>(input), n, line));
    auto const* const bins = static_cast<C const*>(input);
    std::transform(bins, bins + n / 2 + 1, line, [](C bin) { return bin + bin; });
    std::fill_n(reinterpret_cast<R*>(line + n / 2 + 1), (n - 1) / 2 * 2, R());
    line[0] = bins[0].real();
    if (n % 2 == 0)
      line[n / 2] = bins[n / 2].real();
  }

  void narrow(C const* line, void* output) const
  {
    if (fft_.is_inverse())
      std::transform(line, line + fft_.length, static_cast<R*>(output),
                     [](C value) { return value.real(); });
    else
    {
      std::copy_n(line, fft_.length / 2 + 1, static_cast<C*>(output));
      static_cast<C*>(output)->imag(0);
    }
  }

  primitive::Fft fft_;
  std::shared_ptr<Line_transform const> whole_;
};

template <typename R>
std::unique_ptr<Line_transform> plan(primitive::Fft const& fft)
{
  if (fft.is_real() && fft.length % 2 == 0 && fft.length > 4)
    return std::make_unique<Paired_reals<R>>(fft);
  if (fft.is_real())
    return std::make_unique<Widened_reals<R>>(fft);
  // A band stays in the cache and is shared among threads, but costs more to set going.
  constexpr std::int64_t shortest_band = 256;
  if (Smooth_transform<R>::takes(fft.length) &&
      (fft.length % 8 == 0 ? fft.length >= shortest_band : fft.length > small_transform))
    return std::make_unique<Smooth_line<R>>(fft);
  if (Stockham<R>::takes(fft.length))
    return std::make_unique<Stockham<R>>(fft);
  return std::make_unique<Bluestein<R>>(fft);
}

} // namespace

std::shared_ptr<Line_transform const> line_transform(primitive::Fft const& fft)
{
  return cached_plan<Line_transform>({Plan_key::Family::line, fft.type, fft.length, fft.kind}, [&] {
    return is_double(fft.type) ? plan<double>(fft) : plan<float>(fft);
  });
}

} // namespace vsip::impl::cpu
