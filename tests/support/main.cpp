#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#endif
#include "support/catch.hpp"

#include <vsip/initfin.hpp>

#include <cstdlib>
#include <iostream>

namespace
{

constexpr int skip_status = 77;
bool skipped = false;

} // namespace

void test::skip(std::string const& reason)
{
  std::cout << "SKIPPED: " << reason << '\n';
  skipped = true;
}

int main(int argc, char** argv)
try
{
  // See docs/dev/testing.md.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", /*replace=*/0);
  vsip::vsipl const library(argc, argv);
  if (Catch::Session().run(argc, argv) != 0)
    return 1;
  return skipped ? skip_status : 0;
}
catch (std::exception const& error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
