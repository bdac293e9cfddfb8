#include "loops/rig.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace test
{
namespace
{

/// The index of the first value that is wrong, or the size.
std::size_t first_wrong(std::span<float const> actual, std::span<float const> expected, bool exact)
{
  float largest = 0;
  for (auto const value : expected)
    largest = std::max(largest, std::abs(value));
  REQUIRE(std::isfinite(largest));
  auto const agree = [&](float a, float b) {
    return exact ? std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b)
                 : std::abs(a - b) <= 1e-5F * largest;
  };
  return std::ranges::mismatch(actual, expected, agree).in1 - actual.begin();
}

/// Returns the launches of the second frame.
std::uint64_t compare(length_type lines, bool exact, std::function<void(Rig&)> const& program)
{
  CAPTURE(lines);
  Rig stepped(lines, true);
  {
    clvsip::Scoped_backend const host(Backend::cpu);
    program(stepped);
    stepped.note_blocks();
  }
  Rig written(lines, false);
  program(written);
  written.note_blocks();

  REQUIRE(written.notes.size() == stepped.notes.size());
  for (std::size_t note = 0; note != written.notes.size(); ++note)
  {
    auto const frame = written.notes[note].frame;
    auto const& actual = written.notes[note].values;
    auto const& expected = stepped.notes[note].values;
    // Blocks are noted in the order of their making, and a complex value is two floats.
    CAPTURE(frame, note, expected.size());
    REQUIRE(actual.size() == expected.size());
    if (auto const at = first_wrong(actual, expected, exact); at != actual.size())
      FAIL("float " << at << " is " << actual[at] << ", which is " << actual[at] - expected[at]
                    << " from " << expected[at]);
  }
  return written.second_frame_launches;
}

} // namespace

void Rig::fill(std::span<float> values)
{
  for (auto& value : values)
    value = static_cast<float>(engine_()) * 0x1p-30F - 1;
}

void Rig::note(std::span<float const> values)
{
  notes.push_back({frame, {values.begin(), values.end()}});
}

void Rig::note(Cfloat value) { notes.push_back({frame, {value.real(), value.imag()}}); }

void Rig::note_blocks()
{
  for (auto const& read : readers_)
    read();
}

void Rig::run(std::function<void(Next)> const& loop)
{
  for (frame = 0; frame != frames - 2; ++frame)
  {
    for (auto const& fill_block : fillers_)
      fill_block();
    auto const before = clvsip::stats().kernel_launches;
    loop(next_);
    // In the other frames, it is the reading that must finish the loop.
    if (frame == 1)
    {
      clvsip::sync();
      second_frame_launches = clvsip::stats().kernel_launches - before;
    }
    note_blocks();
  }
  for (; frame != frames; ++frame)
    loop(next_);
}

void check_loop(Promise const& promise, std::function<void(Rig&)> const& program)
{
  ON_EACH_BACKEND;
  auto const launches =
      compare(is_on_device() ? promise.device_lines : promise.cpu_lines, promise.exact, program);
  if (!is_on_device() || promise.launches == any_number)
    return;
  auto const launches_for_more_lines = compare(4 * promise.device_lines, promise.exact, program);
  CHECK(launches != 0);
  CHECK(launches <= promise.launches);
  CHECK(launches_for_more_lines == launches);
}

} // namespace test
