// The methods of kernels/linalg/tridiagonal.cl, kernels/linalg/bidiagonal.cl and
// kernels/linalg/ql_iteration.cl, written so that their inner loops run down columns.

#include "cpu/spectrum.hpp"

#include "cpu/short_vectors.hpp"
#include "cpu/simd.hpp"

#include <numeric>

namespace vsip::impl::cpu
{
namespace
{

using Result = primitive::Decompose::Result;

constexpr double epsilon = std::numeric_limits<double>::epsilon();
/// The scaled matrix has a norm of at least 1, so a vector with a smaller squared norm counts as
/// zero.
constexpr double least_square = epsilon * epsilon * epsilon * epsilon;
/// Two or three are usual.
constexpr int max_sweeps_per_value = 30;

template <typename W>
void rotate(W* left_column, W* right_column, std::int64_t rows, double cosine, double sine)
{
  auto* const left = reinterpret_cast<double*>(left_column);
  auto* const right = reinterpret_cast<double*>(right_column);
  auto const count = Complex<W> ? 2 * rows : rows;
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i)
  {
    auto const x = left[i];
    left[i] = cosine * x - sine * right[i];
    right[i] = sine * x + cosine * right[i];
  }
}

} // namespace

template <typename W>
Spectrum<W>::Spectrum(Result result, std::int64_t rows, std::int64_t columns)
  : result_(result), rows_(rows), columns_(columns), matrix_(rows * columns), taus_(columns),
    row_(columns), product_(rows),
    diagonal_(result == Result::singular_values ? 2 * columns : columns), beside_(diagonal_.size()),
    sorted_(diagonal_.size())
{}

template <typename W>
bool Spectrum<W>::decompose()
{
  if (!visit_simd(
          [this]<Simd Level>() { return Compiled_for<Level>::template run<&Spectrum::run>(this); }))
    return false;
  std::iota(sorted_.begin(), sorted_.end(), 0);
  std::ranges::sort(sorted_, {}, [&](std::int64_t i) { return diagonal_[i]; });
  return true;
}

template <typename W>
double Spectrum<W>::value(std::int64_t n) const
{
  return shifted(result_ == Result::singular_values ? std::max(0.0, diagonal_[sorted_.rbegin()[n]])
                                                    : diagonal_[sorted_[n]],
                 exponent_);
}

template <typename W>
bool Spectrum<W>::run(Spectrum* self)
{
  if (!self->scale_matrix())
    return false;
  if (self->result_ == Result::singular_values)
    self->reduce_to_bidiagonal();
  else
    self->reduce_to_tridiagonal();
  if (self->result_ == Result::eigenvectors)
    self->form_q();
  return self->diagonalise();
}

/// Returns whether it is finite.
template <typename W>
bool Spectrum<W>::scale_matrix()
{
  double largest = 0;
  for (auto const& entry : matrix_)
  {
    if (!is_finite(entry))
      return false;
    largest = std::max(largest, larger_part(entry));
  }
  exponent_ = largest > 0 ? std::ilogb(largest) : 0;
  for (auto& entry : matrix_)
    entry = shifted(entry, -exponent_);
  return true;
}

template <typename W>
auto Spectrum<W>::find_reflection(W* x, std::int64_t count) -> Reflection
{
  Reflection h{};
  if (auto const square = std::real(inner_product(x, x, count)); square > least_square)
  {
    h.beta = -std::copysign(std::sqrt(square), std::real(x[0]));
    auto const head = x[0] - h.beta;
    h.tau = -head / h.beta;
    auto const factor = conjugate(head) / std::norm(head);
    for (std::int64_t i = 1; i != count; ++i)
      x[i] *= factor;
  }
  x[0] = 1;
  return h;
}

/// Multiplies the columns after k by I - tau v herm(v), where v is column k from that row on.
template <typename W>
void Spectrum<W>::reflect_columns(std::int64_t k, std::int64_t first_row, W tau)
{
  auto const* const v = column(k) + first_row;
  auto const count = rows_ - first_row;
  for (auto j = k + 1; j != columns_; ++j)
  {
    auto* const y = column(j) + first_row;
    add_multiple(y, -tau * inner_product(v, y, count), v, count);
  }
}

