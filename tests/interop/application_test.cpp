// clVSIP inside an application that has its own context, queue and kernel. The context is chosen
// once, so these tests have a program to themselves.

#include "support/test.hpp"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <clvsip/opencl.hpp>
#include <clvsip/streaming.hpp>

#include <future>

using namespace vsip;
using namespace test;
namespace interop = clvsip::opencl;

namespace
{

constexpr length_type n = 4000;
constexpr std::size_t bytes = n * sizeof(float);

cl::Device chosen_device()
{
  clvsip::Scoped_backend const scope(Backend::opencl);
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> all;
  for (auto const& platform : platforms)
  {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all.at(clvsip::chosen_device().value().index);
}

struct Application
{
  cl::Device device = chosen_device();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  cl::Program program{context,
                      "__kernel void triple(__global float* data, long offset, long stride)"
                      "{ data[offset + (long)get_global_id(0) * stride] *= 3; }"};

  Application()
  {
    // The bindings would ask for OpenCL C 2.0, which not every driver has.
    program.build("-cl-std=CL1.2");
    interop::use_context(context(), device());
  }

  void triple(cl_mem memory, stride_type offset, stride_type stride, length_type count) const
  {
    cl::Kernel kernel(program, "triple");
    kernel.setArg(0, cl::Buffer(memory, true));
    kernel.setArg(1, cl_long{offset});
    kernel.setArg(2, cl_long{stride});
    cl::CommandQueue(interop::queue(), true).enqueueNDRangeKernel(kernel, cl::NullRange, count);
  }

  Values read(cl::Buffer const& buffer) const
  {
    std::vector<float> values(n);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, values.data());
    return {values.begin(), values.end()};
  }
};

Application const& application()
{
  static auto const& only = *new Application;
  return only;
}

/// Holds back the calling thread's queue until it is opened, or dies.
class Gate
{
public:
  Gate() : event_(application().context)
  {
    std::vector<cl::Event> const events{event_};
    cl::CommandQueue(interop::queue(), true).enqueueBarrierWithWaitList(&events);
  }
  ~Gate() { open(); }

  Gate(Gate const&) = delete;
  Gate& operator=(Gate const&) = delete;

  void open()
  {
    if (!std::exchange(is_open_, true))
      clSetUserEventStatus(event_(), CL_COMPLETE);
  }

private:
  cl::UserEvent event_;
  bool is_open_ = false;
};

} // namespace

