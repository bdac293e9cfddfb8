#include "backends/opencl/clblast_tuning.hpp"

#include "ir/types.hpp"

#include <clblast.h>

namespace vsip::impl::opencl
{
namespace
{

using Parameters = std::unordered_map<std::string, std::size_t>;

/// A shape for CLBlast's tiled kernel. Its M runs along our columns, and its N down our rows.
struct Gemm_shape
{
  Type type;
  Product_sizes tile;
  std::int64_t items_down;
  std::int64_t items_along;
  std::int64_t unroll;
  /// When every compute unit has many tiles. Only the ratios matter.
  double speed;
};

/// From a search on an H200, whose TFLOP/s the speeds are. Each shape in use costs a build.
constexpr std::array nvidia_shapes{
    Gemm_shape{Type::f32, {128, 128, 32}, 16, 16, 32, 47.6},
    Gemm_shape{Type::f32, {64, 64, 32}, 8, 16, 8, 42.8},
    Gemm_shape{Type::f32, {32, 32, 32}, 8, 8, 2, 30.6},
    Gemm_shape{Type::f64, {64, 64, 32}, 8, 16, 8, 21.0},
};

/// The cube root of the work from which the tiled kernel repays the packing.
constexpr std::size_t nvidia_least_tiled_size = 768;

clblast::Precision blas_precision(Type type)
{
  using enum clblast::Precision;
  if (is_complex(type))
    return is_double(type) ? kComplexDouble : kComplexSingle;
  return is_double(type) ? kDouble : kSingle;
}

Parameters parameters_of(Gemm_shape const& shape)
{
  auto const items = shape.items_down * shape.items_along;
  auto const vector_width = 16 / size_of(shape.type);
  std::unordered_map<std::string, std::int64_t> const values{
      {"GEMMK", 0},
      {"KREG", 1},
      {"MWG", shape.tile.columns},
      {"NWG", shape.tile.rows},
      {"KWG", shape.tile.inner},
      {"KWI", shape.unroll},
      {"MDIMC", shape.items_along},
      {"NDIMC", shape.items_down},
      {"MDIMA", std::min(items, shape.tile.columns / vector_width)},
      {"NDIMB", std::min(items, shape.tile.rows / vector_width)},
      {"SA", 1},
      {"SB", 1},
      {"STRM", 1},
      {"STRN", 1},
      {"VWM", vector_width},
      {"VWN", vector_width}};
  return {values.begin(), values.end()};
}

bool fits(Gemm_shape const& shape, codegen::Device_limits const& limits)
{
  auto const& tile = shape.tile;
  return shape.items_down * shape.items_along <= limits.max_group_size &&
         (tile.rows + tile.columns) * tile.inner * size_of(shape.type) <= limits.local_memory;
}

/// The time of the busiest compute unit, in arbitrary units.
double cost_of(Gemm_shape const& shape, Product_sizes const& sizes, std::int64_t compute_units)
{
  auto const& tile = shape.tile;
  auto const tiles = ceil_div(sizes.rows, tile.rows) * ceil_div(sizes.columns, tile.columns);
  return static_cast<double>(ceil_div(tiles, compute_units) * tile.rows * tile.columns) /
         shape.speed;
}

/// Null if we know no better than CLBlast.
Gemm_shape const* shape_for(Type type, Product_sizes const& sizes,
                            codegen::Device_limits const& limits)
{
  if (limits.family != codegen::Device_family::nvidia)
    return nullptr;
  Gemm_shape const* best = nullptr;
  for (auto const& shape : nvidia_shapes)
    if (shape.type == type && fits(shape, limits) &&
        (!best ||
         cost_of(shape, sizes, limits.compute_units) < cost_of(*best, sizes, limits.compute_units)))
      best = &shape;
  return best;
}

/// A parameter that CLBlast does not give reads as zero.
Parameters in_force(cl_device_id device, char const* kernel, Type type)
{
  Parameters parameters;
  clblast::RetrieveParameters(device, kernel, blas_precision(type), parameters);
  return parameters;
}

/// Before version 1.6.3, CLBlast's second tiled kernel gives wrong values and overruns its buffers
/// unless its tiles are square. Its database has such rows for several Intel devices, and a program
/// may set one at any time. The version that is loaded need not be that of our header.
void replace_unsafe_parameters(cl_device_id device, Type type)
{
  if (auto row = in_force(device, "Xgemm", type); row["GEMMK"] == 0 || row["MWG"] == row["NWG"])
    return;
  Gemm_shape const cautious{type, {32, 32, 16}, 8, 8, 2, 0};
  if (auto const status = clblast::OverrideParameters(device, "Xgemm", blas_precision(type),
                                                      parameters_of(cautious));
      status != clblast::StatusCode::kSuccess)
    throw device_error("clblast::OverrideParameters", static_cast<cl_int>(status));
}

/// What CLBlast goes by, for one precision. Were it out of date, CLBlast would only copy more.
struct Current
{
  Gemm_shape const* shape = nullptr;
  bool known = false;
  /// None if its tiled kernel is the one that takes every matrix by rows.
  std::optional<Product_sizes> tile;
  double least_tiled_work = 0;
};

Current change_to(Gemm_shape const* shape, cl_device_id device, Type type)
{
  auto const precision = blas_precision(type);
  if (shape && clblast::OverrideParameters(device, "Xgemm", precision, parameters_of(*shape)) ==
                   clblast::StatusCode::kSuccess)
    clblast::OverrideParameters(device, "GemmRoutine", precision,
                                {{"XGEMM_MIN_INDIRECT_SIZE", nvidia_least_tiled_size}});

  auto kernel = in_force(device, "Xgemm", type);
  auto routine = in_force(device, "GemmRoutine", type);
  Product_sizes const tile{static_cast<std::int64_t>(kernel["NWG"]),
                           static_cast<std::int64_t>(kernel["MWG"]),
                           static_cast<std::int64_t>(kernel["KWG"] * kernel["KREG"])};
  bool const is_usable = kernel["GEMMK"] == 0 && tile.rows * tile.columns * tile.inner != 0;
  auto const side = static_cast<double>(routine["XGEMM_MIN_INDIRECT_SIZE"]);
  return {shape, true, is_usable ? std::optional(tile) : std::nullopt, side * side * side};
}

constinit std::mutex mutex;
constinit Current in_float;
constinit Current in_double;

} // namespace

Clblast_tuning::Clblast_tuning(Context const& context, Matrix_product const& product) : lock_(mutex)
{
  auto const type = real_type(product.type);
  auto const sizes = real_sizes(product);
  auto& current = is_double(type) ? in_double : in_float;
  auto const* shape = shape_for(type, sizes, context.limits());
  auto* const device = context.device()();
  replace_unsafe_parameters(device, type);
  if (!current.known || shape != current.shape)
    current = change_to(shape, device, type);

  // Complex factors must both be packed, which takes more work to repay.
  auto const work = static_cast<double>(sizes.rows * sizes.columns * sizes.inner);
  if (work >= current.least_tiled_work * (is_complex(product.type) ? 1.5 : 1))
    tile_ = current.tile;
  if (!tile_ && is_complex(product.type))
    replace_unsafe_parameters(device, product.type);
}

} // namespace vsip::impl::opencl
