// The CLVSIP_* environment variables.
#pragma once

#include <clvsip/control.hpp>

#include <functional>
#include <optional>
#include <string>

namespace vsip::impl
{

enum class Fft_engine : std::uint8_t { generated, clfft };

/// Levels of the host's vector instructions. Each includes those before it.
enum class Simd : std::uint8_t { portable, avx2, avx512 };

/// Caps on what the library believes of its device.
struct Limit_caps
{
  std::size_t arguments = SIZE_MAX;
  std::size_t constant_memory = SIZE_MAX;
  std::size_t fp64 = 1;
  std::size_t local_memory = SIZE_MAX;
  std::size_t memory = SIZE_MAX;
  std::size_t narrow_index = 1;
  std::size_t shared_memory = 1;
  std::size_t work_group = SIZE_MAX;
  /// If set, whose default launch shapes the device gets, whoever made it.
  std::optional<bool> tunes_for_nvidia = {};
};

/// What a launcher, such as mpirun, tells a process.
struct Launch
{
  std::size_t rank = 0;
  std::size_t ranks = 1;
  std::size_t rank_on_node = 0;
  std::size_t ranks_on_node = 1;
};

struct Settings
{
  clvsip::Backend backend = clvsip::Backend::automatic;
  /// Empty if the user left the choice to us.
  std::string device;
  Fft_engine fft = Fft_engine::generated;
  bool fusion = true;
  bool trace = false;
  /// Empty if there is nowhere to keep a cache.
  std::string cache_directory;
  /// In bytes.
  std::uint64_t cache_limit = 0;
  /// Empty if there is nowhere to look.
  std::string tuning_file;
  /// Empty for no profile.
  std::string profile_file;
  Limit_caps limits;
  std::optional<clvsip::Launch_shapes> launch_shapes;
  std::optional<int> threads;
  Simd simd = Simd::avx512;
  bool mpi = true;
  std::optional<Launch> launch;
};

/// `variable` gives a value or null, like getenv. A bad value throws std::invalid_argument.
Settings parse_settings(std::function<char const*(char const*)> const& variable);

/// The environment, read once.
Settings const& settings();

} // namespace vsip::impl
