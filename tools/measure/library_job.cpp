#include "measure/library_job.hpp"

#include <clvsip/arrays.hpp>
#include <clvsip/image.hpp>
#include <clvsip/linalg.hpp>
#include <clvsip/radar.hpp>
#include <vsip/dda.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

#include <optional>

namespace measure
{
namespace
{

using namespace vsip;

/// A block on one of a problem's arrays.
template <dimension_type D, typename T>
class Input
{
public:
  Input(Domain<D> const& domain, Array array)
    : array_(std::move(array)), block_(domain, array_.as<T>())
  {
    block_.admit();
  }

  Dense<D, T>& block() { return block_; }

  /// Forgets the device's copy.
  void renew()
  {
    block_.release(false);
    block_.admit();
  }

private:
  Array array_;
  Dense<D, T> block_;
};

/// Only the samples leave the device.
template <typename View>
Values sample(View const& view, Positions const& positions)
{
  Vector<Index<View::dim>> indices(positions.size());
  for (index_type i = 0; i != positions.size(); ++i)
    if constexpr (View::dim == 1)
      indices.put(i, Index<1>(positions[i]));
    else if constexpr (View::dim == 2)
      indices.put(i, Index<2>(positions[i] / view.size(1), positions[i] % view.size(1)));
    else
    {
      auto const line = positions[i] / view.size(2);
      indices.put(i,
                  Index<3>(line / view.size(1), line % view.size(1), positions[i] % view.size(2)));
    }
  auto const gathered = gather(view, indices);
  Values values(positions.size());
  for (index_type i = 0; i != values.size(); ++i)
    values[i] = gathered.get(i);
  return values;
}

template <typename View>
void bring_to_host(View const& view)
{
  // On the stack it draws a false warning of an uninitialised member from GCC 12.
  std::ignore = std::make_unique<dda::Data<typename View::block_type, dda::in>>(view.block());
}

/// The CPU backend fuses nothing that touches user memory, so it gets a copy in a block of its own.
template <typename View>
View at_best(View input)
{
  if (clvsip::backend() != clvsip::Backend::cpu)
    return input;
  if constexpr (View::dim == 1)
    return View(input.size()) = input;
  else if constexpr (View::dim == 2)
    return View(input.size(0), input.size(1)) = input;
  else
    return View(input.size(0), input.size(1), input.size(2)) = input;
}

/// Hands out views of a problem's inputs in turn, and makes runs of the statements on them.
class Builder
{
public:
  explicit Builder(Problem const& problem) : problem_(problem) {}

  Work const& work() const { return problem_.work; }
  Domain<2> shape() const { return {work().rows, work().columns}; }
  Domain<3> batch_shape() const { return {work().batch, work().rows, work().columns}; }

  template <typename T = float>
  Vector<T> vector()
  {
    return rewritable(at_best(Vector<T>(next<1, T>(problem_.inputs[used_].bytes / sizeof(T)))));
  }

  template <typename T = float>
  Matrix<T> matrix(Domain<2> const& shape)
  {
    return rewritable(at_best(Matrix<T>(next<2, T>(shape))));
  }

  template <typename T>
  Tensor<T> tensor()
  {
    return rewritable(at_best(Tensor<T>(next<3, T>(batch_shape()))));
  }

  /// `call` writes `output`.
  template <typename View>
  Library_runs runs(View output, auto call) const
  {
    return runs(
        repeated(std::move(call)), [=] { bring_to_host(output); },
        [=](Positions const& positions) { return sample(output, positions); });
  }

  Library_runs runs(Calls calls, std::function<void()> fetch, Reader const& read) const
  {
    // The views in the statements end before the blocks that they are on.
    struct Parts
    {
      std::vector<std::function<void()>> renewals;
      std::vector<std::function<void()>> rewrites;
      Calls calls;
      std::function<void()> fetch;
    };
    auto const parts =
        std::make_shared<Parts>(Parts{renewals_, rewrites_, std::move(calls), std::move(fetch)});
    auto const round_trip = [parts] {
      for (auto const& renew : parts->renewals)
        renew();
      parts->calls(1);
      parts->fetch();
    };
    auto const read_on_host = [read](Positions const& positions) {
      clvsip::Scoped_backend const on_host(clvsip::Backend::cpu);
      return read(positions);
    };
    auto const rewrite_inputs = [parts](clvsip::Backend backend) {
      clvsip::Scoped_backend const scope(backend);
      for (auto const& rewrite : parts->rewrites)
        rewrite();
      clvsip::sync();
    };
    return {{[parts](int count) { parts->calls(count); }, read, clvsip::sync},
            {repeated(round_trip), read_on_host, clvsip::sync},
            rewrite_inputs,
            [parts] { parts->fetch(); }};
  }

private:
  template <typename View>
  View rewritable(View input)
  {
    rewrites_.emplace_back([input]() mutable { input *= 1; });
    return input;
  }

