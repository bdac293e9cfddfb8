#include "backends/opencl/queue.hpp"

#include "backends/opencl/clblast.hpp"
#include "core/accumulator.hpp"
#include "core/arrange.hpp"
#include "core/monitor.hpp"
#include "core/types.hpp"

namespace vsip::impl::opencl
{
namespace
{

/// Runs the rest of a task that may have begun to write.
void without_replay(auto const& action)
{
  try
  {
    translating_errors(action);
  }
  catch (Device_error const& error)
  {
    throw Device_error(Device_error::Cause::interrupted, error.what());
  }
}

} // namespace

Queue::Queue(Context& context)
  : context_(context), queue_(context.handle(), context.device()), clfft_(context.handle(), queue_)
{}

cl::Buffer const& Queue::use(Buffer& buffer, bool writes)
{
  buffer.order(queue_, writes);
  busy_ = true;
  return buffer.handle();
}

Queue::Launch Queue::plan_launch(Task const& task)
{
  for (auto limits = context_.limits(); codegen::can_generate(task, limits);)
  {
    auto plan = codegen::plan_kernel(task, limits);
    auto key = codegen::structure_key(plan);
    auto found = kernels_.find(key);
    if (found == kernels_.end())
    {
      cl::Kernel const kernel(context_.programs().find(key, plan), plan.skeleton->kernel_name);
      auto const allowed = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context_.device());
      found = kernels_.emplace(std::move(key), Kernel{kernel, static_cast<std::int64_t>(allowed)})
                  .first;
    }
    if (plan.group_size <= found->second.max_group_size)
      return {std::move(plan), &found->second.handle};
    limits.max_group_size = found->second.max_group_size;
  }
  throw Device_error(Device_error::Cause::other,
                     "clVSIP: the kernel needs a larger work-group than the device allows it");
}

void Queue::enqueue(Launch const& launch, Buffer* partials)
{
  using codegen::Argument;
  auto const& plan = launch.plan;
  auto& kernel = *launch.kernel;

  auto const memory_for = [&](Argument::Buffer const& buffer) -> cl::Buffer const& {
    if (auto const* storage = std::get_if<Storage*>(&buffer.source))
      return use(buffer_of(**storage), buffer.written);
    if (std::get<codegen::Supplied>(buffer.source) == codegen::Supplied::twiddles)
      return context_.twiddles(buffer.type);
    return use(*partials, true);
  };

  for (cl_uint slot = 0; auto const& argument : plan.arguments)
  {
    if (auto const* buffer = std::get_if<Argument::Buffer>(&argument.value))
      kernel.setArg(slot, memory_for(*buffer));
    else if (auto const* scalar = std::get_if<Scalar>(&argument.value))
      kernel.setArg(slot, size_of(scalar->type), scalar->bytes);
    else if (auto const index = std::get<Argument::Index>(argument.value).value; plan.wide_index)
      kernel.setArg(slot, cl_long{index});
    else
      kernel.setArg(slot, static_cast<cl_int>(index));
    ++slot;
  }

  queue_.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(plan.groups * plan.group_size),
                              cl::NDRange(plan.group_size));
  ++counters.kernel_launches;
}

void Queue::run_reduction(Task const& task, Reduce_core const& reduce)
{
  auto const launch = plan_launch(task);
  auto const slots = codegen::partial_slots(launch.plan.groups);
  std::vector<std::int64_t> results(slots + ceil_div(slots * size_of(reduce.type), 8));
  auto const bytes = std::as_writable_bytes(std::span(results));
  auto const partials = context_.pool().borrow(bytes.size());

  enqueue(launch, &partials->buffer());
  without_replay([&] { download(*partials, 0, bytes); });
  counters.bytes_to_host += bytes.size();

  auto const accumulator = Accumulator::create(reduce.kind, reduce.type);
  accumulator->add(results.data() + slots, results.data(), launch.plan.groups);
  *reduce.result = accumulator->result();
}

