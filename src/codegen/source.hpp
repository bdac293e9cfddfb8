// OpenCL C text, with its indentation kept. It depends on no locale.
#pragma once

#include <fmt/format.h>

#include <string>

namespace vsip::impl::codegen
{

class Source
{
public:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> pattern, Arguments&&... arguments)
  {
    text_.append(2 * depth_, ' ');
    text_ += fmt::format(pattern, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  void open_block()
  {
    line("{{");
    ++depth_;
  }

  void close_block(std::string_view after = "")
  {
    --depth_;
    line("}}{}\n", after);
  }

  void verbatim(std::string_view text)
  {
    text_ += text;
    text_ += '\n';
  }

  std::string take() { return std::move(text_); }

private:
  std::string text_;
  std::size_t depth_ = 0;
};

} // namespace vsip::impl::codegen
