// A running sum and a mean, on a driver that miscompiles the kernel named by its argument: one
// work-group of that kernel does nothing.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <clvsip/control.hpp>
#include <vsip/initfin.hpp>
#include <vsip/math.hpp>
#include <vsip/signal.hpp>

#include <dlfcn.h>

#include <iostream>

namespace
{
char const* spoiled_kernel = "";
} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
cl_program clCreateProgramWithSource(cl_context context, cl_uint /*count*/, char const** strings,
                                     std::size_t const* lengths, cl_int* errcode_ret)
{
  std::string source(strings[0], lengths[0]);
  auto const opening = std::string("KERNEL ") + spoiled_kernel + "(PARAMETERS)\n{";
  for (auto at = source.find(opening); at != source.npos; at = source.find(opening, at + 1))
    source.insert(at + opening.size(), "if (get_group_id(0) == 1) return;");
  char const* text = source.c_str();
  return reinterpret_cast<decltype(&clCreateProgramWithSource)>(
      dlsym(RTLD_NEXT, "clCreateProgramWithSource"))(context, 1, &text, nullptr, errcode_ret);
}

int main(int /*argc*/, char** argv)
try
{
  using namespace vsip;
  spoiled_kernel = argv[1];
  vsipl const library;
  constexpr length_type size = 1 << 20;
  Vector<float> sums(size, 1.F);
  for (int repetition = 0; repetition != 3; ++repetition)
  {
    cumsum(Vector<float>(size, 1.F), sums);
    sums = sqrt(sums);
    auto const root = sums.get(size - 1);
    std::cout << "root=" << root << ' ';
  }
  clvsip::Scoped_backend const on_device(clvsip::Backend::opencl);
  std::cout << "sum=" << std::lround(meanval(sums)) << " fallbacks=" << clvsip::stats().fallbacks
            << " launches=" << clvsip::stats().kernel_launches << '\n';
}
catch (std::exception const& error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
