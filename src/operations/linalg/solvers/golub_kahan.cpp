#include "operations/linalg/solvers/golub_kahan.hpp"

#include <Eigen/Householder>

#include <vector>

namespace vsip::impl::solvers
{
namespace
{

using Eigen::Index;

/// H = I - tau w herm(w), which takes a vector to (image, 0, ..., 0).
template <typename W>
struct Reflection
{
  explicit Reflection(Vec<W> x) : w(std::move(x))
  {
    w.makeHouseholderInPlace(tau, image);
    w[0] = 1;
  }

  Vec<W> w;
  W tau;
  double image;
};

/// The first columns of herm(H0) herm(H1) ..., where each H acts on the last rows that it fits.
template <typename W>
Mat<W> accumulate(std::vector<Reflection<W>> const& reflections, Index rows, Index columns)
{
  Mat<W> product = Mat<W>::Identity(rows, columns);
  for (auto h = reflections.rbegin(); columns != 0 && h != reflections.rend(); ++h)
  {
    auto corner = product.bottomRightCorner(h->w.size(), columns - (rows - h->w.size()));
    Vec<W> const projections = corner.adjoint() * h->w;
    corner.noalias() -= (Eigen::numext::conj(h->tau) * h->w) * projections.adjoint();
  }
  return product;
}

/// Takes (x, y) to (length, 0).
struct Rotation
{
  Rotation(double x, double y)
    : length(std::hypot(x, y)), c(length == 0 ? 1 : x / length), s(length == 0 ? 0 : y / length)
  {}

  void apply(double& x, double& y) const
  {
    auto const first = c * x + s * y;
    y = c * y - s * x;
    x = first;
  }

  template <typename W>
  void apply_to_columns(Mat<W>& m, Index i, Index j) const
  {
    if (m.cols() == 0)
      return;
    // A real rotation treats real and imaginary parts alike, and a loop over those vectorises.
    auto* const x = reinterpret_cast<double*>(&m(0, i));
    auto* const y = reinterpret_cast<double*>(&m(0, j));
    auto const count = m.rows() * (Complex<W> ? 2 : 1);
#pragma omp simd
    for (Index k = 0; k < count; ++k)
      apply(x[k], y[k]);
  }

  double length;
  double c;
  double s;
};

/// A = U B herm(V), where the real B has `d_` on its diagonal and `e_` just above it.
template <typename W>
class Bidiagonal
{
public:
  /// `a` has at least as many rows as columns.
  Bidiagonal(Mat<W> a, Index u_columns, Index v_columns) : d_(a.cols()), e_(a.cols() - 1)
  {
    std::vector<Reflection<W>> left;
    std::vector<Reflection<W>> right;
    for (Index k = 0; k != a.cols(); ++k)
    {
      auto const& h = left.emplace_back(a.col(k).tail(a.rows() - k));
      d_[k] = h.image;
      if (k == e_.size())
        break;
      auto rest = a.bottomRightCorner(a.rows() - k, e_.size() - k);
      Vec<W> projections = rest.adjoint() * h.w;
      rest.noalias() -= (h.tau * h.w) * projections.adjoint();

      auto const& g = right.emplace_back(rest.row(0).adjoint());
      e_[k] = g.image;
      projections.noalias() = rest * g.w;
      rest.noalias() -= (Eigen::numext::conj(g.tau) * projections) * g.w.adjoint();
    }
    u_ = accumulate(left, a.rows(), u_columns);
    v_ = accumulate(right, a.cols(), v_columns);
  }

  /// Rotates `e_` away, from the bottom up. False if that takes implausibly long.
  bool diagonalise()
  {
    double const noise = 2 * precision_of<double> *
                         std::max(d_.lpNorm<Eigen::Infinity>(), e_.lpNorm<Eigen::Infinity>());
    auto steps_left = 30 * d_.size();
    for (Index last = e_.size(); last != 0;)
    {
      // The block that ends at `last` reaches up to a zero above the diagonal, or on it.
      auto first = last;
      while (first != 0 && std::abs(e_[first - 1]) > noise && std::abs(d_[first - 1]) > noise)
        --first;
      if (first != 0 && std::abs(e_[first - 1]) > noise)
        clear_row(first - 1, last);
      if (first != 0)
        e_[first - 1] = 0;

      if (first == last)
        --last;
      else if (steps_left-- == 0)
        return false;
      else
        qr_step(first, last);
    }
    return true;
  }

