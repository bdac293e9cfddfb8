// Line_transform on Eigen's FFT, for a build without FFTW.
//
// It computes in double, because Eigen's float twiddles are too coarse for the numerical contract.

#include "core/chirp.hpp"
#include "core/types.hpp"
#include "cpu/line_transform.hpp"

#include <unsupported/Eigen/FFT>

#include <algorithm>
#include <list>
#include <mutex>

namespace vsip::impl::cpu
{
namespace
{

using Value = complex<double>;
using Values = std::vector<Value>;

/// Eigen spends p operations a value on a prime factor p, which above this Bluestein beats.
constexpr int largest_direct_factor = 31;

/// What one call needs for itself. Eigen's object holds scratch memory as well as its plans.
struct Workspace
{
  Eigen::FFT<double> fft;
  Values line;
  Values transformed;

  void transform(std::int64_t length)
  {
    line.resize(length);
    // Eigen cannot take a length of 1.
    if (length == 1)
      return;
    fft.fwd(transformed, line);
    line.swap(transformed);
  }
};

template <typename R>
class Eigen_transform final : public Line_transform
{
  using Kind = Fft_core::Kind;

public:
  explicit Eigen_transform(Fft_core const& fft) : fft_(fft)
  {
    auto const padded = power_of_two_above(2 * fft.length);
    bool const by_bluestein = has_factor_above(fft.length, largest_direct_factor);
    if ((by_bluestein ? padded : fft.length) > std::numeric_limits<int>::max())
      throw computation_error("clVSIP: without FFTW, the CPU cannot transform a length of " +
                              std::to_string(fft.length));
    if (!by_bluestein)
      return;
    chirp_ = chirp(fft.length);
    chirp_spectrum_ = chirp_spectrum(fft.length, padded);
  }

  void run(std::byte* input, std::byte* output) const override
  {
    auto borrowed = borrow();
    auto& work = borrowed.front();
    read(input, work.line);
    if (chirp_.empty())
      work.transform(fft_.length);
    else
      transform_by_bluestein(work);
    write(work.line, output);

    std::scoped_lock const lock(mutex_);
    idle_.splice(idle_.begin(), borrowed);
  }

private:
  std::list<Workspace> borrow() const
  {
    std::scoped_lock const lock(mutex_);
    if (idle_.empty())
      return std::list<Workspace>(1);
    std::list<Workspace> borrowed;
    borrowed.splice(borrowed.begin(), idle_, idle_.begin());
    return borrowed;
  }

  /// The inverse is the conjugate of the forward transform of the conjugate.
  Value oriented(Value value) const { return fft_.is_inverse() ? conj(value) : value; }

  void read(std::byte const* input, Values& line) const
  {
    auto const n = fft_.length;
    auto const* const values = reinterpret_cast<complex<R> const*>(input);
    line.resize(n);
    if (fft_.kind == Kind::real_forward)
      std::copy_n(reinterpret_cast<R const*>(input), n, line.begin());
    else if (fft_.kind != Kind::real_inverse)
      std::transform(values, values + n, line.begin(),
                     [&](Value value) { return oriented(value); });
    else
      for (std::int64_t k = 0; 2 * k <= n; ++k)
      {
        Value const bin = 2 * k % n == 0 ? values[k].real() : values[k];
        line[k] = conj(bin);
        line[(n - k) % n] = bin;
      }
  }

  void write(Values const& line, std::byte* output) const
  {
    auto const count = fft_.kind == Kind::real_forward ? fft_.length / 2 + 1 : fft_.length;
    for (std::int64_t i = 0; i != count; ++i)
      if (fft_.kind == Kind::real_inverse)
        reinterpret_cast<R*>(output)[i] = static_cast<R>(line[i].real());
      else
        reinterpret_cast<complex<R>*>(output)[i] = complex<R>(oriented(line[i]));
  }

  void transform_by_bluestein(Workspace& work) const
  {
    auto const padded = std::ssize(chirp_spectrum_);
    std::ranges::transform(chirp_, work.line, work.line.begin(), std::multiplies());
    work.transform(padded);
    std::ranges::transform(chirp_spectrum_, work.line, work.line.begin(),
                           [](Value a, Value b) { return conj(a * b); });
    work.transform(padded);
    std::ranges::transform(chirp_, work.line, work.line.begin(),
                           [](Value a, Value b) { return a * conj(b); });
  }

  Fft_core fft_;
  /// Empty unless the length has a large prime factor.
  Values chirp_;
  Values chirp_spectrum_;

  mutable std::mutex mutex_;
  mutable std::list<Workspace> idle_;
};

} // namespace

std::unique_ptr<Line_transform> eigen_transform(Fft_core const& fft)
{
  if (is_double(fft.type))
    return std::make_unique<Eigen_transform<double>>(fft);
  return std::make_unique<Eigen_transform<float>>(fft);
}

} // namespace vsip::impl::cpu
