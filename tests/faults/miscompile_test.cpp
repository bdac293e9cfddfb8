// A driver that builds a kernel wrongly, and says nothing.

#include "support/catch.hpp"
#include "support/process.hpp"

#include <clvsip/control.hpp>

#include <regex>

using namespace test;

namespace
{

Outcome with_spoiled(char const* kernel, Scratch_directory const& cache, std::string const& backend)
{
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  return run_program({"miscompiling_probe", kernel},
                     {"CLVSIP_BACKEND=" + backend, "CLVSIP_CACHE_DIR=" + cache.path().string(),
                      "CLVSIP_DEVICE=" + std::to_string(clvsip::chosen_device().value().index),
                      "CLVSIP_THREADS=1", "CLVSIP_TRACE=1", "CLVSIP_TUNING=/no/such/file",
                      "CLVSIP_LIMITS=shared_memory=0"});
}

} // namespace

TEST_CASE("a family that the driver gets wrong runs on the CPU, or is an error under opencl")
{
  Scratch_directory const cache;
  auto const automatic = with_spoiled("scan", cache, "auto");
  CHECK(automatic.status == 0);
  CHECK_THAT(automatic.out, has_text("root=1024 root=1024 root=1024 sum=683 "));
  CHECK(std::regex_search(automatic.err, std::regex("fallback scan.*gets the scan kernels wrong")));
  CHECK_THAT(automatic.err, has_text("launch reduce") && !has_text("fallback reduce"));

  // The verdict is in the cache now, so it stands even though this process spoils nothing.
  auto const forced = with_spoiled("none", cache, "opencl");
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  CHECK(forced.status == 1);
  CHECK(forced.out.empty());
  CHECK_THAT(forced.err, has_text("driver " + clvsip::chosen_device().value().driver +
                                  ", gets the scan kernels wrong"));
}

TEST_CASE("clvsip check runs every family, and each file of kernels belongs to one")
{
  auto const outcome = run_program({"clvsip", "check"});
  INFO(outcome.out);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, has_text(", driver ") && has_text("FFT             right") &&
                              has_text("No family of kernels is wrong"));
  if (!std::getenv("CLVSIP_LIMITS"))
    CHECK_THAT(outcome.out, !has_text("not run"));

  // These are only ever launched with one that has a check, which so covers them.
  std::regex const companions("start_counts|solve|spectrum|lookup");
  auto const checks = read_file(TEST_SOURCE_DIR "/src/operations/checks/known_answers.cpp");
  for (auto const& entry :
       std::filesystem::recursive_directory_iterator(TEST_SOURCE_DIR "/kernels"))
    if (auto const name = entry.path().stem().string();
        entry.is_regular_file() && read_file(entry).find("\nKERNEL ") != std::string::npos &&
        !std::regex_match(name, companions))
      CHECK_THAT(checks, has_text("&files::" + name + ','));
}
