// The lines of an mmWave configuration file, which a terminal sends to the radar one by one.
#pragma once

#include "io/input.hpp"

namespace clvsip::io
{

/// A line of words. Its values count from 0, and `what` is TI's name for one.
class Mmwave_command
{
public:
  Mmwave_command(Input const& input, std::size_t line, std::vector<std::string> words)
    : input_(&input), line_(line), words_(std::move(words))
  {}

  bool is(std::string_view name) const { return lower_case(words_[0]) == lower_case(name); }
  std::size_t size() const { return words_.size() - 1; }

  void require_size(std::size_t least, std::size_t most) const;
  double number(std::size_t n, char const* what, double least, double most) const;
  std::size_t whole(std::size_t n, char const* what, std::size_t least, std::size_t most) const;

  template <typename... Values>
  [[noreturn]] void reject(fmt::format_string<Values const&...> problem,
                           Values const&... values) const
  {
    reject_file(input_->name(), "line {}: {}: {}", line_, words_[0],
                fmt::format(problem, values...));
  }

private:
  Input const* input_;
  std::size_t line_;
  std::vector<std::string> words_;
};

struct Mmwave_commands
{
  /// Those since the last flushCfg, which makes the radar forget.
  std::vector<Mmwave_command> in_force;
  /// In lower case.
  std::string comments;
};

Mmwave_commands read_mmwave_commands(Input&);

} // namespace clvsip::io
