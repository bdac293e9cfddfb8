// From a cube to directions, against plain sums.

#include "radar/scene.hpp"

#include <clvsip/radar.hpp>
#include <vsip/solvers.hpp>

using namespace vsip;
using namespace test;
using clvsip::Detections;

namespace
{

/// herm(a) m a for each matrix of the batch and each row a of `steering`.
Values quadratic_forms(const_Tensor<Cdouble> batch, const_Matrix<Cdouble> steering)
{
  return tabulate(batch.size(0) * steering.size(0), [&](std::size_t at) {
    auto const [matrix, d] = std::pair(at / steering.size(0), at % steering.size(0));
    Value sum;
    for (index_type i = 0; i != batch.size(1); ++i)
      for (index_type j = 0; j != batch.size(2); ++j)
        sum += conj(steering.get(d, i)) * batch.get(matrix, i, j) * steering.get(d, j);
    return sum.real();
  });
}

Values reciprocals(Values values)
{
  for (auto& value : values)
    value = 1.0 / value;
  return values;
}

Matrix<Cdouble> identity_matrix(length_type order)
{
  Matrix<Cdouble> matrix(order, order, Cdouble());
  matrix.diag() = Cdouble(1);
  return matrix;
}

/// By the host's LU solver.
Matrix<Cdouble> inverse_of(const_Matrix<Cdouble> matrix)
{
  lud<Cdouble> lu(matrix.size(0));
  REQUIRE(lu.decompose(Matrix<Cdouble>(matrix)));
  return lu.solve<mat_ntrans>(identity_matrix(matrix.size(0)));
}

/// Each has two sources and white noise, and the projector on to its noise subspace.
struct Two_sources
{
  static constexpr length_type batch = 5;
  static constexpr length_type channels = 7;

  Two_sources()
  {
    clvsip::Scoped_backend const host(Backend::cpu);
    randomise(steering);
    for (index_type n = 0; n != batch; ++n)
    {
      Matrix<Cdouble> const sources(channels, 2);
      randomise(sources);
      covariances(n, whole_domain, whole_domain) =
          prodh(sources, sources) + 0.1 * identity_matrix(channels);
      projectors(n, whole_domain, whole_domain) =
          identity_matrix(channels) -
          prodh(prod(sources, inverse_of(prod(herm(sources), sources))), sources);
    }
  }

  Tensor<Cdouble> inverses(double loading) const
  {
    clvsip::Scoped_backend const host(Backend::cpu);
    Tensor<Cdouble> result(batch, channels, channels);
    for (index_type n = 0; n != batch; ++n)
    {
      Matrix<Cdouble> const matrix = covariances(n, whole_domain, whole_domain);
      result(n, whole_domain, whole_domain) =
          inverse_of(matrix + loading * meanval(matrix.diag()) * identity_matrix(channels));
    }
    return result;
  }

  Tensor<Cdouble> covariances{batch, channels, channels};
  Tensor<Cdouble> projectors{batch, channels, channels};
  Matrix<Cdouble> steering{33, channels};
};

} // namespace

TEST_CASE("the cube has each channel's complex map, and its power is the map")
{
  ON_EACH_BACKEND;
  Tensor<Cfloat> const frame(3, 6, 20);
  auto const spectra = dft(dft(randomise(frame), {3, 6, 20}, 2, -1), {3, 6, 20}, 1, -1);
  clvsip::Range_doppler process(Domain<3>(3, 6, 20), {.remove_clutter = false,
                                                      .range_window = clvsip::Window::none,
                                                      .doppler_window = clvsip::Window::none});
  Matrix<float> map(6, 20);
  Matrix<float> plain_map(6, 20);
  Tensor<Cfloat> cube(3, 6, 20);
  process(frame, map, cube);
  process(frame, plain_map);
  auto const centred =
      tabulate(cube.size(), [&](auto i) { return spectra[i / 120 * 120 + (i + 60) % 120]; });
  CHECK(relative_error(values_of(cube), centred) < 1e-6);
  CHECK(relative_error(values_of(map), values_of(plain_map)) < 1e-6);
  Tensor<Cfloat> small(2, 6, 20);
  CHECK_THROWS_WITH(process(frame, map, small),
                    has_text("the cube is 2 x 6 x 20, but must be 3 x 6 x 20"));
}

