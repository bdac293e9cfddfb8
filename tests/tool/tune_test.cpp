#include "tool/results.hpp"

#include <clvsip/control.hpp>

using namespace test;
namespace fs = std::filesystem;

namespace
{

Outcome with_tuning(fs::path const& file, Words const& command)
{
  return run_program(command, {"CLVSIP_TUNING=" + file.string(), "CLVSIP_BACKEND=auto",
                               "CLVSIP_DEVICE=0", "CLVSIP_THREADS=1"});
}

/// Version 1, in which the device takes `device` nanoseconds for what the host does in one.
nlohmann::json tuning(double device)
{
  auto file = nlohmann::json::parse(R"({"format": "clvsip-tuning", "format_version": 1,
    "threads": 1, "nanoseconds": {"launch": 0, "transfer": 0, "pageable_byte": 0, "pinned_byte": 0}})");
  file["device"] = clvsip::devices().at(0).name;
  for (auto const* work : {"add", "sin", "fft", "fir", "iir", "product"})
    file["nanoseconds"][work] = {{"one_thread", 1}, {"all_threads", 1}, {"device", device}};
  return file;
}

} // namespace

TEST_CASE("tune stores a file that the library then goes by")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "new" / "tuning.json";
  CHECK_THAT(with_tuning(file, {"clvsip", "devices"}).out, has_text("goes by default speeds;"));

  auto const outcome = with_tuning(file, {"clvsip", "tune", "--max-size", "65536"});
  REQUIRE(outcome.status == 0);
  CHECK_THAT(outcome.out, has_text("Fir, 64 taps") && has_text("Stored in " + file.string()));
  CHECK(read_json(file).at("format_version") == 1);
  CHECK(read_json(file).at("crossovers").size() == 6);
  CHECK_THAT(with_tuning(file, {"clvsip", "devices"}).out, has_text("goes by " + file.string()));
}

TEST_CASE("launch shapes come from the tuning file, or from the environment in its place")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "tuning.json";
  auto stored = tuning(1);
  stored["launch_shapes"] = {{"fft.registers", 65536}, {"fft.max_group_size", 1024}};
  write_file(file, stored.dump());
  // A fast convolution of 16384 points fits one kernel only with those.
  auto const launches = [&](std::string const& shapes) {
    return run_program({"probe", "wide"},
                       {"CLVSIP_TUNING=" + file.string(), "CLVSIP_BACKEND=opencl",
                        "CLVSIP_DEVICE=0", "CLVSIP_LIMITS=tuning=other",
                        "CLVSIP_SHAPES=" + shapes});
  };
  CHECK_THAT(launches("").out, has_text("result=2 launches=1 "));
  CHECK_THAT(launches("default").out, has_text("result=2 launches=3 "));
  CHECK_THAT(launches("fft.registers=7").err, has_text("must be one of: 32768, 65536"));

  REQUIRE(with_tuning(file, {"clvsip", "tune", "--keep-shapes", "--max-size", "65536"}).status ==
          0);
  CHECK(read_json(file).at("launch_shapes") == stored["launch_shapes"]);
}

TEST_CASE("the tuning file decides where work runs")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "tuning.json";
  write_file(file, tuning(0.5).dump());
  CHECK_THAT(with_tuning(file, {"probe", "large"}).out, has_text("result=2 launches=1 "));
  write_file(file, "\xEF\xBB\xBF" + tuning(2).dump());
  CHECK_THAT(with_tuning(file, {"probe", "large"}).out, has_text("result=2 launches=0 "));
}

TEST_CASE("a tuning file that cannot be used is ignored, and the tool says why")
{
  auto const with = [](char const* pointer, nlohmann::json const& value) {
    auto file = tuning(2);
    file[nlohmann::json::json_pointer(pointer)] = value;
    return file.dump();
  };
  std::vector<std::pair<std::string, std::string>> const cases{
      {"", "it is not JSON"},
      {std::string(30'000, '[') + std::string(30'000, ']'), "it lacks \"format_version\""},
      {std::string(70'000, ' '), "up to 65536 bytes"},
      {with("/format_version", 2), "its format_version is not 1"},
      {with("/device", "another"), "it is for another device"},
      {with("/threads", 2), "it is for another number of threads"},
      {with("/launch_shapes/map.group_size", 3), "map.group_size is 3, but must be one of"},
      {with("/launch_shapes/colour", 3), "\"colour\" is no launch shape"},
      {with("/nanoseconds/fft", 1), "it lacks \"one_thread\""},
      {with("/nanoseconds/launch", -1), "its \"launch\" is not a time"}};
  Scratch_directory const scratch;
  auto const file = scratch.path() / "tuning.json";
  for (auto const& [content, cause] : cases)
  {
    write_file(file, content);
    CHECK_THAT(with_tuning(file, {"clvsip", "devices"}).out, has_text(cause));
  }
  auto const outcome = with_tuning(file, {"probe", "large"});
  CHECK_THAT(outcome.out, has_text("result=2 launches=1 "));
  CHECK(outcome.err.empty());
}

TEST_CASE("tune --check compares the backends and stores nothing")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "tuning.json";
  auto const outcome = with_tuning(file, {"clvsip", "tune", "--check", "add", "cumsum",
                                          "pulse-compression", "--max-size", "256"});
  REQUIRE(outcome.status == 0);
  CHECK_THAT(outcome.out, has_text("Pulse compression") && has_text("The worst of 15 ratios"));
  CHECK_FALSE(fs::exists(file));
}

TEST_CASE("tune needs a device, large sizes, and a place for its file")
{
  check_refusal(run_program({"clvsip", "tune", "--max-size", "65535"}), 2, "at least 65536");

  auto const no_device = run_program({"clvsip", "tune"}, {"CLVSIP_BACKEND=cpu"});
  CHECK(no_device.status == 1);
  CHECK_THAT(no_device.err, has_text("no device is in use"));

  Scratch_directory const scratch;
  write_file(scratch.path() / "file", "");
  auto const no_place = with_tuning(scratch.path() / "file" / "tuning.json", {"clvsip", "tune"});
  CHECK(no_place.status == 1);
  CHECK_THAT(no_place.err, has_text("tuning.json"));
}
