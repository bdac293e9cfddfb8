// Stft, Welch and Channelizer. Overlapping segments are a view with overlapping strides.

#include "ir/postfix.hpp"
#include "operations/bounded_formula.hpp"
#include "operations/signal/segment_parts.hpp"

#include <clvsip/impl/design.hpp>
#include <clvsip/impl/segments.hpp>
#include <vsip/impl/operations.hpp>

#include <fmt/format.h>

namespace vsip::impl
{
namespace
{

/// Welch takes a long input in batches of segments with about this many bins, to bound its memory.
constexpr std::int64_t batch_bins = 1 << 24;
/// Up to this many taps for each band, a channelizer writes out its sums term by term, for the
/// transform to compute as it loads.
constexpr std::int64_t most_written_layers = 32;

/// Of each row.
primitive::Fft forward_transform(Type type, std::int64_t size)
{
  using enum primitive::Fft::Kind;
  return {is_complex(type) ? forward : real_forward, complex_type(type), 1, size};
}

std::int64_t bins_of(Type type, std::int64_t size)
{
  return forward_transform(type, size).outputs();
}

constexpr char const* channelizer = "clvsip::Channelizer";

Segment_stream stream_for_bank(Type type, length_type taps, std::int64_t bands,
                               length_type decimation)
{
  auto const length =
      ceil_div(positive_count(channelizer, "the number of taps", taps), bands) * bands;
  return {type, length,
          decimation == 0 ? bands : positive_count(channelizer, "the decimation", decimation),
          length - 1};
}

} // namespace

std::int64_t Segment_stream::count_for(std::int64_t samples) const
{
  return held_ + samples < length_ ? 0 : (held_ + samples - length_) / hop_ + 1;
}

void Segment_stream::feed(Formula const& input, std::function<void(Formula const&)> const& use)
{
  auto const fresh = input.shape.count();
  if (fresh == 0)
    return;
  auto const count = count_for(fresh);
  auto const left = held_ + fresh - count * hop_;
  auto const copy = [&](Postfix const& from, std::int64_t length, Operand const& to) {
    submit_assignment(to, from.over(vector_shape(length)));
  };

  // New storage has room for the rest of the next segment. So the held samples are moved once for
  // each segment, however small the pieces are.
  if (count == 0 && fresh <= room_.samples)
  {
    copy(input, fresh, vector_in(storage_, type_, first_held_ + held_));
    room_.samples -= fresh;
    held_ = left;
    return;
  }
  auto const room = left > 0 ? length_ - left : 0;

  Storage_ref kept;
  std::int64_t first_kept = 0;
  auto samples = skipping(input, std::max<std::int64_t>(-held_, 0));
  if (held_ > 0)
  {
    kept = create_temporary_storage(vector_shape(held_ + fresh + room), size_of(type_));
    first_kept = count * hop_;
    // The input first, so that it can join the statement that makes it.
    copy(input, fresh, vector_in(kept, type_, held_));
    copy(storage_.get() ? Postfix(vector_in(storage_, type_, first_held_)) : Scalar{type_}, held_,
         vector_in(kept, type_));
    samples = vector_in(kept, type_);
  }
  else if (left > 0)
  {
    kept = create_temporary_storage(vector_shape(left + room), size_of(type_));
    copy(skipping(input, fresh - left), left, vector_in(kept, type_));
  }

  if (count != 0)
    use(samples
            .reindexed([&](Operand operand) {
              operand.stride = {hop_ * operand.stride[0], operand.stride[0]};
              return operand;
            })
            .over({2, {count, length_}}));
  storage_ = std::move(kept);
  first_held_ = first_kept;
  room_.samples = room;
  held_ = left;
}

Short_time_transform::Short_time_transform(char const* call, Type type,
                                           Packed<1, double> const& window, length_type hop,
                                           length_type fft_size)
  : call_(call), stream_(type, static_cast<std::int64_t>(window.sizes()[0]),
                         positive_count(call, "the hop", hop), 0),
    window_(real_storage(type, window.values())),
    fft_size_(segment_fft_size(call, window.sizes()[0], fft_size))
{}

length_type Short_time_transform::bins() const
{
  return static_cast<length_type>(bins_of(stream_.type(), fft_size_));
}

length_type Short_time_transform::count_for(length_type samples) const
{
  return static_cast<length_type>(stream_.count_for(static_cast<std::int64_t>(samples)));
}

void Short_time_transform::transform(Formula const& segments, Operand const& output) const
{
  auto const type = stream_.type();
  auto const count = segments.shape.size[0];
  auto const windowed =
      weighted(type, segments, Operand{window_.get(), real_type(type), 0, {0, 1}});
  Bounded_formula const bounded(call_, windowed.over(segments.shape));
  Task task{{input_stage(bounded), output_stage({output, {2, {count, bins_of(type, fft_size_)}}})},
            {forward_transform(type, fft_size_)}};
  if (auto const padding = fft_size_ - stream_.length(); padding != 0)
    task.padding = input_stage(Postfix(Scalar{type}).over({2, {count, padding}}));
  impl::submit(call_, std::move(task));
}

length_type Short_time_transform::submit(Formula const& input, Region const& output)
{
  auto const count = count_for(static_cast<length_type>(input.shape.count()));
  room_for(call_, shape_of(Sizes<2>{count, bins()}), 0, output);
  stream_.feed(input, [&](Formula const& segments) { transform(segments, output.operand); });
  return count;
}

Mean_spectrum::Mean_spectrum(Type type, Packed<1, double> const& window, length_type hop,
                             length_type fft_size)
  : Short_time_transform("clvsip::Welch", type, window, hop, fft_size)
{
  for (double const weight : window.values())
    window_energy_ += weight * weight;
  reset();
}

void Mean_spectrum::reset()
{
  stream_.reset();
  segments_ = 0;
  total_ = zeros(real_type(stream_.type()), bins());
  excess_ = zeros(real_type(stream_.type()), bins());
}

void Mean_spectrum::submit(Formula const& input)
{
  auto const batch = ceil_div(batch_bins, fft_size_);
  stream_.feed(input, [&](Formula const& segments) {
    auto const count = segments.shape.size[0];
    auto const length = stream_.length();
    for (std::int64_t first = 0; first < count; first += batch)
      accumulate(skipping(segments, first).over({2, {std::min(batch, count - first), length}}));
  });
}

void Mean_spectrum::accumulate(Formula const& segments)
{
  auto const real = real_type(stream_.type());
  auto const count = segments.shape.size[0];
  auto const row = shape_of(Sizes<1>{bins()});
  Temporary const power(real, {2, {count, row.count()}});
  {
    // It ends before the window is launched, and so never gets memory.
    Temporary const spectra(complex_type(real), power.region().shape);
    transform(segments, spectra.region().operand);
    impl::submit(
        call_, map_task(power.region().operand,
                        Postfix(Op::magsq, real, {spectra.formula()}).over(power.region().shape)));
  }

  auto total = create_temporary_storage(row, size_of(real));
  auto excess = create_temporary_storage(row, size_of(real));
  auto adding = output_stage({vector_in(total, real), row});
  auto const apply = [&](Op op, Node_id a, Node_id b) { return adding.add({op, real, 2, {a, b}}); };
  auto const before = adding.load(vector_in(total_, real));
  auto const term = apply(Op::sub, adding.stores[0].value, adding.load(vector_in(excess_, real)));
  auto const after = apply(Op::add, before, term);
  adding.stores = {{vector_in(excess, real), apply(Op::sub, apply(Op::sub, after, before), term)},
                   {vector_in(total, real), after}};
  Postfix const by_bin = Operand{power.region().operand.storage, real, 0, {1, row.count()}};
  impl::submit(call_, {{input_stage(by_bin.over({2, {row.count(), count}})), std::move(adding)},
                       {primitive::Sum{real, 1}}});
  total_ = std::move(total);
  excess_ = std::move(excess);
  segments_ += count;
}

void Mean_spectrum::write_mean(Operand const& output, double scale) const
{
  if (segments_ == 0)
    reject(call_,
           fmt::format("there is no segment to take the mean of. The first needs {} samples.",
                       stream_.length()));
  auto const real = output.type;
  Postfix const mean(Op::div, real,
                     {vector_in(total_, real), real_scalar(real, static_cast<double>(segments_))});
  submit_assignment(
      output,
      Postfix(Op::mul, real, {mean, real_scalar(real, scale)}).over(shape_of(Sizes<1>{bins()})));
}

void Mean_spectrum::write_power(Operand const& output) const { write_mean(output, 1); }

void Mean_spectrum::write_density(Operand const& output, double sample_rate) const
{
  require_sample_rate(call_, sample_rate);
  if (window_energy_ == 0)
    reject(call_, "the window is all zeros, so there is no density.");
  write_mean(output, 1 / (sample_rate * window_energy_));
  if (is_complex(stream_.type()) || fft_size_ < 3)
    return;
  auto inner = output;
  inner.offset += inner.stride[0];
  submit_assignment(
      inner, Postfix(Op::add, inner.type, {inner, inner}).over(vector_shape((fft_size_ - 1) / 2)));
}

Filter_bank::Filter_bank(Type type, Packed<1, double> const& taps, length_type bands,
                         length_type decimation)
  : bands_(positive_count(channelizer, "the number of bands", bands)),
    stream_(stream_for_bank(type, taps.sizes()[0], bands_, decimation))
{
  std::vector<double> weights(stream_.length());
  std::ranges::copy(taps.values(), weights.rbegin());
  weights_ = real_storage(type, weights);

  auto const complex = complex_type(type);
  Shape const row{2, {1, bins_of(type, bands_)}};
  first_turn_ = create_temporary_storage(row, size_of(complex));
  submit_assignment(packed_operand(first_turn_.get(), complex, row), turn().over(row));
}

length_type Filter_bank::channels() const
{
  return static_cast<length_type>(bins_of(stream_.type(), bands_));
}

length_type Filter_bank::count_for(length_type samples) const
{
  return static_cast<length_type>(stream_.count_for(static_cast<std::int64_t>(samples)));
}

/// For each output and channel k, exp(-j 2 pi k t / bands), where its segment starts at time t.
Postfix Filter_bank::turn() const
{
  auto const turns = [&](std::int64_t samples) {
    return turns_per_sample(channelizer, static_cast<double>(-samples),
                            static_cast<double>(bands_));
  };
  return phasors(complex_type(stream_.type()), turns(time_ + 1), turns(stream_.hop()));
}

/// Samples `bands` apart have the same phase in every channel, so they are added up first.
void Filter_bank::transform(Formula const& segments, Operand const& spectra) const
{
  auto const type = stream_.type();
  auto const count = segments.shape.size[0];
  auto const layers = stream_.length() / bands_;
  Shape const folded{2, {count, bands_}};
  auto const terms = weighted(type, segments, Operand{weights_.get(), real_type(type), 0, {0, 1}})
                         .reindexed([&](Operand operand) {
                           operand.stride[2] = bands_ * operand.stride[1];
                           return operand;
                         });
  auto const layer = [&](std::int64_t number) {
    return terms.reindexed([&](Operand operand) {
      operand.offset += number * std::exchange(operand.stride[2], 0);
      return operand;
    });
  };

  auto sum = layer(0);
  std::optional<Temporary> sums;
  if (layers <= most_written_layers)
    for (std::int64_t number = 1; number != layers; ++number)
      sum = {Op::add, type, {sum, layer(number)}};
  else
  {
    sum = sums.emplace(type, folded).formula();
    submit_sum(channelizer, terms.over({3, {count, bands_, layers}}), sums->region().operand);
  }
  impl::submit(channelizer, {{input_stage(Bounded_formula(channelizer, sum.over(folded))),
                              output_stage({spectra, {2, {count, bins_of(type, bands_)}}})},
                             {forward_transform(type, bands_)}});
}

length_type Filter_bank::submit(Formula const& input, Region const& output)
{
  auto const count = stream_.count_for(input.shape.count());
  room_for(channelizer, {2, {bins_of(stream_.type(), bands_), count}}, 1, output);
  stream_.feed(input, [&](Formula const& segments) {
    auto const type = output.operand.type;
    Temporary const spectra(type, {2, {count, bins_of(stream_.type(), bands_)}});
    transform(segments, spectra.region().operand);
    Postfix const turned(Op::mul, type,
                         {spectra.formula(), stream_.hop() % bands_ == 0
                                                 ? Operand{first_turn_.get(), type, 0, {0, 1}}
                                                 : turn()});
    auto by_rows = output.operand;
    std::swap(by_rows.stride[0], by_rows.stride[1]);
    impl::submit(channelizer, map_task(by_rows, turned.over(spectra.region().shape)));
  });
  time_ = (time_ + count * stream_.hop()) % bands_;
  return static_cast<length_type>(count);
}

void Filter_bank::reset()
{
  stream_.reset();
  time_ = 0;
}

} // namespace vsip::impl
