// Code as existing programs write it, which must keep its meaning.

#include "support/catch.hpp"

#include <vsip/signal.hpp>

using namespace std;
using namespace vsip;

namespace
{

// Both names are also those of helpers in vsip::impl.
template <typename Block>
Vector<cscalar_f> conjugate(const_Vector<cscalar_f, Block> v)
{
  return conj(v);
}

template <template <typename, typename> class View, typename T, typename Block>
T power(View<T, Block> a, View<T, Block> b)
{
  return sumval(a * b);
}

struct Gain
{
  virtual ~Gain() = default;
  virtual float value() const = 0;
};

struct Doubling : Gain
{
  float value() const override { return 2; }
};

template <typename Block>
float operator*(Gain const& gain, const_Vector<float, Block> v)
{
  return gain.value() * sumval(v);
}

struct Layout_constants
{
  static int const channel = 1; // never defined
  enum { taps = 3 };
};

} // namespace

TEST_CASE("the user's functions and operators are the ones that are called")
{
  Vector<float> const v(3, 2.F);
  CHECK(conjugate(Vector<cscalar_f>(1, cscalar_f(1, 2))).get(0) == cscalar_f(1, -2));
  CHECK(power(v, v) == 12);
  Doubling const doubling;
  CHECK(static_cast<Gain const&>(doubling) * v == 12);
}

TEST_CASE("scalar calls mean what they mean without vsip")
{
  CHECK(sqrt(4.F) == 2);
  CHECK(abs(cscalar_f(3, 4)) == 5);
  CHECK(max(1, 2) == 2);
  CHECK(min<int>(-3, length_type{4}) == -3);
  CHECK(max(1, 2.5F) == 2.5F);
  CHECK(max(Vector<int>(1, 1), Vector<int>(1, 2)).get(0) == 2);
}

TEST_CASE("class constants serve as subscripts, sizes and operands")
{
  Matrix<float> m(2, Layout_constants::taps, 1);
  m(Layout_constants::channel, whole_domain) = Layout_constants::taps * m.row(0);
  CHECK(sumval(m) == 12);
}

TEST_CASE("the fields of a packed header serve as operands")
{
  struct [[gnu::packed]] Header
  {
    unsigned shift : 3;
    float gain;
  } header{2, 4};
  Vector<float> const x(3, 1.f);
  CHECK(((x + x) * header.gain).get(0) == 8);
  CHECK((header.gain / (x + x)).get(1) == 2);
  CHECK(((x + x) - header.shift).get(2) == 0);
}
