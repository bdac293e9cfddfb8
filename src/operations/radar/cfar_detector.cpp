// Cfar_detector: its window and threshold, and its calls as tasks.

#include "ir/canonicalise.hpp"
#include "operations/bounded_formula.hpp"
#include "operations/radar/cfar_thresholds.hpp"
#include "operations/radar/detections.hpp"
#include "operations/radar/sidelobes.hpp"

#include <clvsip/cfar.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace clvsip
{
namespace
{

using namespace vsip;
using namespace vsip::impl;

constexpr char const* call = "clvsip::Cfar_detector";

primitive::Cfar::Extent extent_in(std::int64_t cells, length_type guard, length_type train)
{
  auto const room = static_cast<length_type>(std::max<std::int64_t>(cells, 1) - 1) / 2;
  guard = std::min(guard, room);
  auto const reach = guard + std::min(train, room - guard);
  return {static_cast<std::int64_t>(guard), static_cast<std::int64_t>(reach)};
}

radar::False_alarms false_alarms_of(Cfar_options const& options)
{
  constexpr double least_rate = 1e-30;
  constexpr double greatest_rate = 0.99;
  constexpr length_type most_looks = 1'000'000;
  auto const rate = options.false_alarm_rate.value();
  if (!(rate >= least_rate && rate <= greatest_rate))
    reject(call, fmt::format("the false-alarm rate is {}, but must be from {} to {}.", rate,
                             least_rate, greatest_rate));
  if (options.looks == 0 || options.looks > most_looks)
    reject(call, fmt::format("looks is {}, but must be from 1 to {}.", options.looks, most_looks));
  return {rate, static_cast<double>(options.looks)};
}

void check_axis(char const* name, Map_axis const& axis, length_type cells, bool may_be_cropped)
{
  if (may_be_cropped ? cells > axis.length : cells != axis.length)
    reject(call,
           fmt::format("the {} axis has {} bins, but the map has {}.", name, axis.length, cells));
  if (axis.weights.empty() || std::max(axis.weights.size(), axis.pulse.size()) > axis.length)
    reject(call, fmt::format("the {} axis has {} weights, but must have from 1 to its {} bins.",
                             name, std::max(axis.weights.size(), axis.pulse.size()), axis.length));
  if (!std::ranges::all_of(axis.weights, [](auto weight) { return std::isfinite(norm(weight)); }))
    reject(call, fmt::format("a weight of the {} axis is NaN or infinite.", name));
}

void check_axes(Shape const& maps, Cfar_options const& options)
{
  if (options.range_axis)
    check_axis("range", *options.range_axis, line_length(maps), true);
  if (options.doppler_axis)
    check_axis("Doppler", *options.doppler_axis, lines_per_plane(maps), false);
  if (options.doppler_axis && options.doppler_axis->kind != Map_axis::Kind::fft)
    reject(call, "the Doppler axis is a correlation, but must be an FFT. Are the axes swapped?");
}

bool range_wraps(Shape const& maps, Cfar_options const& options)
{
  auto const& axis = options.range_axis;
  return options.range_wraps && (!axis || (axis->kind != Map_axis::Kind::linear_correlation &&
                                           std::cmp_equal(axis->length, line_length(maps))));
}

primitive::Cfar::Rule rule_of(Cfar_rule rule)
{
  using enum primitive::Cfar::Rule;
  switch (rule)
  {
  case Cfar_rule::greatest_of: return greater_half;
  case Cfar_rule::smallest_of: return smaller_half;
  case Cfar_rule::ordered_statistic: return ranked;
  default: return mean;
  }
}

primitive::Cfar design(Shape const& maps, Cfar_options const& options)
{
  auto const doppler_guard = options.doppler_guard.value_or(options.guard);
  auto const doppler_train = options.doppler_train.value_or(options.train);
  primitive::Cfar cfar{.type = Type::f32,
                       .rule = rule_of(options.rule),
                       .window = {extent_in(lines_per_plane(maps), doppler_guard, doppler_train),
                                  extent_in(line_length(maps), options.guard, options.train)},
                       .range_wraps = range_wraps(maps, options),
                       .quantile = 0,
                       .factor = std::pow(10, options.threshold_db / 10)};
  if (maps.count() == 0 || cfar.training_cells() == 0)
    reject(call, fmt::format(
                     "guard {} and train {}, or {} and {} along Doppler, leave no training cells "
                     "in a map of {}. One axis needs 2 x guard + 3 cells, and train of at least 1.",
                     options.guard, options.train, doppler_guard, doppler_train, to_string(maps)));
  if (!(options.quantile > 0 && options.quantile <= 1))
    reject(call,
           fmt::format("the quantile is {}, but must be above 0 and at most 1.", options.quantile));
  check_axes(maps, options);
  // Rounded down, or 0.7 of 10 might round up to 8.
  cfar.quantile = std::max<std::int64_t>(std::ldexp(options.quantile * (1 - 1e-12), 32), 1);
  return cfar;
}

std::array<std::int64_t, 2> peak_reach_of(Cfar_options const& options)
{
  bool const by_rows =
      options.doppler_guard.value_or(options.guard) == 0 && options.doppler_train == 0U;
  return {options.peaks_only && !by_rows, options.peaks_only};
}

double decibels(double power) { return 10 * std::log10(power); }

} // namespace

class Cfar_detector::Plan
{
public:
  Plan(Shape const& maps, Cfar_options const& options)
    : maps_(maps), primitive_(design(maps, options)), peak_reach_(peak_reach_of(options))
  {
    if (options.false_alarm_rate)
      corrections_ = radar::set_thresholds(primitive_, maps, false_alarms_of(options),
                                           options.range_axis, options.doppler_axis);
    if (!(primitive_.factor <= std::numeric_limits<float>::max()))
      reject(call, fmt::format("a threshold of {:.6g} dB is out of range.", threshold_db()));
    if (options.peaks_only && (options.range_axis || options.doppler_axis))
      sidelobes_.emplace(options.range_axis, peak_reach_[0] ? options.doppler_axis : std::nullopt,
                         lines_per_plane(maps), primitive_.factor.value());
    make_room(first_capacity);
  }

  double threshold_db() const { return decibels(primitive_.factor.value()); }

  void submit_levels(Formula const& power, Levels which, Region const& noise) const
  {
    auto primitive = primitive_for(power);
    if (which == Levels::of_all)
    {
      primitive.factor.reset();
      primitive.corrections.reset();
    }
    impl::submit(call,
                 {{input_stage(Bounded_formula(call, power)), output_stage(noise)}, {primitive}});
  }

  std::vector<Detection> list(Formula const& power)
  {
    auto primitive = primitive_for(power);
    std::int64_t const* hits = nullptr;
    do
    {
      if (hits)
        make_room(2 * *hits);
      primitive.list = {hits_.get(), capacity_, peak_reach_};
      impl::submit(call, {{input_stage(Bounded_formula(call, power))}, {primitive}});
      acquire_for_reading(*hits_);
      hits = reinterpret_cast<std::int64_t const*>(hits_->host());
    } while (*hits > capacity_);

    std::vector<radar::Peak> peaks;
    peaks.reserve(*hits);
    for (std::int64_t n = 0; n != *hits; ++n)
      peaks.push_back(peak_of(hits + 1 + primitive::Cfar::List::entry_size * n, primitive));
    std::ranges::sort(peaks, {}, [](radar::Peak const& peak) {
      auto const& d = peak.detection;
      return std::tuple(-d.power_db, d.channel, d.doppler_bin, d.range_bin);
    });
    if (sidelobes_)
      return sidelobes_->targets_among(peaks);
    std::vector<Detection> found(peaks.size());
    std::ranges::transform(peaks, found.begin(), &radar::Peak::detection);
    return found;
  }

  Detections rank(Formula const& power, length_type capacity) const
  {
    auto primitive = primitive_for(power);
    auto const room =
        std::min(maps_.count(), std::max(static_cast<std::int64_t>(Detections::most_found),
                                         positive_count(call, "the capacity", capacity)));
    auto const hits = storage_for(room);
    primitive.list = {hits.get(), room, peak_reach_};
    impl::submit(call, {{input_stage(Bounded_formula(call, power))}, {primitive}});
    return radar::rank_hits(call, primitive, maps_, capacity);
  }

private:
  /// The whole list is downloaded, so it starts small. A frame that overflows it is searched again.
  static constexpr std::int64_t first_capacity = 1024;

  static Storage_ref storage_for(std::int64_t hits)
  {
    return create_temporary_storage(vector_shape(1 + primitive::Cfar::List::entry_size * hits),
                                    sizeof(std::int64_t));
  }

  void make_room(std::int64_t capacity)
  {
    hits_ = storage_for(capacity);
    capacity_ = capacity;
  }

  primitive::Cfar primitive_for(Formula const& power) const
  {
    if (power.shape != maps_)
      reject(call, fmt::format("the map is {}, but this object was planned for {}.",
                               to_string(power.shape), to_string(maps_)));
    auto primitive = primitive_;
    primitive.type = power.tokens.back().type;
    return primitive;
  }

  radar::Peak peak_of(std::int64_t const* entry, primitive::Cfar const& primitive) const
  {
    auto const type = primitive.type;
    auto const level = [&](int field) {
      Scalar value{type};
      std::memcpy(value.bytes, entry + field, size_of(type));
      return is_double(type) ? value.as<double>() : value.as<float>();
    };
    if (auto const power = level(1); !(power >= 0 && power <= primitive.greatest_power()))
      throw computation_error(
          fmt::format("{}: a cell is {:.3g}, but power must be from 0 to {:.3g}. {}", call, power,
                      primitive.greatest_power(),
                      power < 0 ? "Is the map in dB?" : "A sample is NaN, infinite or too large."));
    auto const rows = lines_per_plane(maps_);
    auto const line = entry[0] / line_length(maps_);
    std::array<float, 2> shoulders{};
    std::memcpy(shoulders.data(), entry + 3, sizeof shoulders);
    return {{.range_bin = static_cast<index_type>(entry[0] % line_length(maps_)),
             .doppler_bin = line % rows - rows / 2,
             .power_db = decibels(level(1)),
             .snr_db = decibels(level(1) / level(2)),
             .channel = static_cast<index_type>(line / rows)},
            shoulders};
  }

  Shape maps_;
  primitive::Cfar primitive_;
  std::array<std::int64_t, 2> peak_reach_;
  Storage_ref corrections_;
  std::optional<radar::Sidelobes> sidelobes_;
  Storage_ref hits_;
  std::int64_t capacity_ = 0;
};

Cfar_detector::Cfar_detector(Shape const& maps, Cfar_options const& options)
  : plan_(std::make_unique<Plan>(maps, options))
{}

Cfar_detector::Cfar_detector(Cfar_detector&&) noexcept = default;
Cfar_detector& Cfar_detector::operator=(Cfar_detector&&) noexcept = default;
Cfar_detector::~Cfar_detector() = default;

double Cfar_detector::threshold_db() const { return plan_->threshold_db(); }

void Cfar_detector::submit(Formula const& power, Levels which, Region const& noise) const
{
  plan_->submit_levels(power, which, noise);
}

std::vector<Detection> Cfar_detector::list(Formula const& power) { return plan_->list(power); }

Detections Cfar_detector::rank(Formula const& power, length_type capacity) const
{
  return plan_->rank(power, capacity);
}

} // namespace clvsip
