// More data than the device has memory for.

#include "limits/small_device.hpp"

#include <clvsip/opencl.hpp>
#include <clvsip/streaming.hpp>
#include <vsip/dda.hpp>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <future>
#include <vector>

using namespace vsip;
using namespace test;

namespace
{

/// So many vectors of length n fill the device.
constexpr int capacity = 16;
constexpr length_type n = device_bytes / capacity / sizeof(float);
constexpr std::size_t bytes = n * sizeof(float);

using Vectors = std::deque<Vector<float>>;
using Loan = clvsip::opencl::Borrowed_buffer<dda::in>;

bool is_ramp(float const* values, length_type length, int first, int step = 1)
{
  for (index_type i = 0; i != length; ++i)
    if (values[i] != static_cast<float>(first + step * static_cast<int>(i)))
      return false;
  return true;
}

bool is_ramp(Vector<float> const& view, int first, int step = 1)
{
  dda::Data<Dense<1, float>, dda::in> const data(view.block());
  return is_ramp(data.ptr(), view.size(), first, step);
}

/// Vector k starts at first + k. Only the device has been given its values.
Vectors ramps(int count, int first = 0, length_type length = n)
{
  Vectors vectors;
  for (int k = 0; k != count; ++k)
    vectors.emplace_back(length) = ramp(static_cast<float>(first + k), 1.F, length);
  clvsip::flush();
  return vectors;
}

/// Pushes everything that can go off the device.
void crowd_out() { ramps(2 * capacity); }

/// Goes round three devices' worth of vectors, and returns how many come out wrong.
int wrong_after_rounds(int first)
{
  constexpr int rounds = 3;
  auto vectors = ramps(3 * capacity, first);
  for (int round = 0; round != rounds; ++round)
    for (auto& vector : vectors)
    {
      vector += 1.F;
      // One that dies while another thread may be evicting.
      ramps(1);
    }
  int wrong = 0;
  for (int start = first + rounds; auto const& vector : vectors)
    wrong += is_ramp(vector, start++) ? 0 : 1;
  return wrong;
}

} // namespace

TEST_CASE("a working set of three times the memory stays on the device")
{
  On_small_device const on_device;
  CHECK(wrong_after_rounds(0) == 0);
}

TEST_CASE("threads may evict each other's blocks")
{
  On_small_device const on_device;
  std::array<std::future<int>, 2> threads;
  for (int first = 0; auto& thread : threads)
    thread = std::async(std::launch::async, [first = first += 1000] {
      clvsip::Scoped_backend const scope(Backend::opencl);
      return wrong_after_rounds(first);
    });
  for (auto& thread : threads)
    CHECK(thread.get() == 0);
}

TEST_CASE("the least recently used go first, and no more than need to")
{
  On_small_device const on_device;
  Vector<float> busy = ramp(0.F, 1.F, n);
  Vectors others;
  clvsip::flush();
  Meter const meter;
  for (int k = 0; k != 3 * capacity; ++k)
  {
    others.emplace_back(n) = busy + 1.F;
    clvsip::flush();
  }
  auto const work = meter.read();
  CHECK(work.bytes_to_device == 0);
  CHECK(work.bytes_to_host >= copied((2 * capacity + 1) * bytes));
  CHECK(work.bytes_to_host <= copied((2 * capacity + 2) * bytes));
  CHECK(std::ranges::all_of(others, [](auto const& other) { return is_ramp(other, 1); }));
}

TEST_CASE("statements do not fuse into more than the device holds")
{
  On_small_device const on_device;
  length_type const length = 3 * n;
  auto const terms = ramps(8, 0, length);
  Vector<float> total(length, 0.F);
  for (auto const& term : terms)
    total += term;
  CHECK(is_ramp(total, 28, 8));
}

