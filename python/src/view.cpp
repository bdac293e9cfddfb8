#include "view.hpp"

#include <clvsip/impl/arrays.hpp>

#include <fmt/ranges.h>

namespace clvsip::python
{
namespace
{

nb::typed<nb::tuple, int, nb::ellipsis>
tuple_of(std::array<std::int64_t, impl::max_rank> const& values, int count)
{
  auto tuple = nb::steal<nb::tuple>(PyTuple_New(count));
  for (int d = 0; d != count; ++d)
    PyTuple_SET_ITEM(tuple.ptr(), d, nb::int_(values[d]).release().ptr());
  return tuple;
}

/// Other elements of the same storage. Whatever Python asks for, they lie within it.
View relaid(View const& view, Type type, std::int64_t offset, Sizes const& sizes,
            Sizes const& strides)
{
  Region region{{view.operand().storage, type, offset}, shape_of(sizes)};
  if (strides.size() != sizes.size())
    refuse("there are {} sizes, but {} strides", sizes.size(), strides.size());
  if (region.shape.count() == 0)
    return {type, region.shape};
  long double first = offset;
  long double last = offset;
  for (int d = 0; d != region.shape.rank; ++d)
  {
    region.operand.stride[d] = sizes[d] == 1 ? 1 : strides[d];
    (strides[d] < 0 ? first : last) += static_cast<long double>(strides[d]) * (sizes[d] - 1);
  }
  if (first < 0 || (last + 1) * size_of(type) > view.memory->storage->bytes())
    refuse("the view would reach outside its array");
  return {view.memory, region};
}

/// None if that would need a copy.
std::optional<View> reshaped(View const& view, Sizes const& sizes)
try
{
  auto const shape = shape_of(sizes);
  return View(view.memory,
              {impl::reshaped("clvsip::reshape", view.whole(), at_least_1d(shape)).operand, shape});
}
catch (std::invalid_argument const&)
{
  return std::nullopt;
}

} // namespace

Shape shape_of(Sizes const& sizes)
{
  if (sizes.size() > VSIP_MAX_DIMENSION)
    refuse("the shape is ({}), but an array has at most 3 dimensions", fmt::join(sizes, ", "));
  Shape shape{static_cast<int>(sizes.size())};
  std::ranges::copy(sizes, shape.size.begin());
  constexpr long double most_elements = 0x1p56L;
  long double count = 1;
  for (auto const size : sizes)
    if (count *= std::max<std::int64_t>(size, 1); size < 0 || count > most_elements)
      refuse("the shape {} is negative or too large", text_of(shape));
  return shape;
}

std::string text_of(Shape const& shape)
{
  return fmt::format("({}{})", fmt::join(std::span(shape.size).first(shape.rank), ", "),
                     shape.rank == 1 ? "," : "");
}

View::View(Type type, Shape const& shape)
  : memory(std::make_shared<Memory>(
        impl::create_temporary_storage(at_least_1d(shape), size_of(type)))),
    region{packed_operand(memory->storage.get(), type, at_least_1d(shape)), shape}
{
  // It gets its memory only when it needs it, but one beyond the address space never can.
  constexpr std::size_t addressable_bytes = std::size_t{1} << 47;
  if (memory->storage->bytes() > addressable_bytes)
    throw std::bad_alloc();
}

void bind_views(nb::module_& module)
{
  using namespace nb::literals;
  nb::enum_<Type>(module, "Type", "The value types, under NumPy's names.")
      .value("bool", Type::boolean)
      .value("int8", Type::i8)
      .value("uint8", Type::u8)
      .value("int16", Type::i16)
      .value("uint16", Type::u16)
      .value("int32", Type::i32)
      .value("uint32", Type::u32)
      .value("int64", Type::i64)
      .value("uint64", Type::u64)
      .value("float32", Type::f32)
      .value("float64", Type::f64)
      .value("complex64", Type::cf32)
      .value("complex128", Type::cf64);

  nb::class_<View>(module, "View",
                   "Strided elements of a storage. Offsets and strides count elements.")
      .def(
          "__init__",
          [](View* self, Type type, Sizes const& shape) { new (self) View(type, shape_of(shape)); },
          "type"_a, "shape"_a)
      .def_prop_ro("type", &View::type)
      .def_prop_ro("shape",
                   [](View const& view) { return tuple_of(view.shape().size, view.shape().rank); })
      .def_prop_ro(
          "strides",
          [](View const& view) { return tuple_of(view.operand().stride, view.shape().rank); })
      .def_prop_ro("offset", [](View const& view) { return view.operand().offset; })
      .def(
          "is_same", [](View const& a, View const& b) { return a.region == b.region; }, "other"_a)
      .def("relaid", &relaid, "type"_a, "offset"_a, "shape"_a, "strides"_a)
      .def("reshaped", &reshaped, "shape"_a);
}

} // namespace clvsip::python
