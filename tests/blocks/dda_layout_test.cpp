// Which layouts are direct, and that the values are where the pointer and the strides say.

#include "blocks/produce.hpp"
#include "blocks/user_block.hpp"

#include <vsip/dda.hpp>

using namespace vsip;
using namespace test;

namespace
{

using Matrix_subblock = Matrix<float>::subview_type::block_type;
using Sum = decltype(Vector<float>(1) + 1.F)::block_type;
using By_columns = Dense<2, float, col2_type>;

static_assert(
    std::is_same_v<get_block_layout<By_columns const>::type, Layout<2, col2_type, dense>>);
static_assert(std::is_same_v<get_block_layout<Matrix_subblock>::type,
                             Layout<2, any_order_type, any_packing>>);
static_assert(get_block_layout<Sum>::type::dim == 1);
static_assert(get_block_layout<User_tensor<int>::block_type const>::type::dim == 3);
static_assert(supports_dda<By_columns const>::value && supports_dda<Matrix_subblock>::value);
static_assert(!supports_dda<Sum>::value && !supports_dda<Squares>::value);

static_assert(dda::Data<By_columns, dda::inout>::ct_cost == 0);
static_assert(dda::Data<By_columns, dda::in, Layout<1, row1_type, dense>>::ct_cost == 0);
static_assert(dda::Data<By_columns, dda::in, Layout<2, row2_type, dense>>::ct_cost > 0);
static_assert(dda::Data < By_columns, dda::in | dda::copy > ::ct_cost > 0);
static_assert(dda::Data<Matrix_subblock, dda::in>::ct_cost == 0);
static_assert(dda::Data<Matrix_subblock, dda::in, Layout<2, row2_type, unit_stride>>::ct_cost > 0);

using Strides = std::vector<stride_type>;
enum Access : std::uint8_t { direct, by_copy };

/// Reads the view through the layout, then doubles it through the layout.
template <typename L, typename View>
void check_access(View view, Access access, Strides const& strides)
{
  auto const values = produce(view);
  {
    dda::Data<typename View::block_type, dda::inout, L> data(view.block());
    CHECK(data.cost() == access);
    CHECK(dda::cost<L>(view.block()) == access);
    CHECK(dda::required_buffer_size<L>(view.block()) * sizeof(float) ==
          (access == direct ? 0 : data.storage_size()));
    for (dimension_type d = 0; d != L::dim; ++d)
    {
      CHECK(data.stride(d) == strides.at(d));
      CHECK(data.size(d) == (L::dim == 1 ? view.size() : view.size(d)));
    }

    Values seen;
    for_each_index(view, [&](auto... at) {
      stride_type offset = 0;
      dimension_type d = 0;
      if constexpr (L::dim == 1)
        offset = static_cast<stride_type>(seen.size()) * data.stride(0);
      else
        ((offset += static_cast<stride_type>(at) * data.stride(d++)), ...);
      seen.emplace_back(data.ptr()[offset]);
      data.ptr()[offset] *= 2;
    });
    check_each(seen, values);
  }
  check_each(values_of(view), scaled(values, 2));
}

} // namespace

