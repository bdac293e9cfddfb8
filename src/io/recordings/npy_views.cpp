// Whole views to and from .npy files.

#include "io/atomic_file.hpp"
#include "io/recordings/npy_header.hpp"
#include "io/view_lines.hpp"

#include <algorithm>

namespace vsip::impl
{
namespace
{

namespace io = clvsip::io;

/// Calls visit(part of the view, its place in a buffer, count) for all of a view in row-major
/// order.
void for_each_stretch(Host_array const& view, io::Sample_format stored, auto const& visit)
{
  constexpr length_type most = 1 << 13;
  auto const frame = io::as_frame(view);
  if (std::ranges::min(frame.size) == 0)
    return;
  std::vector<std::byte> buffer(most * stored.bytes());
  io::Line const packed{stored, buffer.data(), static_cast<std::ptrdiff_t>(stored.bytes())};
  for (index_type i = 0; i != frame.size[0]; ++i)
    for (index_type j = 0; j != frame.size[1]; ++j)
      for (index_type k = 0; k < frame.size[2]; k += most)
        visit(io::line_at(frame, i, j, k), packed, std::min(most, frame.size[2] - k));
}

} // namespace

struct Npy_reader::File
{
  io::Input input;
  io::Npy_header header = io::read_npy_header(input);
};

Npy_reader::Npy_reader(std::filesystem::path const& path, dimension_type dim)
  : file_(new File{io::Input(path)})
{
  auto& [input, header] = *file_;
  constexpr std::array views{"Vector", "Matrix", "Tensor"};
  if (header.shape.empty() && dim == 1)
    header.shape = {1};
  if (header.shape.size() != dim)
    io::reject_view("clvsip::read_npy", "{} has shape {}, which is not that of a {}",
                    input.name().string(), header.shape_text(), views.at(dim - 1));
  io::require_whole_array(input, header);
  if (auto const surplus = io::surplus_of(input, header))
    io::reject_file(input.name(), "{}; save each array to a file of its own", *surplus);
}

Npy_reader::~Npy_reader() = default;

length_type Npy_reader::size(dimension_type d) const { return file_->header.shape.at(d); }

void Npy_reader::read(Host_array const& view)
{
  auto const& header = file_->header;
  auto const name = file_->input.name().string();
  io::require_room("clvsip::read_npy", name, header.format, view);
  auto in_file_order = view;
  if (header.fortran_order)
  {
    std::swap(in_file_order.size[0], in_file_order.size[view.dim - 1]);
    std::swap(in_file_order.stride[0], in_file_order.stride[view.dim - 1]);
  }
  auto position = header.first_byte;
  for_each_stretch(in_file_order, header.format,
                   [&](io::Line const& line, io::Line const& packed, length_type count) {
                     position += file_->input.read(position, {packed.first, count * packed.step});
                     io::convert_or_reject("clvsip::read_npy", name, packed, line, count);
                   });
}

void write_npy_array(std::filesystem::path const& path, Host_array const& view)
{
  auto const format = io::format_of(view);
  io::Atomic_file file(path);
  file.write(io::npy_preamble({format, false, {view.size.begin(), view.size.begin() + view.dim}}));
  for_each_stretch(view, format,
                   [&](io::Line const& line, io::Line const& packed, length_type count) {
                     io::convert(line, packed, count);
                     file.write({reinterpret_cast<char const*>(packed.first), count * packed.step});
                   });
  file.commit();
}

} // namespace vsip::impl