  template <dimension_type D, typename T>
  Dense<D, T>& next(Domain<D> const& domain)
  {
    auto const input = std::make_shared<Input<D, T>>(domain, problem_.inputs[used_++]);
    renewals_.emplace_back([input] { input->renew(); });
    return input->block();
  }

  Problem const& problem_;
  std::size_t used_ = 0;
  std::vector<std::function<void()>> renewals_;
  std::vector<std::function<void()>> rewrites_;
};

Library_runs unary(Builder& in, auto const& statement)
{
  auto const x = in.vector();
  Vector<float> y(x.size());
  return in.runs(y, [=]() mutable { statement(x, y); });
}

Library_runs vector_sum(Builder& in)
{
  auto const a = in.vector();
  auto const b = in.vector();
  Vector<float> y(a.size());
  return in.runs(y, [=]() mutable { y = a + b; });
}

Library_runs clipped_sum(Builder& in)
{
  auto const a = in.vector();
  auto const b = in.vector();
  Vector<float> y(a.size());
  return in.runs(y, [=, limit = 100.F]() mutable { y = min(a + b, ++limit); });
}

template <typename T>
Library_runs multiply_add(Builder& in)
{
  auto const a = in.vector<T>();
  auto const b = in.vector<T>();
  auto const c = in.vector<T>();
  Vector<T> y(a.size());
  return in.runs(y, [=]() mutable { y = a * b + c; });
}

Library_runs transposition(Builder& in)
{
  auto const x = in.matrix(in.shape());
  Matrix<float> y(x.size(1), x.size(0));
  return in.runs(y, [=]() mutable { y = x.transpose(); });
}

template <typename T>
Library_runs product(Builder& in)
{
  auto const a = in.matrix<T>(in.shape());
  auto const b = in.matrix<T>(in.shape());
  Matrix<T> y(a.size(0), b.size(1));
  return in.runs(y, [=]() mutable { y = prod(a, b); });
}

Library_runs beamforming(Builder& in)
{
  auto const x = in.matrix<cscalar_f>(in.shape());
  auto const weights = in.matrix<cscalar_f>({in.work().order, x.size(0)});
  Matrix<cscalar_f> y(weights.size(0), x.size(1));
  return in.runs(y, [=]() mutable { y = prod(weights, x); });
}

Library_runs covariances(Builder& in)
{
  auto const channels = in.work().rows;
  if (in.work().batch == 1)
  {
    auto const x = in.matrix<cscalar_f>(in.shape());
    Matrix<cscalar_f> r(channels, channels);
    return in.runs(r, [=]() mutable { r = prodh(x, x) / static_cast<float>(x.size(1)); });
  }
  auto const x = in.tensor<cscalar_f>();
  Tensor<cscalar_f> const r(x.size(0), channels, channels);
  return in.runs(r, [=] { clvsip::batch_covariance(x, r); });
}

/// `reduce` writes its results, which are on the host at once.
Library_runs reduction(Builder& in, auto const& reduce)
{
  auto const x = in.vector();
  auto const results = std::make_shared<Values>(2);
  return in.runs(
      repeated([=] { reduce(x, *results); }), [] {}, [=](Positions const&) { return *results; });
}

Library_runs histogram(Builder& in)
{
  auto const x = in.vector();
  // The standard adds a bin at each end, for the values outside the range.
  Histogram<const_Vector, float> count(-1, 1, histogram_bins + 2);
  auto const counts = std::make_shared<std::optional<decltype(count(x))>>();
  return in.runs(
      repeated([=]() mutable { counts->emplace(count(x)); }), [=] { bring_to_host(**counts); },
      [=](Positions const& positions) {
        return sample((*counts)->get(Domain<1>(1, 1, histogram_bins)), positions);
      });
}

/// `filter` is shared, because a call may change it.
template <typename T>
Library_runs filtering(Builder& in, Vector<T> x, auto const& filter)
{
  Vector<T> const y(x.size());
  return in.runs(y, [=] { (*filter)(x, y); });
}

template <typename T>
Library_runs fir(Builder& in)
{
  auto const x = in.vector<T>();
  return filtering(in, x,
                   std::make_shared<Fir<T, nonsym, state_no_save>>(in.vector<T>(), x.size()));
}

Library_runs iir(Builder& in)
{
  auto const x = in.vector();
  Domain<1> const all(in.work().order);
  auto const sections = in.matrix({all, 6});
  return filtering(in, x,
                   std::make_shared<Iir<float, state_no_save>>(
                       sections.get(Domain<2>(all, 3)),
                       sections.get(Domain<2>(all, Domain<1>(4, 1, 2))), x.size()));
}

Library_runs convolution(Builder& in)
{
  auto const x = in.matrix(in.shape());
  Matrix<float> const y(x.size(0), x.size(1));
  Convolution<const_Matrix, nonsym, support_same, float> const convolve(
      in.matrix({in.work().order, in.work().order}), in.shape());
  return in.runs(y, [=] { convolve(x, y); });
}

Library_runs heat_step(Builder& in)
{
  auto const u = in.matrix(in.shape());
  Matrix<float> next(u.size(0), u.size(1));
  auto const inner = [&](index_type top, index_type left) {
    return Domain<2>({top, 1, u.size(0) - 2}, {left, 1, u.size(1) - 2});
  };
  return in.runs(next, [=, centre = inner(1, 1), up = inner(0, 1), down = inner(2, 1),
                        left = inner(1, 0), right = inner(1, 2)]() mutable {
    next(centre) =
        u(centre) + float(heat_rate) * (u(up) + u(down) + u(left) + u(right) - 4 * u(centre));
  });
}

Library_runs gaussian(Builder& in)
{
  auto const x = in.matrix(in.shape());
  Matrix<float> y(x.size(0), x.size(1));
  auto const blur =
      clvsip::gaussian_filter(static_cast<double>(in.work().order), clvsip::Border::mirror);
  return in.runs(y, [=]() mutable { y = blur(x); });
}

Library_runs vector_fft(Builder& in)
{
  auto const x = in.vector<cscalar_f>();
  Vector<cscalar_f> const y(x.size());
  Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd, by_reference> const fft(x.size(), 1);
  return in.runs(y, [=] { fft(x, y); });
}

template <typename In, typename Out, int Lines = row,
          typename Transform = Fftm<In, Out, Lines, fft_fwd, by_reference>>
Library_runs matrix_fft(Builder& in)
{
  auto const x = in.matrix<In>(in.shape());
  Transform const fft(in.shape(), 1);
  Matrix<Out> const y(fft.output_size()[0].size(), fft.output_size()[1].size());
  return in.runs(y, [=] { fft(x, y); });
}

Library_runs pulse_compression(Builder& in)
{
  auto const x = in.matrix<cscalar_f>(in.shape());
  auto const h = in.vector<cscalar_f>();
  Matrix<cscalar_f> y(x.size(0), x.size(1));
  Fftm<cscalar_f, cscalar_f, row, fft_fwd, by_reference> const fwd(in.shape(), 1);
  Fftm<cscalar_f, cscalar_f, row, fft_inv, by_reference> const inv(in.shape(), 1.F / h.size());
  return in.runs(y, [=]() mutable {
    fwd(x, y);
    y = vmmul<row>(h, y);
    inv(y);
  });
}

Library_runs cholesky_solve(Builder& in)
{
  auto const a = in.tensor<cscalar_f>();
  auto const b = in.matrix<cscalar_f>({a.size(0), a.size(1)});
  Matrix<cscalar_f> const x(b.size(0), b.size(1));
  return in.runs(x, [=] { clvsip::batch_cholesky_solve(a, b, x); });
}

Library_runs eigensystems(Builder& in)
{
  auto const a = in.tensor<cscalar_f>();
  Matrix<float> const values(a.size(0), a.size(1));
  Tensor<cscalar_f> const vectors(a.size(0), a.size(1), a.size(2));
  return in.runs(values, [=] { clvsip::batch_hermitian_eigen(a, values, vectors); });
}

Library_runs singular_values(Builder& in)
{
  auto const a = in.tensor<cscalar_f>();
  Matrix<float> const values(a.size(0), a.size(1));
  return in.runs(values, [=] { clvsip::batch_singular_values(a, values); });
}

Library_runs inverses(Builder& in)
{
  auto const a = in.tensor<cscalar_f>();
  Tensor<cscalar_f> const x(a.size(0), a.size(1), a.size(2));
  return in.runs(x, [=] { clvsip::batch_inverse(a, x); });
}

Library_runs row_sort(Builder& in)
{
  auto const x = in.matrix(in.shape());
  Matrix<float> const y(x.size(0), x.size(1));
  return in.runs(y, [=] { clvsip::sort(x, y); });
}

Library_runs radar_chain(Builder& in)
{
  auto const frame = in.tensor<cscalar_f>();
  auto const size = in.batch_shape();
  clvsip::Pulse_compression<float> const compress(size, in.vector<cscalar_f>(),
                                                  clvsip::Correlation_ends::circular);
  clvsip::Doppler_filter<float> const doppler(size, in.vector());
  auto const cfar = std::make_shared<clvsip::Cfar_detector>(
      size, clvsip::Cfar_options{.guard = cfar_guard[1],
                                 .train = cfar_reach[1] - cfar_guard[1],
                                 .threshold_db = 10 * std::log10(cfar_factor),
                                 .doppler_guard = cfar_guard[0],
                                 .doppler_train = cfar_reach[0] - cfar_guard[0]});
  Tensor<float> power(frame.size(0), frame.size(1), frame.size(2));
  Tensor<bool> const mask(frame.size(0), frame.size(1), frame.size(2));
  return in.runs(mask, [=]() mutable {
    power = magsq(doppler(compress(frame)));
    (*cfar)(power, mask);
  });
}

} // namespace

Library_runs library_runs(Problem const& problem)
{
  using Fft_2d = Fft<const_Matrix, cscalar_f, cscalar_f, fft_fwd, by_reference>;
  Builder in(problem);
  switch (problem.work.operation)
  {
  case Operation::copy: return unary(in, [](auto const& x, auto& y) { y = x; });
  case Operation::add: return vector_sum(in);
  case Operation::clipped_add: return clipped_sum(in);
  case Operation::multiply_add: return multiply_add<float>(in);
  case Operation::complex_multiply_add: return multiply_add<cscalar_f>(in);
  case Operation::sine: return unary(in, [](auto const& x, auto& y) { y = sin(x); });
  case Operation::exponential: return unary(in, [](auto const& x, auto& y) { y = exp(x); });
  case Operation::logarithm: return unary(in, [](auto const& x, auto& y) { y = log(x + 2.F); });
  case Operation::transpose: return transposition(in);
  case Operation::product: return product<float>(in);
  case Operation::complex_product: return product<cscalar_f>(in);
  case Operation::beams: return beamforming(in);
  case Operation::covariance: return covariances(in);
  case Operation::sum:
    return reduction(in, [](auto const& x, Values& results) { results[0] = sumval(x); });
  case Operation::sum_of_squares:
    return reduction(in, [](auto const& x, Values& results) { results[0] = sumsqval(x); });
  case Operation::maxval:
    return reduction(in, [](auto const& x, Values& results) {
      Index<1> index;
      results[0] = maxval(x, index);
      results[1] = static_cast<double>(index[0]);
    });
  case Operation::cumsum: return unary(in, [](auto const& x, auto& y) { cumsum(x, y); });
  case Operation::histogram:
  case Operation::one_bin_histogram: return histogram(in);
  case Operation::fir: return fir<float>(in);
  case Operation::complex_fir: return fir<cscalar_f>(in);
  case Operation::iir: return iir(in);
  case Operation::convolution:
  case Operation::separable_convolution: return convolution(in);
  case Operation::fft:
    return problem.work.rows == 1 ? vector_fft(in) : matrix_fft<cscalar_f, cscalar_f>(in);
  case Operation::double_fft: return matrix_fft<Value, Value>(in);
  case Operation::real_fft: return matrix_fft<float, cscalar_f>(in);
  case Operation::column_fft: return matrix_fft<cscalar_f, cscalar_f, col>(in);
  case Operation::fft_2d: return matrix_fft<cscalar_f, cscalar_f, row, Fft_2d>(in);
  case Operation::pulse_compression: return pulse_compression(in);
  case Operation::cholesky_solve: return cholesky_solve(in);
  case Operation::hermitian_eigen: return eigensystems(in);
  case Operation::singular_values: return singular_values(in);
  case Operation::inverse: return inverses(in);
  case Operation::sort: return row_sort(in);
  case Operation::radar_chain: return radar_chain(in);
  case Operation::heat_step: return heat_step(in);
  case Operation::gaussian: return gaussian(in);
  }
  throw std::logic_error("no such operation");
}

Job library_job(Problem const& problem, int sets, Run Library_runs::* mode)
{
  bool const on_device = clvsip::backend() == clvsip::Backend::opencl;
  auto job = rotating(sets, [&] {
    // Uploads read the inputs where they are, and so does a device that shares the host's memory.
    auto own = problem;
    if (on_device && sets != 1)
      for (auto& input : own.inputs)
        input = aligned_copy(input);
    return library_runs(own).*mode;
  });
  if (on_device)
    job.batch = [batch = job.batch](int calls) {
      auto const before = clvsip::stats();
      auto const seconds = batch(calls);
      auto const after = clvsip::stats();
      if (after.fallbacks != before.fallbacks ||
          std::cmp_less(after.kernel_launches - before.kernel_launches, calls))
        throw Fallback();
      return seconds;
    };
  return job;
}

void start_device()
{
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  Vector<int> values(256, 0);
  values += 1;
  clvsip::sync();
}

} // namespace measure