  /// Once B is diagonal.
  Singular_system<W> sorted() &&
  {
    for (Index k = 0; k != d_.size(); ++k)
      if (d_[k] < 0 && v_.cols() != 0)
        v_.col(k) = -v_.col(k);
    d_ = d_.cwiseAbs();
    for (Index k = 0; k != d_.size(); ++k)
    {
      auto const largest = std::max_element(d_.begin() + k, d_.end()) - d_.begin();
      std::swap(d_[k], d_[largest]);
      for (auto* const factor : {&u_, &v_})
        if (factor->cols() != 0)
          factor->col(k).swap(factor->col(largest));
    }
    return {std::move(u_), std::move(d_), std::move(v_)};
  }

private:
  /// Splits the matrix below a row whose diagonal element is zero.
  void clear_row(Index row, Index last)
  {
    double stray = e_[row];
    for (auto k = row + 1; k <= last; ++k)
    {
      Rotation const rotation(d_[k], std::exchange(stray, 0));
      d_[k] = rotation.length;
      rotation.apply_to_columns(u_, k, row);
      if (k != last)
        rotation.apply(e_[k], stray);
    }
  }

  /// The eigenvalue of the last 2 x 2 of trans(B) B that is nearer to its last element.
  double wilkinson_shift(Index first, Index last) const
  {
    auto const above = last - 1 == first ? 0 : e_[last - 2];
    auto const top = d_[last - 1] * d_[last - 1] + above * above;
    auto const side = d_[last - 1] * e_[last - 1];
    auto const bottom = d_[last] * d_[last] + e_[last - 1] * e_[last - 1];
    auto const gap = (top - bottom) / 2;
    return bottom - side * side / (gap + std::copysign(std::hypot(gap, side), gap));
  }

  /// The first rotation makes a bulge beside the band, and the others chase it off the end.
  void qr_step(Index first, Index last)
  {
    double bulge = d_[first] * e_[first];
    for (auto k = first; k != last; ++k)
    {
      Rotation const right(k == first ? d_[k] * d_[k] - wilkinson_shift(first, last) : e_[k - 1],
                           std::exchange(bulge, 0));
      if (k != first)
        e_[k - 1] = right.length;
      right.apply(d_[k], e_[k]);
      right.apply(bulge, d_[k + 1]);
      right.apply_to_columns(v_, k, k + 1);

      Rotation const left(d_[k], std::exchange(bulge, 0));
      d_[k] = left.length;
      left.apply(e_[k], d_[k + 1]);
      if (k + 1 != last)
        left.apply(bulge, e_[k + 1]);
      left.apply_to_columns(u_, k, k + 1);
    }
  }

  Vec<double> d_;
  Vec<double> e_;
  Mat<W> u_;
  Mat<W> v_;
};

} // namespace

template <typename W>
std::optional<Singular_system<W>> singular_system(Mat<W> a, Index u_columns, Index v_columns)
{
  if (a.rows() < a.cols())
  {
    auto system = singular_system<W>(a.adjoint(), v_columns, u_columns);
    if (system)
      system->u.swap(system->v);
    return system;
  }

  // The shifts hold fourth powers, which must neither overflow nor vanish.
  auto const scale = unit_scale(a.cwiseAbs().maxCoeff());
  a *= scale;
  Bidiagonal<W> bidiagonal(std::move(a), u_columns, v_columns);
  if (!bidiagonal.diagonalise())
    return std::nullopt;
  auto system = std::move(bidiagonal).sorted();
  system.values /= scale;
  return system;
}

template std::optional<Singular_system<double>> singular_system(Mat<double>, Index, Index);
template std::optional<Singular_system<complex<double>>> singular_system(Mat<complex<double>>,
                                                                         Index, Index);

} // namespace vsip::impl::solvers
