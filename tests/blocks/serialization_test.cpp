#include "blocks/produce.hpp"

#include <vsip/serialization.hpp>

using namespace vsip;
using namespace test;
namespace wire = vsip::serialization;

namespace
{

struct Pixel
{
  unsigned char red, green, blue;
};

auto numbers_of(wire::Descriptor const& info)
{
  return std::vector<double>{double(info.value_type),     double(info.dimensions),
                             double(info.storage_format), double(info.size[0]),
                             double(info.size[1]),        double(info.stride[0]),
                             double(info.stride[1]),      double(info.storage_size)};
}

} // namespace

template <>
struct wire::type_info<Pixel>
{
  static uint64_type const value = 65536;
};

// Other processes rely on these.
static_assert(wire::type_info<scalar_f>::value == 0x404 &&
              wire::type_info<cscalar_f>::value == 0x1404);
static_assert(wire::type_info<scalar_i>::value == 0x204 &&
              wire::type_info<std::uint8_t>::value == 0x301);

TEST_CASE("described data can be made a block again")
{
  ON_EACH_BACKEND;
  using Block = Dense<2, float, col2_type>;
  Matrix<float> m(3, 5);
  auto const x = produce(m);
  dda::Data<Dense<2>, dda::in, Layout<2, col2_type, dense>> data(m.block());
  wire::Descriptor info;
  wire::describe_data(data, info);
  CHECK(numbers_of(info) == std::vector<double>{0x404, 2, array, 3, 5, 1, 3, 60});

  CHECK(!wire::is_compatible<Dense<2>>(info));
  CHECK(!wire::is_compatible<Dense<1>>(info));
  CHECK(!wire::is_compatible<Dense<2, int, col2_type>>(info));
  REQUIRE(wire::is_compatible<Block>(info));
  Block received(Domain<2>(info.size[0], info.size[1]), data.ptr());
  received.admit();
  check_each(values_of(Matrix<float, Block>(received)), x);

  info.storage_format = split_complex;
  CHECK(!wire::is_compatible<Block>(info));
}

TEST_CASE("user storage is described in its own format")
{
  std::array<float, 6> real{}, imag{};
  Dense<2, Cfloat> const split(Domain<2>(2, 3), real.data(), imag.data());
  wire::Descriptor info;
  wire::describe_user_storage(split, info);
  CHECK(numbers_of(info) == std::vector<double>{0x1404, 2, split_complex, 2, 3, 3, 1, 48});
  CHECK(wire::is_compatible<Dense<2, Cfloat>>(info));
  info.stride[0] = 4;
  CHECK(!wire::is_compatible<Dense<2, Cfloat>>(info));

  std::array<Pixel, 4> pixels{};
  wire::describe_user_storage(Dense<1, Pixel>(4, pixels.data()), info);
  CHECK(numbers_of(info) == std::vector<double>{65536, 1, array, 4, 0, 1, 0, 12});
  CHECK_THROWS_WITH(wire::describe_user_storage(Dense<1>(4), info), has_text("no user storage"));
}
