#include "tool/results.hpp"

using namespace test;

namespace
{

using Words = std::vector<std::string>;

Outcome versus(Words arguments, Words const& environment = {})
{
  arguments.insert(arguments.begin(), "versus");
  return run_program(arguments, environment);
}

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
  CHECK(results.at("format_version") == 1);
  CHECK_THAT(outcome.out, has_text(results.at("device").at("name").get<std::string>()));
  for (std::string const name : {"copy", "cuFFT", "VkFFT", "clFFT"})
  {
    bool const is_absent = results.at("peers").at(name).contains("absent");
    CHECK(occurrences(outcome.out, "- " + name + ": absent") == (is_absent ? 1 : 0));
  }

  REQUIRE(results.at("tables").size() == 2);
  auto const& table = results["tables"][1];
  REQUIRE(table.at("rows").size() == 1);
  CHECK(table.at("geometric_means").empty()); // not of a part of the table
  auto const& row = table["rows"][0];
  auto const& clfft = row.at("peers").at("clFFT");
  CHECK(row.at("target").is_null());
  CHECK(clfft.at("ratio") ==
        clfft.at("seconds").get<double>() / row.at("clvsip").at("seconds").get<double>());
  CHECK_THAT(read_file(scratch.path() / "versus-fft.svg"), has_text("clFFT"));
}

TEST_CASE("versus gives each verdict by its own figure")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "r.json";
  auto const outcome = versus({"launch", "construction/cached-4096", "--json", file});
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);

  auto const results = read_json(file);
  REQUIRE(results.at("tables").size() == 2);
  std::size_t met = 0;
  for (auto const& table : results["tables"])
  {
    auto const& target = table.at("rows").at(0).at("target");
    CHECK(target.at("met") == (target.at("achieved") < target.at("bound")));
    met += target["met"].get<bool>();
  }
  CHECK(occurrences(outcome.out, "| met |") == met);
  CHECK(occurrences(outcome.out, "| **missed** |") == 2 - met);
}

TEST_CASE("versus fails a row that falls back to the CPU, and carries on")
{
  Scratch_directory const scratch;
  auto const file = scratch.path() / "r.json";
  auto const outcome =
      versus({"--small", "fft-other/double", "launch", "--json", file}, {"CLVSIP_LIMITS=fp64=0"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, has_text("fft-other/double, clVSIP: the work ran on the CPU"));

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