TEST_CASE("eviction keeps initial values, results and open pointers")
{
  On_small_device const on_device;
  Vector<float> const constant(n, 5.F);
  Vector<float> const sum = constant + ramp(0.F, 1.F, n);
  // A by-value result has no host memory of its own.
  auto const spectrum = Fft<const_Vector, float, Cfloat>(n, 1.F / n)(constant);
  dda::Data<Dense<1, float>, dda::in> const open(sum.block());
  crowd_out();
  CHECK(is_ramp(open.ptr(), n, 5));
  CHECK(std::abs(spectrum.get(0) - 5.F) < 1e-5);
  CHECK(std::abs(sumval(spectrum) - 5.F) < 1e-3);
  CHECK(is_ramp(Vector<float>(constant + sum), 10));
}

TEST_CASE("a long transform finds room for its scratch memory and tables")
{
  On_small_device const on_device;
  auto const others = ramps(capacity);
  length_type const length = 1 << 16;
  Vector<Cfloat> x(length);
  auto const input = randomise(x);
  Fft<const_Vector, Cfloat, Cfloat, fft_fwd, by_reference> const fft(length, 1.F / 256);
  for (int turn = 0; turn != 2; ++turn)
  {
    fft(x);
    clvsip::flush();
  }
  CHECK(relative_error(values_of(x), tabulate(length, [&](index_type i) {
                         return input[(length - i) % length];
                       })) < 1e-6);
  CHECK(is_ramp(others.front(), 0));
}

