// The runtime's pure decisions, with no device.

#include "support/catch.hpp"

#include "codegen/plan.hpp"
#include "ir/canonicalise.hpp"
#include "ir/overlap.hpp"
#include "runtime/device_choice.hpp"
#include "support/settings.hpp"

#include <vsip/math.hpp>

#include <map>
#include <random>
#include <set>

using namespace vsip;
using namespace vsip::impl;
using test::has_text;

namespace
{

Overlap overlap_of(View auto const& a, View auto const& b)
{
  auto const first = a.impl_term().impl_region();
  auto const second = b.impl_term().impl_region();
  return overlap(first.operand, first.shape, second.operand, second.shape);
}

Task task_for(View auto const& target, View auto const& source)
{
  auto task = map_task(target.impl_term().impl_operand(), Described(source.impl_term()));
  canonicalise(task);
  return task;
}

Settings settings_from(std::map<std::string, std::string> const& variables)
{
  return parse_settings([&](char const* name) {
    auto const found = variables.find(name);
    return found == variables.end() ? nullptr : found->second.c_str();
  });
}

} // namespace

TEST_CASE("the usual disjoint subviews are known to be disjoint")
{
  Matrix<cscalar_f> m(6, 8);
  CHECK(overlap_of(m.row(0), m.row(1)) == Overlap::none);
  CHECK(overlap_of(m.col(0), m.col(1)) == Overlap::none);
  CHECK(overlap_of(m.real(), m.imag()) == Overlap::none);
  CHECK(overlap_of(m(whole_domain, Domain<1>(4)), m(whole_domain, Domain<1>(4, 1, 4))) ==
        Overlap::none);
  CHECK(overlap_of(m, m.transpose().transpose()) == Overlap::same);
  CHECK(overlap_of(m.row(0), m.col(0)) == Overlap::partial);
  CHECK(overlap_of(m, m.real()) == Overlap::partial);
}

TEST_CASE("subviews that share an element are never called disjoint")
{
  std::mt19937 engine(7);
  auto const random_domain = [&](length_type size) {
    for (;;)
      if (Domain<1> const domain(engine() % size, static_cast<stride_type>(engine() % 7) - 3,
                                 engine() % 4 + 1);
          lies_within(domain, size))
        return domain;
  };
  Matrix<float> m(7, 9);
  int disjoint = 0;
  for (int trial = 0; trial != 5000; ++trial)
  {
    auto a = m(random_domain(7), random_domain(9));
    auto const b = m(random_domain(7), random_domain(9));
    if (overlap_of(a, b) != Overlap::none)
      continue;
    m = 0.F;
    a = 1.F;
    REQUIRE(sumval(b) == 0);
    ++disjoint;
  }
  CHECK(disjoint > 1000);
}

TEST_CASE("dimensions are merged and put in memory order")
{
  Tensor<float, Dense<3, float, col3_type>> t(4, 5, 6);
  CHECK(task_for(t, t + 1.F).shape() == Shape{1, {120}});
  CHECK(task_for(t, Tensor<float>(4, 5, 6)).shape() == Shape{3, {6, 5, 4}});
  auto const part = t(Domain<3>(3, 5, 6));
  CHECK(task_for(part, -part).shape() == Shape{2, {30, 3}});
}

TEST_CASE("plans have equal keys exactly when they have equal source")
{
  codegen::Device_limits const limits{256, 32768, 8, true, codegen::Device_family::other};
  Vector<float> a(1000);
  Vector<float> const b(1000);
  Domain<1> const odd(1, 2, 400);
  std::vector const tasks{task_for(a, b * 2.F),
                          task_for(a, a * 3.F),
                          task_for(a(Domain<1>(5, 1, 9)), b(Domain<1>(9)) * 2.F),
                          task_for(a, b + 2.F),
                          task_for(a, b * b),
                          task_for(a, a * b),
                          task_for(a(odd), b(odd) * 2.F)};
  std::set<std::string> keys;
  std::set<std::string> sources;
  std::set<std::string> pairs;
  for (auto const& task : tasks)
  {
    auto const plan = codegen::plan_task(task, limits).kernels.front();
    keys.insert(structure_key(plan));
    sources.insert(generate_source(plan));
    pairs.insert(structure_key(plan) + generate_source(plan));
    CHECK_THAT(generate_source(plan), has_text("#define USES_DOUBLE 0"));
  }
  CHECK(keys.size() == 5);
  CHECK(sources.size() == 5);
  CHECK(pairs.size() == 5);
}

