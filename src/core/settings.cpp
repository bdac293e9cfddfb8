#include "core/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace vsip::impl
{
namespace
{

class Environment
{
public:
  explicit Environment(std::function<char const*(char const*)> variable)
    : variable_(std::move(variable))
  {}

  /// An empty variable counts as unset.
  std::string text(char const* name) const
  {
    char const* value = variable_(name);
    return value ? value : "";
  }

  /// The first option is the default.
  template <typename T>
  T choice(char const* name, std::initializer_list<std::pair<char const*, T>> options) const
  {
    auto const value = text(name);
    std::vector<char const*> words;
    for (auto const& [word, meaning] : options)
    {
      if (value.empty() || value == word)
        return meaning;
      words.push_back(word);
    }
    throw std::invalid_argument(
        fmt::format("{} is \"{}\", but must be one of: {}", name, value, fmt::join(words, ", ")));
  }

private:
  std::function<char const*(char const*)> variable_;
};

std::string cache_directory(Environment const& environment)
{
  if (auto chosen = environment.text("CLVSIP_CACHE_DIR"); !chosen.empty())
    return chosen;
  if (auto const caches = environment.text("XDG_CACHE_HOME"); !caches.empty())
    return caches + "/clvsip";
  if (auto const home = environment.text("HOME"); !home.empty())
    return home + "/.cache/clvsip";
  return {};
}

} // namespace

Settings parse_settings(std::function<char const*(char const*)> const& variable)
{
  using clvsip::Backend;
  Environment const environment(variable);
  return {
      .backend = environment.choice<Backend>(
          "CLVSIP_BACKEND",
          {{"auto", Backend::automatic}, {"cpu", Backend::cpu}, {"opencl", Backend::opencl}}),
      .device = environment.text("CLVSIP_DEVICE"),
      .fft = environment.choice<Fft_engine>(
          "CLVSIP_FFT", {{"generated", Fft_engine::generated}, {"clfft", Fft_engine::clfft}}),
      .fusion = environment.choice<bool>("CLVSIP_FUSION", {{"on", true}, {"off", false}}),
      .trace = environment.choice<bool>("CLVSIP_TRACE", {{"0", false}, {"1", true}}),
      .cache_directory = cache_directory(environment),
  };
}

Settings const& settings()
{
  // Never destroyed: the destructors of the user's static objects may still ask.
  static auto const& current =
      *new Settings(parse_settings([](char const* name) { return std::getenv(name); }));
  return current;
}

} // namespace vsip::impl