TEST_CASE("clVSIP works in the application's context and queue")
{
  auto const& app = application();
  CHECK(interop::context() == app.context());
  CHECK(interop::device() == app.device());
  CHECK(clvsip::chosen_device());
  auto* const own = interop::queue();
  {
    interop::Scoped_queue const scope(app.queue());
    CHECK(interop::queue() == app.queue());
  }
  CHECK(interop::queue() == own);

  cl::Context const other(app.device);
  CHECK_THROWS_WITH(interop::use_context(other(), app.device()), has_text("another context"));
  CHECK_THROWS_WITH(interop::Scoped_queue(nullptr), has_text("the queue is null"));
  cl::CommandQueue const unordered(app.context, app.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  CHECK_THROWS_WITH(interop::Scoped_queue(unordered()), has_text("must be in order"));
}

TEST_CASE("the application's buffer is a block's storage")
{
  auto const& app = application();
  ON_EACH_BACKEND;
  interop::Scoped_queue const scope(app.queue());
  cl::Buffer const buffer(app.context, CL_MEM_READ_WRITE, bytes);
  Dense<1, float> block(n, interop::user_buffer(buffer()));
  Vector<float> v(block);
  CHECK_THROWS_AS(v.get(0), std::logic_error);

  Meter const meter;
  app.queue.enqueueFillBuffer(buffer, 2.F, 0, bytes);
  for (int round = 0; round != 2; ++round)
  {
    block.admit();
    v += 1.F;
    block.release();
    app.triple(buffer(), 0, 1, n);
  }
  check_each(app.read(buffer), Values(n, 30));
  CHECK(meter.read().bytes_to_host == (backend == Backend::cpu ? 2 * bytes : 0));

  std::vector<float> memory(n, 5.F);
  block.rebind(memory.data());
  block.admit();
  v += 1.F;
  block.release();
  CHECK(memory.back() == 6);
  check_each(app.read(buffer), Values(n, 30));

  auto second = std::make_unique<Dense<1, float>>(n, memory.data());
  second->rebind(interop::user_buffer(buffer()));
  second->admit();
  auto const survivor = Vector<float>(*second)(Domain<1>(10));
  second.reset();
  app.triple(buffer(), 0, 1, n);
  check_each(values_of(survivor), Values(10, 30));
}

TEST_CASE("a buffer that will not do is refused")
{
  auto const& app = application();
  auto const wrap = [](cl::Buffer const& buffer) {
    return Dense<1, float>(n, interop::user_buffer(buffer())).size();
  };
  CHECK_THROWS_WITH(wrap({}), has_text("the buffer is null"));
  CHECK_THROWS_WITH(wrap({app.context, CL_MEM_READ_WRITE, bytes - 4}),
                    has_text("has 15996 bytes, but the block needs 16000"));
  CHECK_THROWS_WITH(wrap({app.context, CL_MEM_READ_ONLY, bytes}), has_text("flags"));
  CHECK_THROWS_WITH(wrap({cl::Context(app.device), CL_MEM_READ_WRITE, bytes}),
                    has_text("another context"));

  std::vector<float> memory(6, 1.F);
  Dense<2, float> block(Domain<2>(2, 3), memory.data());
  Matrix<float> m(block);
  auto const row = m.row(1);
  cl::Buffer const small(app.context, CL_MEM_READ_WRITE, 4);
  CHECK_THROWS(block.rebind(interop::user_buffer(small()), Domain<2>(4, 4)));
  block.admit();
  m += 1.F;
  check_each(values_of(row), Values(3, 2));
}

TEST_CASE("a block cannot be used while it is borrowed for writing")
{
  auto const& app = application();
  ON_EACH_BACKEND;
  Vector<float> v(n, 1.F);
  Vector<float> y(n);
  {
    interop::Borrowed_buffer<dda::inout> const whole(v);
    std::ignore = interop::Borrowed_buffer<dda::out>(v(Domain<1>(5))).buffer();
    CHECK_THROWS_WITH(v.get(0), has_text("End the borrow"));
    CHECK_THROWS_WITH(y = v, has_text("End the borrow"));
    CHECK_THROWS_WITH(v = 0.F, has_text("End the borrow"));
    app.triple(whole.buffer(), 0, 1, n);
  }
  y = v;
  check_each(values_of(y), Values(n, 3));
}

TEST_CASE("two parts of a block on the host may be borrowed at once")
{
  auto const& app = application();
  Matrix<float> m(2, n, 1.F);
  m.put(1, 0, 2.F);
  {
    interop::Borrowed_buffer<dda::inout> const first(m.row(0));
    interop::Borrowed_buffer<dda::inout> const second(m.row(1));
    app.triple(first.buffer(), 0, 1, 2 * n);
  }
  check_each(values_of(m), tabulate(2 * n, [](index_type i) { return i == n ? 6 : 3; }));
}

TEST_CASE("the application's kernel runs on a borrowed buffer, between two statements")
{
  auto const& app = application();
  ON_EACH_BACKEND;
  Matrix<float> m(n, 3, 1.F);
  std::optional<interop::Scoped_queue> scope;
  m += 1.F;
  if (GENERATE(false, true))
    scope.emplace(app.queue());
  {
    interop::Borrowed_buffer<dda::inout> const column(m.col(1)(Domain<1>(n - 1, -1, n)));
    app.triple(column.buffer(), column.offset(), column.stride(0), n);
  }
  scope.reset();
  m += 1.F;
  check_each(values_of(m), tabulate(3 * n, [](index_type i) { return i % 3 == 1 ? 7 : 3; }));

  dda::Data<Dense<2, float>, dda::inout> const on_host(m.block());
  CHECK_THROWS_WITH(interop::Borrowed_buffer<dda::in>(m), has_text("dda::Data is open"));
}

TEST_CASE("a release does not wait for the device, and other threads do not wait for this one")
{
  application();
  Forced_backend const forced(Backend::opencl);
  auto const frame = [](clvsip::Pinned_buffer<float>& memory) {
    Dense<1, float> block(n, memory.data());
    block.admit();
    Vector<float> const step(n, 1.F);
    Vector<float>(block) += step;
    return clvsip::release_async(block);
  };
  clvsip::Pinned_buffer<float> held(n);
  clvsip::Pinned_buffer<float> passing(n);
  frame(held).wait();

  clvsip::Completion completion;
  std::future<void> other;
  Gate gate;
  completion = frame(held);
  other = std::async(std::launch::async, [&] {
    clvsip::Scoped_backend const scope(Backend::opencl);
    frame(passing).wait();
  });
  REQUIRE(other.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
  CHECK(passing[n - 1] == 1);
  CHECK_FALSE(completion.ready());
  CHECK(held[n - 1] == 1);

  gate.open();
  completion.wait();
  CHECK(held[n - 1] == 2);
}

TEST_CASE("a thread's write waits for another thread's later read of the same buffer")
{
  application();
  Forced_backend const forced(Backend::opencl);
  Vector<float> x(n, 0.F);
  Vector<float> y(n);
  std::promise<void> has_read;
  std::promise<void> may_write;
  std::promise<void> has_written;
  x += 1.F;
  auto other = std::async(std::launch::async, [&] {
    clvsip::Scoped_backend const scope(Backend::opencl);
    Vector<float> const z = x + 1.F;
    clvsip::sync();
    has_read.set_value();
    may_write.get_future().wait();
    x += 1.F;
    clvsip::flush();
    has_written.set_value();
    clvsip::sync();
  });
  has_read.get_future().wait();
  {
    Gate const gate;
    y = x + 1.F;
    clvsip::flush();
    may_write.set_value();
    has_written.get_future().wait();
    // Time enough for a write that is not held back.
    CHECK(other.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout);
  }
  check_each(values_of(y), Values(n, 2));
}

TEST_CASE("a loop that reads nothing waits when it is 1024 commands ahead of the device")
{
  application();
  Forced_backend const forced(Backend::opencl);
  Vector<float> x(n, 0.F);
  auto const step = [&] {
    x += 1.F;
    clvsip::flush();
  };
  step();
  clvsip::sync();

  Gate gate;
  auto const lead = [start = clvsip::stats().kernel_launches] {
    return clvsip::stats().kernel_launches - start;
  };
  auto greatest_lead = std::async(std::launch::async, [&] {
    do
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    while (lead() < 512);
    auto const reached = lead();
    gate.open();
    return reached;
  });
  for (int steps = 1; steps != 3000; ++steps)
    step();
  CHECK(greatest_lead.get() <= 1024);
  CHECK(x.get(0) == 3000);
}
