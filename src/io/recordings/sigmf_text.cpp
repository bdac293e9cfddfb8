#include "io/recordings/sigmf_text.hpp"

#include "io/file.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <vector>

namespace clvsip::io
{
namespace
{

constexpr std::size_t max_nesting = 64;
constexpr std::size_t max_values = 1 << 22;

constexpr auto decisive_keys = std::to_array<std::string_view>(
    {"global", "captures", "core:datatype", "core:num_channels", "core:dataset", "core:offset",
     "core:sample_rate", "core:sample_start", "core:header_bytes", "core:trailing_bytes"});
constexpr auto not_numbers = std::to_array<std::string_view>({"NaN", "Infinity", "-Infinity"});

/// The string, the name of a non-number or the single character that the text starts with.
std::string_view first_token(std::string_view text)
{
  for (auto const name : not_numbers)
    if (text.starts_with(name))
      return name;
  std::size_t last = 0;
  if (text[0] == '"')
    for (last = 1; last < text.size() && text[last] != '"'; ++last)
      last += text[last] == '\\';
  return text.substr(0, last + 1);
}

class Sieve
{
public:
  explicit Sieve(std::filesystem::path const& path) : path_(path) {}

  void take(std::string_view token)
  {
    char const first = token[0];
    if ((first == ']' || first == '}') && !open_.empty())
      open_.pop_back();

    if (open_.size() > 1 && !in_wanted_part_)
      json_ += first == '\n' ? '\n' : ' ';
    else
      keep(token);

    if (first == '[' || first == '{')
      open_.emplace_back();
    if (open_.size() > max_nesting)
      reject_file(path_, "its JSON nests more than {} levels deep", max_nesting);
  }

  std::string json() && { return std::move(json_); }

private:
  void keep(std::string_view token)
  {
    json_ += std::ranges::count(not_numbers, token) != 0 ? "null" : token;
    if (token.size() >= 2 && token[0] == '"')
      last_string_ = token.substr(1, token.size() - 2);
    if (token == ":" && !open_.empty())
      note_key(last_string_);
    if (token == "," && ++values_ > max_values)
      reject_file(path_, "it has more than {} values, not counting annotations", max_values);
  }

  void note_key(std::string_view key)
  {
    if (open_.size() == 1)
      in_wanted_part_ = key == "global" || key == "captures";
    auto const number = std::ranges::find(decisive_keys, key) - decisive_keys.begin();
    if (number == std::ssize(decisive_keys))
      return;
    if (open_.back()[number])
      reject_file(path_, "it gives {} twice; remove one", key);
    open_.back().set(number);
  }

  std::filesystem::path const& path_;
  std::string json_;
  /// For each bracket that is open, the decisive keys that it has given.
  std::vector<std::bitset<decisive_keys.size()>> open_;
  std::string_view last_string_;
  bool in_wanted_part_ = false;
  std::size_t values_ = 0;
};

} // namespace

std::string decisive_json(std::filesystem::path const& path, std::string_view text)
{
  Sieve sieve(path);
  while (!text.empty())
  {
    auto const token = first_token(text);
    sieve.take(token);
    text.remove_prefix(token.size());
  }
  return std::move(sieve).json();
}

} // namespace clvsip::io
