// The values of kernels' launch shapes that `clvsip tune` searches, and that a user may set.
#pragma once

#include <clvsip/control.hpp>

#include <array>
#include <string_view>

namespace vsip::impl
{

using clvsip::Launch_shapes;

struct Knob
{
  /// The kernels, a dot, and a member of their tuning.
  std::string_view name;
  /// The tests cover the least and the greatest, so no others are accepted.
  std::array<std::int64_t, 3> values;
  /// Whether its best value depends so much on the knob before that they are searched together.
  bool is_coupled = false;
};

/// A knob with two values repeats the second.
inline constexpr auto knobs = std::to_array<Knob>({
    {"fft.max_group_size", {256, 512, 1024}},
    {"fft.registers", {32768, 65536, 65536}, true},
    {"fft.max_factor", {512, 1024, 2048}},
    {"fft.max_unsplit_column", {0, 4096, 4096}, true},
    {"fft.caps_registers", {0, 1, 1}},
    {"fft.group_size_along", {64, 128, 256}},
    {"fft.group_size_across", {128, 256, 512}},
    {"fir.group_size", {64, 128, 256}},
    {"iir.group_size", {64, 128, 256}},
    {"iir.piece_bytes", {64, 128, 128}, true},
    {"iir.items_per_unit", {512, 768, 1024}},
    {"stencil.group_size", {64, 128, 256}},
    {"stencil.run_bytes", {32, 64, 128}, true},
    {"stencil.chunk", {9, 17, 17}},
    {"map.group_size", {128, 256, 512}},
    {"map.bytes_per_item", {16, 32, 32}, true},
    {"transpose.width", {32, 64, 128}},
    {"transpose.tile_bytes", {20'000, 40'000, 40'000}, true},
    {"transpose.group_size", {128, 256, 512}},
    {"sliding.group_size", {64, 128, 256}},
    {"sliding.run_bytes", {16, 24, 32}, true},
    {"reduce.group_size", {256, 512, 1024}},
    {"reduce.groups_per_unit", {1, 2, 8}, true},
    {"reduce.bytes_per_item", {16, 32, 64}},
    {"scan.group_size", {64, 128, 256}},
    {"scan.long_run_bytes", {32, 64, 96}, true},
    {"scan.items_per_unit", {2048, 4096, 8192}},
});

/// Throws std::invalid_argument unless there is such a knob, and it takes that value.
void require_knob(std::string_view name, std::int64_t value);

/// From "default", or a list such as "fft.registers=65536,map.group_size=128".
Launch_shapes parse_launch_shapes(std::string_view);

} // namespace vsip::impl
