// The CPU backend's team of threads, and blocks that pass between the program's own.

#include "support/process.hpp"
#include "support/test.hpp"

#include "support/thread_pool.hpp"

#include <algorithm>
#include <cfenv>
#include <future>
#include <latch>

using namespace test;
using vsip::impl::Pieces;
using vsip::impl::share_out;

namespace
{

/// Runs programs/cpu_probe.cpp.
Outcome cpu_probe(std::string const& scenario, std::vector<std::string> variables = {})
{
  variables.emplace_back("CLVSIP_BACKEND=cpu");
  return run_program({"cpu_probe", scenario}, variables);
}

/// Calls `work` once on each of four threads.
void on_four_threads(auto const& work)
{
  std::latch arrived(4);
  share_out(4, 4, [&](Pieces& pieces) {
    while (pieces.next())
    {
      arrived.arrive_and_wait();
      work();
    }
  });
}

} // namespace

TEST_CASE("each piece is done once, also by callers that meet or nest")
{
  auto const does_each_once = [] {
    std::vector<std::atomic<int>> done(200);
    for (int round = 0; round != 50; ++round)
      share_out(20, 3, [&](Pieces& tens) {
        while (auto const ten = tens.next())
          share_out(10, 3, [&](Pieces& ones) {
            while (auto const one = ones.next())
              ++done[*ten * 10 + *one];
          });
      });
    return std::ranges::all_of(done, [](int times) { return times == 50; });
  };
  auto other = std::async(std::launch::async, does_each_once);
  CHECK(does_each_once());
  CHECK(other.get());
}

TEST_CASE("a helper's exception reaches the caller, and the team carries on")
{
  auto const caller = std::this_thread::get_id();
  CHECK_THROWS_WITH(on_four_threads([&] {
                      if (std::this_thread::get_id() != caller)
                        throw std::runtime_error("from a helper");
                    }),
                    "from a helper");
  std::atomic<int> calls = 0;
  on_four_threads([&] { ++calls; });
  CHECK(calls == 4);
}

TEST_CASE("helpers round as their caller does")
{
  on_four_threads([] {});
  std::atomic<int> alike = 0;
  std::fesetround(FE_UPWARD);
  on_four_threads([&] { alike += std::fegetround() == FE_UPWARD; });
  std::fesetround(FE_TONEAREST);
  CHECK(alike == 4);
}

TEST_CASE("results do not depend on the number of threads")
{
  auto const alone = cpu_probe("digest", {"CLVSIP_THREADS=1"});
  REQUIRE_THAT(alone.out, has_text(" threads=1\n"));
  for (std::string const threads : {"2", "7"})
    CHECK(cpu_probe("digest", {"CLVSIP_THREADS=" + threads}).out ==
          alone.out.substr(0, alone.out.size() - 2) + threads + '\n');
}

TEST_CASE("sums and arithmetic do not depend on the vector instructions")
{
  auto const arithmetic = [](std::string const& level) {
    auto const out = cpu_probe("digest", {"CLVSIP_SIMD=" + level}).out;
    REQUIRE_THAT(out, has_text(" sines="));
    return out.substr(0, out.find(" sines="));
  };
  auto const portable = arithmetic("portable");
  CHECK(arithmetic("avx2") == portable);
  CHECK(arithmetic("avx512") == portable);
}

TEST_CASE("a child of fork() starts a team of its own")
{
  CHECK(cpu_probe("fork", {"CLVSIP_THREADS=3"}).out == "child agrees, threads=3\n");
}

TEST_CASE("small statements allocate nothing")
{
  CHECK(cpu_probe("small").out == "allocations=0\n");
}

TEST_CASE("a block is freed once, after its last user on any thread")
{
  CHECK(cpu_probe("handover").out == "wrong=0 leaked=0\n");
}

TEST_CASE("bad values of CLVSIP_THREADS and CLVSIP_SIMD are refused")
{
  for (std::string const value : {"0", "-1", "1025", "2x", "many"})
    CHECK_THAT(cpu_probe("small", {"CLVSIP_THREADS=" + value}).err, has_text("from 1 to 1024"));
  CHECK_THAT(cpu_probe("small", {"CLVSIP_SIMD=sse"}).err,
             has_text("one of: avx512, avx2, portable"));
}
