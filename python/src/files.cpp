// Recordings and pictures.

#include "view.hpp"

#include <clvsip/files.hpp>
#include <clvsip/mmwave.hpp>

namespace clvsip::python
{
namespace
{

using namespace nb::literals;
using Path = std::filesystem::path;

/// For the writers, of channels x samples. It holds until the next statement on the view.
impl::Host_array host_array_of(View const& view)
{
  if (view.shape().rank != 2)
    refuse("the samples have the shape {}, but must be channels x samples", text_of(view.shape()));
  auto const size = size_of(view.type());
  acquire_for_reading(view.region, size);
  auto array = visit_type(view.type(), []<typename T>() { return impl::Host_array::of<T>(2); });
  array.values = view.memory->storage->host() + view.operand().offset * size;
  std::copy_n(view.shape().size.begin(), 2, array.size.begin());
  std::copy_n(view.operand().stride.begin(), 2, array.stride.begin());
  return array;
}

template <typename Writer>
auto bind_writer(nb::module_& module, char const* name)
{
  return nb::class_<Writer>(module, name)
      .def(
          "write", [](Writer& writer, View const& view) { writer.impl_write(host_array_of(view)); },
          "samples"_a, Without_gil())
      .def("commit", &Writer::commit, Without_gil());
}

/// Channels x pulses x samples, and how many samples of each channel it has.
std::pair<View, vsip::length_type> read_frame(Recording& recording, vsip::length_type pulses,
                                              vsip::length_type samples)
{
  auto const read_as = [&]<typename T>(T) {
    vsip::Tensor<T> const frame(recording.channels(), pulses, samples);
    return std::pair(View(frame), recording.read(frame));
  };
  // A float would lose digits of these.
  auto const part = recording.metadata().datatype.substr(1, 3);
  if (part.ends_with("64") || part == "i32" || part == "u32")
    return recording.is_complex() ? read_as(std::complex<double>()) : read_as(double());
  return recording.is_complex() ? read_as(std::complex<float>()) : read_as(float());
}

void bind_recording(nb::module_& module)
{
  using Count = std::optional<std::size_t>;
  using Text = std::optional<std::string>;
  auto const open = [](Recording* self, Path const& path, Text const& format, Count channels,
                       Count samples_per_pulse, Text const& member, bool q_first, Count adc_bits,
                       bool centre_unsigned, std::optional<Mmwave_config> const& config) {
    new (self) Recording(path, {.format = format,
                                .channels = channels,
                                .samples_per_pulse = samples_per_pulse,
                                .member = member,
                                .q_first = q_first,
                                .adc_bits = adc_bits,
                                .centre_unsigned = centre_unsigned,
                                .if_bare = config ? std::optional(config->capture) : std::nullopt});
  };
  nb::class_<Recording>(module, "Recording")
      .def("__init__", open, "path"_a, "format"_a.none(), "channels"_a.none(),
           "samples_per_pulse"_a.none(), "member"_a.none(), "q_first"_a, "adc_bits"_a.none(),
           "centre_unsigned"_a, "config"_a.none(), Without_gil())
      .def_prop_ro("channels", &Recording::channels)
      .def_prop_ro("datatype",
                   [](Recording const& recording) { return recording.metadata().datatype; })
      .def_prop_ro("sample_rate", &Recording::sample_rate)
      .def_prop_ro("frequency", &Recording::frequency)
      .def_prop_ro("full_scale", &Recording::full_scale)
      .def_prop_ro("length",
                   [](Recording const& recording) {
                     return recording.length_known() ? std::optional(recording.length())
                                                     : std::nullopt;
                   })
      .def_prop_ro("truncated", &Recording::truncated)
      .def_prop_ro("warnings", &Recording::warnings)
      .def("skip", &Recording::skip, "count"_a, Without_gil())
      .def("read", &read_frame, "pulses"_a, "samples"_a, Without_gil());
}

void bind_mmwave(nb::module_& module)
{
  nb::class_<Mmwave_config>(module, "MmwaveConfig", "A TI mmWave radar's settings, in SI units.")
      .def_prop_ro("channels", &Mmwave_config::channels)
      .def_ro("receivers", &Mmwave_config::receivers)
      .def_ro("transmitters", &Mmwave_config::transmitters)
      .def_ro("pulses", &Mmwave_config::pulses)
      .def_ro("samples", &Mmwave_config::samples)
      .def_ro("sample_rate", &Mmwave_config::sample_rate)
      .def_ro("slope", &Mmwave_config::slope)
      .def_ro("carrier", &Mmwave_config::carrier)
      .def_ro("pulse_interval", &Mmwave_config::pulse_interval)
      .def_ro("frame_interval", &Mmwave_config::frame_interval)
      .def_ro("antennas", &Mmwave_config::antennas);
}

/// The result of `read(handler)`, and the warnings that it gave.
auto with_warnings(auto const& read)
{
  std::vector<std::string> warnings;
  auto result = read([&](std::string const& text) { warnings.push_back(text); });
  return std::pair(std::move(result), std::move(warnings));
}

} // namespace

void bind_files(nb::module_& module)
{
  bind_mmwave(module);
  bind_recording(module);
  bind_writer<Wav_writer>(module, "WavWriter")
      .def(nb::init<Path const&, double>(), "path"_a, "sample_rate"_a, Without_gil());
  bind_writer<Sigmf_writer>(module, "SigmfWriter")
      .def(
          "__init__",
          [](Sigmf_writer* self, Path const& path, std::string const& datatype,
             std::size_t channels, std::optional<double> sample_rate,
             std::optional<double> frequency, std::string const& description) {
            new (self) Sigmf_writer(
                path, {datatype, channels, sample_rate, description, {{.frequency = frequency}}});
          },
          "path"_a, "datatype"_a, "channels"_a, "sample_rate"_a.none(), "frequency"_a.none(),
          "description"_a, Without_gil());
  module.def(
      "read_mmwave_config",
      [](Path const& path) {
        return with_warnings([&](auto const& warn) { return read_mmwave_config(path, warn); });
      },
      "path"_a, Without_gil());
  module.def(
      "read_image",
      [](Path const& path, std::optional<double> white) {
        return with_warnings([&](auto const& warn) { return View(read_image(path, white, warn)); });
      },
      "path"_a, "white"_a.none(), Without_gil());
  module.def(
      "write_png",
      [](Path const& path, View const& values, std::optional<double> low,
         std::optional<double> high,
         bool grey) { write_png(path, values.as<2, float>(), {low, high, grey}); },
      "path"_a, "values"_a, "low"_a.none(), "high"_a.none(), "grey"_a, Without_gil());
}

} // namespace clvsip::python
