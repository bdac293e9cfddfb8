// Detections as views: from a detector's hits, from a list and back, and their clusters.

#include "operations/radar/detections.hpp"

#include "operations/linalg/operands.hpp"

#include <vsip/math.hpp>

namespace clvsip
{
namespace
{

using namespace vsip;
using namespace vsip::impl;

/// Turns the outputs of a Ranking into the fields of the detections.
Stage fields_stage(Detections const& fields, Type real, double greatest_power)
{
  Stage stage{shape_of(fields.range_bin.impl_sizes())};
  auto const levels = stage.add({Op::primitive_output, complex_type(real)});
  auto const cell = stage.add({Op::primitive_index, Type::i64});
  auto const apply = [&](Op op, Type type, auto... arguments) {
    return stage.add({op, type, sizeof...(arguments), {arguments...}});
  };
  auto const store = [&](View auto const& field, Node_id value) {
    auto const target = field.impl_term().impl_operand();
    stage.stores.push_back({target, stage.nodes[value].type == target.type
                                        ? value
                                        : apply(Op::cast, target.type, value)});
  };
  auto const whole = [&](length_type n) {
    return stage.constant(Scalar::of(static_cast<std::int64_t>(n)));
  };
  auto const divide = [&](Node_id dividend, Node_id divisor) {
    auto const quotient = apply(Op::div, Type::i64, dividend, divisor);
    return std::pair(quotient, apply(Op::sub, Type::i64, dividend,
                                     apply(Op::mul, Type::i64, quotient, divisor)));
  };
  auto const in_decibels = [&](Node_id power) {
    return apply(Op::mul, real, stage.constant(real_scalar(real, 10)),
                 apply(Op::log10, real, power));
  };

  auto const rows = fields.map_size[0].length();
  auto const [line, column] = divide(cell, whole(fields.map_size[1].length()));
  auto const [channel, row] = divide(line, whole(rows));
  store(fields.range_bin, column);
  store(fields.doppler_bin, apply(Op::sub, Type::i64, row, whole(rows / 2)));
  store(fields.channel, channel);

  auto const power = apply(Op::real, real, levels);
  auto const is_usable =
      apply(Op::le, Type::boolean, power, stage.constant(real_scalar(real, greatest_power)));
  auto const power_db = apply(Op::select, real, is_usable, in_decibels(power),
                              stage.constant(real_scalar(real, NAN)));
  store(fields.power_db, power_db);
  store(fields.snr_db, apply(Op::sub, real, power_db, in_decibels(apply(Op::imag, real, levels))));
  return stage;
}

} // namespace

Detections radar::rank_hits(char const* call, primitive::Cfar const& cfar, Shape const& maps,
                            length_type capacity)
{
  auto const rows = lines_per_plane(maps);
  auto const columns = line_length(maps);
  auto detections = Detections(Domain<2>(rows, columns), capacity);
  auto last = fields_stage(detections, cfar.type, cfar.greatest_power());
  primitive::Ranking const ranking{.type = complex_type(cfar.type),
                                   .hits = cfar.list.value().storage,
                                   .room = cfar.list.value().capacity,
                                   .found = &detections.found.impl_term().impl_storage(),
                                   .unused_cell = rows / 2 * columns};
  submit(call, {{idle_stage(last.shape), last}, {ranking}});
  return detections;
}

Detections::Detections(Domain<2> const& size, length_type capacity)
  : map_size(size), found(Vector<length_type>(1)), range_bin(Vector<index_type>(capacity)),
    doppler_bin(Vector<index_difference_type>(capacity)), power_db(Vector<scalar_f>(capacity)),
    snr_db(Vector<scalar_f>(capacity)), channel(Vector<index_type>(capacity))
{}

Detections& Detections::operator=(Detections const& other) noexcept
{
  if (this != &other)
  {
    // Assigning a view would copy its values.
    std::destroy_at(this);
    std::construct_at(this, other);
  }
  return *this;
}

Detections Detections::from_list(std::span<Detection const> list, Domain<2> const& map_size)
{
  auto const rows = map_size[0].length();
  auto detections = Detections(map_size, list.size());
  detections.found.block().put(0, list.size());
  for (index_type n = 0; auto const& each : list)
  {
    if (each.range_bin >= map_size[1].length() || each.doppler_bin + rows / 2 >= rows)
      refuse("clvsip::Detections", "range bin {} and Doppler bin {} lie outside a map of {} x {}.",
             each.range_bin, each.doppler_bin, rows, map_size[1].length());
    detections.range_bin.block().put(n, each.range_bin);
    detections.doppler_bin.block().put(n, each.doppler_bin);
    detections.power_db.block().put(n, static_cast<scalar_f>(each.power_db));
    detections.snr_db.block().put(n, static_cast<scalar_f>(each.snr_db));
    detections.channel.block().put(n++, each.channel);
  }
  return detections;
}

std::vector<Detection> Detections::list() const
{
  auto const count = found.get(0);
  if (count > std::max(most_found, capacity()))
    throw computation_error(fmt::format("clvsip::Detections: {} cells exceed the threshold, which "
                                        "is too many to choose among. Raise the threshold.",
                                        count));
  std::vector<Detection> all(std::min(count, capacity()));
  if (!all.empty() && std::isnan(power_db.get(0)))
    throw computation_error("clvsip::Detections: a cell of the map is negative, NaN or too large.");
  for (index_type n = 0; n != all.size(); ++n)
    all[n] = {range_bin.get(n), doppler_bin.get(n), power_db.get(n), snr_db.get(n), channel.get(n)};
  return all;
}

impl::Result_view<1, int> cluster(Detections const& detections, double radius,
                                  length_type least_points)
{
  // The third coordinate puts the channels out of each other's reach.
  auto const apart = static_cast<scalar_f>(2 * radius + 1);
  Matrix<scalar_f> points(detections.capacity(), 3);
  points.col(0) = ite(is_finite(detections.power_db), view_as<scalar_f>(detections.range_bin), NAN);
  points.col(1) = view_as<scalar_f>(detections.doppler_bin);
  points.col(2) = apart * view_as<scalar_f>(detections.channel);
  return cluster(points, radius, least_points);
}

} // namespace clvsip

void vsip::impl::submit_clustering(Region const& points, double radius, length_type least_points,
                                   Region const& labels)
{
  char const* const call = "clvsip::cluster";
  constexpr double greatest_radius = 1e18;
  if (!(radius >= 0 && radius <= greatest_radius))
    refuse(call, "the radius is {}, but must be from 0 to {}.", radius, greatest_radius);
  if (points.shape.size[1] == 0 || !std::in_range<int>(points.shape.size[0]))
    refuse(call, "the points are {}, but must be fewer than 2^31 rows of coordinates.",
           to_string(points.shape));
  auto const type = points.operand.type;
  primitive::Clustering const clustering{type, points, real_scalar(type, radius * radius),
                                         positive_count(call, "least_points", least_points)};
  submit(call, {{idle_stage(labels.shape), output_stage(labels)}, {clustering}});
}
