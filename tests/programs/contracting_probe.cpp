// Built with flags that let the compiler fuse multiply-adds. Fails if a small statement has any.

#include "../math/rounding.hpp"

#include <vsip/initfin.hpp>

#include <iostream>

int main()
try
{
  vsip::vsipl const library;
  float const x = test::rounded(1.1F);
  if (x * x - test::rounded(test::rounded(x) * x) != 0)
    std::cout << "contracts\n";
  auto const wrong =
      test::misrounded_statements<float>(61) + test::misrounded_statements<double>(61);
  std::cout << wrong;
  return wrong.empty() ? 0 : 1;
}
catch (std::exception const& error)
{
  std::cerr << error.what();
  return 1;
}
