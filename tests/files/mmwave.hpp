// A configuration of TI's mmWave SDK, for the tests.
#pragma once

#include "support/catch.hpp"

#include <string>

namespace test
{

/// Three transmitters take turns, with the raised one last.
inline std::string const mmwave_text = R"(% Platform:xWR18xx
sensorStop
flushCfg
dfeDataOutputMode 1
channelCfg 15 7 0
adcCfg 2 1
adcbufCfg -1 0 1 1 1
profileCfg 0 77 30 6 40 0 0 50 1 64 2000 0 0 30
chirpCfg 0 0 0 0 0 0 0 1
chirpCfg 1 1 0 0 0 0 0 4
chirpCfg 2 2 0 0 0 0 0 2
frameCfg 0 2 32 0 50 1 0
guiMonitor -1 1 1 0 0 0 1
sensorStart
)";

inline std::string edited(std::string text, std::string const& from, std::string const& to)
{
  REQUIRE(text.find(from) != std::string::npos);
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

} // namespace test
