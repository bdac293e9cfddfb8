#include "files/reading.hpp"

#include <numeric>

using namespace test;

namespace
{

std::string octal(std::uint64_t value, std::size_t digits)
{
  std::string text(digits, '0');
  for (auto digit = text.rbegin(); digit != text.rend(); ++digit, value /= 8)
    *digit += static_cast<char>(value % 8);
  return text;
}

std::string tar_entry(std::string const& name, std::string const& data, char type = '0',
                      std::string const& prefix = "")
{
  std::string header(512, '\0');
  auto const set = [&](std::size_t at, std::string const& text) {
    header.replace(at, text.size(), text);
  };
  set(0, name);
  set(124, octal(data.size(), 11));
  set(148, std::string(8, ' ') + type);
  set(257, "ustar");
  set(345, prefix);
  set(148, octal(std::accumulate(header.begin(), header.end(), 0), 6));
  return header + data + std::string(-data.size() % 512, '\0');
}

} // namespace

TEST_CASE("an archive is read in any order of its members, under long names too")
{
  bool const piped = GENERATE(false, true);
  std::string const folder(120, 'f');
  auto const entry = [&](int style, std::string const& name, std::string const& data) {
    auto const path = folder + '/' + name;
    auto const record = std::to_string(path.size() + 10) + " path=" + path + '\n';
    return style == 0   ? tar_entry(name, data, '0', folder)
           : style == 1 ? tar_entry("@LongLink", path + '\0', 'L') + tar_entry("cut", data)
                        : tar_entry("pax", record, 'x') + tar_entry("cut", data);
  };
  for (int style = 0; style != 3; ++style)
  {
    auto const data = entry(style, "r.sigmf-data", "\1\2\3");
    auto const metadata = entry(style, "r.sigmf-meta", ri8_metadata);
    auto const rest = tar_entry("._r.sigmf-meta", "attributes") + std::string(1024, '\0');
    for (auto const& archive : {data + metadata, metadata + data})
      check_each(contents_of(archive + rest, piped).values, {1, 2, 3});
  }
}

TEST_CASE("an archive of several recordings needs a choice, and a damaged one is refused")
{
  auto const recording = [](std::string const& stem, std::string const& data) {
    return tar_entry(stem + ".sigmf-meta", ri8_metadata) + tar_entry(stem + ".sigmf-data", data);
  };
  auto const archive = recording("./x/a", "\1") + recording("x/b", "\2") + recording("y/b", "\3");
  auto const member = [&](char const* name) {
    return contents_of(archive, false, {.member = name});
  };
  check_each(member("a").values, {1});
  check_each(member("y/b.sigmf-meta").values, {3});
  CHECK_THROWS_WITH(member("b"), has_text(R"("x/b", "y/b")"));
  CHECK_THROWS_WITH(member("c"), has_text("no recording \"c\""));

  auto const renamed =
      tar_entry("a.sigmf-meta", R"({"global": {"core:datatype": "ri8", "core:dataset": "b.bin"}})");
  check_each(contents_of(renamed + tar_entry("a.sigmf-data", "\4"), false).values, {4});

  auto const one = recording("a", std::string(600, 1));
  std::vector<std::pair<std::string, std::string>> const cases{
      {archive, "holds 3 recordings"},
      {one.substr(0, 1024), "has no a.sigmf-data"},
      {one.substr(0, 1100), "cut short inside"},
      {one.substr(0, 2000), "should have 600 bytes"},
      {'b' + one.substr(1), "damaged"},
      {tar_entry("pax", "99 path=x\n", 'x') + one, "pax header"},
      {tar_entry("pax", "27 size=999999999999999999\n", 'x') + one, "cut short"},
      {one + tar_entry("a.sigmf-data", "", '2'), "is a link"},
      {tar_entry("notes", "text"), "no .sigmf-meta"}};
  for (auto const& [bytes, cause] : cases)
    CHECK_THROWS_WITH(contents_of(bytes, false), has_text(cause));
}

TEST_CASE("an archive's dataset outweighs core:metadata_only, and a second archive is a warning")
{
  bool const piped = GENERATE(false, true);
  auto const metadata = tar_entry(
      "a.sigmf-meta", R"({"global": {"core:datatype": "ri8", "core:metadata_only": true}})");
  CHECK_THROWS_WITH(contents_of(metadata, piped), has_text("core:metadata_only"));
  auto const archive = metadata + tar_entry("a.sigmf-data", "\4") + std::string(10240, '\0');
  check_contents(contents_of(archive, piped), {4});
  check_contents(contents_of(archive + archive, piped), {4}, "follows the end of the archive");
}
