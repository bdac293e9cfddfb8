#include "runtime/eager.hpp"

#include "runtime/choose_side.hpp"
#include "runtime/thread_state.hpp"
#include "support/profile.hpp"
#include "support/trace.hpp"

#include <vsip/impl/errors.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

/// Work on fewer elements never wants a device or a second thread, and is too slight to report.
constexpr std::int64_t slight_elements = 1 << 15;

bool is_on_host(cpu::Eager_work const& work)
{
  auto const may_read = [](Token const& token) {
    return !token.operand.storage || token.operand.storage->host_may_read();
  };
  if (!std::ranges::all_of(work.input.tokens, may_read))
    return false;
  auto* const output = work.output.storage;
  // A by-value result has no memory yet. In any other state, an eviction may be giving it some.
  if (work.transform && output->state() == Storage::host_stale && !output->host() &&
      output->bytes() <= cpu::small_transform * sizeof(complex<double>))
    acquire_for_writing(*output);
  return !output || output->host_may_write();
}

/// Threads that work on the lines of one block would otherwise keep each other from this entry,
/// once one of them had left a statement waiting.
[[gnu::noinline]] bool is_on_host_after_other_threads(cpu::Eager_work const& work)
{
  auto const& own = this_thread().window;
  bool has_launched = false;
  auto const launch_others = [&](Storage* storage, Use use) {
    if (storage)
      for (auto* recorder : Tracked_storage::of(*storage).recorders_before(use))
        if (!recorder->shares_thread_with(own))
        {
          recorder->launch_before(*storage, use, nullptr);
          has_launched = true;
        }
  };
  for (auto const& token : work.input.tokens)
    launch_others(token.operand.storage, Use::read);
  launch_others(work.output.storage, Use::write);
  return has_launched && is_on_host(work);
}

/// With no side to choose and no thread to share with, a task would only add its own cost. A brief
/// reduction is over before a device could answer.
[[gnu::noinline]] bool run_if_brief(cpu::Eager_work const& work)
{
  auto const& shape = work.input.shape;
  if (!cpu::is_brief(work.input) ||
      (!work.fold && !must_stay_on_host(shape.count(), clvsip::backend())))
    return false;
  auto const start = profile::is_on() ? profile::Clock::now() : profile::Clock::time_point();
  if (!cpu::run(work))
    return false;
  auto const name = [&] {
    return fmt::format("{} of {}, 1 statement", work.fold ? "reduce" : "map", to_string(shape));
  };
  if (profile::is_on())
    profile::record({"cpu", name()}, start);
  trace([&] { return fmt::format("run {} on the CPU backend: brief work", name()); });
  return true;
}

} // namespace

bool run_eagerly(cpu::Eager_work const& work)
{
  if (inline_limit == 0 || (!is_on_host(work) && !is_on_host_after_other_threads(work)))
    return false;
  return work.input.shape.count() < slight_elements ? cpu::run(work) : run_if_brief(work);
}

} // namespace vsip::impl