template <typename W>
void Spectrum<W>::reduce_to_tridiagonal()
{
  for (std::int64_t k = 0; k + 1 != rows_; ++k)
  {
    auto const count = rows_ - 1 - k;
    auto* const v = column(k) + k + 1;
    auto const [tau, beta] = find_reflection(v, count);
    taus_[k] = tau;
    beside_[k] = beta;

    // herm(H) A H is A - v herm(w) - w herm(v), where w is p = tau A v less tau herm(p) v v / 2.
    auto const from_diagonal = [&](std::int64_t j) { return &entry(k + 1 + j, k + 1 + j); };
    auto* const w = product_.data();
    std::fill_n(w, count, W());
    for (std::int64_t j = 0; j != count; ++j)
    {
      add_multiple(w + j, tau * v[j], from_diagonal(j), count - j);
      w[j] += tau * inner_product(from_diagonal(j) + 1, v + j + 1, count - j - 1);
    }
    add_multiple(w, W(-std::real(tau * inner_product(w, v, count)) / 2), v, count);
    for (std::int64_t j = 0; j != count; ++j)
    {
      auto* const rest = from_diagonal(j);
      add_multiple(rest, -conjugate(w[j]), v + j, count - j);
      add_multiple(rest, -conjugate(v[j]), w + j, count - j);
      *rest = std::real(*rest);
    }
  }
  for (std::int64_t i = 0; i != rows_; ++i)
    diagonal_[i] = std::real(entry(i, i));
}

/// From the last reflection back, so that Q grows only over those that it has used.
template <typename W>
void Spectrum<W>::form_q()
{
  for (auto k = rows_; k-- != 0;)
  {
    std::fill_n(column(k), rows_, W());
    entry(k, k) = 1;
    if (k != 0)
      reflect_columns(k - 1, k, taus_[k - 1]);
  }
}

template <typename W>
void Spectrum<W>::reduce_to_bidiagonal()
{
  std::ranges::fill(diagonal_, 0);
  for (std::int64_t k = 0; k != columns_; ++k)
  {
    auto const left = find_reflection(column(k) + k, rows_ - k);
    beside_[2 * k] = left.beta;
    reflect_columns(k, k, conjugate(left.tau));

    auto const count = columns_ - 1 - k;
    if (count == 0)
      break;
    for (std::int64_t j = 0; j != count; ++j)
      row_[j] = entry(k, k + 1 + j);
    auto const right = find_reflection(row_.data(), count);
    beside_[2 * k + 1] = right.beta;
    auto const below = rows_ - 1 - k;
    std::fill_n(product_.data(), below, W());
    for (std::int64_t j = 0; j != count; ++j)
      add_multiple(product_.data(), conjugate(row_[j]), &entry(k + 1, k + 1 + j), below);
    for (std::int64_t j = 0; j != count; ++j)
      add_multiple(&entry(k + 1, k + 1 + j), -conjugate(right.tau) * row_[j], product_.data(),
                   below);
  }
}

template <typename W>
bool Spectrum<W>::diagonalise()
{
  auto const end = std::ssize(diagonal_) - 1;
  auto const splits_after = [&](std::int64_t i) {
    constexpr double far_below_the_norm = 0.0625;
    auto const size = std::abs(diagonal_[i]) + std::abs(diagonal_[i + 1]) + far_below_the_norm;
    return std::abs(beside_[i]) <= epsilon / 2 * size;
  };
  std::int64_t first = 0;
  for (auto sweeps = max_sweeps_per_value * (end + 1); sweeps != 0; --sweeps)
  {
    while (first != end && splits_after(first))
      ++first;
    if (first == end)
      return true;
    auto last = first + 1;
    while (last != end && !splits_after(last))
      ++last;
    sweep(first, last);
  }
  return false;
}

template <typename W>
void Spectrum<W>::sweep(std::int64_t first, std::int64_t last)
{
  auto& d = diagonal_;
  auto& e = beside_;
  auto const ratio = (d[first + 1] - d[first]) / (2 * e[first]);
  auto const shift =
      d[first] - e[first] / (ratio + std::copysign(std::sqrt(ratio * ratio + 1), ratio));

  auto pivot = d[last] - shift;
  double cosine = 1;
  double sine = 1;
  double moved = 0;
  for (auto i = last; i-- != first;)
  {
    auto const bulge = sine * e[i];
    auto const coupling = cosine * e[i];
    auto const square = bulge * bulge + pivot * pivot;
    auto const length = std::sqrt(square);
    sine = square > least_square ? bulge / length : 0;
    cosine = square > least_square ? pivot / length : 1;
    auto const lower = d[i + 1] - moved;
    auto const mixed = (d[i] - lower) * sine + 2 * cosine * coupling;
    moved = sine * mixed;
    pivot = cosine * mixed - coupling;
    d[i + 1] = lower + moved;
    e[i + 1] = length;
    if (result_ == Result::eigenvectors)
      rotate(column(i), column(i + 1), rows_, cosine, sine);
  }
  d[first] -= moved;
  e[first] = pivot;
  e[last] = 0;
}

template class Spectrum<double>;
template class Spectrum<complex<double>>;

} // namespace vsip::impl::cpu
