// Let the cell under test have unit variance and the power x. Given that, the training cells are
// Gaussian, with the mean c sqrt(x) and the covariance S = R - c c', where R is their covariance
// and c that with the cell under test. So the sum Y of their powers over K looks has
//
//   E[exp(-t Y) | x] = exp(-K D(t) - x G(t)),  D = log det(I + t S),  G = t c' (I + t S)^-1 c.
//
// For cell averaging, a false alarm is x > a Y, and the saddle point of that transform gives its
// chance. The other rules scale the mean by a ratio W that hardly depends on it. Where the rate
// falls with the pth power of the threshold, they need E[W^-p]^(1/p) times the threshold. The
// moments of W are taken in the noise that makes false alarms: that weighted by exp(-t Y).
//
// The same steps for independent cells give a threshold that is also known exactly, and most of
// their error cancels in the ratio of the two.

#include "operations/radar/correlated_cells.hpp"

#include "operations/radar/falling_root.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <boost/math/special_functions/erf.hpp>

#include <algorithm>
#include <numbers>

namespace clvsip::radar
{
namespace
{

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using vsip::impl::primitive::Cfar;

/// In units of the cell under test. So much independent noise keeps S positive definite.
constexpr double noise_floor = 1e-6;

/// The training cells, given the cell under test. The nearest come first, and are taken exactly.
struct Conditional_cells
{
  /// For all cells: c, and the diagonal of S.
  ArrayXd coupling;
  ArrayXd variance;
  /// S, for the exact cells.
  MatrixXd covariance;
  /// All of S has the eigenvalues of that, times `stretch` and `copies` times over. This keeps the
  /// mean and the variance of Y.
  double stretch = 1;
  double copies = 1;

  Eigen::Index exact() const { return covariance.rows(); }
};

Conditional_cells condition(std::vector<Training_cell> const& cells, Window_noise const& noise)
{
  auto const count = std::ssize(cells);
  auto const exact = std::min(count, most_exact_cells);
  auto const unit = 1 / noise({}, {}).real();
  Complex_values coupling(count);
  Conditional_cells given{ArrayXd(count), ArrayXd(count), MatrixXd(exact, exact)};
  for (std::int64_t i = 0; i != count; ++i)
  {
    coupling[i] = unit * noise(cells[i], {});
    given.coupling[i] = std::copysign(abs(coupling[i]), coupling[i].real());
    given.variance[i] = unit * noise(cells[i], cells[i]).real() - norm(coupling[i]) + noise_floor;
  }
  auto const covariance = [&](std::int64_t i, std::int64_t j) {
    return i == j ? given.variance[i]
                  : unit * noise(cells[i], cells[j]) - coupling[i] * conj(coupling[j]);
  };
  // Real arithmetic is four times as fast. The stretch makes up for any imaginary parts.
  for (std::int64_t j = 0; j != exact; ++j)
    for (auto i = j; i != exact; ++i)
      given.covariance(i, j) = given.covariance(j, i) = covariance(i, j).real();

  auto const step = count == exact ? 1 : count / 64;
  double squares = 0;
  for (auto j = step / 2; j < count; j += step)
    for (std::int64_t i = 0; i != count; ++i)
      squares += norm(covariance(i, j)) * std::min(step, count - (j - step / 2));
  auto const growth = given.variance.sum() / given.covariance.trace();
  given.stretch = squares / given.covariance.squaredNorm() / growth;
  given.copies = growth / given.stretch;
  return given;
}

/// That of a function of t, with its first derivative times t and its second times t squared.
struct Logarithm
{
  double value;
  double slope;
  double bend;
};

/// D and G. In a basis that starts with c and makes S tridiagonal, both come from one recurrence.
class Sum_transform
{
public:
  /// For so many independent cells.
  explicit Sum_transform(double cells) : diagonal_(VectorXd::Ones(1)), copies_(cells) {}

  explicit Sum_transform(Conditional_cells const& cells)
    : copies_(cells.copies), coupling_(cells.coupling.square().sum())
  {
    auto const n = cells.exact();
    MatrixXd bordered = MatrixXd::Zero(n + 1, n + 1);
    bordered.col(0).tail(n) = cells.coupling.head(n);
    bordered.bottomRightCorner(n, n) = cells.stretch * cells.covariance;
    Eigen::Tridiagonalization<MatrixXd> const reduced(bordered);
    diagonal_ = reduced.diagonal().tail(n);
    beside_ = reduced.subDiagonal().tail(n - 1);
  }

  double coupling() const { return coupling_; }
  double mean() const { return copies_ * diagonal_.sum() + coupling_; }