TEST_CASE("a real inverse of two dimensions takes room for two copies of its spectrum")
{
  On_small_device const on_device;
  // Each has one dimension too long for a work-group, and a spectrum of an eighth of the memory.
  auto const domain = GENERATE(Domain<2>(8192, 14), Domain<2>(4, 32'000));
  Fft<const_Matrix, Cfloat, float, 1, by_reference> const inverse(domain, 1);
  Matrix<Cfloat> spectrum(inverse.input_size()[0].size(), inverse.input_size()[1].size());
  Matrix<float> signal(domain[0].size(), domain[1].size());
  spectrum = Cfloat(1);
  signal = 1.F;
  // They leave room for two more eighths, and the tables.
  std::array<Vector<float>, 2> const bystanders{
      ramp(0.F, 1.F, device_bytes * 7 / 32 / sizeof(float)),
      ramp(0.F, 1.F, device_bytes * 7 / 32 / sizeof(float))};
  clvsip::sync();

  auto const before = clvsip::stats();
  inverse(spectrum, signal);
  clvsip::sync();
  CHECK(clvsip::stats().bytes_to_host == before.bytes_to_host); // nothing was evicted
  auto const count = static_cast<double>(signal.size());
  CHECK(relative_error(values_of(signal), tabulate(signal.size(), [&](index_type i) {
                         return i == 0 ? count : 0;
                       })) < 1e-6);
}

TEST_CASE("a real inverse of two dimensions that is planned for the device can run on the CPU")
{
  On_small_device const on_device(/*fallbacks=*/2);
  // The signal is over the largest buffer.
  Fft<const_Matrix, Cfloat, float, 1, by_reference> const inverse({8192, 33}, 1);
  Matrix<Cfloat> const spectrum(8192, 17);
  Matrix<float> signal(8192, 33);
  Matrix<float> expected(8192, 33);
  randomise(spectrum);
  inverse(spectrum, signal);
  CHECK(is_ramp(ramps(1).front(), 0));
  clvsip::Scoped_backend const on_host(Backend::cpu);
  inverse(spectrum, expected);
  CHECK(relative_error(values_of(signal), values_of(expected)) < 1e-6);
}

TEST_CASE("evicted values reach the user's memory when it is released")
{
  On_small_device const on_device;
  std::vector<float> plain(n, -1);
  clvsip::Pinned_buffer<float> pinned(n);
  auto* const memory = GENERATE(true, false) ? plain.data() : pinned.data();
  Dense<1, float> block(n, memory);
  block.admit(false);
  Vector<float> view(block);
  view = ramp(3.F, 1.F, n);
  crowd_out();
  // A program may have freed it by now, if it has done with the block.
  if (copied(1) != 0)
    CHECK(plain.back() == -1);
  if (GENERATE(true, false))
    view += 1.F;
  else
    view = ramp(4.F, 1.F, n);
  crowd_out();
  clvsip::release_async(block).wait();
  CHECK(is_ramp(memory, n, 4));
}

TEST_CASE("the application's own buffer is never evicted")
{
  On_small_device const on_device;
  auto* const buffer =
      clCreateBuffer(clvsip::opencl::context(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
  Dense<1, float> block(n, clvsip::opencl::user_buffer(buffer));
  REQUIRE(clReleaseMemObject(buffer) == CL_SUCCESS);
  block.admit(false);
  Vector<float> view(block);
  view = ramp(3.F, 1.F, n);
  crowd_out();
  CHECK(Loan(view).buffer() == buffer);
  CHECK(is_ramp(view, 3));
}

TEST_CASE("borrowed buffers stay, and no more can be borrowed than the device holds")
{
  On_small_device const on_device(1);
  auto vectors = ramps(capacity + 1);
  std::deque<Loan> loans;
  for (int k = 0; k != capacity; ++k)
    loans.emplace_back(vectors[k]);
  CHECK_THROWS_WITH(Loan(vectors.back()), has_text("has no room"));
  vectors.back() += 1.F;
  CHECK(is_ramp(vectors.back(), capacity + 1));

  std::vector<float> values(n);
  for (int first = 0; auto const& loan : loans)
  {
    REQUIRE(clEnqueueReadBuffer(clvsip::opencl::queue(), loan.buffer(), CL_TRUE, 0, bytes,
                                values.data(), 0, nullptr, nullptr) == CL_SUCCESS);
    CHECK(is_ramp(values.data(), n, first++));
  }
  loans.clear();
  CHECK(wrong_after_rounds(0) == 0);
}

TEST_CASE("a view over the largest buffer goes to the CPU, and the device works on")
{
  On_small_device const on_device(2);
  length_type const longest = device_bytes / 4 / sizeof(float);
  auto fits = ramps(1, 0, longest).front();
  auto too_long = ramps(1, 0, longest + 1).front();
  fits += too_long(Domain<1>(1, 1, longest));
  CHECK(is_ramp(too_long, 0));
  fits += 1.F;
  CHECK(is_ramp(fits, 2, 2));
}

TEST_CASE("a statement that the empty device could not hold goes to the CPU")
{
  On_small_device const on_device(1);
  auto v = ramps(5, 0, 4 * n);
  v[0] += v[1] + v[2] + v[3] + v[4];
  CHECK(is_ramp(v[0], 10, 5));
}

TEST_CASE(
    "nothing is uploaded for a statement that cannot fit, and it does not outwait user memory")
{
  On_small_device const on_device(1);
  Vector<float> too_long(5 * n, 0.F);
  std::vector<float> memory(n, 3.F);
  Dense<1, float> block(n, memory.data());
  block.admit();
  Meter const meter;
  too_long(Domain<1>(n)) = 2.F * Vector<float>(block);
  std::ranges::fill(memory, 7.F); // as good as freeing it
  CHECK(too_long.get(n - 1) == 6);
  CHECK(meter.read().bytes_to_device == 0);
  CHECK(is_ramp(ramps(1).front(), 0));
}

TEST_CASE("a block counts once towards a fused task's memory, however often it is read")
{
  On_small_device const on_device;
  length_type const length = 3 * n;
  auto v = ramps(2, 0, length);
  auto const part = [&](int k, index_type first) { return v[k](Domain<1>(first, 1, length - 4)); };
  auto sum = part(0, 0);
  Meter const meter;
  sum *= 2.F;
  sum += part(1, 0) + part(1, 1) + part(1, 2) + part(1, 3);
  CHECK(meter.read().kernel_launches == 1);
  CHECK(sum.get(1) == 2 + 2 + 3 + 4 + 5);
}
