#include "ext/dataset.hpp"
#include "ext/file.hpp"

#include <clvsip/files.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace clvsip
{
namespace
{

namespace fs = std::filesystem;
using namespace vsip;

/// Small enough to stay in cache between reading, decoding and sorting into channels.
constexpr std::size_t chunk_values = 4096;

ext::Dataset describe(fs::path path)
{
  auto const extension = path.extension();
  // The last is where a shell's completion stops.
  if (extension == ".sigmf-meta" || extension == ".sigmf-data" || extension == ".sigmf-")
    return ext::describe_sigmf(path.replace_extension(".sigmf-meta"));

  auto const metadata = fs::path(path) += ".sigmf-meta";
  std::error_code reported_on_opening;
  if (!fs::exists(metadata, reported_on_opening))
  {
    if (extension == ".cf32" || extension == ".fc32" || extension == ".cfile")
      return {path, *ext::find_sample_format("cf32_le")};
    if (extension == ".sigmf")
      ext::reject_file(path, "SigMF archives are not supported; unpack it with tar -xf");
    if (fs::exists(path, reported_on_opening))
      ext::reject_file(path, "it is not a recording; name a .sigmf-meta or .sigmf-data file, or "
                             "complex float32 as .cf32, .fc32 or .cfile");
  }
  return ext::describe_sigmf(metadata);
}

/// Samples that follow each other in the file, counted for one channel.
struct Run
{
  std::uint64_t first_byte;
  std::uint64_t length;
};

struct Extent
{
  std::vector<Run> runs;
  std::uint64_t length = 0;
  bool truncated = false;
};

/// Finds the samples between the headers and the trailer.
Extent extent_of(ext::Dataset const& dataset, std::uint64_t file_bytes)
{
  if (dataset.trailing_bytes > file_bytes)
    ext::reject_file(dataset.file, fmt::format("it has {} bytes, fewer than its {} trailing bytes",
                                               file_bytes, dataset.trailing_bytes));
  auto const end = file_bytes - dataset.trailing_bytes;
  auto const step = dataset.format.bytes * dataset.channels;

  Extent extent;
  std::uint64_t position = 0;
  auto const take = [&](std::uint64_t most) {
    auto const length = std::min(most, (end - position) / step);
    if (length != 0)
      extent.runs.push_back({position, length});
    extent.length += length;
    position += length * step;
  };
  for (auto const& capture : dataset.captures)
  {
    take(capture.first_sample - extent.length);
    extent.truncated =
        extent.length != capture.first_sample || capture.header_bytes > end - position;
    if (extent.truncated)
      return extent;
    position += capture.header_bytes;
  }
  take(end);
  extent.truncated = position != end;
  return extent;
}

} // namespace

class Recording::Reader
{
public:
  explicit Reader(fs::path const& path)
    : dataset_(describe(path)), file_(ext::open_input(dataset_.file)),
      extent_(extent_of(dataset_, file_.bytes)), values_(std::max(chunk_values, dataset_.channels)),
      stored_(values_.size() * dataset_.format.bytes)
  {}

  ext::Dataset const& dataset() const { return dataset_; }
  Extent const& extent() const { return extent_; }

  void require_channels(length_type channels) const
  {
    if (channels != dataset_.channels)
      throw std::invalid_argument(
          fmt::format("clvsip::Recording::read: {} has {} channels, but the view is for {}.",
                      dataset_.file.string(), dataset_.channels, channels));
  }

  /// Calls store(channel, n, value) for the next `wanted` samples, or for as many as there are.
  length_type read(length_type wanted, auto const& store)
  {
    auto const channels = dataset_.channels;
    length_type done = 0;
    while (auto const length = decode_chunk(wanted - done))
    {
      for (index_type channel = 0; channel != channels; ++channel)
        for (index_type n = 0; n != length; ++n)
          store(channel, done + n, values_[n * channels + channel]);
      done += length;
    }
    return done;
  }

private:
  length_type decode_chunk(length_type most)
  {
    if (most == 0 || run_ == extent_.runs.size())
      return 0;
    auto const& run = extent_.runs[run_];
    auto* const stream = file_.stream.get();
    if (done_in_run_ == 0 && fseeko(stream, static_cast<off_t>(run.first_byte), SEEK_SET) != 0)
      ext::reject_errno(dataset_.file, "read");

    auto const length = std::min<std::uint64_t>(
        {most, values_.size() / dataset_.channels, run.length - done_in_run_});
    auto const values = std::span(values_).first(length * dataset_.channels);
    ext::read_bytes(stream, dataset_.file, stored_.data(), values.size() * dataset_.format.bytes);
    dataset_.format.decode(stored_.data(), values);

    done_in_run_ = (done_in_run_ + length) % run.length;
    run_ += done_in_run_ == 0;
    return length;
  }

  ext::Dataset dataset_;
  ext::Input_file file_;
  Extent extent_;
  std::size_t run_ = 0;
  std::uint64_t done_in_run_ = 0;
  std::vector<cscalar_f> values_;
  std::vector<std::byte> stored_;
};

Recording::Recording(fs::path const& path) : reader_(std::make_unique<Reader>(path)) {}
Recording::Recording(Recording&&) noexcept = default;
Recording& Recording::operator=(Recording&&) noexcept = default;
Recording::~Recording() = default;

length_type Recording::channels() const { return reader_->dataset().channels; }
std::uint64_t Recording::length() const { return reader_->extent().length; }
bool Recording::truncated() const { return reader_->extent().truncated; }
std::optional<double> Recording::sample_rate() const { return reader_->dataset().sample_rate; }
std::optional<double> Recording::frequency() const { return reader_->dataset().frequency; }

length_type Recording::read(Vector<cscalar_f>& samples)
{
  reader_->require_channels(1);
  return reader_->read(samples.length(),
                       [&](index_type, index_type n, cscalar_f value) { samples(n) = value; });
}

length_type Recording::read(Tensor<cscalar_f>& frame)
{
  reader_->require_channels(frame.size(0));
  length_type done = 0;
  for (index_type pulse = 0; pulse != frame.size(1); ++pulse)
    done += reader_->read(frame.size(2), [&](index_type channel, index_type n, cscalar_f value) {
      frame(channel, pulse, n) = value;
    });
  return done;
}

} // namespace clvsip
