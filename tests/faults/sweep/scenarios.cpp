// Short programs that between them reach every OpenCL call. Most share the kernel of `y = x + x`.

#include "faults/sweep/driver.hpp"
#include "faults/sweep/trial.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <clvsip/function.hpp>
#include <clvsip/opencl.hpp>
#include <clvsip/streaming.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

#include <filesystem>
#include <optional>
#include <thread>

using namespace vsip;
using clvsip::Backend;

namespace sweep
{
namespace
{

constexpr length_type n = 1000;

/// A vector, and the multiple of the trial's data that it should hold.
struct Modelled
{
  Vector<float> view;
  double scale = 1;

  void assign_twice(Trial& trial, Modelled const& source)
  {
    if (trial.does([&] { view = source.view + source.view; }))
      scale = 2 * source.scale;
    trial.does(clvsip::flush);
  }

  void check(Trial& trial, Trial::Place place = Trial::Place::current()) const
  {
    trial.check(view, trial.data(scale), place);
  }
};

void fill(Trial const& trial, std::span<float> memory)
{
  auto const formula = trial.data();
  for (index_type i = 0; auto& value : memory)
    value = static_cast<float>(formula(i++));
}

/// A driver that fails when it is asked for its devices has none.
Backend device_if_any() { return clvsip::devices().empty() ? Backend::automatic : Backend::opencl; }

void one_statement(Trial& trial)
{
  Modelled const x{trial.input(n)};
  Modelled y{trial.input(n)};
  y.assign_twice(trial, x);
  y.check(trial);
  trial.check_intact(x.view, trial.data());
}

void start_up(Trial& trial)
{
  Vector<float> const small = trial.input(n) + trial.input(n);
  Trial::require(calls().empty(), "small work has started OpenCL");
  clvsip::Scoped_backend const scope(device_if_any());
  one_statement(trial);
}

void applications_context(Trial& trial)
{
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  {
    Application_calls const own;
    cl_platform_id platform = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  }
  bool const is_adopted = trial.insists([&] { clvsip::opencl::use_context(context, device); });
  clvsip::Scoped_backend const scope(is_adopted ? Backend::opencl : Backend::cpu);
  one_statement(trial);
}

void build(Trial& trial)
{
  if (trial.is_rehearsal())
    return;
  std::filesystem::remove_all(std::getenv("CLVSIP_CACHE_DIR"));
  clvsip::Function const triple([](float a) { return 3 * a; }, "return 3 * a;");
  auto const x = trial.input(n);
  auto y = trial.input(n);
  trial.check(y, trial.data(trial.does([&] { y = triple(x); }) ? 3 : 1));
}

void batched_loop(Trial& trial)
{
  constexpr length_type line = 100;
  auto const x = trial.input(n);
  auto y = trial.input(n);
  Vector<float> scratch(line);
  bool const is_whole = trial.does([&] {
    for (index_type first = 0; first != n; first += line)
    {
      scratch = 2.F * x(Domain<1>(first, 1, line));
      y(Domain<1>(first, 1, line)) += scratch;
    }
  });
  trial.does(clvsip::flush);
  if (is_whole)
    trial.check(y, trial.data(3));
  trial.check_intact(x, trial.data());
}

void in_place(Trial& trial)
{
  Modelled x{trial.input(n)};
  x.assign_twice(trial, x);
  x.assign_twice(trial, x);
  {
    clvsip::Scoped_backend const on_host(Backend::cpu);
    x.assign_twice(trial, x);
  }
  x.assign_twice(trial, x);
  x.check(trial);
}

void fused_reduction(Trial& trial)
{
  auto const level = trial.data()(0);
  Vector<float> x(n, static_cast<float>(level));
  auto const each = trial.does([&] { x += x; }) ? 2 * level : level;
  std::array<float, 1> total{};
  if (trial.insists([&] { total[0] = sumval(x); }))
    trial.check(total, [&](index_type) { return each * n; });
  trial.check(x, [&](index_type) { return each; });
}

using Transform = Fft<const_Vector, cscalar_f, cscalar_f, fft_fwd, by_reference>;

Vector<cscalar_f> impulse(length_type length, double height)
{
  Vector<cscalar_f> x(length, 0.F);
  x.put(0, static_cast<float>(height));
  return x;
}

Trial::Formula at_start(double height)
{
  return [height](index_type i) { return i == 0 ? height : 0; };
}

template <length_type Length>
void transform_in_place(Trial& trial)
{
  auto const height = trial.data()(0);
  auto x = impulse(Length, height);
  if (trial.does([&] { Transform(Length, 1)(x); }))
    trial.check(x, [&](index_type) { return height; });
  else
    trial.check(x, at_start(height));
}

/// The first of the two kernels overwrites its own input, so the task cannot start again.
void update_and_transform(Trial& trial)
{
  constexpr length_type length = 4096;
  auto height = trial.data()(0);
  auto x = impulse(length, height);
  Vector<cscalar_f> y(length);
  std::optional<Transform> transform;
  if (!trial.does([&] { transform.emplace(length, 1); }))
    return;
  if (is_short_of_memory() && clvsip::chosen_device()->shares_memory)
    trial.excuse_losses();
  height *= trial.does([&] { x += x; }) ? 2 : 1;
  if (trial.does([&] { (*transform)(x, y); }))
    trial.check(y, [&](index_type) { return height; });
  trial.check(x, at_start(height));
}

void filter_with_state(Trial& trial)
{
  auto const x = trial.input(n);
  std::optional<Fir<float>> fir;
  if (!trial.does([&] { fir.emplace(Vector<float>(2, 1.F), n); }))
    return;
  std::vector<Vector<float>> outputs;
  for (int call = 0; call != 2; ++call)
    if (Vector<float> const y(n); trial.does([&] { (*fir)(x, y); }))
      outputs.push_back(y);

  auto const data = trial.data();
  for (double before = 0; auto const& y : outputs)
  {
    trial.check(y, [&](index_type i) { return data(i) + (i == 0 ? before : data(i - 1)); });
    before = data(n - 1);
  }
  trial.check_intact(x, data);
}

void matrix_product(Trial& trial)
{
  constexpr length_type side = 256;
  auto const level = trial.data()(0);
  Matrix<float> const a(side, side, static_cast<float>(level));
  Matrix<float> const b(side, side, 1.F);
  Matrix<float> c(side, side, 0.F);
  auto const each = trial.does([&] { c = prod(a, b); }) ? side * level : 0;
  trial.check(c.diag(), [&](index_type) { return each; });
  trial.check_intact(a.diag(), [&](index_type) { return level; });
}

/// The device fills the start of the block, and copies it to the rest.
void long_fill(Trial& trial)
{
  constexpr length_type length = 40'000;
  auto const level = trial.data()(0);
  Vector<float> const x(length, static_cast<float>(level));
  Vector<float> y(length);
  if (trial.does([&] { y = x + x; }))
    trial.check(y, [&](index_type) { return 2 * level; });
  trial.check(x, [&](index_type) { return level; });
}

/// Through the pinned stages, and an element at a time.
void large_transfers(Trial& trial)
{
  // A rehearsal must not start the CPU backend's threads, which no child would have.
  std::vector<float> memory(trial.is_rehearsal() ? n : 300'000);
  fill(trial, memory);
  Dense<1, float> block(memory.size(), memory.data());
  block.admit();
  Modelled x{block};
  x.assign_twice(trial, x);
  auto const doubled = trial.data(x.scale);
  bool const has_put = trial.does([&] { x.view.put(0, -1); });
  auto const expected = [&](index_type i) { return has_put && i == 0 ? -1 : doubled(i); };
  trial.check(x.view(Domain<1>(2)), expected);
  if (trial.insists([&] { block.release(); }))
    trial.check(memory, expected);
}

/// A few pieces cross one by one, and many are packed first.
template <length_type Pieces>
void every_third(Trial& trial)
{
  auto x = trial.input(3 * Pieces);
  auto thirds = x(Domain<1>(1, 3, Pieces));
  bool const has_doubled = trial.does([&] { thirds = thirds + thirds; });
  trial.does(clvsip::flush);
  auto const before = trial.data();
  trial.check(x, [&](index_type i) { return (has_doubled && i % 3 == 1 ? 2 : 1) * before(i); });
}

void references(Trial& trial)
{
  Modelled x{trial.input(n)};
  Modelled y{trial.input(n)};
  std::span const inputs(&x.view(0), n);
  y.assign_twice(trial, x);
  std::ranges::fill(inputs, -1.F);
  y.check(trial);

  fill(trial, inputs);
  if (trial.does([&] { x.view = x.view + x.view; }))
    trial.check(inputs, trial.data(2));
}

void users_memory(Trial& trial)
{
  std::vector<float> memory(n);
  fill(trial, memory);
  std::optional<Dense<1, float>> block(std::in_place, n, memory.data());
  block->admit();
  Modelled y{trial.input(n)};
  y.assign_twice(trial, {*block});
  trial.insists([&] { block->release(); });
  trial.check_intact(memory, trial.data());

  // The memory is ours once its block has ended, with or without a release.
  block->admit();
  {
    Modelled x{*block};
    x.assign_twice(trial, x);
  }
  block.reset();
  std::ranges::fill(memory, -1);
  trial.does(clvsip::sync);
  trial.check_intact(memory, [](index_type) { return -1; });
  y.check(trial);
}

void streaming(Trial& trial)
{
  clvsip::Pinned_buffer<float> memory(2 * n);
  std::array<clvsip::Completion, 2> completions;
  std::array<std::optional<double>, 2> scales;
  auto const frame = [&](index_type number) { return std::span(&memory[number * n], n); };
  for (index_type number = 0; number != 2; ++number)
  {
    fill(trial, frame(number));
    Dense<1, float> block(n, frame(number).data());
    block.admit();
    Modelled x{block};
    x.assign_twice(trial, x);
    if (trial.insists([&] { completions[number] = clvsip::release_async(block); }))
      scales[number] = x.scale;
  }
  auto const poll = [&] {
    while (!completions[0].ready())
      std::this_thread::yield();
  };
  if (scales[0] && trial.does(poll))
    trial.check(frame(0), trial.data(*scales[0]));
  if (scales[1] && trial.does([&] { completions[1].wait(); }))
    trial.check(frame(1), trial.data(*scales[1]));
}

void admission_during_release(Trial& trial)
{
  clvsip::Pinned_buffer<float> memory(n);
  fill(trial, memory);
  Dense<1, float> block(n, memory.data());
  block.admit();
  Modelled x{block};
  x.assign_twice(trial, x);
  clvsip::Completion completion;
  if (trial.insists([&] { completion = clvsip::release_async(block); }) &&
      trial.does([&] { block.admit(); }))
    x.check(trial);
}

void applications_objects(Trial& trial)
{
  namespace interop = clvsip::opencl;
  std::vector<float> values(n);
  fill(trial, values);
  auto const bytes = n * sizeof(float);
  std::optional<Application_calls> own(std::in_place);
  auto* const queue = clCreateCommandQueue(interop::context(), interop::device(), 0, nullptr);
  auto* const buffer =
      clCreateBuffer(interop::context(), CL_MEM_COPY_HOST_PTR, bytes, values.data(), nullptr);
  own.reset();

  std::optional<Dense<1, float>> block;
  std::optional<interop::Scoped_queue> scope;
  if (!trial.insists([&] { block.emplace(n, interop::user_buffer(buffer)); }) ||
      !trial.insists([&] { block->admit(); }))
    return;
  Modelled x{*block};
  x.assign_twice(trial, x);
  if (!trial.insists([&] { scope.emplace(queue); }))
    return;
  Modelled y{trial.input(n)};
  y.assign_twice(trial, x);
  trial.does([&] { interop::Borrowed_buffer<dda::inout> const lent(y.view); });
  bool const is_released = trial.insists([&] { block->release(); });
  scope.reset();
  y.check(trial);

  own.emplace();
  if (is_released && !has_cast_doubt() &&
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr) ==
          CL_SUCCESS)
    trial.check(values, trial.data(x.scale));
}

/// Five blocks on a device that holds four.
void eviction(Trial& trial)
{
  std::vector<Modelled> blocks;
  for (int count = 0; count != 5; ++count)
  {
    auto& x = blocks.emplace_back(Modelled{trial.input(56'000)});
    x.assign_twice(trial, x);
  }
  for (auto const& x : blocks)
    x.check(trial);
}

void several_threads(Trial& trial)
{
  Modelled x{trial.input(n)};
  Modelled y{trial.input(n)};
  x.assign_twice(trial, x);
  std::jthread([&] {
    clvsip::Scoped_backend const scope(Backend::opencl);
    y.assign_twice(trial, x);
    // This one is launched as the thread ends, where nothing can be thrown.
    if (trial.does([&] { x.view = x.view + x.view; }))
      x.scale *= 2;
  }).join();
  y.assign_twice(trial, y);
  x.check(trial);
  y.check(trial);
}

} // namespace

std::vector<Scenario> const& scenarios()
{
  constexpr char const* small_groups = ",local_memory=8192,work_group=64";
  static std::vector<Scenario> const all{
      {.name = "start_up", .run = start_up, .starts_library = true},
      {.name = "applications_context", .run = applications_context, .starts_library = true},
      {.name = "build",
       .run = build,
       .variables = {"CLVSIP_CACHE_DIR=cache"},
       .subject = "Program"},
      {"one_statement", one_statement},
      {"in_place", in_place},
      {"profile", in_place, "", {"CLVSIP_PROFILE=trace.json"}},
      {"fused_reduction", fused_reduction},
      {"long_transform", transform_in_place<4096>, small_groups},
      {"update_and_transform", update_and_transform, small_groups},
#ifdef TEST_WITH_CLFFT
      // clFFT itself crashes if certain other calls fail while it plans.
      {.name = "clfft",
       .run = transform_in_place<8>,
       .variables = {"CLVSIP_FFT=clfft"},
       .subject = "Kernel"},
#endif
      {"batched_loop", batched_loop},
      {"filter_with_state", filter_with_state},
      {"clblast", matrix_product},
      {"long_fill", long_fill, ",narrow_index=0"},
      {"large_transfers", large_transfers, "", {"CLVSIP_THREADS=2"}},
      {"few_pieces", every_third<100>},
      {"many_pieces", every_third<5000>},
      {"references", references},
      {"users_memory", users_memory},
      {"streaming", streaming},
      {"admission_during_release", admission_during_release},
      {"applications_objects", applications_objects},
      {"eviction", eviction, ",memory=1048576"},
      {"several_threads", several_threads}};
  return all;
}

void work_on(Trial& trial)
{
  clvsip::Scoped_backend const scope(device_if_any());
  trial.does(clvsip::sync);
  auto const x = trial.input(n);
  Vector<float> y(n);
  trial.check_intact(y = x + x, trial.data(2));
}

} // namespace sweep
