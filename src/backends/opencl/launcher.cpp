#include "backends/opencl/launcher.hpp"

#include "ir/types.hpp"
#include "support/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

namespace vsip::impl::opencl
{

namespace
{

/// Those whose checks stand for the kernel.
auto files_of(codegen::Kernel_plan const& plan)
{
  auto const& own = plan.kernel_template->files;
  std::vector files(own.begin(), own.end());
  if (uses_double(*plan.task))
    files.push_back(&double_precision);
  return files;
}

} // namespace

std::shared_ptr<Launcher::Kernel> Launcher::kernel_for(codegen::Kernel_plan const& plan)
{
  auto key = codegen::structure_key(plan);
  if (auto const found = kernels_.find(key); found != kernels_.end())
    return found->second;

  cl::Kernel const kernel(context_.programs().find(key, plan), plan.kernel_template->kernel_name);
  // NVIDIA's driver answers 256 for any kernel, but compiles for the size that the kernel requires.
  auto const allowed =
      is_nvidia_ ? plan.group_size
                 : static_cast<std::int64_t>(
                       kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context_.device()));
  if (kernels_.size() == most_programs)
    kernels_.clear();
  return kernels_[std::move(key)] =
             std::shared_ptr<Kernel>(new Kernel{kernel, allowed}, Delete_with_driver());
}

void Launcher::build_together(codegen::Plan const& plan)
{
  Verdicts::Pending checks;
  std::vector<std::future<void>> builds;
  for (auto const& kernel : plan.kernels)
    if (auto key = codegen::structure_key(kernel); !kernels_.contains(key))
    {
      context_.verdicts().start(files_of(kernel), checks);
      builds.push_back(
          std::async([this, &kernel, key = std::move(key), is_checking = is_checking_driver] {
            Fork_guard::exempt_this_thread();
            is_checking_driver = is_checking;
            context_.programs().find(key, kernel);
          }));
    }
}

Launcher::Launch Launcher::build(Task const& task)
{
  for (auto limits = context_.limits(); !codegen::refusal(task, limits);)
  {
    ++counters.plans;
    Launch launch{.plan = codegen::plan_task(task, limits)};
    for (auto const& plan : launch.plan.kernels)
      if (plan.argument_bytes() > limits.arguments)
        throw Device_error(Device_error::Cause::too_large,
                           fmt::format("clVSIP: the kernel needs {} bytes of arguments, and the "
                                       "device allows {}",
                                       plan.argument_bytes(), limits.arguments));
    if (compiles_in_parallel())
      build_together(launch.plan);
    for (auto const& plan : launch.plan.kernels)
    {
      context_.verdicts().require(files_of(plan));
      auto kernel = kernel_for(plan);
      if (plan.group_size > kernel->max_group_size)
      {
        limits.max_group_size = kernel->max_group_size;
        break;
      }
      launch.kernels.push_back(std::move(kernel));
    }
    if (launch.kernels.size() == launch.plan.kernels.size())
      return launch;
  }
  throw Device_error(Device_error::Cause::other,
                     "clVSIP: the kernel needs a larger work-group than the device allows it");
}

Launcher::Scratch Launcher::enqueue(Launch const& launch)
{
  // All memory is found first: after one kernel, it may be too late to make room and start again.
  Scratch scratch;
  scratch.reserve(launch.plan.scratch_bytes.size());
  for (auto const bytes : launch.plan.scratch_bytes)
    scratch.push_back(borrow(bytes));
  Tables tables;
  for (auto const& kernel : launch.plan.kernels)
    for (auto const& argument : kernel.arguments)
      if (auto const* buffer = std::get_if<codegen::Argument::Buffer>(&argument.value))
        if (auto const* table = std::get_if<codegen::Table>(&buffer->source))
          tables.push_back(context_.tables().find(*table));

  auto table = tables.cbegin();
  for (std::size_t n = 0; n != launch.kernels.size(); ++n)
    retry([&] { table = enqueue(launch, n, scratch, table); });
  if (is_checking_driver)
    for (auto const& kernel : launch.plan.kernels)
      Verdicts::note_launch(files_of(kernel));
  return scratch;
}

bool Launcher::has_overwritten_input() const
{
  bool has = false;
  for_each_access(*task_, [&](Access const& access) {
    has |= !access.writes && std::ranges::count(written_, access.operand.storage) != 0;
  });
  return has;
}

Launcher::Tables::const_iterator Launcher::enqueue(Launch const& launch, std::size_t number,
                                                   Scratch const& scratch,
                                                   Tables::const_iterator table)
{
  using codegen::Argument;
  auto const& plan = launch.plan.kernels[number];
  auto& kernel = launch.kernels[number]->handle;

  decltype(written_) outputs;
  Claims claims;
  auto const memory_for = [&](Argument::Buffer const& buffer,
                              Argument const& argument) -> cl::Buffer const& {
    if (argument.parameter)
    {
      if (buffer.written)
        outputs.push_back(argument.storage());
      return claims.emplace_back(Claim{&buffer_of(*argument.storage()), buffer.written})
          .buffer->handle();
    }
    if (auto const* own = std::get_if<codegen::Scratch>(&buffer.source))
      return claims.emplace_back(Claim{&scratch[own->number]->buffer(), true}).buffer->handle();
    return (*table++)->handle();
  };

  for (cl_uint slot = 0; auto const& argument : plan.arguments)
  {
    if (auto const* buffer = std::get_if<Argument::Buffer>(&argument.value))
      kernel.setArg(slot, memory_for(*buffer, argument));
    else if (auto const* scalar = std::get_if<Scalar>(&argument.value))
      kernel.setArg(slot, size_of(scalar->type),
                    argument.parameter ? argument.parameter : scalar->bytes);
    else if (auto const index = argument.index(); plan.wide_index)
      kernel.setArg(slot, cl_long{index});
    else
      kernel.setArg(slot, static_cast<cl_int>(index));
    ++slot;
  }

  auto const activity = [&] {
    auto const count = launch.kernels.size();
    return profile::Activity{"kernel",
                             describe(*plan.task) +
                                 (count == 1 ? "" : fmt::format(" ({} of {})", number + 1, count))};
  };
  Turn const turn(stream_, std::move(claims));
  stream_.enqueue(activity, [&](cl::Event* event) {
    stream_.handle().enqueueNDRangeKernel(kernel, cl::NullRange,
                                          cl::NDRange(plan.groups * plan.group_size),
                                          cl::NDRange(plan.group_size), nullptr, event);
  });
  written_.insert(written_.end(), outputs.begin(), outputs.end());
  ++counters.kernel_launches;
  return table;
}

} // namespace vsip::impl::opencl
