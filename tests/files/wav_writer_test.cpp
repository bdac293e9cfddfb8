#include "files/samples.hpp"

using namespace vsip;
using namespace test;

TEST_CASE("a WAV file has the canonical header, and its pieces in order")
{
  Scratch_directory const scratch;
  auto const path = scratch.path() / "a.wav";
  Matrix<std::int16_t> const stereo(2, 2);
  set_values(stereo, {1, 2, -1, -32768});
  clvsip::Wav_writer file(path, 48'000);
  file.write(stereo);
  file.write(stereo(whole_domain, Domain<1>(1)));
  CHECK(!std::filesystem::exists(path));
  file.commit();
  CHECK(read_file(path) ==
        "RIFF" + little_endian(48, 4) + "WAVEfmt " + little_endian(16, 4) + little_endian(1, 2) +
            little_endian(2, 2) + little_endian(48'000, 4) + little_endian(192'000, 4) +
            little_endian(4, 2) + little_endian(16, 2) + "data" + little_endian(12, 4) +
            bytes_of(std::vector<std::int16_t>{1, -1, 2, -32768, 1, -1}));
}

TEMPLATE_TEST_CASE("a WAV file reads back, also through a pipe", "", std::uint8_t, std::int32_t,
                   float, Cdouble)
{
  Scratch_directory const scratch;
  auto const path = scratch.path() / "a.wav";
  bool const piped = GENERATE(false, true);
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  // An odd number of bytes needs padding, but only where the header can say where the samples end.
  auto const samples = make_vector<TestType>(1001, Striding::reversed);
  auto const values = randomise(samples, 0, 255);
  {
    clvsip::Wav_writer file(piped ? "/dev/fd/" + std::to_string(ends[1]) : path.string(), 8000);
    file.write(samples);
    file.commit();
  }
  close(ends[1]);
  auto const contents =
      contents_of(read_file(piped ? "/dev/fd/" + std::to_string(ends[0]) : path.string()), piped);
  close(ends[0]);
  check_each(contents.values, values);
  CHECK(contents.metadata.sample_rate == 8000);
  CHECK(!contents.truncated);
  CHECK((piped || contents.warnings.empty()));
}

TEST_CASE("a WAV writer refuses what the format cannot hold, and keeps the rest")
{
  Scratch_directory const scratch;
  auto const path = scratch.path() / "a.wav";
  CHECK_THROWS_WITH(clvsip::Wav_writer(path, 44'100.5), has_text("must be a whole number"));
  clvsip::Wav_writer file(path, 8000);
  CHECK_THROWS_WITH(file.write(Vector<std::int8_t>(1, 0)), has_text("not ri8"));
  CHECK_THROWS_WITH(file.write(Matrix<float>(48'000, 2, 0.F)),
                    has_text("48000 channels (its rows)"));
  file.write(Vector<std::int16_t>(3, 7));
  CHECK_THROWS_WITH(file.write(Vector<float>(1, 0.5F)), has_text("must be of integers"));
  CHECK_THROWS_WITH(file.write(Matrix<std::int16_t>(2, 1, 0)), has_text("has 1 channels"));
  Vector<std::int16_t> const one(1, 0);
  CHECK_THROWS_WITH(file.write(one(Domain<1>(0, 0, 1UL << 31))), has_text("4 GiB"));
  file.commit();
  check_each(contents_of(read_file(path), false).values, {7, 7, 7});
}
