// Caches keep within their bounds, and a child of fork() finds their locks open.

#include "support/catch.hpp"
#include "support/process.hpp"
#include "support/sanitizer.hpp"

#include "support/cache.hpp"

using namespace test;

namespace
{

std::string on_the_cpu(std::string const& scenario)
{
  auto const outcome = run_program({"cpu_probe", scenario}, {"CLVSIP_BACKEND=cpu"});
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

} // namespace

TEST_CASE("a cache drops its least recently used entries, but none that is held")
{
  vsip::impl::Cache<int, int> cache(10);
  auto const is_new = [&](int key) {
    bool was_made = false;
    auto const make = [&] { return was_made = true, key; };
    CHECK(*cache.find(key, make, std::identity()) == key);
    return was_made;
  };
  for (int const key : {2, 3, 4})
    CHECK(is_new(key));
  CHECK_FALSE(is_new(2));
  CHECK(is_new(1));
  CHECK(is_new(11));
  CHECK(is_new(11));
  CHECK_FALSE(is_new(3));
  {
    auto const kept = cache.keep(11);
    CHECK(is_new(11));
    CHECK_FALSE(is_new(11));
  }
  CHECK(is_new(11));
  CHECK(is_new(5));
  CHECK_FALSE(is_new(3));
  CHECK_FALSE(is_new(1));
  CHECK(is_new(4));
}

TEST_CASE("plans and scratch memory do not pile up")
{
  if (is_sanitized)
    return; // it has an allocator of its own
  // In MiB: the plans' bound, and the scratch of one transform.
  CHECK(std::stoi(on_the_cpu("lengths")) <= 64 + 8);
  CHECK(std::stoi(on_the_cpu("idle")) <= 64 + 48);
}

TEST_CASE("a child of fork() can work whatever the other threads were doing")
{
  if (is_sanitized)
    return; // a child may find the sanitizer's own locks held
  CHECK(on_the_cpu("forks") == "failures=0\n");
}
