#include "support/catch.hpp"

#include <vsip/domain.hpp>

using namespace vsip;

TEST_CASE("a Domain is first, stride and length")
{
  Domain<1> const domain(7, -2, 3);
  CHECK(domain.first() == 7);
  CHECK(domain.stride() == -2);
  CHECK(domain.length() == 3);
  CHECK(Domain<1>(5) == Domain<1>(0, 1, 5));
  CHECK(Domain<1>().size() == 0);
  CHECK(Domain<3>(2, domain, 4).size() == 24);
  CHECK(Domain<3>(2, domain, 4)[1].first() == 7);
}

TEST_CASE("Domains are equal when they hold the same indices")
{
  CHECK(Domain<1>(0, 1, 4) == Domain<1>(3, -1, 4));
  CHECK(Domain<1>(2, 5, 1) == Domain<1>(2, 0, 9));
  CHECK(Domain<1>(2, 5, 0) == Domain<1>(3, 1, 0));
  CHECK(Domain<1>(0, 1, 5) != Domain<1>(0, 2, 3));
  CHECK(Domain<1>(0, 1, 5) != Domain<1>(1, 1, 5));
  CHECK(Domain<2>(2, 3) != Domain<2>(3, 2));
  CHECK(Domain<2>(0, 3) == Domain<2>(5, 0));
}

TEST_CASE("sums move a Domain, and products change its stride")
{
  Domain<1> const domain(9, -4, 2);
  CHECK((domain + 2).first() == 11);
  CHECK((2 + domain).first() == 11);
  CHECK((domain - 2).first() == 7);
  CHECK((domain * 2).stride() == -8);
  CHECK((2 * domain).first() == 9);
  CHECK((domain / 2).stride() == -2);
  CHECK(Domain<2>(domain, 3) + 1 == Domain<2>(Domain<1>(10, -4, 2), Domain<1>(1, 1, 3)));
}

TEST_CASE("Domains conform by their lengths")
{
  CHECK(Domain<1>(3).element_conformant(Domain<1>(5, 2, 3)));
  CHECK_FALSE(Domain<2>(2, 3).element_conformant(Domain<2>(3, 2)));
  CHECK(Domain<2>(2, 3).product_conformant(Domain<2>(3, 5)));
  CHECK_FALSE(Domain<2>(2, 3).product_conformant(Domain<2>(2, 3)));
  CHECK_FALSE(Domain<3>(2, 3, 3).product_conformant(Domain<2>(3, 3)));
}

TEST_CASE("an Index holds its coordinates")
{
  CHECK(Index<3>(1, 2, 3)[2] == 3);
  CHECK(Index<2>() == Index<2>(0, 0));
  CHECK(Index<2>(1, 2) != Index<2>(2, 1));
}
