// The compiled part of Iir, and of clvsip's Multichannel_iir.
#pragma once

#include <vsip/impl/packed.hpp>
#include <vsip/impl/signal/types.hpp>

#include <memory>

namespace vsip::impl
{

struct Task;
template <typename W>
struct Section;

/// A copy shares the coefficients, which never change, and owns its state. W is the type that it
/// computes in.
template <typename W>
class Iir_cascade
{
public:
  /// Each call will have that type, and at most that shape: samples, or channels x samples.
  Iir_cascade(char const* call, Packed<2, W> const& b, Packed<2, W> const& a, Type, Shape const&);
  /// From rows of (b0, b1, b2, a0, a1, a2).
  Iir_cascade(char const* call, Packed<2, W> const& sections, Type, Shape const&);
  Iir_cascade(Iir_cascade const&);
  Iir_cascade& operator=(Iir_cascade const&);
  Iir_cascade(Iir_cascade&&) = default;
  Iir_cascade& operator=(Iir_cascade&&) = default;
  ~Iir_cascade() = default;

  length_type order() const { return 2 * sections_; }

  /// Throws unless a call may have views of these sizes.
  void check_call(Shape const& input, Shape const& output) const;
  void submit(Formula const& input, Operand const& output);
  void reset() { primed_ = false; }

private:
  struct Design;

  Iir_cascade(char const* call, std::span<Section<W> const>, Type, Shape const&);

  Shape state_shape() const;
  Storage_ref fresh_state() const;
  Task task_for(Formula const& input, Operand const& output) const;
  void filter_at_once(Region const& input, Operand const& output);

  char const* call_;
  length_type sections_;
  Shape planned_;
  std::shared_ptr<Design const> design_;
  /// Each task reads the first and writes the second, and then they change places.
  std::array<Storage_ref, 2> states_;
  /// If not, the state counts as zeros.
  bool primed_ = false;
};

} // namespace vsip::impl
