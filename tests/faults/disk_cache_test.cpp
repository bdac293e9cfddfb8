// The compiled programs on disk. runtime/process_test.cpp has whole programs that use them.

#include "backends/opencl/disk_cache.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <clvsip/control.hpp>

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <functional>
#include <set>

using namespace test;
using namespace std::chrono_literals;
using vsip::impl::opencl::Disk_cache;
namespace fs = std::filesystem;

namespace
{

constexpr std::uint64_t no_limit = UINT64_MAX;
constexpr std::uint64_t entry_bytes = 1000;
constexpr uid_t other_user = 65534;

std::string key(int number) { return "key " + std::to_string(1000 + number); }

/// With its key and a checksum, it makes an entry of `entry_bytes`.
Disk_cache::Binary binary(int number)
{
  Disk_cache::Binary bytes(entry_bytes - 16 - key(number).size(),
                           static_cast<unsigned char>(number));
  return bytes;
}

bool holds(Disk_cache const& cache, int number)
{
  return cache.load(key(number)) == binary(number);
}

std::set<fs::path> files_in(fs::path const& directory)
{
  return {fs::directory_iterator(directory), {}};
}

void make_older(fs::path const& path, std::chrono::seconds by)
{
  fs::last_write_time(path, fs::last_write_time(path) - by);
}

/// Starts a process whose exit status says whether `action` returned true.
pid_t start(std::function<bool()> const& action)
{
  pid_t const child = fork();
  if (child == 0)
    _exit(action() ? 0 : 1);
  return child;
}

bool succeeds(pid_t child)
{
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

/// A cache with entry 0 in it.
struct Small_cache
{
  Scratch_directory scratch;
  fs::path directory = scratch.path() / "new" / "cache";
  Disk_cache cache{directory, no_limit};
  fs::path entry;

  Small_cache()
  {
    cache.save(key(0), binary(0));
    entry = fs::directory_iterator(directory)->path();
  }
};

} // namespace

TEST_CASE("the least recently used entries make way")
{
  Scratch_directory const scratch;
  Disk_cache cache(scratch.path(), 8 * entry_bytes);
  for (int number = 0; number != 8; ++number)
  {
    cache.save(key(number), binary(number));
    for (auto const& file : files_in(scratch.path()))
      make_older(file, 10s);
  }
  REQUIRE(files_in(scratch.path()).size() == 8);
  REQUIRE(holds(cache, 0));

  cache.save(key(8), binary(8));
  for (int number = 0; number != 9; ++number)
    CHECK(holds(cache, number) == (number != 1 && number != 2));
  for (int number = 9; number != 50; ++number)
  {
    cache.save(key(number), binary(number));
    REQUIRE(files_in(scratch.path()).size() <= 8);
  }
}

TEST_CASE("an entry over the limit is not kept, and displaces none")
{
  Small_cache const small;
  auto const limit = GENERATE(as<std::uint64_t>(), 0, entry_bytes);
  Disk_cache(small.directory, limit).save(key(1), Disk_cache::Binary(entry_bytes));
  CHECK(files_in(small.directory) == std::set{small.entry});
}

TEST_CASE("pruning takes stale drafts, and nothing that is not the cache's own")
{
  Scratch_directory const scratch;
  auto const& directory = scratch.path();
  for (auto const* name : {"notes.bin", "0123456789abcdef.bin", "draft-report", "clvsip-notes.bin",
                           "clvsip-0123456789abcdef.bin.old", "clvsip-draft-Stale0"})
  {
    write_file(directory / name, std::string(10 * entry_bytes, 'x'));
    make_older(directory / name, 48h);
  }
  write_file(directory / "clvsip-draft-Fresh0", "");
  fs::create_directory(directory / "clvsip-0000000000000000.bin");
  fs::create_symlink("notes.bin", directory / "clvsip-1111111111111111.bin");
  auto others = files_in(directory);
  others.erase(directory / "clvsip-draft-Stale0");

  Disk_cache cache(directory, 2 * entry_bytes);
  for (int number = 0; number != 3; ++number)
    cache.save(key(number), binary(number));
  auto left = files_in(directory);
  for (auto const& path : others)
    CHECK(left.erase(path) == 1);
  CHECK(left.size() == 1);
}

TEST_CASE("a cache that is far below its limit is not measured at every save")
{
  Small_cache small;
  auto const draft = small.directory / "clvsip-draft-Stale0";
  write_file(draft, "");
  make_older(draft, 48h);
  small.cache.save(key(1), binary(1));
  CHECK(fs::exists(draft));
  Disk_cache(small.directory, no_limit).save(key(2), binary(2));
  CHECK_FALSE(fs::exists(draft));
}

TEST_CASE("a cache is closed to other users, whatever the umask")
{
  auto const mask = umask(0);
  Small_cache const small;
  umask(mask);
  CHECK(fs::status(small.directory).permissions() == fs::perms::owner_all);
  CHECK(fs::status(small.directory.parent_path()).permissions() == fs::perms::owner_all);
  CHECK(fs::status(small.entry).permissions() == (fs::perms::owner_read | fs::perms::owner_write));

  fs::permissions(small.entry, fs::perms::group_write, fs::perm_options::add);
  CHECK_FALSE(holds(small.cache, 0));
  fs::permissions(small.entry, fs::perms::group_write, fs::perm_options::remove);
  CHECK(holds(small.cache, 0));

  // Only root can give a file away.
  if (chown(small.entry.c_str(), other_user, other_user) != 0)
    return;
  CHECK_FALSE(holds(small.cache, 0));
  Disk_cache cache(small.directory, entry_bytes);
  for (int number = 1; number != 3; ++number)
    cache.save(key(number), binary(number));
  CHECK(fs::exists(small.entry));
}

TEST_CASE("an entry with any byte wrong, missing or added is a miss")
{
  Small_cache small;
  auto const sound = read_file(small.entry);
  auto const is_taken = [&](std::string const& content) {
    write_file(small.entry, content);
    return small.cache.load(key(0)).has_value();
  };
  for (std::size_t i = 0; i != sound.size(); ++i)
  {
    auto flipped = sound;
    flipped[i] ^= 1;
    REQUIRE_FALSE(is_taken(flipped));
    REQUIRE_FALSE(is_taken(sound.substr(0, i)));
  }
  CHECK_FALSE(is_taken(sound + '\0'));
  CHECK(is_taken(sound));

  // As if two keys had one name.
  small.cache.save(key(1), binary(1));
  for (auto const& path : files_in(small.directory))
    write_file(path, sound);
  CHECK_FALSE(small.cache.load(key(1)));
}

TEST_CASE("anything else in an entry's place is a miss")
{
  Small_cache small;
  auto const moved = small.scratch.path() / "moved";
  fs::rename(small.entry, moved);
  auto const kind = GENERATE(fs::file_type::fifo, fs::file_type::symlink, fs::file_type::regular,
                             fs::file_type::directory);
  if (kind == fs::file_type::fifo)
    REQUIRE(mkfifo(small.entry.c_str(), S_IRWXU) == 0);
  else if (kind == fs::file_type::symlink)
    fs::create_symlink(moved, small.entry);
  else if (kind == fs::file_type::directory)
    fs::create_directory(small.entry);
  else
  {
    fs::copy(moved, small.entry);
    fs::resize_file(small.entry, std::uint64_t{1} << 36); // a hole, which takes no room
  }
  CHECK_FALSE(small.cache.load(key(0)));

  small.cache.save(key(0), binary(0));
  CHECK(holds(small.cache, 0) == (kind != fs::file_type::directory));
  CHECK(files_in(small.directory) == std::set{small.entry});
}

TEST_CASE("a read-only cache still serves its entries")
{
  Scratch_directory const scratch;
  // Root may write anywhere.
  bool const changes_user = chown(scratch.path().c_str(), other_user, other_user) == 0;
  CHECK(succeeds(start([&] {
    if (chdir(scratch.path().c_str()) != 0 || (changes_user && setuid(other_user) != 0))
      return false;
    Disk_cache cache(".", no_limit);
    cache.save(key(0), binary(0));
    chmod(".", S_IRUSR | S_IXUSR);
    cache.save(key(1), binary(1));
    return holds(cache, 0) && !holds(cache, 1);
  })));
  fs::permissions(scratch.path(), fs::perms::owner_all);
  CHECK(files_in(scratch.path()).size() == 1);
}

TEST_CASE("processes that save, load and prune at once see whole entries or none")
{
  Scratch_directory const scratch;
  auto const directory = scratch.path() / "cache";
  constexpr std::uint64_t limit = 16 * entry_bytes;
  std::array<pid_t, 8> children{};
  for (int child = 0; child != std::ssize(children); ++child)
    children[child] = start([&] {
      Disk_cache cache(directory, limit);
      int hits = 0;
      for (int round = 0; round != 200; ++round)
      {
        int const number = (7 * round + child) % 32;
        cache.save(key(number), binary(number));
        for (int const wanted : {number, (number + 1) % 32})
          if (auto const found = cache.load(key(wanted)); found && *found != binary(wanted))
            return false;
          else
            hits += found ? 1 : 0;
      }
      return hits != 0;
    });
  for (auto const child : children)
    CHECK(succeeds(child));
  // Each may have saved one more since it last measured.
  CHECK(files_in(directory).size() <= limit / entry_bytes + children.size());
  for (auto const& path : files_in(directory))
    CHECK(path.extension() == ".bin");
}

TEST_CASE("an entry is for one driver, device, library and set of options")
{
  Scratch_directory const cache;
  auto const probe = [&](std::string const& limit) {
    return run_program({"probe", "scalar"}, {"CLVSIP_BACKEND=opencl", "CLVSIP_CACHE_LIMIT=" + limit,
                                             "CLVSIP_CACHE_DIR=" + cache.path().string()});
  };
  CHECK_THAT(probe("1G").err, has_text("CLVSIP_CACHE_LIMIT is \"1G\", but must be a whole number"));
  CHECK_THAT(probe("100").out, has_text("builds=1"));
  CHECK(fs::is_empty(cache.path()));
  CHECK_THAT(probe("").out, has_text("builds=1"));

  clvsip::Scoped_backend const scope(clvsip::Backend::opencl);
  auto const device = clvsip::chosen_device().value();
  auto const entry = read_file(fs::directory_iterator(cache.path())->path());
  auto const key_start = entry.substr(0, entry.find('\n'));
  for (auto const& part : {device.driver, device.name, device.platform, std::string("// clVSIP "),
                           std::string("-cl-std=")})
    CHECK_THAT(key_start, has_text(part));
}

TEST_CASE("a variable that steers the driver's compiler makes another entry")
{
  Scratch_directory const cache;
  auto const builds_with = [&](std::string const& flags) {
    return run_program({"probe", "scalar"},
                       {"CLVSIP_BACKEND=opencl", "POCL_EXTRA_BUILD_FLAGS=" + flags,
                        "CLVSIP_CACHE_DIR=" + cache.path().string()})
        .out;
  };
  CHECK_THAT(builds_with("-DFIRST"), has_text("builds=1"));
  CHECK_THAT(builds_with("-DSECOND"), has_text("builds=1"));
  CHECK_THAT(builds_with("-DFIRST"), has_text("builds=0"));
}
