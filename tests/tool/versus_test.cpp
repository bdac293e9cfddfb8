#include "tool/results.hpp"

using namespace test;

namespace
{

Outcome versus(Words arguments, Words const& environment = {})
{
  arguments.insert(arguments.begin(), "versus");
  return run_program(arguments, environment);
}

/// A copy of the program with none of its modules beside it.
class Moved_versus
{
public:
  Moved_versus() { take("versus", "versus"); }

  void take(std::string const& built, std::string const& name) const
  {
    std::filesystem::copy_file(programs_ / built, scratch_.path() / name);
  }

  Outcome run(Words arguments) const
  {
    arguments.insert(arguments.begin(), scratch_.path() / "versus");
    auto const* inherited = std::getenv("LD_LIBRARY_PATH");
    return run_program(arguments, {"LD_LIBRARY_PATH=" + (programs_ / "../lib").string() +
                                   (inherited ? std::string(":") + inherited : "")});
  }

private:
  std::filesystem::path programs_ = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  Scratch_directory scratch_;
};

} // namespace

TEST_CASE("versus compares the chosen rows, and names each peer as present or absent")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "r.json";
  auto const outcome =
      versus({"--small", "fft/256", "memory/add", "--json", file, "--plots", scratch.path()});
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);

  auto const results = read_json(file);
  CHECK(results.at("format") == "clvsip-versus");
  CHECK(results.at("format_version") == 2);
  CHECK_THAT(outcome.out, has_text(results.at("device").at("name").get<std::string>()));
  for (std::string const name : {"copy", "cuFFT", "VkFFT", "clFFT"})
  {
    bool const is_absent = results.at("peers").at(name).contains("absent");
    CHECK(occurrences(outcome.out, "- " + name + ": absent") == (is_absent ? 1 : 0));
  }

  REQUIRE(results.at("tables").size() == 2);
  auto const& table = results["tables"][0];
  REQUIRE(table.at("rows").size() == 1);
  auto const& row = results["tables"][1].at("rows").at(0);
  auto const& copy = row.at("peers").at("copy");
  CHECK(row.at("buffer_sets") > 1); // of 3 MiB each
  CHECK(copy.at("ratio") ==
        copy.at("seconds").get<double>() / row.at("clvsip").at("seconds").get<double>());
  CHECK_THAT(read_file(scratch.path() / "versus-fft.svg"), has_text("FFT of rows"));
}

TEST_CASE("versus checks the chain, the solves and the sorts on the device")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "r.json";
  auto const outcome =
      versus({"--small", "radar/chain", "radar/cholesky", "radar/sort-rows", "--json", file});
  CAPTURE(outcome.out, outcome.err);
  REQUIRE(outcome.status == 0);

  auto const rows = read_json(file).at("tables").at(0).at("rows");
  REQUIRE(rows.size() == 3);
  for (auto const& row : rows)
    CHECK(row.at("clvsip").at("status") == "measured");
  CHECK(rows[0].at("batch") == 4);
  CHECK_THAT(outcome.out, has_text("4 x 32 x 512"));
}

TEST_CASE("versus fails a row that falls back to the CPU, and carries on")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "r.json";
  auto const outcome = versus({"--small", "fft-other/double", "launch/add", "--json", file},
                              {"CLVSIP_LIMITS=fp64=0"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, has_text("fft-other/double, clVSIP: `the work ran on the CPU"));

  auto const tables = read_json(file).at("tables");
  CHECK(tables.at(0).at("rows").at(0).at("clvsip").at("status") == "failed");
  CHECK(!tables[0]["rows"][0]["clvsip"].contains("seconds"));
  CHECK(tables.at(1).at("rows").at(0).at("clvsip").at("status") == "measured");
}

TEST_CASE("versus lists its rows, and refuses bad names and paths before it measures")
{
  CHECK(versus({"--list", "cumsum", "fft/1009"}).out == "fft/1009\ncumsum/round\ncumsum/odd\n");
  check_refusal(versus({"fft", "fft/7"}), 1, "\"fft/7\"");
  Scratch_directory const scratch;
  check_refusal(versus({"--json", scratch.path() / "missing" / "r.json"}), 1, "r.json");
}

TEST_CASE("versus measures and checks every host row with no device")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "r.json";
  // Any search for that device would throw.
  auto const outcome = versus({"--host", "--small", "--json", file},
                              {"CLVSIP_BACKEND=auto", "CLVSIP_DEVICE=no such device"});
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);

  auto const results = read_json(file);
  CHECK(results.at("device").is_null());
  for (auto const* member : {"host_processor", "host_vector_level"})
    CHECK_THAT(outcome.out, has_text(results.at(member).get<std::string>()));
  for (auto const* name : {"loop", "Eigen"})
  {
    auto const& peer = results.at("peers").at(name);
    CAPTURE(name, peer.dump());
    CHECK(peer.contains("version"));
  }

  std::string names;
  for (auto const& table : results.at("tables"))
    for (auto const& row : table.at("rows"))
    {
      CAPTURE(row);
      names += table.at("name").get<std::string>() + '/' + row.at("name").get<std::string>() + '\n';
      CHECK(row.at("clvsip").at("relative_error") < 1e-5);
      REQUIRE(row.at("peers").size() == 1);
      auto const peer = row["peers"].begin();
      if (results["peers"].at(peer.key()).contains("absent"))
        CHECK(peer->at("status") == "absent");
      else
        CHECK(peer->at("relative_error") < 1e-5);
    }
  CHECK(results["tables"].size() == 9);
  CHECK(names == versus({"--host", "--list"}).out);
}

TEST_CASE("versus carries on without a host peer's module")
{
  auto const outcome = Moved_versus().run({"--host", "short/add"});
  CAPTURE(outcome.err);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, has_text("- Eigen: absent") && has_text("absent |"));
}

TEST_CASE("versus fails a host peer that gives a wrong answer")
{
  if (occurrences(versus({"--host", "--small", "fft/1024"}).out, "- FFTW: absent") != 0)
  {
    WARN("not tested, for want of FFTW");
    return;
  }
  // A lone transform stands in for the whole convolution.
  Moved_versus const moved;
  moved.take("versus_fftw.so", "versus_fftw_volk.so");
  auto const outcome = moved.run({"--host", "--small", "pulse"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, has_text("pulse/4096, FFTW and VOLK: `wrong result") &&
                              !has_text("pulse/4096, clVSIP"));
}
