// Arrays to and from CUDA, by DLPack. Each is copied once, within the device.

#include "view.hpp"

#include "runtime/cuda_interop.hpp"

#include <clvsip/cuda.hpp>

#include <nanobind/ndarray.h>

namespace clvsip::python
{
namespace
{

using Cuda_array = nb::ndarray<nb::ro, nb::device::cuda>;

nb::dlpack::dtype dlpack_type_of(Type type)
{
  using enum nb::dlpack::dtype_code;
  auto code = is_complex(type) ? Complex : is_inexact(type) ? Float : Int;
  if (type == Type::boolean)
    code = Bool;
  else if (type == Type::u8 || type == Type::u16 || type == Type::u32 || type == Type::u64)
    code = UInt;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * size_of(type)), 1};
}

/// It has the array's strides, and so also the gaps between its elements.
View from_cuda(Cuda_array const& array, std::vector<Type> const& types)
{
  auto const type = std::ranges::find(types, array.dtype(), dlpack_type_of);
  if (type == types.end())
    throw nb::type_error("clvsip does not have the dtype of the CUDA array");
  auto const shape = shape_of({array.shape_ptr(), array.shape_ptr() + array.ndim()});
  if (array.size() == 0)
    return {*type, shape};

  Operand layout{nullptr, *type};
  std::int64_t span = 1;
  for (int d = 0; d != shape.rank; ++d)
  {
    layout.stride[d] = shape.size[d] == 1 ? 1 : array.stride(d);
    auto const reach = layout.stride[d] * (shape.size[d] - 1);
    span += std::abs(reach);
    layout.offset -= std::min<std::int64_t>(reach, 0);
  }
  Released_gil const released;
  View const copy(*type, impl::vector_shape(span));
  layout.storage = copy.operand().storage;
  // Null is the stream that __dlpack__ is told of.
  copy_from_cuda(*layout.storage,
                 static_cast<std::byte const*>(array.data()) - layout.offset * size_of(*type),
                 nullptr);
  return {copy.memory, {layout, shape}};
}

/// Its values are complete, so it suits any stream.
nb::ndarray<> to_cuda(View const& view)
{
  using Bytes = cuda::Buffer<std::byte>;
  auto const source = view.whole();
  std::unique_ptr<Bytes> buffer;
  {
    Released_gil const released;
    auto const size = size_of(view.type());
    buffer = std::make_unique<Bytes>(source.shape.count() * size);
    auto const storage = impl::create_user_storage();
    bind_storage(*storage, cuda::user_buffer(*buffer), source.shape, size);
    admit_storage(*storage, false);
    auto const load = impl::Token::of(source.operand);
    submit_assignment(packed_operand(storage.get(), view.type(), source.shape),
                      {source.shape, {&load, 1}});
    release_storage(*storage, true);
  }
  auto* const address = buffer->data();
  nb::capsule const owner(buffer.release(),
                          [](void* own) noexcept { delete static_cast<Bytes*>(own); });
  auto const& [rank, size] = view.shape();
  std::vector<std::size_t> const sizes(size.begin(), size.begin() + rank);
  return {address,
          sizes.size(),
          sizes.data(),
          owner,
          nullptr,
          dlpack_type_of(view.type()),
          nb::device::cuda::value,
          cuda::device()};
}

} // namespace

void bind_cuda(nb::module_& module)
{
  using namespace nb::literals;
  module.def("cuda_device", &cuda::device, Without_gil());
  module.def("from_cuda", &from_cuda, "array"_a.noconvert(), "types"_a,
             nb::sig("def from_cuda(array: object, types: list[Type]) -> View"));
  module.def("to_cuda", &to_cuda, "view"_a, nb::sig("def to_cuda(view: View) -> object"));
}

} // namespace clvsip::python
