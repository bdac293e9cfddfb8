// Filters, their design, and the transforms of segments. Python lets one thread at a time use an
// object that has state.

#include "term.hpp"

#include <clvsip/filter_design.hpp>
#include <clvsip/impl/arrays.hpp>
#include <clvsip/impl/segments.hpp>
#include <clvsip/windows.hpp>
#include <vsip/impl/signal/convolution_plan.hpp>
#include <vsip/impl/signal/fir_filter.hpp>
#include <vsip/impl/signal/iir_cascade.hpp>

#include <variant>

namespace clvsip::python
{
namespace
{

using vsip::length_type;

Type inexact(Type type)
{
  require_inexact(type);
  return type;
}

void require_lines(Term const& input, int rank, std::int64_t channels = 1)
{
  if (input.shape.rank != rank || line_count(input.shape) != channels)
    refuse("the samples have the shape {}, but this object takes {} channels", text_of(input.shape),
           channels);
}

auto packed_window(View const& window) { return impl::pack(window.as<1, double>()); }

class Fir
{
public:
  /// The taps have the type of the samples.
  Fir(Term const& taps, std::int64_t channels, length_type up, length_type down)
    : type_(inexact(taps.type())),
      filter_("clvsip::Fir", evaluate(taps).whole(), shape_of({channels, 0}),
              impl::resampling_with(taps.shape.count(), up, down).down, vsip::state_save,
              vsip::alg_time, up)
  {}

  View operator()(Term const& input)
  {
    auto const channels = static_cast<std::int64_t>(filter_.channels());
    require_lines(input, 2, channels);
    auto const count = static_cast<std::int64_t>(filter_.count_for(line_length(input.shape)));
    View output(type_, shape_of({channels, count}));
    filter_.submit(cast(input, type_).formula(), output.operand());
    return output;
  }

private:
  Type type_;
  impl::Fir_filter filter_;
};

class Iir
{
public:
  /// `block` is channels x the most samples of a call.
  Iir(View const& sections, Type type, Sizes const& block)
    : type_(inexact(type)), cascade_(cascade_for(sections, type, shape_of(block)))
  {}

  View operator()(Term const& input)
  {
    View output(type_, input.shape);
    std::visit(
        [&](auto& cascade) {
          cascade.check_call(at_least_1d(input.shape), at_least_1d(input.shape));
          cascade.submit(cast(input, type_).formula(), output.operand());
        },
        cascade_);
    return output;
  }

private:
  using Cdouble = std::complex<double>;
  using Cascade = std::variant<impl::Iir_cascade<double>, impl::Iir_cascade<Cdouble>>;

  static Cascade cascade_for(View const& sections, Type type, Shape const& block)
  {
    if (block.rank != 2)
      refuse("a block is channels x samples, not {}", text_of(block));
    auto const make = [&]<typename W>(W) -> Cascade {
      return impl::Iir_cascade<W>("clvsip::Iir", impl::pack(sections.as<2, W>()), type, block);
    };
    return is_complex(type) ? make(Cdouble()) : make(double());
  }

