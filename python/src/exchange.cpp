// Memory that NumPy and the library both see.

#include "view.hpp"

#include <nanobind/ndarray.h>

namespace clvsip::python
{
namespace
{

using Bytes = nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu, nb::ro>;

/// NumPy's memory as the storage of a block.
class Borrowed_memory final : public Memory
{
public:
  explicit Borrowed_memory(Bytes bytes)
    : Memory(impl::create_user_storage()), bytes_(std::move(bytes))
  {
    auto const shape = impl::vector_shape(static_cast<std::int64_t>(bytes_.size()));
    bind_storage(*storage, impl::Host_memory::users, const_cast<std::uint8_t*>(bytes_.data()),
                 shape, 1);
    admit_storage(*storage, true);
    pin_.emplace(Region{packed_operand(storage.get(), Type::u8, shape), shape}, 1);
  }

  ~Borrowed_memory() override
  {
    std::optional<Released_gil> released;
    if (PyGILState_Check() != 0)
      released.emplace();
    pin_.reset();
    unbind_storage(storage);
  }

  Borrowed_memory(Borrowed_memory const&) = delete;
  Borrowed_memory& operator=(Borrowed_memory const&) = delete;

private:
  Bytes bytes_;
  /// With it, each statement takes its inputs at the call, and has written its output on return.
  std::optional<impl::Host_pin> pin_;
};

View borrow(Bytes bytes)
{
  auto const shape = impl::vector_shape(static_cast<std::int64_t>(bytes.size()));
  auto memory = std::make_shared<Borrowed_memory>(std::move(bytes));
  Region const region{packed_operand(memory->storage.get(), Type::u8, shape), shape};
  return {std::move(memory), region};
}

enum class Host_access : std::uint8_t {
  /// These two hold until the next statement on the storage.
  read,
  write,
  /// Both, for as long as NumPy has the memory.
  share
};

struct Lent_memory
{
  std::shared_ptr<Memory> memory;
  std::optional<impl::Host_pin> pin;
};

/// The whole host copy of the storage, in which the view's elements are ready for the access.
nb::ndarray<nb::numpy, std::uint8_t, nb::ndim<1>> lend(View const& view, Host_access access)
{
  auto lent = std::make_unique<Lent_memory>(view.memory);
  auto& storage = *view.memory->storage;
  {
    Released_gil const released;
    auto const size = size_of(view.type());
    if (access == Host_access::read)
      acquire_for_reading(view.whole(), size);
    else if (access == Host_access::write)
      acquire_for_writing(view.whole(), size);
    else
      lent->pin.emplace(view.whole(), size);
  }
  nb::capsule const owner(lent.release(),
                          [](void* own) noexcept { delete static_cast<Lent_memory*>(own); });
  return {storage.host(), {storage.bytes()}, owner};
}

} // namespace

void bind_exchange(nb::module_& module)
{
  using namespace nb::literals;
  nb::enum_<Host_access>(module, "Access")
      .value("read", Host_access::read)
      .value("write", Host_access::write)
      .value("share", Host_access::share);
  module.def("borrow", &borrow, "bytes"_a.noconvert(), Without_gil());
  module.def("lend", &lend, "view"_a, "access"_a);
}

} // namespace clvsip::python