TEST_CASE("a device is chosen by type, index or name")
{
  using clvsip::Device_type;
  std::vector<clvsip::Device_info> const devices{{0, "pthread-haswell", "", "", Device_type::cpu},
                                                 {1, "GeForce RTX 4090", "", "", Device_type::gpu}};
  for (auto const* wish : {"", "gpu", "1", "geforce", "4090"})
    CHECK(choose_device(devices, wish).value().index == 1);
  for (auto const* wish : {"cpu", "0", "Haswell"})
    CHECK(choose_device(devices, wish).value().index == 0);
  CHECK(choose_device({devices[0]}, "").value().index == 0);
  CHECK_FALSE(choose_device({}, ""));
  CHECK_THROWS_WITH(choose_device(devices, "4"),
                    has_text("Devices: 0: pthread-haswell; 1: GeForce RTX 4090"));
}

TEST_CASE("the ranks of a node take turns among the devices that suit")
{
  using clvsip::Device_type;
  std::vector<clvsip::Device_info> const devices{{0, "H200", "", "", Device_type::gpu},
                                                 {1, "pthread", "", "", Device_type::cpu},
                                                 {2, "H200", "", "", Device_type::gpu}};
  for (std::size_t rank = 0; rank != 4; ++rank)
  {
    for (auto const* wish : {"", "gpu", "h200"})
      CHECK(choose_device(devices, wish, rank).value().index == rank % 2 * 2);
    CHECK(choose_device(devices, "2", rank).value().index == 2);
  }

  auto const launched = settings_from({{"OMPI_COMM_WORLD_SIZE", "8"},
                                       {"OMPI_COMM_WORLD_RANK", "5"},
                                       {"OMPI_COMM_WORLD_LOCAL_RANK", "1"},
                                       {"CLVSIP_PROFILE", "a.b/run.json"}});
  CHECK(launched.launch.value().rank_on_node == 1);
  CHECK(launched.profile_file == "a.b/run.5.json");
  CHECK_FALSE(settings_from({}).launch);
  CHECK_FALSE(settings_from({{"SLURM_STEP_NUM_TASKS", "1"}}).launch);
  CHECK(settings_from({{"SLURM_STEP_NUM_TASKS", "2"}, {"PMI_SIZE", "6"}}).launch.value().ranks ==
        6);
}

TEST_CASE("a bad setting lists the good values")
{
  CHECK(settings_from({{"CLVSIP_BACKEND", ""}}).backend == clvsip::Backend::automatic);
  CHECK(settings_from({{"HOME", "/h"}}).cache_directory == "/h/.cache/clvsip");
  CHECK_THROWS_WITH(settings_from({{"CLVSIP_BACKEND", "gpu"}}),
                    "CLVSIP_BACKEND is \"gpu\", but must be one of: auto, cpu, opencl");
  CHECK_THROWS_WITH(settings_from({{"CLVSIP_FFT", "x"}}), has_text("generated, clfft"));
  CHECK_THROWS_WITH(settings_from({{"CLVSIP_FUSION", "x"}}), has_text("on, off"));
  CHECK_THROWS_WITH(settings_from({{"CLVSIP_TRACE", "x"}}), has_text("0, 1"));

  auto const caps =
      settings_from({{"CLVSIP_LIMITS", "work_group=64,fp64=0,tuning=nvidia,memory=2000000"}})
          .limits;
  CHECK(caps.tunes_for_nvidia);
  CHECK(caps.memory == 2'000'000);
  CHECK(caps.work_group == 64);
  CHECK(caps.fp64 == 0);
  for (std::string const bad :
       {"work_group=0", "local_memory=16k", "memory=1000", "fp64", "speed=1"})
    CHECK_THROWS_WITH(settings_from({{"CLVSIP_LIMITS", "fp64=1," + bad}}),
                      has_text("CLVSIP_LIMITS has \"" + bad));
}
