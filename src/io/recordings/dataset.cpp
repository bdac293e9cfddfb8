// Decides what kind of recording a path names.

#include "io/recordings/dataset.hpp"

#include <algorithm>
#include <array>

namespace clvsip::io
{
namespace
{

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct Signature
{
  std::size_t position;
  std::string_view bytes;
  char const* name;
  /// Null for a file that cannot be read as it is.
  Dataset (*open)(Shared_input const&, Recording_options const&) = nullptr;
  char const* cure = "unpack it first, to a file or into a pipe";
};

constexpr char const* to_wav = "convert it to WAV";

constexpr std::array signatures{
    Signature{0, "\x93NUMPY", "NumPy", open_npy},
    Signature{8, "WAVE", "WAV", open_wav},
    Signature{257, "ustar", "tar", open_sigmf_archive},
    Signature{0, "\x1F\x8B\x08", "gzip"},
    Signature{0,
              "\xFD"
              "7zXZ\0"sv,
              "xz"},
    Signature{0, "\x28\xB5\x2F\xFD", "zstd"},
    Signature{4, "1AY&SY", "bzip2"},
    Signature{0, "PK\3\4", "zip (or .npz)"},
    Signature{0, "riff\x2E\x91\xCF\x11", "Wave64", nullptr, to_wav},
    Signature{8, "AIFF", "AIFF", nullptr, to_wav},
    Signature{8, "AIFC", "AIFF", nullptr, to_wav},
    Signature{0, "fLaC", "FLAC", nullptr, to_wav},
    Signature{0, ".snd", "Sun audio", nullptr, to_wav},
    Signature{0, "MATLAB ", "MATLAB", nullptr, "save its samples as .npy"},
    Signature{0, "\x89HDF", "HDF5", nullptr, "save its samples as .npy"}};

constexpr std::array compressed_extensions{".gz"sv,  ".tgz"sv, ".xz"sv, ".zst"sv,
                                           ".bz2"sv, ".zip"sv, ".npz"sv};

Signature const* signature_of(Input& input)
{
  for (auto const& signature : signatures)
    if (input.text(signature.position, signature.bytes.size()) == signature.bytes)
      return &signature;
  return nullptr;
}

bool exists(fs::path const& path)
{
  std::error_code reported_on_opening;
  return fs::exists(path, reported_on_opening);
}

std::optional<fs::path> find_metadata(fs::path const& path)
{
  if (auto own = sigmf_metadata_of(path))
    return own;
  auto appended = fs::path(path) += ".sigmf-meta";
  bool const names_nothing =
      !path.has_extension() && !io::exists(path) && !io::exists(path.string() + ".sigmf");
  if (io::exists(appended) || names_nothing)
    return appended;
  auto const beside = fs::path(path).replace_extension(".sigmf-meta");
  return sigmf_describes(beside, path.filename()) ? std::optional(beside) : std::nullopt;
}

/// Only complex types: an extension such as .f32 does not say whether the numbers pair up.
std::optional<std::string> format_by_extension(fs::path const& path)
{
  auto const name = path.extension().string().erase(0, 1);
  auto const format = find_headerless_format(name);
  return format && format->complex ? std::optional(name) : std::nullopt;
}

/// If it goes by `if_bare`, it adds that to the other options.
Dataset open_any(fs::path path, Recording_options& options)
{
  if (path.extension() == ".sigmf-collection")
    reject_file(path, "it is a SigMF collection; name one of its recordings");
  auto const metadata = path == "-" ? std::nullopt : find_metadata(path);
  if (metadata && !options.format)
    return open_sigmf(*metadata, path, options);
  if (metadata && io::exists(*metadata) && (path == *metadata || !io::exists(path)))
    reject_file(path, "it is SigMF, which gives its own format; leave the format out");
  if (auto const archive = path.string() + ".sigmf";
      path != "-" && !io::exists(path) && io::exists(archive))
    path = archive;

  auto const input = std::make_shared<Input>(path, options.on_warning);
  auto const* const signature = signature_of(*input);
  if (signature && signature->open && options.format)
    reject_file(input->name(), "it is a {} file, which gives its own format; leave the format out",
                signature->name);
  if (signature && signature->open)
    return signature->open(input, options);
  // Samples may well begin with such a signature, so a format that is given outweighs it.
  if (signature && (!(options.format || options.if_bare) ||
                    std::ranges::count(compressed_extensions, path.extension().string()) != 0))
    reject_file(input->name(), "its format is {}; {}", signature->name, signature->cure);
  if (signature)
    input->warn("all its bytes are read as samples, but if its format is {}, as it seems, {}",
                signature->name, signature->cure);
  if (auto const format = options.format ? options.format : format_by_extension(path))
    return open_headerless(input, *format, options);
  if (auto const& bare = options.if_bare)
  {
    options.q_first |= bare->q_first;
    options.adc_bits = options.adc_bits ? options.adc_bits : bare->adc_bits;
    return open_headerless(input, bare->format, options);
  }
  if (input->text(0, 1) == "{")
    reject_file(input->name(), "it looks like JSON; SigMF must be named by its files, or come as "
                               "an archive, and bare samples need a format (--format)");
  if (input->text(0, 1).empty())
    reject_file(input->name(), "it is empty");
  reject_file(input->name(),
              "it is not a recording in SigMF, NumPy or WAV format, or its header is "
              "cut short; for bare samples give a format, as in --format ci16_le");
}

void check_adc_bits(fs::path const& name, Dataset const& dataset, std::size_t bits)
{
  if ((dataset.format.kind != 'u' && dataset.format.kind != 'i') || dataset.kind.starts_with("WAV"))
    reject_file(name, "the ADC's bits (--adc-bits) are for DCA1000 files, and for integer samples "
                      "in formats other than WAV");
  if (bits == 0 || bits > 8 * dataset.format.width)
    reject_file(name, "the ADC's bits (--adc-bits) are {}, but must be from 1 to {}", bits,
                8 * dataset.format.width);
}

} // namespace

Dataset open_dataset(fs::path const& path, Recording_options options)
{
  if (options.channels && (options.channels == 0 || options.channels > max_channels))
    reject_file(path, "the number of channels is given as {}, but must be from 1 to {}",
                *options.channels, max_channels);
  auto dataset = open_any(path, options);
  auto const& name = dataset.inputs.front()->name();
  if (options.channels && options.channels != dataset.metadata.channels)
    reject_file(name, "it has {} channels, not {}", dataset.metadata.channels, *options.channels);
  if (options.member && !dataset.kind.starts_with("SigMF archive"))
    reject_file(name, "it is not an archive, so it has no member \"{}\"", *options.member);
  if (options.q_first && !dataset.format.complex)
    reject_file(name, "its samples are real, so Q cannot come first (--q-first)");
  if (options.adc_bits && !dataset.kind.starts_with("DCA1000"))
    check_adc_bits(name, dataset, *options.adc_bits);
  if (options.adc_bits)
    dataset.bits = options.adc_bits;
  dataset.q_first = options.q_first;
  dataset.metadata.datatype = dataset.format.name();
  return dataset;
}

} // namespace clvsip::io