TEST_CASE("snapshots are gathered and compensated in one launch")
{
  ON_EACH_BACKEND;
  constexpr int rows = 9;
  auto const cube = make_tensor<Cfloat>(6, rows, 11, Striding::transposed);
  randomise(cube);
  std::vector<clvsip::Detection> const list{{0, -4}, {10, 4}, {5, 1}};
  auto const found = Detections::from_list(list, {rows, 11});
  auto const expected = [&](std::size_t n, std::size_t channel, int down, int across) {
    auto const column = static_cast<int>(list[n].range_bin) + across;
    auto const turn = channel / 2;
    return column < 0 || column > 10
               ? Value()
               : Value(cube.get(channel, (list[n].doppler_bin + rows / 2 + down + rows) % rows,
                                column)) *
                     phasor(-1.0 * list[n].doppler_bin / rows * turn / 3);
  };
  auto const centres = tabulate(18, [&](auto i) { return expected(i / 6, i % 6, 0, 0); });

  Meter const meter;
  Matrix<Cfloat> const single =
      clvsip::compensate_doppler(clvsip::snapshots(cube, found), found, 3);
  CHECK(meter.read().kernel_launches == (is_on_device() ? 1U : 0U));
  check_each(values_of(single), centres, 1e-6);
  check_each(values_of(clvsip::snapshots(clvsip::compensate_doppler(cube, 3), found)), centres,
             1e-6);
  check_each(values_of(clvsip::compensate_doppler(clvsip::snapshots(cube, found, 1), found, 3)),
             tabulate(18 * 9UL,
                      [&](int i) { return expected(i / 54, i / 9 % 6, i % 9 / 3 - 1, i % 3 - 1); }),
             1e-6);
}

TEST_CASE("an unused entry has a snapshot of zeros")
{
  ON_EACH_BACKEND;
  Matrix<float> const map(12, 30, 1.F);
  map.put(2, 7, 1e4F);
  Tensor<Cfloat> const cube(2, 12, 30, Cfloat(1, 2));
  auto const found = clvsip::Cfar_detector(Domain<2>(12, 30)).strongest(map, 2);
  check_each(values_of(clvsip::snapshots(cube, found)), {{1, 2}, {1, 2}, 0, 0});
}

TEST_CASE("steering vectors have the phases of a plane wave on any array")
{
  ON_EACH_BACKEND;
  Matrix<double> const positions(5, 3);
  Vector<double> const azimuths(40);
  Vector<double> const elevations(40);
  randomise(positions, -3, 3);
  randomise(azimuths, -3, 3);
  randomise(elevations, -1.5, 1.5);
  auto const expected = tabulate(200, [&](auto i) {
    auto const level = std::polar(std::cos(elevations.get(i / 5)), azimuths.get(i / 5));
    return phasor(positions.get(i % 5, 0) * level.imag() + positions.get(i % 5, 1) * level.real() +
                  positions.get(i % 5, 2) * std::sin(elevations.get(i / 5)));
  });
  check_each(values_of(Matrix<Cdouble>(clvsip::steering_vectors(positions, azimuths, elevations))),
             expected, 1e-12);
}

TEMPLATE_TEST_CASE("the three spectra follow their definitions", "", Cfloat, Cdouble)
{
  ON_EACH_BACKEND;
  Two_sources const scene;
  Tensor<TestType> const covariances = scene.covariances;
  Matrix<TestType> const steering = scene.steering;
  auto const check = [](auto const& spectra, Values const& expected) {
    Matrix<impl::Real_of<TestType>> const stored = spectra;
    CHECK(relative_error(values_of(stored), expected) < tolerance<TestType>(3e-5));
  };
  check(clvsip::bartlett(covariances, steering),
        quadratic_forms(scene.covariances, scene.steering));
  for (double const loading : {0.0, 0.3})
    check(clvsip::capon(covariances, steering, loading),
          reciprocals(quadratic_forms(scene.inverses(loading), scene.steering)));
  check(clvsip::music(covariances, steering, 2),
        reciprocals(quadratic_forms(scene.projectors, scene.steering)));

  Tensor<Cdouble> const snapshots(3, Two_sources::channels, 1);
  Tensor<Cdouble> const outer_products(3, Two_sources::channels, Two_sources::channels);
  randomise(snapshots);
  for_each_index(outer_products, [&](auto n, auto i, auto j) {
    outer_products.put(n, i, j, snapshots.get(n, i, 0) * conj(snapshots.get(n, j, 0)));
  });
  check(clvsip::bartlett(Matrix<TestType>(snapshots(whole_domain, whole_domain, 0)), steering),
        quadratic_forms(outer_products, scene.steering));
}

TEST_CASE("a singular covariance still has its peak, and one that is not finite gives NaN")
{
  ON_EACH_BACKEND;
  Matrix<Cfloat> const steering =
      clvsip::steering_vectors(ramp(0.F, 0.5F, 7), ramp(-1.F, 0.0625F, 33));
  Tensor<Cfloat> snapshots(5, 7, 1, Cfloat());
  snapshots(0, whole_domain, 0) = 1e12F * steering.row(20);
  snapshots(1, whole_domain, 0) = 1e-12F * steering.row(3);
  snapshots.put(2, 1, 0, poison<Cfloat>());
  Tensor<Cfloat> const covariances(5, 7, 7);
  clvsip::batch_covariance(snapshots, covariances);
  for (Matrix<float> const& spectra : {Matrix<float>(clvsip::capon(covariances, steering)),
                                       Matrix<float>(clvsip::music(covariances, steering, 1))})
  {
    Vector<index_type> const peaks(5);
    clvsip::max_along<1>(spectra, peaks);
    check_each(values_of(peaks(Domain<1>(2))), {20, 3});
    CHECK(std::isnan(spectra.get(2, 0)));
    CHECK(spectra.get(3, 0) >= 0);
  }
  CHECK(clvsip::capon(Tensor<Cfloat>(0, 7, 7), steering).size() == 0);
  CHECK(clvsip::bartlett(Matrix<Cfloat>(0, 7), steering).size() == 0);
}

