// The examples, on the published images. examples/CMakeLists.txt runs them on their own inputs.

#include "support/process.hpp"
#include "support/test.hpp"

#include <clvsip/files.hpp>
#include <vsip/math.hpp>

using namespace test;

namespace
{

/// It must find its own answer right, and draw a picture that wide.
void check_example(std::string const& name, std::vector<std::string> const& images,
                   length_type width, std::vector<std::string> const& numbers = {})
{
  Scratch_directory const scratch;
  auto const picture = scratch.path() / "picture.png";
  std::vector<std::string> command{name, "-o", picture};
  for (auto const& image : images)
    if (auto const path = find_data("images/" + image))
      command.push_back(*path);
    else
      return;
  command.insert(command.end(), numbers.begin(), numbers.end());

  std::string const backend = GENERATE("cpu", "opencl");
  auto const run = run_program(command, {"CLVSIP_BACKEND=" + backend, "CLVSIP_TRACE=1"});
  CAPTURE(backend, run.out);
  REQUIRE(run.status == 0);
  CHECK((run.err.find("clvsip: launch") != std::string::npos) == (backend == "opencl"));
  CHECK(run.err.find("fallback") == std::string::npos);
  CHECK(clvsip::read_image(picture).size(1) == width);
}

/// Runs an example on the CPU backend, with its files in a scratch directory.
struct Workspace
{
  auto run(std::string const& name, std::vector<std::string> arguments) const
  {
    arguments.insert(arguments.begin(), {name, "-o", picture});
    return run_program(arguments, {"CLVSIP_BACKEND=cpu"});
  }

  std::string save(std::string const& name, auto const& view) const
  {
    auto const path = scratch.path() / name;
    clvsip::write_npy(path, view);
    return path;
  }

  Scratch_directory scratch;
  std::string picture = scratch.path() / "picture.png";
};

using Sides = std::vector<length_type>;

std::vector<std::string> size_option(Sides const& sides)
{
  std::vector<std::string> words{"--size"};
  for (auto const side : sides)
    words.push_back(std::to_string(side));
  return words;
}

/// The number that an example prints after those words.
double figure_after(std::string const& output, std::string const& words)
{
  auto const place = output.find(words);
  REQUIRE(place != std::string::npos);
  return std::stod(output.substr(place + words.size()));
}

} // namespace

TEST_CASE("edges equals plain loops on a photograph")
{
  check_example("edges", {"camera.pgm"}, 3UL * 512);
}
TEST_CASE("multigrid rebuilds a photograph") { check_example("multigrid", {"camera.pgm"}, 512); }
TEST_CASE("local_dimming plays a photograph")
{
  check_example("local_dimming", {"camera.pgm"}, 2UL * 512);
}

TEST_CASE("optical_flow finds the shift of the gravel pair")
{
  check_example("optical_flow", {"gravel-shift-0.pgm", "gravel-shift-1.pgm"}, 248, {"1.5", "-0.5"});
}

TEST_CASE("an example tells a wrong answer from bad arguments")
{
  Scratch_directory const scratch;
  std::string const image = scratch.path() / "flat.pgm";
  clvsip::write_image(image, vsip::Matrix<float>(40, 40, 7.F));
  auto const run = [&](std::string const& second, std::string const& right) {
    return run_program(
        {"optical_flow", "-o", scratch.path() / "flow.png", image, second, right, "0"},
        {"CLVSIP_BACKEND=cpu"});
  };
  CHECK(run(image, "0").status == 0);
  CHECK(run(image, "1").status == 1);
  CHECK_THAT(run(image, "one").err, has_text("\"one\" is not a number"));
  CHECK(run("absent.pgm", "0").status == 2);
  CHECK_THAT(run_program({"optical_flow", "--size", "31", "200"}).err, has_text("at least 64"));
  CHECK_THAT(run_program({"optical_flow", "-o", image}).err, has_text("must end in .png"));
}

TEST_CASE("multigrid solves on the image's own sides, whatever they are")
{
  auto const sides = GENERATE(Sides{1, 1}, Sides{2, 2}, Sides{8, 13}, Sides{127, 127},
                              Sides{128, 256}, Sides{211, 97}, Sides{1, 1000}, Sides{2003, 10});
  Workspace const here;
  auto const run = here.run("multigrid", size_option(sides));
  CAPTURE(sides, run.out, run.err);
  REQUIRE(run.status == 0);
  auto const picture = clvsip::read_image(here.picture);
  CHECK(Sides{picture.size(0), picture.size(1)} == sides);
}

TEST_CASE("mass_transport morphs one photograph into another")
{
  check_example("mass_transport", {"camera.pgm", "gravel.pgm"}, 5UL * 131, size_option({101, 131}));
}

TEST_CASE("mass_transport finds the map between Gaussians in three dimensions")
{
  check_example("mass_transport", {}, 5UL * 31, size_option({23, 17, 31}));
}

