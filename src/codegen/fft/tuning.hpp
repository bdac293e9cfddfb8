// The tuned values of the transforms.
#pragma once

#include "codegen/limits.hpp"

namespace vsip::impl::codegen::fft
{

struct Tuning
{
  /// Small groups wait less at barriers. Across lines, larger ones use more of each memory page.
  std::int64_t group_size_along;
  std::int64_t group_size_across;
  std::int64_t max_group_size;
  /// Of 32 bits, in a compute unit. A group's values may take half of them.
  std::int64_t registers;
  /// 1 if the compiler takes a cap on them.
  std::int64_t caps_registers;
  /// A line that needs a longer factor than this is split in three.
  std::int64_t max_factor;
  /// Columns up to this long stay in one kernel if they fit, whatever the model of costs says.
  std::int64_t max_unsplit_column;

  std::int64_t max_group_bytes() const { return registers * 4 / 2; }
};

inline constexpr Tuned<Tuning> tuning{
    .other = {128, 256, 256, 32768, 0, 512, 4096},
    .nvidia = {128, 256, 1024, 65536, 1, 2048, 0},
    .knobs = {{{"fft.group_size_along", &Tuning::group_size_along},
               {"fft.group_size_across", &Tuning::group_size_across},
               {"fft.max_group_size", &Tuning::max_group_size},
               {"fft.registers", &Tuning::registers},
               {"fft.caps_registers", &Tuning::caps_registers},
               {"fft.max_factor", &Tuning::max_factor},
               {"fft.max_unsplit_column", &Tuning::max_unsplit_column}}}};

} // namespace vsip::impl::codegen::fft
