// The problems of adaptive beamforming: thin products, and batches of small matrices.

#include "measure/plain.hpp"

#include <utility>

namespace measure::plain
{
namespace
{

/// Both triangles are given.
Array random_hermitian(Work const& work, double added_to_diagonal)
{
  auto const n = work.rows;
  auto const noise = wide<Complex>(random<Complex>(0, work.size()));
  return tabulate<Complex>(work.size(), [&](size_t at) {
    auto const i = at / n % n;
    auto const j = at % n;
    return i == j  ? noise(at).real() + added_to_diagonal
           : i > j ? noise(at)
                   : conj(noise(at - at % (n * n) + j * n + i));
  });
}

/// The diagonal keeps the condition number near 3.
Array random_positive_definite(Work const& work)
{
  return random_hermitian(work, 3 * std::sqrt(work.rows));
}

/// Solves one system of a batch, whose right side is b(0) to b(n - 1), by elimination with no
/// pivoting.
Values eliminate(Array const& matrices, size_t matrix, size_t n, auto const& b)
{
  Values rows;
  for (size_t i = 0; i != n; ++i)
    for (size_t j = 0; j <= n; ++j)
      rows.push_back(j < n ? Value(matrices.as<Complex>()[(matrix * n + i) * n + j]) : b(i));
  auto const at = [&](size_t i, size_t j) -> Value& { return rows[i * (n + 1) + j]; };
  for (size_t k = 0; k != n; ++k)
    for (size_t i = 0; i != n; ++i)
    {
      auto const factor = i == k ? 0 : at(i, k) / at(k, k);
      for (auto j = k; j <= n; ++j)
        at(i, j) -= factor * at(k, j);
    }
  Values x(n);
  for (size_t i = 0; i != n; ++i)
    x[i] = at(i, n) / at(i, i);
  return x;
}

/// Of a Hermitian matrix, in no order, by Jacobi's rotations.
std::vector<double> eigenvalues(Values a, size_t n)
{
  constexpr int sweeps = 12;
  constexpr double negligible = 1e-14;
  auto const at = [&](size_t i, size_t j) -> Value& { return a[i * n + j]; };
  auto const rotate = [](Value& x, Value& y, double cosine, Value sine) {
    auto const old_x = std::exchange(x, cosine * x - conj(sine) * y);
    y = sine * old_x + cosine * y;
  };
  for (size_t step = 0; step != sweeps * n * n; ++step)
  {
    auto const p = step / n % n;
    auto const q = step % n;
    if (p >= q || abs(at(p, q)) < negligible)
      continue;
    auto const angle = std::atan(2 * abs(at(p, q)) / real(at(q, q) - at(p, p))) / 2;
    auto const cosine = std::cos(angle);
    auto const sine = std::sin(angle) * at(p, q) / abs(at(p, q));
    for (size_t k = 0; k != n; ++k)
      rotate(at(k, p), at(k, q), cosine, sine);
    for (size_t k = 0; k != n; ++k)
      rotate(at(p, k), at(q, k), cosine, conj(sine));
  }
  std::vector<double> values(n);
  for (size_t i = 0; i != n; ++i)
    values[i] = at(i, i).real();
  return values;
}

} // namespace

Problem pose_beams(Work const& work)
{
  auto const channels = work.rows;
  auto const n = work.columns;
  std::vector const inputs{random<Complex>(0, work.size()),
                           random<Complex>(1, work.order * channels)};
  auto const beam = [=, x = wide<Complex>(inputs[0]), w = wide<Complex>(inputs[1])](size_t at) {
    return sum_over(channels,
                    [&](size_t k) { return w(at / n * channels + k) * x(k * n + at % n); });
  };
  return {.work = work,
          .inputs = inputs,
          .output_format = Format::complex_float,
          .output_size = work.order * n,
          .reference = pointwise(beam),
          .reference_cost = channels};
}

Problem pose_covariance(Work const& work)
{
  auto const channels = work.rows;
  auto const n = work.columns;
  auto const snapshots = random<Complex>(0, work.size());
  auto const entry = [=, x = wide<Complex>(snapshots)](size_t at) {
    auto const i = at / channels;
    auto const j = i - i % channels + at % channels;
    return sum_over(n, [&](size_t k) { return x(i * n + k) * conj(x(j * n + k)); }) /
           static_cast<double>(n);
  };
  return {.work = work,
          .inputs = {snapshots},
          .output_format = Format::complex_float,
          .output_size = work.batch * channels * channels,
          .reference = pointwise(entry),
          .reference_cost = n};
}

Problem pose_cholesky_solve(Work const& work)
{
  auto const n = work.rows;
  auto const matrices = random_positive_definite(work);
  auto const sides = random<Complex>(1, work.batch * n);
  auto const unknown = [=, b = wide<Complex>(sides)](size_t at) {
    return eliminate(matrices, at / n, n, [&](size_t i) { return b(at - at % n + i); })[at % n];
  };
  return {.work = work,
          .inputs = {matrices, sides},
          .output_format = Format::complex_float,
          .output_size = work.batch * n,
          .reference = pointwise(unknown)};
}

Problem pose_inverse(Work const& work)
{
  auto const n = work.rows;
  auto const matrices = random_positive_definite(work);
  auto const entry = [=](size_t at) {
    auto const unit = [&](size_t i) { return Value(i == at % n ? 1 : 0); };
    return eliminate(matrices, at / (n * n), n, unit)[at / n % n];
  };
  return {.work = work,
          .inputs = {matrices},
          .output_format = Format::complex_float,
          .reference = pointwise(entry)};
}

/// The singular values of a Hermitian matrix are the magnitudes of its eigenvalues.
Problem pose_spectrum(Work const& work)
{
  auto const n = work.rows;
  auto const matrices = random_hermitian(work, 0);
  auto const value = [=](size_t at) {
    auto const* const start = matrices.as<Complex>() + at / n * n * n;
    auto values = eigenvalues({start, start + n * n}, n);
    bool const is_singular = work.operation == Operation::singular_values;
    std::ranges::sort(values, {}, [&](double x) { return is_singular ? -std::abs(x) : x; });
    return is_singular ? std::abs(values[at % n]) : values[at % n];
  };
  return {.work = work,
          .inputs = {matrices},
          .output_size = work.batch * n,
          .reference = pointwise(value),
          .reference_cost = 16 * n * n * n,
          .tolerance = 1e-4};
}

} // namespace measure::plain