TEST_CASE("mass_transport takes sides of any length")
{
  auto const sides = GENERATE(Sides{1, 1}, Sides{2, 3}, Sides{17, 19}, Sides{97, 61},
                              Sides{1, 5003}, Sides{601, 16}, Sides{40, 3, 50});
  auto const run = Workspace().run("mass_transport", size_option(sides));
  CAPTURE(sides, run.out, run.err);
  REQUIRE(run.status == 0);
  CHECK(figure_after(run.out, "exact map:") < 0.5);
}

TEST_CASE("mass_transport's map needs no allowance on a grid that resolves the densities")
{
  auto const run = Workspace().run("mass_transport", size_option({150, 131}));
  CAPTURE(run.out);
  CHECK(figure_after(run.out, "over all cells:") < 1e-3);
  CHECK(figure_after(run.out, "worst box:") < 1e-3);
}

TEST_CASE("mass_transport moves a block across vacuum in a straight line, at any scale")
{
  auto const block = [](vsip::index_type top, vsip::index_type left, double density) {
    vsip::Matrix<double> values(37, 53, 0.0);
    values(vsip::Domain<2>({top, 1, 7}, {left, 1, 7})) = density;
    return values;
  };
  Workspace const here;
  auto const run = here.run("mass_transport", {here.save("from.npy", block(2, 44, 1e300)),
                                               here.save("to.npy", block(26, 4, 1e-300))});
  CAPTURE(run.out, run.err);
  REQUIRE(run.status == 0);
  auto const strip = clvsip::read_image(here.picture, 1.0);
  for (vsip::index_type frame = 0; frame != 5; ++frame)
  {
    CAPTURE(frame);
    auto const picture = strip(vsip::Domain<2>(37, {53 * frame, 1, 53}));
    auto const expected = picture(vsip::Domain<2>({2 + 6 * frame, 1, 7}, {44 - 10 * frame, 1, 7}));
    CHECK(vsip::sumval(expected) > 0.95F * vsip::sumval(picture));
  }
}

TEST_CASE("mass_transport tears a volume into unequal parts")
{
  vsip::Tensor<float> whole(19, 24, 29, 0.F), parts(19, 24, 29, 0.F);
  whole(vsip::Domain<3>({6, 1, 8}, {8, 1, 8}, {10, 1, 8})) = 1.F;
  parts(vsip::Domain<3>(5, 4, 6)) = 1.F;
  parts(vsip::Domain<3>({15, 1, 3}, {2, 1, 5}, {22, 1, 7})) = 0.3F;
  parts(vsip::Domain<3>({9, 1, 4}, {20, 1, 4}, {12, 1, 4})) = 2.F;
  Workspace const here;
  auto const run =
      here.run("mass_transport", {here.save("whole.npy", whole), here.save("parts.npy", parts)});
  CAPTURE(run.out, run.err);
  CHECK(run.status == 0);
}

TEST_CASE("mass_transport says so if no map can conserve the mass")
{
  // Each cell of the line would have to spread over a whole diagonal.
  vsip::Matrix<float> line(64, 64, 0.F);
  line.diag() = 1.F;
  Workspace const here;
  auto const run =
      here.run("mass_transport", {here.save("line.npy", line),
                                  here.save("flat.npy", vsip::Matrix<float>(64, 64, 1.F))});
  CAPTURE(run.out, run.err);
  CHECK(run.status == 1);
  CHECK(figure_after(run.out, "over all cells:") < 1e-3);
  CHECK(figure_after(run.out, "worst box:") > 0.1);
}

TEST_CASE("mass_transport names the file and the cause of a bad density")
{
  Workspace const here;
  auto const good = here.save("good.npy", vsip::Matrix<float>(4, 5, 1.F));
  auto const check_refused = [&](std::vector<std::string> const& arguments,
                                 std::string const& text) {
    auto const run = here.run("mass_transport", arguments);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, has_text(text));
  };
  auto const spoilt = [&](float value) {
    vsip::Matrix<float> density(4, 5, 1.F);
    density.put(2, 3, value);
    return here.save("bad.npy", density);
  };
  check_refused({good, spoilt(-1e-9F)}, "bad.npy: the density at (2, 3) is negative");
  check_refused({spoilt(NAN), good}, "bad.npy: the density at (2, 3) is not finite");
  check_refused({good, spoilt(INFINITY)}, "bad.npy: the density at (2, 3) is not finite");
  check_refused({here.save("void.npy", vsip::Matrix<float>(4, 5, 0.F)), good},
                "void.npy: the density is zero everywhere");
  check_refused({good, here.save("turned.npy", vsip::Matrix<float>(5, 4, 1.F))},
                "good.npy is 4 x 5, but " + (here.scratch.path() / "turned.npy is 5 x 4").string());
  check_refused({here.save("deep.npy", vsip::Tensor<float>(2, 4, 5, 1.F)), good},
                "deep.npy is 2 x 4 x 5");
  check_refused({good, here.save("line.npy", vsip::Vector<float>(20, 1.F))},
                "line.npy: a density is a real array of 2 or 3 dimensions");
  check_refused({good, good, "--size", "8", "8"}, "--size resizes only pictures");
  check_refused({good}, "name two densities or none");
}
