#include "backends/opencl/program_cache.hpp"

#include "codegen/forms.hpp"
#include "support/profile.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

namespace vsip::impl::opencl
{
namespace
{

/// No fast-math. Warnings are off because some compilers print them.
std::string options_for(cl::Device const& device)
{
  bool const can_round =
      (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  return std::string("-cl-std=CL1.2 -w") +
         (can_round ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

/// The variables by which a user changes what a driver's compiler makes.
std::string compiler_settings()
{
  std::string all;
  for (char const* name :
       {"POCL_WORK_GROUP_METHOD", "POCL_EXTRA_BUILD_FLAGS", "POCL_LLVM_CPU_NAME",
        "POCL_KERNELLIB_NAME", "CL_CONFIG_CPU_TARGET_ARCH", "CL_CONFIG_CPU_VECTORIZER_MODE",
        "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND", "RUSTICL_FEATURES"})
    if (char const* const value = std::getenv(name))
      all += fmt::format("; {}={}", name, value);
  return all;
}

/// PoCL 7.1's default way to run a work-group gets scans and eigenvalues wrong, and crashes in
/// filters. Only this variable chooses another.
void avoid_miscompilation(clvsip::Device_info const& info)
{
  if (info.platform == "Portable Computing Language" &&
      std::strtol(info.driver.c_str(), nullptr, 10) >= 7)
    setenv("POCL_WORK_GROUP_METHOD", "cbs", /*replace=*/0);
}

/// Intel's CPU runtime 2026.2 gets separable convolutions wrong when it runs work-items as the
/// lanes of a vector. It leaves a kernel alone that says it is vectorised already.
std::string preamble_for(clvsip::Device_info const& info)
{
  return info.platform == "Intel(R) OpenCL" && info.type == clvsip::Device_type::cpu
             ? "#define __kernel __attribute__((vec_type_hint(float4))) __kernel\n#line 1\n"
             : "";
}

} // namespace

Program_cache::Program_cache(cl::Context context, cl::Device device,
                             clvsip::Device_info const& info)
  : context_(std::move(context)), device_(std::move(device)), device_name_(info.name),
    options_(options_for(device_)), preamble_(preamble_for(info)),
    disk_(settings().cache_directory, settings().cache_limit)
{
  avoid_miscompilation(info);
  identity_ = fmt::format("// clVSIP {}; {}; {}; {}; {}; {}{}\n", CLVSIP_VERSION_TEXT,
                          info.platform, info.name, device_.getInfo<CL_DEVICE_VERSION>(),
                          info.driver, options_, compiler_settings());
}

cl::Program Program_cache::find(std::string const& structure, codegen::Kernel_plan const& plan)
{
  auto const entry = entry_for(structure, [&] {
    return Recipe{describe(*plan.task), codegen::generate_source(plan),
                  plan.max_registers == 0 || !is_nvidia(device_)
                      ? options_
                      : fmt::format("{} -cl-nv-maxrregcount={}", options_, plan.max_registers)};
  });
  if (!entry->failure.empty())
    throw Device_error(Device_error::Cause::other, entry->failure);
  return entry->program;
}

void Program_cache::check(Function_definition const& function)
{
  auto const entry = entry_for(fmt::format("{}", static_cast<int>(function.op)), [&] {
    return Recipe{fmt::format("the clvsip::Function \"{}\"", function.body),
                  codegen::function_probe(function), options_};
  });
  if (!entry->failure.empty())
    throw std::invalid_argument(entry->failure);
}

std::optional<std::string> Program_cache::load_note(std::string const& key) const
{
  auto const bytes = disk_.load(identity_ + key);
  return bytes ? std::optional(std::string(bytes->begin(), bytes->end())) : std::nullopt;
}

void Program_cache::save_note(std::string const& key, std::string_view text)
{
  if (disk_.is_on())
    disk_.save(identity_ + key, {text.begin(), text.end()});
}

std::shared_ptr<Program_cache::Entry const>
Program_cache::entry_for(std::string const& key, std::function<Recipe()> const& recipe)
{
  auto const held = entries_.find(key, [] { return std::make_unique<Entry>(); });
  auto& entry = **held;

  std::scoped_lock const lock(entry.mutex);
  if (!is_checking_driver && std::exchange(entry.is_uncounted, false))
    ++counters.program_builds;
  if (entry.program() || !entry.failure.empty())
    return {held, &entry};
  auto const wanted = recipe();
  try
  {
    obtain(wanted, entry);
  }
  catch (cl::BuildError const& error)
  {
    if (error.err() != CL_BUILD_PROGRAM_FAILURE)
      throw;
    entry.failure = fmt::format("clVSIP: {} failed to build {}:", device_name_, wanted.name);
    for (auto const& [device, log] : error.getBuildLog())
      entry.failure += '\n' + log;
  }
  return {held, &entry};
}

void Program_cache::obtain(Recipe const& recipe, Entry& entry)
{
  auto const start = profile::Clock::now();
  auto const report = [&](char const* action, char const* reason) {
    if (profile::is_on())
      profile::record({"build", fmt::format("{} {}", action, recipe.name)}, start);
    trace([&] {
      std::chrono::duration<double, std::milli> const time = profile::Clock::now() - start;
      return fmt::format("{} {} for {} in {:.0f} ms: {}", action, recipe.name, device_name_,
                         time.count(), reason);
    });
  };

  auto const& options = recipe.options;
  auto const source = preamble_ + recipe.source;
  auto const key = identity_ + source;
  if (auto binary = disk_.load(key))
    if (auto program = from_binary(std::move(*binary), options))
    {
      entry.program = *program;
      return report("load", "the disk cache has it");
    }

  cl::Program program(context_, source);
  program.build({device_}, options.c_str());
  entry.program = program;
  entry.is_uncounted = is_checking_driver;
  ++counters.program_builds;
  if (disk_.is_on())
    save(program, key);
  report("build", "no cache has it");
}

void Program_cache::save(cl::Program const& program, std::string const& key)
{
  try
  {
    // An application's context may have other devices, and there is a binary for each.
    auto const devices = program.getInfo<CL_PROGRAM_DEVICES>();
    auto const binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    if (auto const own = std::ranges::find(devices, device_); own != devices.end())
      disk_.save(key, binaries.at(own - devices.begin()));
  }
  catch (cl::Error const&)
  {
    return; // the program itself is sound
  }
}

std::optional<cl::Program> Program_cache::from_binary(Disk_cache::Binary binary,
                                                      std::string const& options) const
{
  try
  {
    cl::Program program(context_, {device_}, cl::Program::Binaries{std::move(binary)});
    program.build({device_}, options.c_str());
    return program;
  }
  catch (cl::Error const&)
  {
    return std::nullopt;
  }
}

} // namespace vsip::impl::opencl
