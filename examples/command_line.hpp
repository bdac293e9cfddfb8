// What the examples that read recordings share: their options, and how they end.
#pragma once

#include <vsip/initfin.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace example
{

/// Each option is taken out as it is asked for. What is left are the files.
class Command_line
{
public:
  Command_line(std::vector<std::string> words, std::string usage)
    : words_(std::move(words)), usage_(std::move(usage))
  {}

  bool is_empty() const { return words_.empty(); }

  std::optional<std::string> text(std::string const& option)
  {
    auto const found = std::ranges::find(words_, option);
    if (words_.end() - found < 2)
      return std::nullopt;
    auto value = found[1];
    words_.erase(found, found + 2);
    return value;
  }

  std::optional<double> number(std::string const& option)
  {
    auto const word = text(option);
    if (!word)
      return std::nullopt;
    double value = 0;
    auto const* const first = word->data() + (word->starts_with('+') ? 1 : 0);
    auto const [end, error] = std::from_chars(first, word->data() + word->size(), value);
    if (error != std::errc() || *end != '\0' || !std::isfinite(value))
      throw std::invalid_argument(option + " is \"" + *word +
                                  "\", but must be a number, as in 3e6");
    return value;
  }

  std::optional<std::size_t> count(std::string const& option, std::size_t most)
  {
    auto const value = number(option);
    if (value &&
        !(*value >= 1 && *value <= static_cast<double>(most) && *value == std::floor(*value)))
      throw std::invalid_argument(option + " must be a whole number from 1 to " +
                                  std::to_string(most));
    return value;
  }

  /// Throws unless just so many words are left, and none is an option.
  std::vector<std::string> const& files(std::size_t count) const
  {
    auto const is_option = [](std::string const& word) {
      return word.size() > 1 && word[0] == '-';
    };
    if (words_.size() != count || std::ranges::any_of(words_, is_option))
      refuse();
    return words_;
  }

  [[noreturn]] void refuse() const { throw std::invalid_argument("usage: " + usage_); }

private:
  std::vector<std::string> words_;
  std::string usage_;
};

inline void print_warning(std::string const& text)
{
  std::fprintf(stderr, "warning: %s\n", text.c_str());
}

struct Program
{
  char const* name;
  char const* arguments;
  void (*process)(Command_line&);
  /// For a run with no arguments. It returns whether its answer is right.
  bool (*simulate)();
};

/// Returns the exit status.
inline int run(int argc, char** argv, Program const& program)
try
{
  vsip::vsipl const library;
  Command_line words({argv + 1, argv + argc},
                     std::string(program.name) + " [" + program.arguments + ']');
  if (!words.is_empty())
    program.process(words);
  else if (!program.simulate())
    throw std::runtime_error("the answer is wrong");
  if (std::fflush(stdout) != 0)
    throw std::runtime_error("cannot write to standard output");
  return 0;
}
catch (std::exception const& error)
{
  std::fprintf(stderr, "%s: %s\n", program.name, error.what());
  return 1;
}

} // namespace example
