#include "backends/opencl/queue.hpp"

#include "backends/opencl/clblast.hpp"
#include "backends/opencl/loss.hpp"
#include "backends/opencl/staging.hpp"
#include "ir/canonicalise.hpp"
#include "ir/numerics/accumulator.hpp"
#include "ir/types.hpp"
#include "support/trace.hpp"

namespace vsip::impl::opencl
{
namespace
{

struct Kept_launch final : Kept_plan
{
  /// Kernel objects are not shared among threads.
  Queue const* owner = nullptr;
  Launcher::Launch launch;
};

/// In a larger storage, the width of a kernel's indices depends on the offsets.
bool fits_narrow_indices(Task const& task)
{
  bool fits = true;
  for_each_access(task, [&](Access const& access) {
    fits &= std::cmp_less_equal(access.operand.storage->bytes() / size_of(access.operand.type),
                                codegen::narrow_index_limit);
  });
  return fits;
}

} // namespace

Queue::Queue(Context& context)
  : context_(context), stream_(context.handle(), context.device(), "device"),
    transfers_(context, stream_), launcher_(context, stream_), clfft_(context.handle(), stream_)
{}

Launcher::Launch const& Queue::launch_for(Task const& task, std::unique_ptr<Kept_plan>& plan)
{
  if (!plan)
    plan = std::make_unique<Kept_launch>();
  auto& kept = static_cast<Kept_launch&>(*plan);
  if (kept.owner != this)
  {
    kept.launch = launcher_.build(task);
    kept.owner = fits_narrow_indices(task) ? this : nullptr;
  }
  return kept.launch;
}

void Queue::run_reduction(Launcher::Launch const& launch, primitive::Reduce const& reduce)
{
  auto const groups = launch.plan.kernels.back().groups;
  std::vector<std::int64_t> results(launch.plan.scratch_bytes.back() / sizeof(std::int64_t));
  auto const bytes = std::as_writable_bytes(std::span(results));

  auto const scratch = launcher_.enqueue(launch);
  launcher_.retry([&] { download(*scratch.back(), {0, std::ssize(bytes)}, bytes.data()); });
  report_transfer(Direction::download, std::ssize(bytes), context_.name(), "a reduction's result");

  auto const accumulator = Accumulator::create(reduce.kind, reduce.type);
  accumulator->add(results.data() + codegen::partial_slots(groups), results.data(), groups);
  *reduce.result = accumulator->result();
}

void Queue::run_with_clfft(Task const& task)
{
  Staged_task staged(task, *task.transform());
  staged.allocate(launcher_);
  auto const launches = staged.build(launcher_);
  auto const lines = line_count(task.shape());
  std::size_t scratch_bytes = 0;
  for (auto const& primitive : task.primitives)
    scratch_bytes =
        std::max(scratch_bytes, clfft_.prepare(std::get<primitive::Fft>(primitive), lines));
  auto const scratch = launcher_.borrow(scratch_bytes);

  auto const activity = [&] { return profile::Activity{"kernel", "clFFT, for " + describe(task)}; };
  auto const leading = launches.size() - task.primitives.size();
  for (std::size_t n = 0; n != leading; ++n)
    launcher_.enqueue(launches[n]);
  for (std::size_t n = 0; n != task.primitives.size(); ++n)
  {
    stream_.enqueue_several(activity, [&] {
      auto& input = buffer_of(staged.input);
      auto& output = buffer_of(staged.output);
      Turn const turn(stream_, {{&input, true}, {&output, true}, {&scratch->buffer(), true}});
      clfft_.enqueue(std::get<primitive::Fft>(task.primitives[n]), lines, input.handle(),
                     output.handle(), scratch->buffer().handle());
    });
    ++counters.kernel_launches;
    launcher_.enqueue(launches[leading + n]);
  }
}

void Queue::start(Task const& task, std::unique_ptr<Kept_plan>& plan)
{
  if (auto const* reduce = task.reduction())
    return run_reduction(launch_for(task, plan), *reduce);
  if (context_.uses_clfft(task))
    run_with_clfft(task);
  else if (auto const product = as_matrix_product(task);
           product && suits_clblast(*product, context_.limits()))
    run_with_clblast(task, *product, launcher_);
  else
    launcher_.enqueue(launch_for(task, plan));
  // NVIDIA's driver starts a kernel at once, and a flush would only cost time.
  if (context_.limits().family != codegen::Device_family::nvidia)
    stream_.flush();
}

void Queue::run(Task const& task, std::unique_ptr<Kept_plan>& plan)
{
  launcher_.begin(task);
  try
  {
    translating_errors([&] {
      stream_.limit_lead();
      start(task, plan);
    });
  }
  catch (Device_error const& error)
  {
    if (launcher_.has_overwritten_input())
      throw Device_error(Device_error::Cause::interrupted, error.what());
    throw;
  }
}

void Queue::prepare(Task const& task)
{
  translating_errors([&] {
    if (!context_.uses_clfft(task))
      return void(launcher_.build(task));
    Staged_task(task, *task.transform()).build(launcher_);
    clfft_.prepare(*task.transform(), line_count(task.shape()));
  });
}

std::unique_ptr<Device_memory> Queue::allocate(std::size_t bytes)
{
  return translating_errors([&] { return launcher_.borrow(bytes); });
}

void Queue::upload(Device_memory& memory, Byte_set const& bytes, std::byte const* host)
{
  translating_errors([&] { transfers_.upload(buffer_of(memory), bytes, host); });
}

void Queue::download(Device_memory& memory, Byte_set const& bytes, std::byte* host)
{
  translating_errors([&] { transfers_.download(buffer_of(memory), bytes, host); });
}

void Queue::fill(Device_memory& memory, std::size_t bytes, Scalar const& value)
{
  translating_errors([&] { transfers_.fill(buffer_of(memory), bytes, value); });
}

std::shared_ptr<Fence> Queue::start_upload(Device_memory& memory, Byte_set const& bytes,
                                           std::byte const* host)
{
  return translating_errors(
      [&] { return transfers_.start_upload(buffer_of(memory), bytes, host); });
}

std::shared_ptr<Fence> Queue::start_download(Device_memory& memory, Byte_set const& bytes,
                                             std::byte* host)
{
  return translating_errors(
      [&] { return transfers_.start_download(buffer_of(memory), bytes, host); });
}

void Queue::meet_application(Device_memory& memory, bool writes)
{
  require_device();
  translating_errors([&] { Turn const turn(stream_, {{&buffer_of(memory), writes}}); });
  stream_.expect_commands();
}

void Queue::finish()
{
  translating_errors([&] {
    stream_.finish();
    transfers_.finish();
  });
}

} // namespace vsip::impl::opencl
