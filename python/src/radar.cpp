// The radar functions, in single precision.

#include "view.hpp"

#include <clvsip/radar.hpp>
#include <clvsip/sar.hpp>

namespace clvsip::python
{
namespace
{

using namespace nb::literals;
using vsip::cscalar_f;
using vsip::dimension_type;
using vsip::length_type;

/// Of a view or an expression.
View stored(impl::View auto const& values)
{
  return View(impl::const_view_of(impl::stored_input(values.impl_term())));
}

template <typename T, dimension_type Least = 1>
auto visit_view(View const& view, auto const& use)
{
  return visit_rank<Least>(view.shape(), [&]<dimension_type D>() { return use(view.as<D, T>()); });
}

template <dimension_type Least = 1>
auto visit_domain(Sizes const& sizes, auto const& use)
{
  auto const shape = shape_of(sizes);
  return visit_rank<Least>(shape,
                           [&]<dimension_type D>() { return use(impl::domain_of<D>(shape)); });
}

template <typename Step, dimension_type Least>
auto bind_step(nb::module_& module, char const* name)
{
  auto const run = [](Step const& step, View const& frame) {
    return visit_view<cscalar_f, Least>(frame,
                                        [&](auto const& values) { return View(step(values)); });
  };
  return nb::class_<Step>(module, name)
      .def_prop_ro("axis", &Step::axis)
      .def("__call__", run, "frame"_a, Without_gil());
}

void bind_steps(nb::module_& module)
{
  nb::class_<Map_axis> const axis(module, "MapAxis", "How an axis of a map was made.");
  module.def(
      "fft_axis",
      [](View const& window, length_type bins) { return fft_axis(window.as<1, double>(), bins); },
      "window"_a, "bins"_a, Without_gil());
  module.def(
      "chirp",
      [](length_type length, double sample_rate, double start, double rate) {
        return View(chirp(length, sample_rate, start, rate));
      },
      "length"_a, "sample_rate"_a, "start"_a, "rate"_a);

  auto const make_compression = [](Pulse_compression<>* self, Sizes const& frame,
                                   View const& replica, bool circular) {
    visit_domain(frame, [&](auto const& size) {
      new (self)
          Pulse_compression<>(size, replica.as<1, cscalar_f>(),
                              circular ? Correlation_ends::circular : Correlation_ends::linear);
    });
  };
  bind_step<Pulse_compression<>, 1>(module, "PulseCompression")
      .def("__init__", make_compression, "frame"_a, "replica"_a, "circular"_a, Without_gil());
  auto const make_doppler = [](Doppler_filter<>* self, Sizes const& frame, View const& window,
                               length_type bins) {
    visit_domain<2>(frame, [&](auto const& size) {
      new (self) Doppler_filter<>(size, window.as<1, cscalar_f>(), bins);
    });
  };
  bind_step<Doppler_filter<>, 2>(module, "DopplerFilter")
      .def("__init__", make_doppler, "frame"_a, "window"_a, "bins"_a, Without_gil());

  module.def(
      "cross_ambiguity",
      [](View const& surveillance, View const& reference, length_type bins, length_type delays) {
        return View(cross_ambiguity(surveillance.as<1, cscalar_f>(), reference.as<1, cscalar_f>(),
                                    bins, delays));
      },
      "surveillance"_a, "reference"_a, "bins"_a, "delays"_a, Without_gil());
}

using Row =
    std::tuple<vsip::index_type, vsip::index_difference_type, double, double, vsip::index_type>;

std::vector<Row> rows_of(std::vector<Detection> const& list)
{
  std::vector<Row> rows;
  rows.reserve(list.size());
  for (auto const& [range_bin, doppler_bin, power_db, snr_db, channel] : list)
    rows.emplace_back(range_bin, doppler_bin, power_db, snr_db, channel);
  return rows;
}

View hits_of(Cfar_detector const& detect, View const& power)
{
  View hits(Type::boolean, power.shape());
  visit_rank(power.shape(),
             [&]<dimension_type D>() { detect(power.as<D, float>(), hits.as<D, bool>()); });
  return hits;
}

void bind_cfar(nb::module_& module)
{
  nb::enum_<Cfar_rule>(module, "CfarRule")
      .value("cell_averaging", Cfar_rule::cell_averaging)
      .value("greatest_of", Cfar_rule::greatest_of)
      .value("smallest_of", Cfar_rule::smallest_of)
      .value("ordered_statistic", Cfar_rule::ordered_statistic);
  nb::class_<Cfar_options>(module, "CfarOptions")
      .def(nb::init<>())
      .def_rw("guard", &Cfar_options::guard)
      .def_rw("train", &Cfar_options::train)
      .def_rw("threshold_db", &Cfar_options::threshold_db)
      .def_rw("false_alarm_rate", &Cfar_options::false_alarm_rate)
      .def_rw("looks", &Cfar_options::looks)
      .def_rw("rule", &Cfar_options::rule)
      .def_rw("quantile", &Cfar_options::quantile)
      .def_rw("doppler_guard", &Cfar_options::doppler_guard)
      .def_rw("doppler_train", &Cfar_options::doppler_train)
      .def_rw("range_wraps", &Cfar_options::range_wraps)
      .def_rw("peaks_only", &Cfar_options::peaks_only)
      .def_rw("range_axis", &Cfar_options::range_axis)
      .def_rw("doppler_axis", &Cfar_options::doppler_axis);

  nb::class_<Detections>(module, "Detections")
      .def_prop_ro("found", [](Detections const& all) { return View(all.found); })
      .def_prop_ro("fields",
                   [](Detections const& all) {
                     return std::vector{View(all.range_bin), View(all.doppler_bin),
                                        View(all.power_db), View(all.snr_db), View(all.channel)};
                   })
      .def("rows", [](Detections const& all) { return rows_of(all.list()); }, Without_gil());

  nb::class_<Cfar_detector>(module, "Cfar")
      .def(
          "__init__",
          [](Cfar_detector* self, Sizes const& shape, Cfar_options const& options) {
            visit_domain(shape, [&](auto const& size) { new (self) Cfar_detector(size, options); });
          },
          "shape"_a, "options"_a, Without_gil())
      .def_prop_ro("threshold_db", &Cfar_detector::threshold_db)
      .def(
          "rows",
          [](Cfar_detector& detect, View const& power) {
            return rows_of(visit_view<float>(power, std::ref(detect)));
          },
          "power"_a, Without_gil())
      .def(
          "strongest",
          [](Cfar_detector const& detect, View const& power, length_type capacity) {
            return visit_view<float>(
                power, [&](auto const& map) { return detect.strongest(map, capacity); });
          },
          "power"_a, "capacity"_a, Without_gil())
      .def("hits", &hits_of, "power"_a, Without_gil())
      .def(
          "noise",
          [](Cfar_detector const& detect, View const& power) {
            return visit_view<float>(power,
                                     [&](auto const& map) { return View(detect.noise(map)); });
          },
          "power"_a, Without_gil());
}

/// The map, and the cube if that is wanted.
std::pair<View, std::optional<View>> map_of(Range_doppler& process, View const& frame,
                                            bool with_cube)
{
  auto const samples = frame.as<3, cscalar_f>();
  auto const [rows, columns] = impl::sizes_of(process.map_size());
  vsip::Matrix<float> map(rows, columns);
  if (!with_cube)
  {
    process(samples, map);
    return {View(map), std::nullopt};
  }
  vsip::Tensor<cscalar_f> cube(samples.size(0), rows, columns);
  process(samples, map, cube);
  return {View(map), View(cube)};
}

void bind_range_doppler(nb::module_& module)
{
  nb::enum_<Window>(module, "Window").value("none", Window::none).value("hann", Window::hann);
  auto const construct = [](Range_doppler* self, Sizes const& frame,
                            std::optional<View> const& replica, bool remove_clutter,
                            std::optional<Window> range_window, Window doppler_window,
                            bool real_samples, bool range_gates) {
    Range_doppler_options const options{remove_clutter, range_window, doppler_window, real_samples,
                                        range_gates};
    visit_domain<3>(frame, [&](vsip::Domain<3> const& size) {
      new (self) Range_doppler(replica ? Range_doppler(size, replica->as<1, cscalar_f>(), options)
                                       : Range_doppler(size, options));
    });
  };
  nb::class_<Range_doppler>(module, "RangeDoppler")
      .def("__init__", construct, "frame"_a, "replica"_a.none(), "remove_clutter"_a,
           "range_window"_a.none(), "doppler_window"_a, "real_samples"_a, "range_gates"_a,
           Without_gil())
      .def_prop_ro("gain", &Range_doppler::gain)
      .def("detector", &Range_doppler::detector, "options"_a, Without_gil())
      .def("__call__", &map_of, "frame"_a, "with_cube"_a, Without_gil());
}

View snapshots_of(View const& cube, Detections const& found, std::optional<length_type> reach,
                  length_type transmitters)
{
  auto const compensated = [&](auto const& values) {
    return transmitters == 1 ? View(values)
                             : stored(compensate_doppler(values, found, transmitters));
  };
  auto const values = cube.as<3, cscalar_f>();
  return reach ? compensated(snapshots(values, found, *reach))
               : compensated(snapshots(values, found));
}

void bind_angles(nb::module_& module)
{
  module.def("snapshots", &snapshots_of, "cube"_a, "found"_a, "reach"_a.none(), "transmitters"_a,
             Without_gil());
  module.def(
      "steering_vectors",
      [](View const& positions, View const& azimuths, View const& elevations) {
        return stored(steering_vectors(positions.as<2, float>(), azimuths.as<1, float>(),
                                       elevations.as<1, float>()));
      },
      "positions"_a, "azimuths"_a, "elevations"_a, Without_gil());
  module.def(
      "bartlett",
      [](View const& batch, View const& steering) {
        return visit_view<cscalar_f, 2>(batch, [&](auto const& values) {
          return stored(bartlett(values, steering.as<2, cscalar_f>()));
        });
      },
      "batch"_a, "steering"_a, Without_gil());
  module.def(
      "capon",
      [](View const& covariances, View const& steering, double loading) {
        return stored(capon(covariances.as<3, cscalar_f>(), steering.as<2, cscalar_f>(), loading));
      },
      "covariances"_a, "steering"_a, "loading"_a, Without_gil());
  module.def(
      "music",
      [](View const& covariances, View const& steering, length_type sources) {
        return stored(music(covariances.as<3, cscalar_f>(), steering.as<2, cscalar_f>(), sources));
      },
      "covariances"_a, "steering"_a, "sources"_a, Without_gil());
  module.def(
      "cluster",
      [](View const& points, double radius, length_type least_points) {
        if (points.shape().rank != 2 || (points.type() != Type::f32 && points.type() != Type::f64))
          refuse("the points must be a real matrix, not of shape {}", text_of(points.shape()));
        View labels(Type::i32, impl::vector_shape(points.shape().size[0]));
        submit_clustering(points.region, radius, least_points, labels.region);
        return labels;
      },
      "points"_a, "radius"_a, "least_points"_a, Without_gil());
}

void bind_sar(nb::module_& module)
{
  using Point = std::array<double, 3> const&;
  nb::enum_<Range_interpolation>(module, "RangeInterpolation")
      .value("linear", Range_interpolation::linear)
      .value("cubic", Range_interpolation::cubic);
  nb::class_<Backprojection>(module, "Backprojection")
      .def(
          "__init__",
          [](Backprojection* self, View const& frequencies, length_type oversampling,
             Range_interpolation method) {
            new (self) Backprojection(frequencies.as<1, double>(), {oversampling, method});
          },
          "frequencies"_a, "oversampling"_a, "method"_a, Without_gil())
      .def(
          "__call__",
          [](Backprojection const& project, View const& history, View const& antenna,
             length_type rows, length_type columns, Point origin, Point row_step,
             Point column_step) {
            return View(project(history.as<2, cscalar_f>(), antenna.as<2, double>(),
                                {rows, columns, origin, row_step, column_step}));
          },
          "history"_a, "antenna"_a, "rows"_a, "columns"_a, "origin"_a, "row_step"_a,
          "column_step"_a, Without_gil());
}

} // namespace

void bind_radar(nb::module_& module)
{
  bind_steps(module);
  bind_cfar(module);
  bind_range_doppler(module);
  bind_angles(module);
  bind_sar(module);
}

} // namespace clvsip::python
