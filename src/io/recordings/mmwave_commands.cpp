#include "io/recordings/mmwave_commands.hpp"

#include <boost/algorithm/string.hpp>

#include <charconv>
#include <cmath>

namespace clvsip::io
{

void Mmwave_command::require_size(std::size_t least, std::size_t most) const
{
  if (size() < least || size() > most)
    reject("it has {} values, but needs {}{}", size(), least,
           least == most ? "" : fmt::format(" to {}", most));
}

double Mmwave_command::number(std::size_t n, char const* what, double least, double most) const
{
  auto const& word = words_.at(n + 1);
  double value = 0;
  auto const [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size() ||
      !(value >= least && value <= most))
    reject("{} is \"{}\", but must be a number from {} to {}", what, excerpt(word), least, most);
  return value;
}

std::size_t Mmwave_command::whole(std::size_t n, char const* what, std::size_t least,
                                  std::size_t most) const
{
  auto const value = number(n, what, static_cast<double>(least), static_cast<double>(most));
  if (value != std::floor(value))
    reject("{} is {}, but must be a whole number", what, value);
  return static_cast<std::size_t>(value);
}

Mmwave_commands read_mmwave_commands(Input& input)
{
  constexpr std::size_t most_bytes = 1 << 20;
  auto text = input.text(0, most_bytes + 1);
  if (text.size() > most_bytes)
    reject_file(input.name(),
                "it is over 1 MiB, so it is no configuration file; is it a recording?");
  // The commands are ASCII. In any encoding of Unicode, they are what is left without the zeros,
  // once byte-order marks and no-break spaces count as blanks.
  std::erase(text, '\0');
  auto const is_blank = boost::is_any_of(" \t\xEF\xBB\xBF\xFE\xFF\xC2\xA0");
  boost::replace_all(text, "\r\n", "\n");
  std::vector<std::string> lines;
  boost::split(lines, text, boost::is_any_of("\r\n"));

  Mmwave_commands commands;
  for (std::size_t number = 0; auto const& line : lines)
  {
    ++number;
    auto const comment = std::min(line.find_first_of("%#"), line.size());
    commands.comments += lower_case(line.substr(comment)) + '\n';
    std::vector<std::string> words;
    boost::split(words, line.substr(0, comment), is_blank);
    std::erase(words, "");
    if (!words.empty() &&
        commands.in_force.emplace_back(input, number, std::move(words)).is("flushCfg"))
      commands.in_force.clear();
  }
  return commands;
}

} // namespace clvsip::io
