// Loops over rows and columns, written as existing programs write them.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace loops
{

struct Size
{
  std::size_t rows;
  std::size_t columns;
};

/// A loop and its data. With the same input, every frame after the first gives the same output.
struct Program
{
  std::function<void()> loop;
  /// Calls its argument with the input's memory on the host, which it must fill.
  std::function<void(std::function<void(std::span<float>)> const&)> write_input;
  /// Calls its argument with the output's values on the host.
  std::function<void(std::function<void(std::span<float const>)> const&)> read_output;
};

struct Form
{
  char const* name;
  char const* title;
  Program (*set_up)(Size);
  /// Not 0 if the host's time for a statement is reported.
  std::size_t statements_per_row = 0;
};

std::vector<Form> forms();

// Form 1 through vsip.h.
Program moved_views_in_c(Size);
Program new_views_in_c(Size);

} // namespace loops
