#include <vsip/initfin.hpp>

#include <cstdio>

int main()
{
  vsip::vsipl const library;
  std::printf("%zu processors\n", vsip::num_processors());
}
