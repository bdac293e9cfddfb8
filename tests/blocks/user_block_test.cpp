#include "blocks/produce.hpp"
#include "blocks/user_block.hpp"

#include <vsip/signal.hpp>

using namespace vsip;
using namespace test;

TEST_CASE("a user's block is an operand and a target")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>{}, 1, 9, 257, 70'001);
  auto dense = make_vector<float>(n, layout);
  auto const x = produce(dense);

  User_vector<float> user(n, poison<float>());
  user = 2.F * dense;
  user += dense;
  auto result = make_vector<float>(n, layout);
  result = user - dense;
  check_each(values_of(user), scaled(x, 3), 1e-6);
  check_each(values_of(result), scaled(x, 2), 1e-6);

  user = dense;
  user = user(Domain<1>(n - 1, -1, n));
  check_each(values_of(user), Values(x.rbegin(), x.rend()));
}

TEST_CASE("a read-only block needs no put")
{
  Squares squares{5};
  {
    const_Vector<float, Squares const> const v(squares);
    Vector<float, Squares> w(squares);
    check_each(values_of(Vector<float>(v + w)), {0, 2, 8, 18, 32});
    check_each(values_of(v(Domain<1>(4, -2, 2))), {16, 4});
    CHECK(w(2) + v(3) == 13);
    CHECK(sumval(v) == 30);
  }
  CHECK(squares.count == 1);
}

TEST_CASE("views count a block as the standard says")
{
  using Block = User_matrix<float>::block_type;
  {
    auto row = [] {
      User_matrix<float> m(2, 3, 7);
      m(0, 0) = m.get(1, 1) + 1;
      m.put(0, 1, 9);
      CHECK(m.block().increments == 0);
      User_matrix<float> const alias(m.block());
      CHECK(m.block().increments == 1);
      return m.row(0);
    }();
    CHECK(Block::alive == 1);
    check_each(values_of(User_vector<float>(row)), {8, 9, 7});
  }
  CHECK(Block::alive == 0);
}

TEST_CASE("a user's block has every subview")
{
  User_matrix<Cfloat> m(2, 3, 0);
  m.row(0) = 1.F;
  m.col(2).imag() = 2.F;
  m.diag().real() += 3.F;
  m.transpose()(Domain<2>(1, 2)) *= 2.F;
  m(1, 0) += Cfloat(0, 5);
  check_each(values_of(m), {8, 1, {1, 2}, {0, 5}, 3, {0, 2}});
  CHECK(m(0, 2) == Cfloat(1, 2));
  CHECK(m(0, 2).imag() == 2);
  m(0, 1) = m(0, 0) = conj(m(1, 0)) * m(1, 2) + mag(m(1, 1));
  check_each(values_of(2.F * m.row(0) + m(1, 2)), {{26, 2}, {26, 2}, {2, 6}});

  User_tensor<int> t(2, 2, 2, 0);
  t(1, whole_domain, whole_domain) = 1;
  t(whole_domain, 1, 0) += 2;
  t.transpose<2, 0, 1>()(Domain<3>(1, 2, 2)) |= 4;
  t(0, 0, Domain<1>(1, 1, 1)) = 9;
  check_each(values_of(t), {4, 9, 6, 0, 5, 1, 7, 1});
}

TEST_CASE("reductions, Fft and Fir take users' blocks")
{
  ON_EACH_BACKEND;
  User_matrix<float> m(3, 5, 1);
  m(2, 1) = 4;
  Index<2> at;
  CHECK(sumval(m) == 18);
  CHECK(maxval(m, at) == 4);
  CHECK(at == Index<2>(2, 1));

  User_vector<Cfloat> x(16), y(16, poison<Cfloat>());
  auto const spectrum = dft(randomise(x), {16}, 0, -1);
  Fft<const_Vector, Cfloat, Cfloat, fft_fwd, by_reference> const fft(16, 1);
  fft(x, y);
  fft(x);
  CHECK(relative_error(values_of(y), spectrum) < 1e-6);
  CHECK(relative_error(values_of(x), spectrum) < 1e-6);

  Squares squares{5};
  User_vector<float> sums(5, poison<float>());
  Fir<float>(User_vector<float>(2, 1), 5)(const_Vector<float, Squares>(squares), sums);
  check_each(values_of(sums), {0, 1, 5, 13, 25});
}

TEST_CASE("a class derived from Dense keeps its own get")
{
  struct Doubled : Dense<1>
  {
    using Dense::Dense;
    float get(index_type i) const { return 2 * Dense::get(i); }
  };
  Doubled doubled(Domain<1>(3), 1.F);
  CHECK(sumval(const_Vector<float, Doubled>(doubled)) == 6);
}
