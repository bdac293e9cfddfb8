// A level of the Haar transform is a map from the corners of each 2 x 2 block to four bands. The
// same butterfly goes back. Along an axis of odd length, the last value joins the sums unchanged.

#include "runtime/submit.hpp"

#include <clvsip/impl/image.hpp>

#include <list>

namespace vsip::impl
{
namespace
{

/// Along one axis of a level: `count` groups of one or two `members`, from pair number `first` on.
struct Groups
{
  std::int64_t first;
  std::int64_t count;
  int members;
};

/// One operand for each member of a block, in row-major order.
using Corners = std::vector<Operand>;

Task butterflies(Shape const& shape, Corners const& from, Corners const& to)
{
  auto const type = from.front().type;
  Stage stage{shape};
  std::vector<Node_id> values;
  for (auto const& corner : from)
    values.push_back(stage.load(corner));
  for (std::size_t span = 1; span != values.size(); span *= 2)
    for (std::size_t i = 0; i != values.size(); ++i)
      if ((i & span) == 0)
      {
        std::array<int, max_arity> const pair{values[i], values[i + span]};
        values[i] = stage.add({Op::add, type, 2, pair});
        values[i + span] = stage.add({Op::sub, type, 2, pair});
      }
  auto const scale = stage.constant(real_scalar(type, 1 / std::sqrt(std::ssize(values))));
  for (std::size_t i = 0; i != values.size(); ++i)
    stage.stores.push_back(
        {to[i], stage.add({is_complex(type) ? Op::scale : Op::mul, type, 2, {values[i], scale}})});
  return {{std::move(stage)}};
}

Operand moved(Operand operand, std::int64_t rows, std::int64_t columns, std::int64_t step = 1)
{
  operand.offset += rows * operand.stride[0] + columns * operand.stride[1];
  operand.stride = {step * operand.stride[0], step * operand.stride[1]};
  return operand;
}

class Pyramid
{
public:
  Pyramid(Region const& image, Operand const& coefficients, length_type levels)
    : coefficients_(coefficients), sums_{image}
  {
    // Once a single value is left, a level changes nothing.
    for (; levels != 0 && sums_.back().shape.count() > 1; --levels)
    {
      auto const& size = sums_.back().shape.size;
      Shape const half{2, {ceil_div(size[0], 2), ceil_div(size[1], 2)}};
      bool const is_last = levels == 1 || half.count() == 1;
      sums_.push_back(is_last ? Region{coefficients, half}
                              : rooms_.emplace_back(coefficients.type, half).region());
    }
  }

  void submit(char const* call, bool is_forward) const
  {
    auto const run = [&](Shape const& shape, Corners const& pixels, Corners const& bands) {
      impl::submit(call, is_forward ? butterflies(shape, pixels, bands)
                                    : butterflies(shape, bands, pixels));
    };
    auto const levels = sums_.size() - 1;
    if (levels == 0)
      run(sums_.front().shape, {sums_.front().operand}, {coefficients_});
    for (std::size_t n = 0; n != levels; ++n)
      for_each_part(is_forward ? n : levels - 1 - n, run);
  }

private:
  /// The whole blocks, the odd row, the odd column, and their corner.
  void for_each_part(std::size_t level, auto const& visit) const
  {
    auto const& [fine, coarse] = std::pair(sums_[level], sums_[level + 1]);
    auto const groups_along = [&](int d) {
      auto const length = fine.shape.size[d];
      return std::array<Groups, 2>{{{0, length / 2, 2}, {length / 2, length % 2, 1}}};
    };
    for (auto const& down : groups_along(0))
      for (auto const& across : groups_along(1))
      {
        Corners pixels;
        Corners bands;
        for (int i = 0; i != down.members; ++i)
          for (int j = 0; j != across.members; ++j)
          {
            pixels.push_back(moved(fine.operand, 2 * down.first + i, 2 * across.first + j, 2));
            bands.push_back(moved(i + j == 0 ? coarse.operand : coefficients_,
                                  down.first + i * coarse.shape.size[0],
                                  across.first + j * coarse.shape.size[1]));
          }
        visit({2, {down.count, across.count}}, pixels, bands);
      }
  }

  Operand coefficients_;
  /// The image, and then what each level leaves for the next.
  std::vector<Region> sums_;
  std::list<Temporary> rooms_;
};

} // namespace

void submit_haar(Region const& image, length_type levels, Operand const& output)
{
  Pyramid(image, output, levels).submit("clvsip::haar", true);
}

void submit_inverse_haar(Region const& coefficients, length_type levels, Operand const& output)
{
  Pyramid({output, coefficients.shape}, coefficients.operand, levels)
      .submit("clvsip::inverse_haar", false);
}

} // namespace vsip::impl
