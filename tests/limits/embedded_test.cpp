// The embedded profile's limits. CTest sets CLVSIP_LIMITS=arguments=256,constant_memory=1024.

#include "limits/small_device.hpp"
#include "support/settings.hpp"

#include <clvsip/image.hpp>
#include <vsip/math.hpp>

using namespace vsip;
using namespace test;

TEST_CASE("statements fuse only as far as the device allows arguments")
{
  if (impl::settings().limits.arguments != 256)
    return skip("this needs CLVSIP_LIMITS=arguments=256");
  On_small_device const on_device;
  std::vector<Vector<float>> terms;
  while (terms.size() != 24)
    terms.emplace_back(1000, static_cast<float>(terms.size()));
  Vector<float> total(1000, 0.F);
  Meter const meter;
  for (auto const& term : terms)
    total += term;
  CHECK(total.get(999) == 276);
  CHECK(meter.read().kernel_launches > 2);
  CHECK(meter.read().kernel_launches < terms.size());
}

TEST_CASE("one statement with too many arguments runs on the CPU")
{
  if (impl::settings().limits.arguments != 256)
    return skip("this needs CLVSIP_LIMITS=arguments=256");
  clvsip::Scoped_backend const on_device(Backend::opencl);
  std::vector<Vector<float>> terms;
  while (terms.size() != 24)
  {
    auto const level = static_cast<float>(terms.size());
    terms.emplace_back(1000, 0.F).put(999, level);
  }
  auto const sum = [&]<int... Numbers>(std::integer_sequence<int, Numbers...>) {
    return Vector<float>((... + terms[Numbers]));
  };
  auto const fallbacks = clvsip::stats().fallbacks;
  CHECK(sum(std::make_integer_sequence<int, 24>()).get(999) == 276);
  CHECK(clvsip::stats().fallbacks == fallbacks + 1);
}

TEST_CASE("taps that are too many for constant memory are read from global memory")
{
  Matrix<float> const image(40, 50);
  Matrix<float> const taps(13, 13);
  randomise(image);
  randomise(taps);
  auto const filtered = [&](Backend backend) {
    Forced_backend const forced(backend);
    return values_of(clvsip::Image_filter<float>(taps)(image));
  };
  CHECK(relative_error(filtered(Backend::opencl), filtered(Backend::cpu)) < 1e-5);
}
