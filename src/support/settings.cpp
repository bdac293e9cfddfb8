#include "support/settings.hpp"

#include "support/fork_guard.hpp"
#include "support/launch_shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <ranges>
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

/// The value of `own`, or else `name` under an XDG base directory.
std::string user_path(Environment const& environment, char const* own, char const* base,
                      char const* base_in_home, char const* name)
{
  if (auto chosen = environment.text(own); !chosen.empty())
    return chosen;
  if (auto const directory = environment.text(base); !directory.empty())
    return fmt::format("{}/{}", directory, name);
  if (auto const home = environment.text("HOME"); !home.empty())
    return fmt::format("{}/{}/{}", home, base_in_home, name);
  return {};
}

Limit_caps limit_caps(std::string const& text)
{
  struct Key
  {
    std::string_view prefix;
    std::size_t Limit_caps::* cap;
    std::size_t least;
  };
  constexpr std::array<Key, 8> keys{{{"arguments=", &Limit_caps::arguments, 0},
                                     {"constant_memory=", &Limit_caps::constant_memory, 0},
                                     {"fp64=", &Limit_caps::fp64, 0},
                                     {"local_memory=", &Limit_caps::local_memory, 8192},
                                     {"memory=", &Limit_caps::memory, 1 << 20},
                                     {"narrow_index=", &Limit_caps::narrow_index, 0},
                                     {"shared_memory=", &Limit_caps::shared_memory, 0},
                                     {"work_group=", &Limit_caps::work_group, 1}}};
  Limit_caps caps;
  for (auto const part : std::views::split(text, ','))
  {
    std::string_view const entry(part.begin(), part.end());
    auto const is_taken_by = [&](Key const& key) {
      if (!entry.starts_with(key.prefix))
        return false;
      auto const [end, error] =
          std::from_chars(entry.begin() + key.prefix.size(), entry.end(), caps.*key.cap);
      return error == std::errc() && end == entry.end() && caps.*key.cap >= key.least;
    };
    if (entry == "tuning=nvidia" || entry == "tuning=other")
      caps.tunes_for_nvidia = entry.ends_with("nvidia");
    else if (std::ranges::none_of(keys, is_taken_by))
      throw std::invalid_argument(fmt::format(
          "CLVSIP_LIMITS has \"{}\", but must be a list such "
          "as fp64=0,local_memory=16384,work_group=64,memory=268435456,shared_memory=0, "
          "with at least 8192 bytes of local memory, 1 work-item and 1048576 bytes of memory",
          entry));
  }
  return caps;
}

std::uint64_t cache_limit(std::string_view text)
{
  // Room for a few thousand programs.
  std::uint64_t bytes = std::uint64_t{1} << 28;
  auto const [end, error] = std::from_chars(text.begin(), text.end(), bytes);
  if (!text.empty() && (error != std::errc() || end != text.end()))
    throw std::invalid_argument(fmt::format(
        "CLVSIP_CACHE_LIMIT is \"{}\", but must be a whole number of bytes, or 0 for no cache",
        text));
  return bytes;
}

std::optional<int> thread_count(std::string_view text)
{
  constexpr int most = 1024;
  if (text.empty())
    return std::nullopt;
  int count = 0;
  auto const [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end() || count < 1 || count > most)
    throw std::invalid_argument(fmt::format(
        "CLVSIP_THREADS is \"{}\", but must be a whole number from 1 to {}", text, most));
  return count;
}

/// The variables in which a launcher describes a job.
struct Launcher
{
  char const* ranks;
  char const* rank;
  char const* ranks_on_node;
  char const* rank_on_node;
};

constexpr Launcher open_mpi{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK",
                            "OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"};
constexpr Launcher hydra{"PMI_SIZE", "PMI_RANK", "MPI_LOCALNRANKS", "MPI_LOCALRANKID"};
constexpr Launcher srun{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_NTASKS_PER_NODE",
                        "SLURM_LOCALID"};

std::optional<Launch> launch_of(Environment const& environment)
{
  auto const number = [&](char const* name, std::size_t least) {
    return std::max<std::size_t>(least, std::strtoul(environment.text(name).c_str(), nullptr, 10));
  };
  // The others may use srun to start their daemons, so it comes last.
  for (auto const* const launcher : {&open_mpi, &hydra, &srun})
  {
    auto const ranks = number(launcher->ranks, 0);
    if (ranks == 0)
      continue;
    // Clusters start serial programs with srun too, which may set some of Hydra's variables.
    bool const is_srun =
        launcher == &srun || (launcher == &hydra && number(hydra.ranks_on_node, 0) == 0);
    if (ranks == 1 && is_srun)
      return std::nullopt;
    return Launch{number(launcher->rank, 0), ranks, number(launcher->rank_on_node, 0),
                  number(launcher->ranks_on_node, 1)};
  }
  return std::nullopt;
}

/// Each of several ranks has a file of its own: run.json becomes run.2.json.
std::string for_rank(std::string const& file, std::optional<Launch> const& launch)
{
  if (file.empty() || !launch || launch->ranks == 1)
    return file;
  std::filesystem::path path(file);
  return path.replace_extension(fmt::format(".{}{}", launch->rank, path.extension().string()));
}

} // namespace

Settings parse_settings(std::function<char const*(char const*)> const& variable)
{
  using clvsip::Backend;
  Environment const environment(variable);
  auto const launch = launch_of(environment);
  auto const shapes = environment.text("CLVSIP_SHAPES");
  return {
      .backend = environment.choice<Backend>(
          "CLVSIP_BACKEND",
          {{"auto", Backend::automatic}, {"cpu", Backend::cpu}, {"opencl", Backend::opencl}}),
      .device = environment.text("CLVSIP_DEVICE"),
      .fft = environment.choice<Fft_engine>(
          "CLVSIP_FFT", {{"generated", Fft_engine::generated}, {"clfft", Fft_engine::clfft}}),
      .fusion = environment.choice<bool>("CLVSIP_FUSION", {{"on", true}, {"off", false}}),
      .trace = environment.choice<bool>("CLVSIP_TRACE", {{"0", false}, {"1", true}}),
      .cache_directory =
          user_path(environment, "CLVSIP_CACHE_DIR", "XDG_CACHE_HOME", ".cache", "clvsip"),
      .cache_limit = cache_limit(environment.text("CLVSIP_CACHE_LIMIT")),
      .tuning_file = user_path(environment, "CLVSIP_TUNING", "XDG_CONFIG_HOME", ".config",
                               "clvsip/tuning.json"),
      .profile_file = for_rank(environment.text("CLVSIP_PROFILE"), launch),
      .limits = limit_caps(environment.text("CLVSIP_LIMITS")),
      .launch_shapes = shapes.empty() ? std::nullopt : std::optional(parse_launch_shapes(shapes)),
      .threads = thread_count(environment.text("CLVSIP_THREADS")),
      .simd = environment.choice<Simd>(
          "CLVSIP_SIMD",
          {{"avx512", Simd::avx512}, {"avx2", Simd::avx2}, {"portable", Simd::portable}}),
      .mpi = environment.choice<bool>("CLVSIP_MPI", {{"on", true}, {"off", false}}),
      .launch = launch,
  };
}

Settings const& settings()
{
  return once([] { return parse_settings([](char const* name) { return std::getenv(name); }); });
}

} // namespace vsip::impl