  /// D is the logarithm of the determinant, and G is t c'c over the last pivot.
  struct Terms
  {
    Logarithm determinant;
    Logarithm pivot;
  };

  Terms operator()(double t) const
  {
    Logarithm determinant{};
    Logarithm pivot{};
    double inverse = 1;
    for (auto i = diagonal_.size(); i-- != 0;)
    {
      auto const link = i == beside_.size() ? 0 : t * beside_[i];
      auto const taken = link * inverse * link;
      auto const excess = t * diagonal_[i] - taken;
      auto const growth = 2 - pivot.slope;
      inverse = 1 / (1 + excess);
      auto const slope = (t * diagonal_[i] - taken * growth) * inverse;
      auto const bend = taken * (2 + pivot.bend - growth * growth) * inverse - slope * slope;
      pivot = {std::log1p(excess), slope, bend};
      determinant = {determinant.value + copies_ * pivot.value, determinant.slope + copies_ * slope,
                     determinant.bend + copies_ * bend};
    }
    return {determinant, pivot};
  }

private:
  VectorXd diagonal_;
  VectorXd beside_;
  double copies_;
  double coupling_ = 0;
};

/// The test x > a Y that has its saddle point at t.
struct Saddle_point
{
  Saddle_point(Sum_transform const& transform, double at, double looks) : t(at)
  {
    auto const [d, pivot] = transform(t);
    auto const g = t * transform.coupling() * std::exp(-pivot.value);
    auto const g_slope = g * (1 - pivot.slope);
    auto const g_bend = g * (pivot.slope * (pivot.slope - 2) - pivot.bend);
    auto const log_gain = std::log1p(d.slope) - std::log1p(g * pivot.slope);
    x = looks * std::exp(log_gain);
    a = t / (g - std::expm1(-log_gain));
    p = looks * d.slope + x * g_slope;
    // Barndorff-Nielsen's formula.
    auto const w = std::sqrt(2 * looks * (d.value - log_gain));
    auto const v = std::sqrt(looks * (d.slope * d.slope - d.bend) - x * g_bend);
    deviations = w + std::log(v / w) / w;
  }

  double t;
  double a;
  /// The typical power of a false alarm.
  double x;
  double p;
  /// The rate, as a quantile of the normal distribution.
  double deviations;
};

Saddle_point saddle_point_for(Sum_transform const& transform, False_alarms const& wanted)
{
  auto const deviations = std::numbers::sqrt2 * boost::math::erfc_inv(2 * wanted.rate);
  auto const at = [&](double log_t) {
    return Saddle_point(transform, std::exp(log_t), wanted.looks);
  };
  auto const near_the_mean = 0.5 / std::sqrt(wanted.looks) / transform.mean();
  return at(falling_root([&](double log_t) { return deviations - at(log_t).deviations; },
                         std::log(near_the_mean), 1));
}

/// The moments of the training cells' powers during a false alarm.
struct Cell_powers
{
  ArrayXd mean;
  ArrayXd variance;
  /// For the exact cells. A sum over all pairs is `pairs` times that over these.
  MatrixXd covariance;
  double pairs;

