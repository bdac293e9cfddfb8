// The compiled part of Fir, and of clvsip's Multichannel_fir and Resampler.
#pragma once

#include <vsip/impl/ir/formula.hpp>
#include <vsip/impl/signal/types.hpp>

namespace vsip::impl
{

namespace primitive
{
struct Fir;
} // namespace primitive

/// A copy shares the taps, which never change, and owns its state.
class Fir_filter
{
public:
  /// `taps` is a packed vector in storage that nothing else writes. `input` is the shape that it
  /// plans for: samples, or channels x samples. A call may have any number of samples.
  Fir_filter(char const* call, Region const& taps, Shape const& input, length_type decimation,
             obj_state, alg_hint_type = alg_time, length_type interpolation = 1);
  Fir_filter(Fir_filter const&);
  Fir_filter& operator=(Fir_filter const&);
  Fir_filter(Fir_filter&&) = default;
  Fir_filter& operator=(Fir_filter&&) = default;
  ~Fir_filter() = default;

  length_type kernel_size() const { return kernel_size_; }
  length_type input_size() const { return static_cast<length_type>(input_.size[input_.rank - 1]); }
  length_type output_size() const
  {
    return (input_size() * interpolation_ + decimation_ - 1) / decimation_;
  }
  length_type channels() const
  {
    return input_.rank == 1 ? 1 : static_cast<length_type>(input_.size[0]);
  }
  length_type decimation() const { return decimation_; }

  /// How many outputs the next call gives in each channel, if it has that many samples.
  length_type count_for(length_type samples) const;
  /// As that, for a call with views of these sizes. Throws if they are larger than those planned,
  /// or the output is too small.
  length_type checked_count(Shape const& input, Shape const& output) const;
  /// Writes that many to `output`.
  void submit(Formula const& input, Operand const& output);
  void reset();

private:
  struct State
  {
    /// Each channel's last inputs. Each call reads one of these and writes the other.
    std::array<Storage_ref, 2> history;
    /// Whether history[0] holds inputs; if not, they count as zeros.
    bool primed = false;
    /// The input, counted after interpolation, at which the next output falls.
    length_type phase = 0;
  };

  Shape history_shape() const;
  State fresh_state() const;
  Shape output_shape(Shape const& input) const;
  primitive::Fir next_call() const;

  char const* call_;
  Storage_ref taps_;
  Type type_;
  length_type kernel_size_;
  Shape input_;
  length_type decimation_;
  length_type interpolation_;
  obj_state continuity_;
  alg_hint_type hint_;
  State state_;
};

} // namespace vsip::impl
