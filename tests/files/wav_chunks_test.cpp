#include "files/wav.hpp"

#include <fstream>

using namespace test;
using namespace std::string_literals;

namespace
{

/// Up to the first sample.
std::string header_claiming(std::uint64_t size, Fmt const& format = {})
{
  return wav_file(format.chunk() + "data" + little_endian(size, 4));
}

std::string long_header_claiming(char const* form, std::uint64_t size)
{
  auto const sizes = little_endian(0, 8) + little_endian(size, 8) + std::string(12, 0);
  return form + "\xFF\xFF\xFF\xFFWAVE"s + chunk("ds64", sizes) +
         header_claiming(0xFFFF'FFFF).substr(12);
}

Values count_to(std::size_t end)
{
  return tabulate(end, [](std::size_t i) { return i; });
}

std::string info_list() { return chunk("LIST", "INFO" + chunk("ISFT", "a recorder")); }

/// As KiwiSDR's recorder writes them.
std::string timed_chunks(std::size_t count)
{
  auto chunks = Fmt().chunk();
  for (std::size_t i = 0; i != count; ++i)
    chunks += chunk("kiwi", little_endian(i, 8) + "ns") + chunk("data", counting(2, 2 * i));
  return wav_file(chunks);
}

} // namespace

TEST_CASE("all data chunks are read")
{
  bool const piped = GENERATE(false, true);
  check_contents(contents_of(timed_chunks(5000), piped), count_to(10'000));

  // Wherever it is cut, the user is told.
  auto const three = timed_chunks(3);
  for (std::size_t lost = 1; lost != 61; ++lost)
  {
    CAPTURE(lost);
    auto const found = contents_of(three.substr(0, three.size() - lost), piped);
    check_each(found.values, count_to(lost <= 2 ? 5 : lost <= 30 ? 4 : lost <= 32 ? 3 : 2));
    CHECK((found.truncated || !found.warnings.empty()));
  }
  check_contents(contents_of(three + counting(20), piped), count_to(6), "from byte 126 on");
}

TEST_CASE("samples can be skipped across very many data chunks")
{
  Source const source(timed_chunks(200'000), GENERATE(false, true));
  clvsip::Recording recording(source.path());
  CHECK(recording.skip(399'999) == 399'999);
  check_each(read_rest(recording), {static_cast<std::int16_t>(399'999)});
}

TEST_CASE("samples with no size run to the end, or to a tag")
{
  bool const piped = GENERATE(false, true);
  for (auto const& header : {header_claiming(0), header_claiming(0xFFFF'FFFF),
                             header_claiming(0x7FFF'F000), header_claiming(0x8000'0000),
                             long_header_claiming("RF64", 0), long_header_claiming("BW64", ~0ULL)})
  {
    for (auto const& tag : {""s, info_list(), chunk("id3 ", "ID3\4")})
      check_contents(contents_of((header + counting(7)).append(tag), piped), count_to(7));
    check_contents(contents_of(header + "\0\0\0\0"s, piped), {0, 0});
    check_contents(contents_of(header + info_list(), piped), {});
    check_contents(contents_of(header + counting(1) + "LIST", piped), {0, 0x494C, 0x5453});
  }
  check_contents(contents_of(header_claiming(0, {.bits = 24}) + "\1\0\0\0"s + info_list(), piped),
                 {1});
}

TEST_CASE("samples past a stale size are read, and a size past the end is a truncation")
{
  bool const piped = GENERATE(false, true);
  for (auto const& header :
       {header_claiming(4), header_claiming(5), long_header_claiming("RF64", 4)})
    for (auto const& tag : {""s, info_list()})
      check_contents(contents_of((header + counting(20)).append(tag), piped), count_to(20),
                     "claims fewer");

  // These samples spell a chunk's header, but its size leads nowhere.
  auto const lookalike =
      contents_of(header_claiming(2) + counting(1) + "abcd\2\0\0\0"s + counting(9), piped);
  CHECK(lookalike.values.size() == 14);

  for (auto const& header : {header_claiming(100), long_header_claiming("RF64", 1ULL << 33)})
  {
    auto const found = contents_of(header + counting(3), piped);
    check_each(found.values, count_to(3));
    CHECK(found.truncated);
  }
}

TEST_CASE("a size that has wrapped past 4 GiB is restored")
{
  Scratch_directory const scratch;
  auto const path = scratch.path() / "long.wav";
  std::uint64_t const bytes = (1ULL << 32) + GENERATE(0, 20);
  write_file(path, header_claiming(bytes));
  std::filesystem::resize_file(path, 44 + bytes - 4);
  std::ofstream(path, std::ios::app) << counting(2, 7) << info_list();

  clvsip::Recording recording(path);
  REQUIRE(recording.length() == bytes / 2);
  recording.skip(bytes / 2 - 2);
  check_each(read_rest(recording), {7, 8});
  CHECK(recording.warnings().empty());
}

TEST_CASE("chunks, tags and padding after the samples are passed over")
{
  bool const piped = GENERATE(false, true);
  auto const file = wav_file({}, counting(2));
  auto const id3 = "ID3\4\0\0\0\0\1\2"s + std::string(130, 1);
  for (auto const& after : {"TAG" + std::string(125, 'x'), id3, id3 + info_list(),
                            chunk("odd?", "x") + info_list(), "\r\n"s})
    check_contents(contents_of(file + after, piped), {0, 1});
  check_contents(
      contents_of(wav_file(file.substr(12) + chunk("huge", std::string(700'000, 1))), piped),
      {0, 1});
  std::string const zeros(500, 0);
  check_contents(contents_of(wav_file(file.substr(12) + zeros), piped), {0, 1});
  check_contents(contents_of(file + zeros, piped), {0, 1}, "padding or silence");
  check_contents(contents_of(file + "abc", piped), {0, 1}, "from byte 48 on");
  check_contents(contents_of(file + info_list().substr(0, 20), piped), {0, 1}, "ends before");
}

TEST_CASE("an odd chunk may lack its pad byte, or have any")
{
  bool const piped = GENERATE(false, true);
  for (auto const& pad : {""s, "\0"s, "x"s})
  {
    auto const odd = [&](std::string const& name, std::string const& data) {
      return (name + little_endian(data.size(), 4)).append(data + pad);
    };
    auto const chunks = odd("note", "odd") + Fmt{.bits = 8}.chunk() + odd("data", "\1\2\3") +
                        odd("LIST", "odd") + odd("data", "\4");
    check_contents(contents_of(wav_file(chunks), piped), {1, 2, 3, 4});
  }
}

TEST_CASE("the fmt chunk may come late, and after any number of others")
{
  bool const piped = GENERATE(false, true);
  check_contents(contents_of(wav_file(chunk("data", counting(3)) + Fmt().chunk()), piped),
                 count_to(3));
  std::string many;
  for (int i = 0; i != 2000; ++i)
    many += chunk("note", "text");
  check_contents(contents_of(wav_file(many + Fmt().chunk() + chunk("data", counting(3))), piped),
                 count_to(3));
}

TEST_CASE("files in a row are one stream while their format stays the same")
{
  bool const piped = GENERATE(false, true);
  for (auto const& first : {wav_file({}, counting(2)), header_claiming(0xFFFF'FFFF) + counting(2)})
  {
    check_contents(contents_of(first + wav_file({}, counting(3, 2)), piped), count_to(5),
                   "in a row");
    check_contents(contents_of(first + wav_file({.tracks = 2}, counting(4)), piped), count_to(2),
                   "another format");
  }
}

TEST_CASE("a header deep among samples with no size is left out, or reported")
{
  bool const piped = GENERATE(false, true);
  auto const part = header_claiming(0xFFFF'FFFF) + std::string(20 << 20, 1);
  Source const source(part + part, piped);
  clvsip::Recording recording(source.path());
  for (vsip::Vector<short> block(1 << 20); recording.read(block) != 0;)
    ;
  CHECK(recording.length() == (20 << 20) + (piped ? 0 : 22));
  CHECK_THAT(recording.warnings().at(0), has_text(piped ? "in a row" : "lies among its samples"));
}