  Type type_;
  Cascade cascade_;
};

/// One of the library's transforms of segments, with the type of its samples.
template <typename Transform>
struct Segmented
{
  Type type;
  Transform transform;
};

using Stft = Segmented<impl::Short_time_transform>;
using Istft = Segmented<impl::Inverse_short_time_transform>;
using Welch = Segmented<impl::Mean_spectrum>;

Shape signed_shape(std::same_as<length_type> auto... sizes)
{
  return shape_of({static_cast<std::int64_t>(sizes)...});
}

template <typename Object>
auto bind_segmented(nb::module_& module, char const* name)
{
  using namespace nb::literals;
  auto const construct = [](Object* self, Type type, View const& window, length_type hop,
                            length_type fft_size) {
    if constexpr (std::is_same_v<Object, Stft>)
      new (self)
          Object{type, {"clvsip::Stft", inexact(type), packed_window(window), hop, fft_size}};
    else
      new (self) Object{type, {inexact(type), packed_window(window), hop, fft_size}};
  };
  return nb::class_<Object>(module, name)
      .def("__init__", construct, "type"_a, "window"_a, "hop"_a, "fft_size"_a, Without_gil())
      .def("reset", [](Object& self) { self.transform.reset(); }, Without_gil());
}

View spectra_of(Stft& stft, Term const& samples)
{
  require_lines(samples, 1);
  View spectra(
      complex_type(stft.type),
      signed_shape(stft.transform.count_for(samples.shape.count()), stft.transform.bins()));
  stft.transform.submit(cast(samples, stft.type).formula(), spectra.region);
  return spectra;
}

View samples_of(Istft& istft, Term const& spectra)
{
  if (spectra.shape.rank != 2)
    refuse("the spectra have the shape {}, but must be segments x bins", text_of(spectra.shape));
  View samples(istft.type, signed_shape(spectra.shape.size[0] * istft.transform.hop()));
  istft.transform.submit(cast(spectra, complex_type(istft.type)).formula(), samples.region);
  return samples;
}

View rest_of(Istft& istft)
{
  View samples(istft.type, signed_shape(istft.transform.held()));
  istft.transform.finish(samples.operand());
  return samples;
}

void add_samples(Welch& welch, Term const& samples)
{
  require_lines(samples, 1);
  welch.transform.submit(cast(samples, welch.type).formula());
}

/// The density if there is a sample rate, and otherwise the power.
View mean_of(Welch const& welch, std::optional<double> sample_rate)
{
  View mean(real_type(welch.type), signed_shape(welch.transform.bins()));
  sample_rate ? welch.transform.write_density(mean.operand(), *sample_rate)
              : welch.transform.write_power(mean.operand());
  return mean;
}

/// Of vectors or of matrices, with every output that they overlap in, or only those where the
/// kernel lies within the input.
View convolve(Term const& input, Term const& kernel, bool is_full)
{
  if (auto const rank = input.shape.rank; rank < 1 || rank > 2 || kernel.shape.rank != rank)
    refuse("the shapes are {} and {}, but both need 1 or 2 dimensions", text_of(input.shape),
           text_of(kernel.shape));
  impl::Convolution_plan const plan{"clvsip::convolve",
                                    false,
                                    kernel.shape,
                                    input.shape,
                                    is_full ? vsip::support_full : vsip::support_min,
                                    1,
                                    vsip::alg_time};
  plan.check();
  auto const taps = evaluate(cast(kernel, inexact(input.type())));
  View output(input.type(), plan.output_shape());
  plan.submit(*taps.memory->storage, input.formula(), output.region);
  return output;
}

View analytic_signal(Term const& input, int axis)
{
  if (axis < 0 || axis >= input.shape.rank)
    refuse("an array of shape {} has no axis {}", text_of(input.shape), axis);
  View output(complex_type(inexact(input.type())), input.shape);
  submit_analytic_signal(cast(input, output.type()).formula(), axis, output.region);
  return output;
}

/// For a window or a Prototype.
View design(auto const& family, std::vector<double> const& edges, bool passes_zero,
            double sample_rate)
{
  auto const with = [&](std::initializer_list<double> cutoffs) {
    return View(impl::design_filter("clvsip::signal", family, {cutoffs, passes_zero, sample_rate}));
  };
  if (edges.empty() || edges.size() > 2)
    refuse("there are {} cutoffs, but must be one or two", edges.size());
  return edges.size() == 1 ? with({edges[0]}) : with({edges[0], edges[1]});
}

void bind_design(nb::module_& module)
{
  using namespace nb::literals;
  using Edges = std::vector<double> const&;
  nb::enum_<Prototype::Kind>(module, "Prototype")
      .value("butterworth", Prototype::Kind::butterworth)
      .value("chebyshev1", Prototype::Kind::chebyshev1)
      .value("chebyshev2", Prototype::Kind::chebyshev2);
  module.def(
      "design_iir",
      [](Prototype::Kind kind, std::int64_t order, double loss_db, Edges edges, bool passes_zero,
         double rate) {
        return design(Prototype{kind, static_cast<length_type>(order), loss_db}, edges, passes_zero,
                      rate);
      },
      "kind"_a, "order"_a, "loss_db"_a, "edges"_a, "passes_zero"_a, "sample_rate"_a);
  module.def(
      "design_fir",
      [](View const& window, Edges edges, bool passes_zero, double rate) {
        return design(window.as<1, double>(), edges, passes_zero, rate);
      },
      "window"_a, "edges"_a, "passes_zero"_a, "sample_rate"_a, Without_gil());
  module.def(
      "design_resampler",
      [](length_type up, length_type down) {
        auto const [rates, taps] = impl::default_resampling(up, down);
        return std::tuple(View(impl::const_view_of(taps.term())), rates.up, rates.down,
                          static_cast<length_type>(rates.delay));
      },
      "up"_a, "down"_a);

  module.def("hamming", [](length_type n) { return View(hamming<double>(n)); }, "n"_a);
  module.def("hann", [](length_type n) { return View(hann<double>(n)); }, "n"_a);
  module.def("blackman", [](length_type n) { return View(blackman<double>(n)); }, "n"_a);
  module.def(
      "kaiser", [](length_type n, double beta) { return View(kaiser<double>(n, beta)); }, "n"_a,
      "beta"_a);
  module.def(
      "cheby", [](length_type n, double db) { return View(cheby<double>(n, db)); }, "n"_a, "db"_a);
  module.def(
      "taylor",
      [](length_type n, length_type nbar, double db) { return View(taylor<double>(n, nbar, db)); },
      "n"_a, "nbar"_a, "db"_a);
}

} // namespace

void bind_signal(nb::module_& module)
{
  using namespace nb::literals;
  bind_design(module);
  nb::class_<Fir>(module, "Fir")
      .def(nb::init<Term const&, std::int64_t, length_type, length_type>(), "taps"_a, "channels"_a,
           "up"_a, "down"_a, Without_gil())
      .def("__call__", &Fir::operator(), "input"_a, Without_gil());
  nb::class_<Iir>(module, "Iir")
      .def(nb::init<View const&, Type, Sizes const&>(), "sections"_a, "type"_a, "block"_a,
           Without_gil())
      .def("__call__", &Iir::operator(), "input"_a, Without_gil());
  bind_segmented<Stft>(module, "Stft").def("__call__", &spectra_of, "samples"_a, Without_gil());
  bind_segmented<Istft>(module, "Istft")
      .def("__call__", &samples_of, "spectra"_a, Without_gil())
      .def("finish", &rest_of, Without_gil());
  bind_segmented<Welch>(module, "Welch")
      .def("__call__", &add_samples, "samples"_a, Without_gil())
      .def("mean", &mean_of, "sample_rate"_a.none(), Without_gil())
      .def_prop_ro("segments", [](Welch const& welch) { return welch.transform.segments(); });
  module.def("convolve", &convolve, "input"_a, "kernel"_a, "is_full"_a, Without_gil());
  module.def("analytic_signal", &analytic_signal, "input"_a, "axis"_a, Without_gil());
}

} // namespace clvsip::python
