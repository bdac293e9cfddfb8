#include "backends/opencl/verdicts.hpp"

#include "support/fork_guard.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace vsip::impl::opencl
{
namespace
{

constexpr std::string_view passes = "it passes";

/// In a check's thread, the file of the kernels that it has yet to launch.
thread_local constinit std::string_view const* awaited_file = nullptr;

/// Only the checking thread's work is left out of the statistics, the trace and the profile.
auto in_checking_thread(auto const& action)
{
  return std::async(std::launch::async, [action] {
    Fork_guard::exempt_this_thread();
    is_checking_driver = true;
    return action();
  });
}

/// Its kernels overwrite the process's memory, so not even a check may run.
bool is_known_to_corrupt(clvsip::Device_info const& info)
{
  constexpr long first_sound_release = 26;
  return info.platform == "rusticl" && info.name.starts_with("llvmpipe") &&
         std::strtol(info.driver.c_str(), nullptr, 10) < first_sound_release;
}

bool has_no_verdict(std::shared_future<void> const& check)
try
{
  if (check.valid() && check.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    check.get();
  return !check.valid();
}
catch (Device_error const& error)
{
  return error.cause() != Device_error::Cause::wrong_answer;
}
catch (std::bad_alloc const&)
{
  return true;
}

} // namespace

Verdicts::Pending::~Pending()
{
  for (auto const& check : checks_)
    check.wait();
}

Verdicts::Verdicts(Program_cache& programs, clvsip::Device_info const& info,
                   codegen::Device_limits const& limits)
  : programs_(programs), info_(info), limits_(limits), entries_(kernel_families().size())
{}

void Verdicts::start(Files files, Pending& pending)
{
  if (is_checking_driver)
    return;
  for (auto entry = entries_.begin(); auto const& family : kernel_families())
  {
    if (!entry->has_passed && std::ranges::find(files, family.file) != files.end())
    {
      std::scoped_lock const lock(entry->mutex);
      if (has_no_verdict(entry->check))
        entry->check = verdict_on(family);
      if (entry->check.valid())
        pending.checks_.push_back(entry->check);
    }
    ++entry;
  }
}

void Verdicts::require(Files files)
{
  // One at a time, for a driver that cannot compile in parallel.
  for (auto const* const& file : files)
  {
    Pending pending;
    start({&file, 1}, pending);
    for (auto const& check : pending.checks_)
      check.get();
  }
}

/// None is needed if the cache says that the family passes.
std::shared_future<void> Verdicts::verdict_on(Kernel_family const& family)
{
  auto& has_passed = entries_[&family - kernel_families().data()].has_passed;
  auto const stored = programs_.load_note(key_of(family));
  if (has_passed = stored == passes; has_passed)
    return {};
  return in_checking_thread([this, &family, &has_passed, stored] {
    auto const fault = stored ? *stored : run_and_store(family);
    if (has_passed = fault.empty(); !has_passed)
      throw Device_error(
          Device_error::Cause::wrong_answer,
          fmt::format("clVSIP: {}, driver {}, gets the {} kernels wrong on {}: {}. `clvsip check` "
                      "prints a report.",
                      info_.platform, info_.driver, family.name, info_.name, fault));
  });
}

std::string Verdicts::key_of(Kernel_family const& family) const
{
  return fmt::format("verdict on {}; {} {} {}; {}", family.name, limits_.max_group_size,
                     limits_.local_memory, static_cast<int>(limits_.family),
                     limits_.shapes ? *limits_.shapes : Launch_shapes());
}

std::string Verdicts::run_and_store(Kernel_family const& family)
{
  if (is_known_to_corrupt(info_))
    return "Mesa before release 26 is known to miscompile for llvmpipe";
  awaited_file = family.file;
  std::string fault;
  try
  {
    fault = family.check();
  }
  catch (Device_error const&)
  {
    throw;
  }
  catch (std::bad_alloc const&)
  {
    throw;
  }
  catch (std::exception const& error)
  {
    // Garbage from a kernel may look like bad data.
    fault = error.what();
  }
  if (fault.empty() && awaited_file)
    throw Device_error(
        Device_error::Cause::other,
        fmt::format("clVSIP: {} did not run the check of the {} kernels", info_.name, family.name));
  programs_.save_note(key_of(family), fault.empty() ? passes : fault);
  return fault;
}

clvsip::Kernel_check Verdicts::check_anew(Kernel_family const& family)
try
{
  using enum clvsip::Kernel_check::Outcome;
  auto const fault = in_checking_thread([&] { return run_and_store(family); }).get();
  return {family.name, fault.empty() ? right : wrong, fault};
}
catch (Device_error const& error)
{
  return {family.name, clvsip::Kernel_check::Outcome::not_run, error.what()};
}

void Verdicts::note_launch(Files files)
{
  if (awaited_file && std::ranges::find(files, awaited_file) != files.end())
    awaited_file = nullptr;
}

} // namespace vsip::impl::opencl
