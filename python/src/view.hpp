// A view whose type and number of dimensions are values.
#pragma once

#include "ir/shapes.hpp"
#include "ir/types.hpp"

#include <vsip/tensor.hpp>

#include <fmt/format.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <unistd.h>

#include <memory>

namespace clvsip::python
{

namespace nb = nanobind;
namespace impl = vsip::impl;
using impl::Operand;
using impl::Region;
using impl::Shape;
using impl::Type;

class Released_gil
{
public:
  Released_gil() = default;
  Released_gil(Released_gil const&) = delete;
  Released_gil& operator=(Released_gil const&) = delete;

  ~Released_gil()
  {
    try
    {
      PyEval_RestoreThread(state_);
    }
    catch (...)
    {
      // At exit, Python before 3.14 ends a daemon thread by unwinding it, which would abort.
      for (;;)
        pause();
    }
  }

private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Any call that records a statement may have to wait.
using Without_gil = nb::call_guard<Released_gil>;

using Sizes = std::vector<std::int64_t>;

/// Throws ValueError.
template <typename... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> problem, Values&&... values)
{
  throw std::invalid_argument(fmt::format(problem, std::forward<Values>(values)...));
}

/// Of 0 to 3 dimensions.
Shape shape_of(Sizes const&);
/// As Python prints a tuple.
std::string text_of(Shape const&);

/// The library has no shape of no dimensions, and takes one element for it.
inline Shape at_least_1d(Shape const& shape)
{
  return shape.rank == 0 ? impl::vector_shape(1) : shape;
}

/// Owns a storage. Once the last view of a pending result has gone, the result needs no memory.
struct Memory
{
  explicit Memory(impl::Storage_ref own) : storage(std::move(own)) {}
  virtual ~Memory() = default;

  impl::Storage_ref storage;
};

struct View
{
  /// New and row-major, with unspecified values.
  View(Type, Shape const&);
  View(std::shared_ptr<Memory> owner, Region const& elements)
    : memory(std::move(owner)), region(elements)
  {}

  /// Shares the storage of one of the library's views.
  template <impl::View Typed>
  explicit View(Typed const& typed)
    : View(std::make_shared<Memory>(impl::Storage_ref(typed.impl_term().impl_storage())),
           typed.impl_term().impl_region())
  {}

  Type type() const { return region.operand.type; }
  Shape const& shape() const { return region.shape; }
  Operand const& operand() const { return region.operand; }
  Region whole() const { return {region.operand, at_least_1d(region.shape)}; }

  /// As one of the library's views, which it must suit.
  template <vsip::dimension_type D, typename T>
  auto as() const
  {
    if (shape().rank != D || type() != impl::type_of<T>)
      refuse("an array of shape {} is given where one of {} dimensions is needed", text_of(shape()),
             D);
    impl::Linear<D> layout{operand().offset};
    std::copy_n(operand().stride.begin(), D, layout.stride.begin());
    return impl::view_of(
        impl::Strided<D, T>(memory->storage, impl::sizes_of(impl::domain_of<D>(shape())), layout));
  }

  std::shared_ptr<Memory> memory;
  Region region;
};

/// Calls `use.operator()<D>()` with a rank from `Least` to 3.
template <vsip::dimension_type Least = 1>
auto visit_rank(Shape const& shape, auto const& use)
{
  if constexpr (Least < 3)
    if (shape.rank > static_cast<int>(Least))
      return visit_rank<Least + 1>(shape, use);
  if (shape.rank != Least)
    refuse("the shape is {}, but must have more dimensions", text_of(shape));
  return use.template operator()<Least>();
}

// Each adds its part of the module.
void bind_views(nb::module_&);
void bind_exchange(nb::module_&);
void bind_cuda(nb::module_&);
void bind_terms(nb::module_&);
void bind_arrays(nb::module_&);
void bind_linalg(nb::module_&);
void bind_signal(nb::module_&);
void bind_radar(nb::module_&);
void bind_files(nb::module_&);

} // namespace clvsip::python
