#include "files/mmwave.hpp"
#include "files/samples.hpp"

#include <clvsip/mmwave.hpp>

using namespace test;

namespace
{

clvsip::Mmwave_config config_in(std::string const& text, clvsip::Warning_handler const& warn = {})
{
  Source const source(text, false);
  return clvsip::read_mmwave_config(source.path(), warn);
}

clvsip::Mmwave_config config_with(std::string const& from, std::string const& to)
{
  return config_in(edited(mmwave_text, from, to));
}

Values numbers_of(clvsip::Mmwave_config const& c)
{
  return {1.0 * c.receivers, 1.0 * c.transmitters,   1.0 * c.pulses,
          1.0 * c.samples,   c.sample_rate,          c.slope,
          c.carrier,         1e6 * c.pulse_interval, 1e3 * c.frame_interval};
}

Values const mmwave_numbers{4, 3, 32, 64, 2e6, 50e12, 78.1e9, 210, 50};

} // namespace

TEST_CASE("an mmWave configuration gives its frame, its timing and its array")
{
  auto const config = config_in(mmwave_text);
  check_each(numbers_of(config), mmwave_numbers, 1e-12);
  using Place = std::array<double, 3>;
  REQUIRE(config.antennas.size() == 12);
  CHECK(config.antennas[1] == Place{-0.5, 0, 0});
  CHECK(config.antennas[4] == Place{-2, 0, 0});
  CHECK(config.antennas[11] == Place{-2.5, 0, 0.5});

  auto const two = config_in(
      edited(edited(edited(mmwave_text, "15 7", "6 3"), "0 0 4", "0 0 2"), "0 2 32", "0 1 32"));
  CHECK(two.antennas == std::vector<Place>{{-0.5, 0, 0}, {-1, 0, 0}, {-2.5, 0, 0}, {-3, 0, 0}});
  CHECK(config_with("xWR18xx", "xWR68xx_AOP").antennas.empty());

  auto const repeating = config_with("frameCfg 0 2", "chirpCfg 1 5 0 0 0 0 0 1\nframeCfg 0 5");
  CHECK(std::pair(repeating.transmitters, repeating.pulses) == std::pair(1UL, 6 * 32UL));
}

TEST_CASE("it says how a DCA1000 stores the samples")
{
  auto const form_of = [](clvsip::Mmwave_config const& config) {
    return std::tuple(config.capture.format, config.capture.q_first,
                      config.capture.adc_bits.value());
  };
  CHECK(form_of(config_in(mmwave_text)) == std::tuple("dca1000", true, 16U));
  CHECK(form_of(config_with("2 1\nadcbufCfg -1 0 1 1 1", "0 1\nadcbufCfg 0 0 0 1")) ==
        std::tuple("dca1000-4lane", false, 12U));
  CHECK(form_of(config_with("2 1\nadcbufCfg -1 0", "1 0\nadcbufCfg -1 1")) ==
        std::tuple("dca1000-real", false, 14U));

  std::string warning;
  config_in(mmwave_text + "lvdsStreamCfg -1 1 1 0", [&](auto const& text) { warning = text; });
  CHECK_THAT(warning, has_text("a header before each chirp"));

  // The form counts only for a file that has none of its own.
  clvsip::Recording_options const options{.if_bare = {{"ci8", true}}};
  check_each(contents_of("\1\2", true, options).values, {{2, 1}});
  check_each(contents_of(npy_file("<c8", "(1,)", cf32_bytes({{1, 2}})), true, options).values,
             {{1, 2}});
}

TEST_CASE("it reads alike however it was saved")
{
  std::string wide = "\xFF\xFE";
  for (char const letter : edited(mmwave_text, "\n", "\r\n"))
    wide += {letter, '\0'};
  for (auto const& text :
       {wide, "\xEF\xBB\xBF" + mmwave_text.substr(mmwave_text.find("channelCfg")),
        edited(mmwave_text, "\n", "\r"), edited(mmwave_text, " ", " \t"),
        edited(mmwave_text, " ", "\xC2\xA0"), edited(mmwave_text, "\n", " % µs\n\n  "),
        edited(mmwave_text, "32 0 50", "32 0 64 50"), "bpmCfg -1 1 0 1\n" + mmwave_text})
    check_each(numbers_of(config_in(text)), mmwave_numbers, 1e-12);
}

TEST_CASE("a malformed configuration is refused with its line and its cause")
{
  std::vector<std::array<std::string, 3>> const cases{
      {"frameCfg", "%", "it has no frameCfg command"},
      {"adcCfg", "%", "it has no adcCfg command"},
      {"profileCfg 0", "profileCfg 1", "line 9: chirpCfg: no profileCfg defines its profile 0"},
      {" 0 0 30", "", "line 8: profileCfg: it has 11 values, but needs 14"},
      {"0 77 30", "0 77,5 30", "startFreq (GHz) is \"77,5\""},
      {"0 77 30", "0 77e9 30", "from 20 to 300"},
      {"0 0 50 1", "0 0 -50 1", "freqSlopeConst (MHz/us) is \"-50\""},
      {"64 2000", "64.5 2000", "must be a whole number"},
      {"64 2000", "640 2000", "its samples take 320 us, but its ramp only 40"},
      {"frameCfg 0 2", "frameCfg 0 3", "no chirpCfg defines its chirp 3"},
      {"0 2 32", "0 2 0", "numLoops is \"0\""},
      {"15 7", "15 5", "txEnableMask is 2, but channelCfg enables only 5"},
      {"1 1 0 0 0 0 0 4", "1 1 0 0 0 9 0 4", "with no variation"},
      {"Mode 1", "Mode 3", "only mode 1"},
      {"-1 0 1 1 1", "-1 1 1 1 1", "its samples are real"},
      {"sensorStart", "bpmCfg -1 1 0 1", "must take turns"},
      {"sensorStart", "chirpTimingCfg 6 63 0 75 60", "low-power SDK"},
      {"sensorStart", std::string(1 << 20, ' '), "over 1 MiB"}};
  for (auto const& [from, to, cause] : cases)
    CHECK_THROWS_WITH(config_with(from, to), has_text(cause));
}