std::vector<Queue::Launch> Queue::plan_launches(Staged_task const& staged)
{
  std::vector<Launch> launches;
  launches.reserve(staged.maps.size());
  for (auto const& map : staged.maps)
    launches.push_back(plan_launch(map));
  return launches;
}

void Queue::run_with_clblast(Task const& task, Matrix_product const& product)
{
  Staged_task staged(task, product);
  staged.allocate(context_.pool());
  auto const launches = plan_launches(staged);
  auto const scratch = context_.pool().borrow(clblast_scratch_bytes(product, queue_));

  // Only the last launch writes the user's data.
  enqueue(launches[0]);
  enqueue(launches[1]);
  enqueue_clblast(product, queue_, use(buffer_of(staged.input), false),
                  use(buffer_of(staged.second_input), false), use(buffer_of(staged.output), true),
                  use(scratch->buffer(), true));
  ++counters.kernel_launches;
  enqueue(launches[2]);
}

void Queue::run_with_clfft(Task const& task)
{
  Staged_task staged(task, *task.core<Fft_core>());
  staged.allocate(context_.pool());
  auto const launches = plan_launches(staged);
  auto const lines = line_count(task.shape());
  std::size_t scratch_bytes = 0;
  for (auto const& core : task.cores)
    scratch_bytes = std::max(scratch_bytes, clfft_.prepare(std::get<Fft_core>(core), lines));
  auto const scratch = context_.pool().borrow(scratch_bytes);

  auto const leading = launches.size() - task.cores.size();
  enqueue(launches.front());
  without_replay([&] {
    for (std::size_t n = 1; n != leading; ++n)
      enqueue(launches[n]);
    for (std::size_t n = 0; n != task.cores.size(); ++n)
    {
      clfft_.enqueue(std::get<Fft_core>(task.cores[n]), lines, use(buffer_of(staged.input), true),
                     use(buffer_of(staged.output), true), use(scratch->buffer(), true));
      ++counters.kernel_launches;
      enqueue(launches[leading + n]);
    }
  });
}

void Queue::run(Task const& task)
{
  translating_errors([&] {
    if (auto const* reduce = task.core<Reduce_core>())
      return run_reduction(task, *reduce);
    if (context_.uses_clfft(task))
      run_with_clfft(task);
    else if (auto const product = as_matrix_product(task);
             product && context_.uses_clblast(*product))
      run_with_clblast(task, *product);
    else
      enqueue(plan_launch(task));
    without_replay([&] { queue_.flush(); });
  });
}

void Queue::prepare(Task const& task)
{
  translating_errors([&] {
    if (!context_.uses_clfft(task))
      return void(plan_launch(task));
    plan_launches(Staged_task(task, *task.core<Fft_core>()));
    clfft_.prepare(*task.core<Fft_core>(), line_count(task.shape()));
  });
}

void Queue::upload(Device_memory& memory, std::size_t offset, std::span<std::byte const> from)
{
  if (!from.empty())
    translating_errors([&] {
      queue_.enqueueWriteBuffer(use(buffer_of(memory), true), CL_TRUE, offset, from.size(),
                                from.data());
    });
}

void Queue::download(Device_memory& memory, std::size_t offset, std::span<std::byte> to)
{
  if (!to.empty())
    translating_errors([&] {
      queue_.enqueueReadBuffer(use(buffer_of(memory), false), CL_TRUE, offset, to.size(),
                               to.data());
    });
}

void Queue::fill(Device_memory& memory, std::size_t bytes, Scalar const& value)
{
  if (bytes == 0)
    return;
  translating_errors([&] {
    // The C call, because the bindings take the pattern's size from its type.
    auto const status = clEnqueueFillBuffer(queue_(), use(buffer_of(memory), true)(), value.bytes,
                                            size_of(value.type), 0, bytes, 0, nullptr, nullptr);
    if (status != CL_SUCCESS)
      throw device_error("clEnqueueFillBuffer", status);
  });
}

void Queue::finish()
{
  if (std::exchange(busy_, false))
    translating_errors([&] { queue_.finish(); });
}

} // namespace vsip::impl::opencl
