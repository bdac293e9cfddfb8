// The compiled parts of the objects that cut a stream into overlapping segments.
#pragma once

#include <clvsip/impl/samples.hpp>
#include <vsip/impl/packed.hpp>
#include <vsip/impl/signal/fft_plan.hpp>

#include <functional>
#include <vector>

namespace vsip::impl
{

struct Postfix;

// These objects write each element of their storages only once, so a copy can share them all.

/// Segment m is the `length` samples from m `hop` on, of a stream that starts with `lead` zeros.
class Segment_stream
{
public:
  Segment_stream(Type type, std::int64_t length, std::int64_t hop, std::int64_t lead)
    : type_(type), length_(length), hop_(hop), lead_(lead), held_(lead)
  {}

  Type type() const { return type_; }
  std::int64_t length() const { return length_; }
  std::int64_t hop() const { return hop_; }

  /// How many segments end among that many more samples.
  std::int64_t count_for(std::int64_t samples) const;
  /// If any do, calls `use` with them, as segments x samples.
  void feed(Formula const& input, std::function<void(Formula const&)> const& use);
  void reset() { *this = Segment_stream(type_, length_, hop_, lead_); }

private:
  /// How many more samples fit in `storage_`. They are the original's to write, so a copy has none.
  struct Room
  {
    std::int64_t samples = 0;

    Room() = default;
    Room(Room const&) {}
    Room& operator=(Room const& other)
    {
      if (this != &other)
        samples = 0;
      return *this;
    }
  };

  Type type_;
  std::int64_t length_;
  std::int64_t hop_;
  std::int64_t lead_;
  /// How many samples of the next segment have come. If negative, how many to skip before it.
  std::int64_t held_;
  /// Has those samples from `first_held_` on. If null, they are zeros.
  Storage_ref storage_;
  std::int64_t first_held_ = 0;
  Room room_;
};

class Short_time_transform
{
public:
  Short_time_transform(char const* call, Type, Packed<1, double> const& window, length_type hop,
                       length_type fft_size);

  length_type bins() const;
  length_type count_for(length_type samples) const;
  length_type submit(Formula const& input, Region const& output);
  void reset() { stream_.reset(); }

protected:
  void transform(Formula const& segments, Operand const& output) const;

  char const* call_;
  Segment_stream stream_;
  Storage_ref window_;
  std::int64_t fft_size_;
};

class Mean_spectrum : Short_time_transform
{
public:
  Mean_spectrum(Type, Packed<1, double> const& window, length_type hop, length_type fft_size);

  using Short_time_transform::bins;
  length_type segments() const { return static_cast<length_type>(segments_); }

  void submit(Formula const& input);
  void write_power(Operand const& output) const;
  void write_density(Operand const& output, double sample_rate) const;
  void reset();

private:
  void accumulate(Formula const& segments);
  void write_mean(Operand const& output, double scale) const;

  double window_energy_ = 0;
  std::int64_t segments_ = 0;
  /// A compensated sum for each bin, so that float is enough however long the stream is.
  Storage_ref total_;
  Storage_ref excess_;
};

/// The samples whose segments have the given spectra, by weighted overlap-add.
class Inverse_short_time_transform
{
public:
  Inverse_short_time_transform(Type, Packed<1, double> const& window, length_type hop,
                               length_type fft_size);

  length_type bins() const { return static_cast<length_type>(inverse_.input_shape().size[1]); }
  length_type hop() const { return static_cast<length_type>(hop_); }
  /// The samples that wait for further segments.
  length_type held() const;

  length_type submit(Formula const& spectra, Region const& output);
  /// Writes those samples, and resets.
  void finish(Operand const& output);
  void reset() { segments_ = 0; }

private:
  std::int64_t length() const { return std::ssize(squares_); }
  /// The most segments that hold one sample.
  std::int64_t layers() const { return (length() + hop_ - 1) / hop_; }
  double gain_for(double weight) const;
  Storage_ref overlapped(Formula const& spectra) const;

  Fft_plan inverse_;
  std::int64_t hop_;
  Storage_ref window_;
  std::vector<double> squares_;
  /// A sample whose squared weights add up to less than this counts as lost.
  double least_weight_ = 0;
  /// For each of the first `layers()` hops, what undoes the weights. The last serves all the rest.
  Storage_ref gains_;

  std::int64_t segments_ = 0;
  /// The held samples, from `first_held_` on.
  Storage_ref sums_;
  std::int64_t first_held_ = 0;
};

class Filter_bank
{
public:
  Filter_bank(Type, Packed<1, double> const& taps, length_type bands, length_type decimation);

  length_type channels() const;
  length_type count_for(length_type samples) const;
  length_type submit(Formula const& input, Region const& output);
  void reset();

private:
  Postfix turn() const;
  void transform(Formula const& segments, Operand const& spectra) const;

  std::int64_t bands_;
  Segment_stream stream_;
  /// The taps backwards, after enough zeros to make a multiple of `bands_`.
  Storage_ref weights_;
  /// turn() for the first output. Unless the channels are oversampled, it holds for all.
  Storage_ref first_turn_;
  /// The sample at which the next output falls, modulo `bands_`.
  std::int64_t time_ = 0;
};

} // namespace vsip::impl
