#include "backends/opencl/queue.hpp"

#include "backends/opencl/clblast.hpp"
#include "backends/opencl/staging.hpp"
#include "core/accumulator.hpp"
#include "core/arrange.hpp"
#include "core/monitor.hpp"
#include "core/types.hpp"

namespace vsip::impl::opencl
{

Queue::Queue(Context& context)
  : context_(context), queue_(context.handle(), context.device()), launcher_(context, queue_),
    clfft_(context.handle(), queue_)
{}

void Queue::run_reduction(Task const& task, Reduce_core const& reduce)
{
  auto launch = launcher_.build(task);
  auto const groups = launch.plan.kernels.back().groups;
  std::vector<std::int64_t> results(launch.plan.scratch_bytes.back() / sizeof(std::int64_t));
  auto const bytes = std::as_writable_bytes(std::span(results));

  launcher_.enqueue(launch);
  without_replay([&] { download(*launch.scratch.back(), 0, bytes); });
  counters.bytes_to_host += bytes.size();

  auto const accumulator = Accumulator::create(reduce.kind, reduce.type);
  accumulator->add(results.data() + codegen::partial_slots(groups), results.data(), groups);
  *reduce.result = accumulator->result();
}

void Queue::run_with_clfft(Task const& task)
{
  Staged_task staged(task, *task.core<Fft_core>());
  staged.allocate(context_.pool());
  auto launches = staged.build(launcher_);
  auto const lines = line_count(task.shape());
  std::size_t scratch_bytes = 0;
  for (auto const& core : task.cores)
    scratch_bytes = std::max(scratch_bytes, clfft_.prepare(std::get<Fft_core>(core), lines));
  auto const scratch = context_.pool().borrow(scratch_bytes);

  auto const leading = launches.size() - task.cores.size();
  launcher_.enqueue(launches.front());
  without_replay([&] {
    for (std::size_t n = 1; n != leading; ++n)
      launcher_.enqueue(launches[n]);
    for (std::size_t n = 0; n != task.cores.size(); ++n)
    {
      clfft_.enqueue(
          std::get<Fft_core>(task.cores[n]), lines, launcher_.use(buffer_of(staged.input), true),
          launcher_.use(buffer_of(staged.output), true), launcher_.use(scratch->buffer(), true));
      ++counters.kernel_launches;
      launcher_.enqueue(launches[leading + n]);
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
    else if (auto const product = as_matrix_product(task); product && suits_clblast(*product))
      run_with_clblast(task, *product, launcher_);
    else
    {
      auto launch = launcher_.build(task);
      launcher_.enqueue(launch);
    }
    // NVIDIA's driver starts a kernel at once, and a flush would only cost time.
    if (context_.limits().family != codegen::Device_family::nvidia)
      without_replay([&] { queue_.flush(); });
  });
}

void Queue::prepare(Task const& task)
{
  translating_errors([&] {
    if (!context_.uses_clfft(task))
      return void(launcher_.build(task));
    Staged_task(task, *task.core<Fft_core>()).build(launcher_);
    clfft_.prepare(*task.core<Fft_core>(), line_count(task.shape()));
  });
}

void Queue::upload(Device_memory& memory, std::size_t offset, std::span<std::byte const> from)
{
  if (!from.empty())
    translating_errors([&] {
      queue_.enqueueWriteBuffer(launcher_.use(buffer_of(memory), true), CL_TRUE, offset,
                                from.size(), from.data());
    });
}

void Queue::download(Device_memory& memory, std::size_t offset, std::span<std::byte> to)
{
  if (!to.empty())
    translating_errors([&] {
      queue_.enqueueReadBuffer(launcher_.use(buffer_of(memory), false), CL_TRUE, offset, to.size(),
                               to.data());
    });
}

void Queue::fill(Device_memory& memory, std::size_t bytes, Scalar const& value)
{
  if (bytes == 0)
    return;
  translating_errors([&] {
    // The C call, because the bindings take the pattern's size from its type.
    auto const status =
        clEnqueueFillBuffer(queue_(), launcher_.use(buffer_of(memory), true)(), value.bytes,
                            size_of(value.type), 0, bytes, 0, nullptr, nullptr);
    if (status != CL_SUCCESS)
      throw device_error("clEnqueueFillBuffer", status);
  });
}

void Queue::finish()
{
  if (launcher_.take_busy())
    translating_errors([&] { queue_.finish(); });
}

} // namespace vsip::impl::opencl