TEST_CASE("sizes that do not agree with an array are refused")
{
  Tensor<Cfloat> const cube(4, 8, 8, Cfloat());
  Tensor<Cfloat> const covariances(2, 4, 4, Cfloat());
  Matrix<Cfloat> const steering(9, 4, Cfloat());
  Vector<float> const angles(3, 0.F);
  std::vector<clvsip::Detection> const list{{7, 3}};
  auto const found = Detections::from_list(list, {8, 9});
  CHECK_THROWS_WITH(Detections::from_list(list, {6, 8}),
                    has_text("Doppler bin 3 lie outside a map of 6 x 8"));
  CHECK_THROWS_WITH(clvsip::snapshots(cube, found), has_text("from a map of 8 x 9"));
  CHECK_THROWS_WITH(clvsip::snapshots(cube, found, -1), has_text("the reach is -1"));
  CHECK_THROWS_WITH(clvsip::compensate_doppler(cube, 3), has_text("4 channels, but each of the 3"));
  CHECK_THROWS_WITH(clvsip::compensate_doppler(steering, found, 2), has_text("have 1 entries"));
  CHECK_THROWS_WITH(clvsip::steering_vectors(Matrix<float>(4, 2), angles, angles),
                    has_text("a row of x, y and z"));
  CHECK_THROWS_WITH(clvsip::steering_vectors(Matrix<float>(4, 3), angles, Vector<float>(2)),
                    has_text("3 azimuths and 2 elevations"));
  CHECK_THROWS_WITH(clvsip::bartlett(covariances, steering.transpose()),
                    has_text("4 x 9 (directions x channels)"));
  CHECK_THROWS_WITH(clvsip::capon(Tensor<Cfloat>(2, 4, 9), steering), has_text("must be square"));
  CHECK_THROWS_WITH(clvsip::capon(covariances, steering, -1), has_text("the loading is -1"));
  CHECK_THROWS_WITH(clvsip::music(covariances, steering, 4), has_text("no noise subspace"));
}

TEMPLATE_TEST_CASE("the cross-ambiguity function is its sum", "", Cfloat, Cdouble)
{
  ON_EACH_BACKEND;
  auto const [length, bins, delays] =
      GENERATE(std::array<length_type, 3>{1000, 9, 37}, std::array<length_type, 3>{16, 16, 16});
  Vector<TestType> const surveillance(length);
  auto const reference = make_vector<TestType>(length, Striding::reversed);
  auto const s = randomise(surveillance);
  auto const r = randomise(reference);
  auto const expected = tabulate(bins * delays, [&](std::size_t at) {
    auto const bin = static_cast<stride_type>(at / delays - bins / 2);
    Value sum;
    for (auto n = at % delays; n != length; ++n)
      sum += s[n] * conj(r[n - at % delays]) * phasor(-1.0 * bin * n / length);
    return sum;
  });
  CHECK(relative_error(values_of(clvsip::cross_ambiguity(surveillance, reference, bins, delays)),
                       expected) < tolerance<TestType>(1e-5));
  CHECK_THROWS_WITH(clvsip::cross_ambiguity(surveillance, reference(Domain<1>(5)), 2, 2),
                    has_text("the reference 5"));
  CHECK_THROWS_WITH(clvsip::cross_ambiguity(surveillance, reference, 2, 1001),
                    has_text("no side may exceed"));
}

TEST_CASE("a long cross-ambiguity finds an echo in its last batch of delays")
{
  ON_EACH_BACKEND;
  constexpr length_type length = 1 << 17;
  Vector<Cfloat> const reference(length);
  Vector<Cfloat> const surveillance(length, Cfloat());
  auto const r = randomise(reference);
  double energy = 0;
  for (index_type n = 140; n != length; ++n)
  {
    surveillance.put(n, Cfloat(r[n - 140] * phasor(-3.0 * n / length)));
    energy += norm(r[n - 140]);
  }
  Index<2> peak;
  auto const level = maxmgval(clvsip::cross_ambiguity(surveillance, reference, 10, 150), peak);
  CHECK(peak == Index<2>(5 - 3, 140));
  CHECK(std::abs(level / energy - 1) < 1e-5);
}
