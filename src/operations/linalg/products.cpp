// Products of matrices, alone and in batches, as sums over broadcast factors.

#include "ir/postfix.hpp"
#include "operations/linalg/operands.hpp"

#include <clvsip/impl/batches.hpp>
#include <vsip/impl/operations.hpp>

namespace vsip::impl
{
namespace
{

class Factor
{
public:
  /// Each element meets `uses` lines of the other factor. If those fit one tile of the product, a
  /// short formula is computed on the way in. Otherwise all but a last conjugation is stored first.
  Factor(char const* call, Formula const& formula, std::int64_t uses) : values_(formula)
  {
    constexpr std::int64_t tile_side = 64;
    constexpr std::size_t most_tokens = 10;
    auto const type = formula.tokens.back().type;
    if (uses <= tile_side && formula.tokens.size() <= most_tokens && is_inexact(type))
      return;
    bool const is_conjugated = formula.tokens.back().op == Op::conj;
    auto const stored = formula.tokens.first(formula.tokens.size() - is_conjugated);
    values_ = stored_.emplace(call, Formula{formula.shape, stored}).matrices().operand;
    if (is_conjugated)
      values_ = {Op::conj, type, {values_}};
  }

  /// Its dimensions become those of the terms.
  Postfix along(Dimensions const& dimensions) const
  {
    return values_.reindexed([&](Operand operand) {
      auto const own = std::exchange(operand.stride, {});
      for (std::size_t d = 0; d != dimensions.size(); ++d)
        operand.stride[dimensions[d]] = own[d];
      return operand;
    });
  }

private:
  Postfix values_;
  std::optional<Stored_values> stored_;
};

/// The terms have the output's dimensions, and then the inner one.
void submit_products(char const* call, Postfix const& left, Postfix const& right,
                     std::int64_t inner, Region const& output, double scale = 1)
{
  auto const type = output.operand.type;
  auto shape = output.shape;
  shape.size[shape.rank++] = inner;
  submit(call, {{input_stage(Postfix(Op::mul, type, {left, right}).over(shape)),
                 output_stage(output, scale)},
                {primitive::Sum{type, 1}}});
}

} // namespace

void submit_product(char const* call, Formula const& a, Formula const& b, Region const& c)
{
  Factor const left(call, a, c.shape.size[1]);
  Factor const right(call, b, c.shape.size[0]);
  submit_products(call, left.along({0, 2}), right.along({2, 1}), a.shape.size[1], c);
}

void submit_batch_product(Formula const& a, Formula const& b, Region const& c)
{
  char const* const call = "clvsip::batch_prod";
  auto const& size = a.shape.size;
  if (b.shape.size[0] != size[0] || b.shape.size[1] != size[2])
    refuse(call, "cannot multiply size {} by size {}: the second must start with {} x {}.",
           to_string(a.shape), to_string(b.shape), size[0], size[2]);
  require_output(call, c, with_rows(b.shape, size[1]));
  if (size[2] == 0)
    return submit(call, map_task(c.operand, Postfix(Scalar{c.operand.type}).over(c.shape)));

  bool const has_columns = b.shape.rank == 3;
  Factor const left(call, a, has_columns ? b.shape.size[2] : 1);
  Factor const right(call, b, size[1]);
  submit_products(call, left.along({0, 1, c.shape.rank}),
                  right.along(has_columns ? Dimensions{0, 3, 2} : Dimensions{0, 2}), size[2], c);
}

void submit_batch_covariance(Formula const& x, Region const& r)
{
  char const* const call = "clvsip::batch_covariance";
  auto const& size = x.shape.size;
  if (size[2] == 0)
    refuse(call, "the input of {} has no snapshots. They lie along its last dimension.",
           to_string(x.shape));
  require_output(call, r, {3, {size[0], size[1], size[1]}});

  Factor const snapshots(call, x, size[1]);
  auto adjoint = snapshots.along({0, 2, 3});
  if (auto const type = r.operand.type; is_complex(type))
    adjoint = {Op::conj, type, {adjoint}};
  submit_products(call, snapshots.along({0, 1, 3}), adjoint, size[2], r,
                  1 / static_cast<double>(size[2]));
}

} // namespace vsip::impl
