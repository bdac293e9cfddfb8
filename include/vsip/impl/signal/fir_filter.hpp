// The compiled part of Fir.
#pragma once

#include <vsip/impl/core/formula.hpp>
#include <vsip/impl/signal/types.hpp>

namespace vsip::impl
{

struct Task;

/// A copy shares the taps, which never change, and owns its state.
class Fir_filter
{
public:
  /// `taps` is a packed vector in storage that nothing else writes.
  Fir_filter(Region const& taps, length_type input_size, length_type decimation, obj_state);
  Fir_filter(Fir_filter const&);
  Fir_filter& operator=(Fir_filter const&);
  Fir_filter(Fir_filter&&) = default;
  Fir_filter& operator=(Fir_filter&&) = default;
  ~Fir_filter() = default;

  length_type kernel_size() const { return kernel_size_; }
  length_type input_size() const { return input_size_; }
  length_type output_size() const { return (input_size_ + decimation_ - 1) / decimation_; }
  length_type decimation() const { return decimation_; }

  /// How many outputs the next call will give.
  length_type next_count() const;
  /// Writes next_count() values to `output`.
  void submit(Formula const& input, Operand const& output);
  void reset();

private:
  struct State
  {
    /// The last inputs. Each call reads one of these and writes the other.
    std::array<Storage_ref, 2> history;
    /// Whether history[0] holds inputs; if not, they count as zeros.
    bool primed = false;
    /// The input at which the next output falls.
    length_type phase = 0;
  };

  Shape history_shape() const;
  State fresh_state() const;
  Task task_for(Formula const& input, Operand const& output) const;

  Storage_ref taps_;
  Type type_;
  length_type kernel_size_;
  length_type input_size_;
  length_type decimation_;
  obj_state continuity_;
  State state_;
};

} // namespace vsip::impl
