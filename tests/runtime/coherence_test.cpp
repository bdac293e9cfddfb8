#include "support/test.hpp"

#include <vsip/signal.hpp>

#include <thread>

using namespace vsip;
using namespace test;

TEST_CASE("a host write does not overtake a pending reader")
{
  ON_EACH_BACKEND;
  Vector<float> h(5000, 1.F);
  Vector<float> y(5000);
  y = h + 1.F;
  SECTION("put") { h.put(3, 0); }
  SECTION("reference") { h(3) = 0; }
  SECTION("small statement")
  {
    clvsip::Scoped_backend const on_host(Backend::cpu);
    h(Domain<1>(4)) = 0.F;
  }
  y += h;
  CHECK(y.get(3) == 2);
  CHECK(y.get(4) == 3);
}

TEST_CASE("values follow statements from one backend to the other")
{
  need_device();
  Vector<float> v(100'000, 1.F);
  auto evens = v(Domain<1>(0, 2, 50'000));
  Meter const meter;
  for (auto const backend : {Backend::opencl, Backend::cpu, Backend::opencl, Backend::automatic})
  {
    clvsip::Scoped_backend const scope(backend);
    evens = 2.F * evens;
  }
  check_each(values_of(v), tabulate(v.size(), [](index_type i) { return i % 2 ? 1 : 16; }));
  CHECK(meter.read().kernel_launches >= 2);
}

TEST_CASE("a steady pipeline builds and allocates nothing")
{
  Forced_backend const forced(Backend::opencl);
  Fftm<Cfloat, Cfloat, row, fft_fwd> const rows(Domain<2>(16, 64), 1);
  Fftm<Cfloat, Cfloat, col, fft_fwd> const columns(Domain<2>(16, 64), 1);
  auto const frame = [&] {
    Matrix<Cfloat> const samples(16, 64, 1.F);
    return sumval(magsq(columns(rows(samples))));
  };
  frame();
  Meter const meter;
  for (int i = 0; i != 10; ++i)
    CHECK(frame() == 1024.F * 1024.F);
  CHECK(meter.read().program_builds == 0);
  CHECK(meter.read().device_allocations == 0);
}

TEST_CASE("statements wait until they are flushed or needed")
{
  Forced_backend const forced(Backend::opencl);
  Vector<float> v(1000, 1.F);
  auto const before = clvsip::stats().kernel_launches;
  v += 1.F;
  CHECK(clvsip::stats().kernel_launches == before);
  clvsip::flush();
  CHECK(clvsip::stats().kernel_launches == before + 1);
}

TEST_CASE("another thread sees pending work")
{
  ON_EACH_BACKEND;
  Vector<float> v(200'000, 1.F);
  Vector<float> w(200'000);
  v += 1.F;
  float seen = 0;
  std::thread([&] {
    clvsip::Scoped_backend const scope(backend);
    w = 3.F * v;
    v += 1.F;
    seen = v.get(5);
    w += 1.F;
  }).join();
  CHECK(seen == 3);
  check_each(values_of(w), Values(w.size(), 7));
}

TEST_CASE("threads with their own views get their serial results")
{
  ON_EACH_BACKEND;
  length_type const n = 512;
  Vector<Cfloat> const shared(n);
  auto const weights = randomise(shared);
  auto const spectrum = dft(weights, {n}, 0, -1);

  std::array<Values, 8> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::size_t t = 0; t != results.size(); ++t)
      threads.emplace_back([&, t] {
        clvsip::Scoped_backend const scope(backend);
        Fft<const_Vector, Cfloat, Cfloat, fft_fwd> const fft(n, 1);
        Vector<Cfloat> sum(n, 0.F);
        for (int round = 0; round != 20; ++round)
          sum += fft(shared * static_cast<float>(t + 1));
        results[t] = values_of(sum);
      });
  }
  for (std::size_t t = 0; t != results.size(); ++t)
    CHECK(relative_error(results[t], tabulate(n, [&](index_type k) {
                           return 20.0 * static_cast<double>(t + 1) * spectrum[k];
                         })) < 1e-6);
}