TEST_CASE("vectors")
{
  ON_EACH_BACKEND;
  IN_EACH_LAYOUT;
  auto const n = GENERATE(as<length_type>{}, 1, 9, 257, 70'001);
  auto const v = make_vector<float>(n, layout);
  auto const stride = Strides{1, 2, -1, 3}.at(static_cast<std::size_t>(layout));
  if (n > 1)
    check_access<Layout<1, row1_type, any_packing>>(v, direct, {stride});
  check_access<Layout<1, row1_type, unit_stride>>(v, stride == 1 || n == 1 ? direct : by_copy, {1});
}

TEST_CASE("matrices")
{
  ON_EACH_BACKEND;
  Matrix<float> m(5, 8);
  auto const inner = m(Domain<2>(Domain<1>(1, 1, 3), Domain<1>(2, 1, 5)));
  auto const backwards = m(Domain<2>(Domain<1>(4, -1, 5), Domain<1>(7, -1, 8)));

  check_access<Layout<2, row2_type, dense>>(m, direct, {8, 1});
  check_access<Layout<2, col2_type, dense>>(m, by_copy, {1, 5});
  check_access<Layout<2, col2_type, any_packing>>(m, by_copy, {1, 5});
  check_access<Layout<2, col2_type, dense>>(m.transpose(), direct, {1, 8});
  check_access<Layout<2, any_order_type, dense>>(m.transpose(), direct, {1, 8});
  check_access<Layout<2, row2_type, unit_stride>>(inner, direct, {8, 1});
  check_access<Layout<2, row2_type, dense>>(inner, by_copy, {5, 1});
  check_access<Layout<2, row2_type, dense>>(m(Domain<2>(1, 3)), direct, {3, 1});
  check_access<Layout<2, row2_type, any_packing>>(backwards, direct, {-8, -1});

  check_access<Layout<1, row1_type, dense>>(m, direct, {1});
  check_access<Layout<1, row1_type, any_packing>>(backwards, direct, {-1});
  check_access<Layout<1, row1_type, any_packing>>(inner, by_copy, {1});

  check_access<Layout<2, row2_type, aligned_32>>(m, direct, {8, 1});
  check_access<Layout<2, row2_type, aligned>>(m, by_copy, {16, 1});
  check_access<Layout<2, row2_type, aligned_8>>(inner, direct, {8, 1});
  check_access<Layout<2, row2_type, aligned_16>>(inner, by_copy, {8, 1});
  check_access<Layout<2, col2_type, aligned_1024>>(m, by_copy, {1, 256});
}

TEST_CASE("tensors and users' blocks")
{
  Tensor<float> t(2, 3, 5);
  check_access<Layout<3, tuple<1, 2, 0>, dense>>(t, by_copy, {1, 10, 2});
  check_access<Layout<3, any_order_type, dense>>(t.transpose<1, 2, 0>(), direct, {5, 1, 15});
  check_access<Layout<3, row3_type, unit_stride>>(t(Domain<3>(2, Domain<1>(0, 2, 2), 5)), direct,
                                                  {15, 10, 1});
  check_access<Layout<3, row3_type, aligned_16>>(t, by_copy, {24, 8, 1});
  check_access<Layout<1, row1_type, dense>>(t.transpose(), by_copy, {1});
  check_access<Layout<2, col2_type, dense>>(User_matrix<float>(3, 4), by_copy, {1, 3});
  check_access<Layout<1, row1_type, dense>>(User_tensor<float>(2, 3, 4), by_copy, {1});
  check_access<Layout<1, row1_type, dense>>(Vector<float>(0), direct, {1});
}

TEST_CASE("one dimension follows the storage order of a Dense block")
{
  Matrix<float, By_columns> m(2, 2);
  set_values(m, {1, 2, 3, 4});
  dda::Data<By_columns const, dda::in | dda::copy, Layout<1, row1_type, dense>> const data(
      m.block());
  check_each(Values(data.ptr(), data.ptr() + data.size()), {1, 3, 2, 4});
  CHECK_THROWS_AS(data.stride(1), std::out_of_range);
}

TEST_CASE("complex formats")
{
  ON_EACH_BACKEND;
  using Block = Dense<2, Cfloat>;
  Matrix<Cfloat> m(3, 5);
  auto z = produce(m);
  {
    dda::Data<Block, dda::inout, Layout<2, row2_type, aligned_128, split_complex>> data(m.block());
    auto const [real, imag] = data.ptr();
    CHECK(reinterpret_cast<std::uintptr_t>(real) % 128 == 0);
    CHECK(reinterpret_cast<std::uintptr_t>(imag) % 128 == 0);
    CHECK(data.storage_size() == sizeof(Cfloat) * 3 * 32);
    CHECK(Value(real[32 + 2], imag[32 + 2]) == z[7]);
    imag[64] = 9;
    z[10].imag(9);
  }
  {
    using By_parts = Layout<2, col2_type, dense, interleaved_complex>;
    std::vector<float> buffer(dda::required_buffer_size<By_parts>(m.block()));
    REQUIRE(buffer.size() == 30);
    dda::Data<Block, dda::inout, By_parts> const data(m.block(), buffer.data());
    CHECK(Value(buffer[2], buffer[3]) == z[5]);
    buffer[6] = 8;
    z[1].real(8);
  }
  dda::Data<Block, dda::in, Layout<2, row2_type, dense, interleaved_complex>> data(m.block());
  CHECK(data.cost() == 0);
  check_each(
      tabulate(15, [&](index_type i) { return Value(data.ptr()[2 * i], data.ptr()[2 * i + 1]); }),
      z);
}
