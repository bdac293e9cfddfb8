// The user's memory behind a Dense block, in each of its formats.
#pragma once

#include <vsip/impl/errors.hpp>
#include <vsip/impl/runtime.hpp>
#include <vsip/layout.hpp>

#include <optional>

namespace vsip
{

enum user_storage_type {
  no_user_format = int(any_storage_format),
  array_format = int(array),
  interleaved_format = int(interleaved_complex),
  split_format = int(split_complex)
};

namespace impl
{

/// Array and interleaved memory serve as the storage's host copy. Split memory does not: it is
/// interleaved at `admit` and split again at `release`, so that the backends see one format.
template <typename T>
struct User_memory
{
  using Real = Real_of<T>;

  user_storage_type format = no_user_format;
  Real* first = nullptr;
  Real* second = nullptr;
  std::optional<User_buffer> buffer = {};

  static User_memory whole(T* values) { return {array_format, reinterpret_cast<Real*>(values)}; }
  static User_memory interleaved(Real* parts) { return {interleaved_format, parts}; }
  static User_memory split(Real* real, Real* imag) { return {split_format, real, imag}; }
  static User_memory on_device(User_buffer buffer) { return {array_format, {}, {}, buffer}; }

  void bind(Storage& storage, Shape const& shape) const
  {
    if (buffer)
      return bind_storage(storage, *buffer, shape, sizeof(T));
    bool const is_split = format == split_format;
    bind_storage(storage, is_split ? Host_memory::own : Host_memory::users, first, shape,
                 sizeof(T));
  }

  void admit(Storage& storage, bool update) const
  {
    if (storage.bytes() != 0 && !buffer && (!first || (format == split_format && !second)))
      reject("Dense::admit", "the block's pointer is null. Give it memory with rebind().");
    admit_storage(storage, update);
    if constexpr (Complex<T>)
      if (format == split_format && update)
      {
        auto* const values = reinterpret_cast<T*>(storage.host());
        for (index_type i = 0, n = storage.bytes() / sizeof(T); i != n; ++i)
          values[i] = T(first[i], second[i]);
      }
  }

  void release(Storage& storage, bool update) const
  {
    release_storage(storage, update);
    if constexpr (Complex<T>)
      if (format == split_format && update)
      {
        auto const* const values = reinterpret_cast<T const*>(storage.host());
        for (index_type i = 0, n = storage.bytes() / sizeof(T); i != n; ++i)
        {
          first[i] = values[i].real();
          second[i] = values[i].imag();
        }
      }
  }
};

} // namespace impl
} // namespace vsip
