// Raw memory in each storage format. Offsets count values, even where a value is two numbers.
#pragma once

#include <vsip/impl/dda/geometry.hpp>
#include <vsip/impl/ir/value_type.hpp>

#include <memory>
#include <utility>

namespace vsip::impl
{

template <typename T, storage_format_type>
struct Memory_format
{
  using Pointer = T*;
  using Const_pointer = T const*;
  /// The bytes from one value to the next, in one array.
  static constexpr std::size_t pitch = sizeof(T);

  static T load(Pointer values, stride_type i) { return values[i]; }
  static void store(Pointer values, stride_type i, T const& value) { values[i] = value; }
};

template <typename Real>
struct Memory_format<complex<Real>, interleaved_complex>
{
  using Pointer = Real*;
  using Const_pointer = Real const*;
  static constexpr std::size_t pitch = 2 * sizeof(Real);

  static complex<Real> load(Pointer parts, stride_type i)
  {
    return {parts[2 * i], parts[2 * i + 1]};
  }
  static void store(Pointer parts, stride_type i, complex<Real> value)
  {
    parts[2 * i] = value.real();
    parts[2 * i + 1] = value.imag();
  }
};

template <typename Real>
struct Memory_format<complex<Real>, split_complex>
{
  using Pointer = std::pair<Real*, Real*>;
  using Const_pointer = std::pair<Real const*, Real const*>;
  static constexpr std::size_t pitch = sizeof(Real);

  static complex<Real> load(Pointer parts, stride_type i)
  {
    return {parts.first[i], parts.second[i]};
  }
  static void store(Pointer parts, stride_type i, complex<Real> value)
  {
    parts.first[i] = value.real();
    parts.second[i] = value.imag();
  }
};

/// Owns the arrays of a copy, aligned for any Layout.
template <typename Format>
class Copy_memory
{
  using Pointer = typename Format::Pointer;

public:
  Pointer allocate(length_type values)
  {
    if constexpr (std::is_pointer_v<Pointer>)
      return static_cast<Pointer>(allocate(first_, values));
    else
      return {static_cast<typename Pointer::first_type>(allocate(first_, values)),
              static_cast<typename Pointer::second_type>(allocate(second_, values))};
  }

private:
  struct Free
  {
    void operator()(void* memory) const
    {
      ::operator delete(memory, std::align_val_t{max_alignment});
    }
  };
  using Array = std::unique_ptr<void, Free>;

  static void* allocate(Array& owner, length_type values)
  {
    owner.reset(::operator new(values * Format::pitch, std::align_val_t{max_alignment}));
    return owner.get();
  }

  Array first_;
  Array second_;
};

} // namespace vsip::impl