  double variance_of_sum(ArrayXd const& weights) const
  {
    VectorXd const exact = weights.head(covariance.rows());
    return pairs * exact.dot(covariance * exact);
  }
};

Cell_powers independent_powers(std::int64_t count, double looks)
{
  auto const exact = std::min(count, most_exact_cells);
  return {ArrayXd::Constant(count, looks), ArrayXd::Constant(count, looks),
          looks * MatrixXd::Identity(exact, exact), static_cast<double>(count) / exact};
}

Cell_powers powers_at(Saddle_point const& saddle, Conditional_cells const& cells, double looks)
{
  auto const n = cells.exact();
  auto const t = saddle.t * cells.stretch;
  MatrixXd const damping =
      (MatrixXd::Identity(n, n) + t * cells.covariance).llt().solve(MatrixXd::Identity(n, n));
  MatrixXd const covariance = (MatrixXd::Identity(n, n) - damping) / t;

  // The other cells shrink as the exact ones do.
  auto const shrinkage = covariance.trace() / cells.covariance.trace();
  ArrayXd variance = shrinkage * cells.variance;
  ArrayXd amplitude = shrinkage * cells.coupling;
  variance.head(n) = covariance.diagonal();
  amplitude.head(n) = damping * cells.coupling.head(n).matrix();
  amplitude *= std::sqrt(saddle.x);

  VectorXd const exact = amplitude.head(n);
  return {looks * variance + amplitude.square(),
          variance * (looks * variance + 2 * amplitude.square()),
          covariance.cwiseProduct(looks * covariance + 2 * exact * exact.transpose()),
          cells.copies * cells.stretch * cells.stretch};
}

/// log E[W^-p] / p for the greater half, with the first half's share of the sum taken as normal.
double greater_half_shift(Cell_powers const& powers, ArrayXd const& is_before, double p)
{
  auto const share_of_cells = is_before.mean();
  if (share_of_cells == 0 || share_of_cells == 1)
    return 0;
  auto const sum = powers.mean.sum();
  auto const share = (is_before * powers.mean).sum() / sum;
  auto const spread =
      std::sqrt(powers.variance_of_sum(is_before - share) /
                (sum * sum + powers.variance_of_sum(ArrayXd::Ones(is_before.size()))));
  ArrayXd const z = ArrayXd::LinSpaced(241, -6, 6);
  ArrayXd const shares = share + spread * z;
  ArrayXd const ratios = (shares / share_of_cells).max((1 - shares) / (1 - share_of_cells));
  ArrayXd const density = (-z.square() / 2).exp();
  auto const least = ratios.minCoeff();
  return std::log((density * (ratios / least).pow(-p)).sum() / density.sum()) / p - std::log(least);
}

/// Likewise for the level that so large a share of the cells are below, with log W taken as normal
/// and each power as Gamma distributed.
double ranked_shift(Cell_powers const& powers, double share, double p)
{
  ArrayXd const shape = powers.mean.square() / powers.variance;
  ArrayXd const per_scale = powers.mean / powers.variance;
  auto const chances_below = [&](double log_level) -> ArrayXd {
    return shape.binaryExpr(std::exp(log_level) * per_scale, &gamma_below);
  };
  auto const log_mean = std::log(powers.mean.mean());
  auto const log_level = falling_root(
      [&](double level) { return share - chances_below(level).mean(); }, log_mean, 0.5);

  // The level moves against the count of cells below it. Whether a cell is below is partly linear
  // in its power, and the rest is correlated between two cells as that of two Gaussians' signs is.
  constexpr double h = 1e-4;
  ArrayXd const below = chances_below(log_level);
  ArrayXd const density = (chances_below(log_level + h) - below) / h;
  auto const total_density = std::max(density.sum(), 1.0);
  auto const linear =
      powers.variance_of_sum(density / powers.mean / total_density - 1 / powers.mean.sum());

  auto const n = powers.covariance.rows();
  VectorXd const rest = (below * (1 - below) - density.square() / shape).head(n).max(0).sqrt();
  VectorXd const unit = powers.variance.head(n).rsqrt();
  MatrixXd const correlation =
      (unit.asDiagonal() * powers.covariance * unit.asDiagonal()).unaryExpr([](double rho) {
        rho = std::clamp(rho, -1.0, 1.0);
        return (std::asin(rho) - rho) / (std::numbers::pi / 2 - 1);
      });
  auto const others = static_cast<double>(shape.size()) / n;
  auto const nonlinear = others * rest.dot(correlation * rest) / (total_density * total_density);
  return log_mean - log_level + p * (linear + nonlinear) / 2;
}

} // namespace

std::optional<double> correlation_loss(primitive::Cfar const& cfar,
                                       std::vector<Training_cell> cells, Window_noise const& noise,
                                       False_alarms wanted)
{
  auto const power = [&](Training_cell const& cell) { return noise(cell, cell).real(); };
  if (!(power({}) > noise_floor * power(std::ranges::max(cells, {}, power))))
    return std::nullopt;
  // The saddle point's formula is for a tail.
  wanted.rate = std::min(wanted.rate, 0.05);
  std::ranges::stable_sort(cells, {}, [](Training_cell const& cell) {
    return cell.row * cell.row + cell.column * cell.column;
  });
  auto const count = std::ssize(cells);
  auto const given = condition(cells, noise);
  auto const correlated = saddle_point_for(Sum_transform(given), wanted);
  auto const independent = saddle_point_for(Sum_transform(count), wanted);
  auto const loss = correlated.a / independent.a;
  if (cfar.rule == primitive::Cfar::Rule::mean)
    return loss;

  ArrayXd is_before(count);
  std::ranges::transform(cells, is_before.begin(), &Training_cell::is_before);
  auto const shift = [&](Cell_powers const& powers, double p) {
    return cfar.rule == primitive::Cfar::Rule::ranked
               ? ranked_shift(powers, ranked_share(cfar, count), p)
               : greater_half_shift(powers, is_before, p);
  };
  return loss * std::exp(shift(powers_at(correlated, given, wanted.looks), correlated.p) -
                         shift(independent_powers(count, wanted.looks), independent.p));
}

} // namespace clvsip::radar
