// A libFuzzer target for each file reader; scripts/fuzz builds and runs it. A reader may refuse its
// input, but only with the exceptions that <clvsip/files.hpp> promises.

#include <clvsip/files.hpp>
#include <clvsip/mmwave.hpp>

#include <png.h>
#include <zlib.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <string>

namespace
{

namespace fs = std::filesystem;

/// In the working directory.
fs::path file_holding(char const* name, std::string const& bytes)
{
  // Some file systems flush a file that is overwritten.
  fs::remove(name);
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

/// A refusal is a right answer, and the next way of reading may still succeed.
void attempt(std::function<void()> const& read)
{
  try
  {
    read();
  }
  catch (std::runtime_error const&) // NOLINT(bugprone-empty-catch)
  {}
  catch (std::invalid_argument const&) // NOLINT(bugprone-empty-catch)
  {}
}

void read_recording(fs::path const& path, clvsip::Recording_options const& options = {})
{
  attempt([&] {
    clvsip::Recording recording(path, options);
    vsip::Matrix<vsip::cscalar_f> const block(recording.channels(), 5);
    std::uint64_t taken = recording.read(block);
    taken += recording.skip(3);
    while (auto const count = recording.read(block))
      taken += count;
    if (!recording.length_known() || recording.length() != taken)
      std::abort();
  });
}

/// The metadata, and after a zero byte the data.
void read_sigmf(std::string const& bytes)
{
  auto const end = std::min(bytes.find('\0'), bytes.size());
  file_holding("r.sigmf-data", bytes.substr(std::min(end + 1, bytes.size())));
  auto const path = file_holding("r.sigmf-meta", bytes.substr(0, end));
  read_recording(path);
  read_recording(path, {.describe_only = true});
}

/// A fuzzer cannot guess checksums, so it is also read with the right ones.
void read_archive(std::string const& bytes)
{
  read_recording(file_holding("a.sigmf", bytes));
  auto mended = bytes;
  for (std::size_t block = 0; block + 512 <= mended.size(); block += 512)
    if (mended.compare(block + 257, 5, "ustar") == 0)
    {
      mended.replace(block + 148, 8, 8, ' ');
      unsigned sum = 0;
      for (unsigned char const byte : std::string_view(mended).substr(block, 512))
        sum += byte;
      std::snprintf(&mended[block + 148], 8, "%06o", sum);
    }
  read_recording(file_holding("a.sigmf", mended));
}

void read_npy(std::string const& bytes)
{
  auto const path = file_holding("a.npy", bytes);
  read_recording(path);
  read_recording(path, {.channels = 2});
  attempt([&] { clvsip::read_npy<vsip::Vector<int>>(path); });
  attempt([&] { clvsip::read_npy<vsip::Matrix<float>>(path); });
  attempt([&] { clvsip::read_npy<vsip::Tensor<vsip::complex<double>>>(path); });
}

void read_wav(std::string const& bytes)
{
  auto const path = file_holding("a.wav", bytes);
  read_recording(path);
  read_recording(path, {.channels = 2, .centre_unsigned = true});
}

/// A byte each for the channels and the samples of a pulse, a line with the format, and the data.
void read_bare(std::string const& bytes)
{
  auto const end = bytes.find('\n', 2);
  if (end != std::string::npos)
    read_recording(file_holding("a.bin", bytes.substr(end + 1)),
                   {.format = bytes.substr(2, end - 2),
                    .channels = static_cast<unsigned char>(bytes[0]),
                    .samples_per_pulse = static_cast<unsigned char>(bytes[1])});
}

void read_mmwave(std::string const& bytes)
{
  attempt([&] { clvsip::read_mmwave_config(file_holding("a.cfg", bytes), [](auto const&) {}); });
}

void read_picture(std::string const& bytes)
{
  attempt([&] { clvsip::read_image(file_holding("picture", bytes), 1, [](auto const&) {}); });
}

/// As with an archive.
void read_png(std::string const& bytes)
{
  read_picture(bytes);
  auto mended = bytes;
  auto* const data = reinterpret_cast<unsigned char*>(mended.data());
  for (std::size_t chunk = 8; chunk + 12 <= mended.size();)
  {
    auto const length = png_get_uint_32(data + chunk);
    if (length > mended.size() - chunk - 12)
      break;
    png_save_uint_32(data + chunk + 8 + length, crc32(0, data + chunk + 4, length + 4));
    chunk += length + 12;
  }
  read_picture(mended);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(char const* data, std::size_t size) // NOLINT(*-naming)
{
  static std::map<std::string, void (*)(std::string const&)> const readers{
      {"sigmf", read_sigmf}, {"archive", read_archive}, {"npy", read_npy}, {"wav", read_wav},
      {"bare", read_bare},   {"pgm", read_picture},     {"png", read_png}, {"mmwave", read_mmwave}};
  static char const* const name = std::getenv("READER");
  readers.at(name ? name : "")({data, size});
  return 0;
}
