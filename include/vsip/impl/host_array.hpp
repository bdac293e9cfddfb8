// A view's values in the host's memory, with its types erased, for the readers and writers of
// files.
#pragma once

#include <vsip/dda.hpp>

#include <filesystem>
#include <memory>

namespace vsip::impl
{

struct Host_array
{
  /// NumPy's letter for the value type, or for its parts: b, i, u or f.
  char kind;
  /// The bytes of a real value, or of one part.
  std::size_t width;
  bool complex;
  dimension_type dim;
  void* values;
  /// Axes past `dim` have size 1.
  std::array<length_type, 3> size{1, 1, 1};
  /// In values.
  std::array<stride_type, 3> stride{};

  /// With no values yet.
  template <typename T>
  static Host_array of(dimension_type dim)
  {
    using Real = Real_of<T>;
    static_assert(std::is_arithmetic_v<Real>, "a file holds numbers or bool");
    constexpr char kind = std::is_floating_point_v<Real> ? 'f'
                          : std::is_same_v<Real, bool>   ? 'b'
                          : std::is_signed_v<Real>       ? 'i'
                                                         : 'u';
    return {kind, sizeof(Real), Complex<T>, dim, nullptr};
  }
};

template <dda::sync_policy Sync, typename View>
auto with_host_array(View const& view, auto const& use)
{
  using T = typename View::value_type;
  using Any = Layout<View::dim, any_order_type, any_packing, array>;
  dda::Data<typename View::block_type, Sync, Any> data(view.block());
  auto host = Host_array::of<T>(View::dim);
  host.values = const_cast<T*>(data.ptr());
  for (dimension_type d = 0; d != View::dim; ++d)
  {
    host.size[d] = data.size(d);
    host.stride[d] = data.stride(d);
  }
  return use(host);
}

/// A .npy file that is known to hold the whole of an array of `dim` axes.
class Npy_reader
{
public:
  Npy_reader(std::filesystem::path const&, dimension_type dim);
  ~Npy_reader();

  length_type size(dimension_type) const;
  void read(Host_array const&);

private:
  struct File;
  std::unique_ptr<File> file_;
};

void write_npy_array(std::filesystem::path const&, Host_array const&);

} // namespace vsip::impl
