// The text of the files in kernels/, embedded by cmake/embed_kernels.cmake.
#pragma once

#include <string_view>

namespace vsip::impl::codegen::files
{

extern std::string_view const butterflies;
extern std::string_view const complex;
extern std::string_view const fft;
extern std::string_view const fir;
extern std::string_view const gather;
extern std::string_view const histogram;
extern std::string_view const lookup;
extern std::string_view const map;
extern std::string_view const partial;
extern std::string_view const prelude;
extern std::string_view const random;
extern std::string_view const reduce;
extern std::string_view const scan;
extern std::string_view const scatter;
extern std::string_view const sum;
extern std::string_view const tiles;

} // namespace vsip::impl::codegen::files
