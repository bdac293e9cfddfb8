// The public classes that write piece by piece.

#include "io/atomic_file.hpp"
#include "io/recordings/sigmf_metadata.hpp"
#include "io/view_lines.hpp"

#include <clvsip/files.hpp>

namespace clvsip
{

namespace fs = std::filesystem;
using namespace vsip;

class Output_file::Writer : public io::Atomic_file
{
  using Atomic_file::Atomic_file;
};

Output_file::Output_file(fs::path const& path) : writer_(std::make_unique<Writer>(path)) {}
Output_file::Output_file(Output_file&&) noexcept = default;
Output_file& Output_file::operator=(Output_file&&) noexcept = default;
Output_file::~Output_file() = default;

void Output_file::write(std::string_view bytes) { writer_->write(bytes); }
void Output_file::commit() { writer_->commit(); }

class Sigmf_writer::Writer
{
public:
  Writer(fs::path const& path, Metadata const& metadata)
    : name_(metadata_path(path)), format_(format_of(metadata)), channels_(metadata.channels),
      last_start_(metadata.captures.empty() ? 0 : metadata.captures.back().start),
      data_(fs::path(name_).replace_extension(".sigmf-data")), metadata_(name_)
  {
    metadata_.write(io::sigmf_json(metadata, format_));
    chunk_.resize(std::max<std::size_t>(1 << 17, channels_ * format_.bytes()));
  }

  void write(io::Host_array const& frame)
  {
    io::require_channels(call, name_, channels_, frame);
    if (frame.complex && !format_.complex)
      io::reject_view(call, "{} holds {}, so the view must be real", name_, format_.name());
    try
    {
      for (index_type pulse = 0; pulse != frame.size[1]; ++pulse)
        write_pulse(frame, pulse);
    }
    catch (...)
    {
      data_.abandon();
      throw;
    }
  }

  void commit()
  {
    if (last_start_ > length_)
      io::reject_view("clvsip::Sigmf_writer::commit",
                      "a capture of {} starts at sample {}, but only {} "
                      "have been written",
                      name_, last_start_, length_);
    io::Atomic_file::commit_pair(data_, metadata_);
  }

private:
  static constexpr char const* call = "clvsip::Sigmf_writer::write";

  static fs::path metadata_path(fs::path const& path)
  {
    if (!path.has_filename() || path == "-" || path.extension() == ".sigmf")
      io::reject_view("clvsip::Sigmf_writer",
                      "it writes a pair of files, so \"{}\" must be their stem, "
                      "not a folder, a pipe or an archive",
                      path.string());
    return io::sigmf_metadata_of(path).value_or(fs::path(path) += ".sigmf-meta");
  }

  static io::Sample_format format_of(Metadata const& metadata)
  {
    auto const format = io::find_sample_format(metadata.datatype);
    if (!format || !format->is_sigmf())
      io::reject_view("clvsip::Sigmf_writer", "the datatype is \"{}\", but must be {}",
                      metadata.datatype, io::sigmf_datatypes);
    return *format;
  }

  void write_pulse(io::Host_array const& frame, index_type pulse)
  {
    auto const step = channels_ * format_.bytes();
    for (index_type done = 0; done != frame.size[2];)
    {
      auto const count = std::min(frame.size[2] - done, chunk_.size() / step);
      for (index_type channel = 0; channel != channels_; ++channel)
        io::convert_or_reject(
            call, name_, io::line_at(frame, channel, pulse, done),
            {format_, &chunk_[channel * format_.bytes()], static_cast<std::ptrdiff_t>(step)},
            count);
      data_.write({reinterpret_cast<char const*>(chunk_.data()), count * step});
      done += count;
      length_ += count;
    }
  }

  std::string name_;
  io::Sample_format format_;
  std::size_t channels_;
  std::uint64_t last_start_;
  std::uint64_t length_ = 0;
  io::Atomic_file data_;
  io::Atomic_file metadata_;
  std::vector<std::byte> chunk_;
};

Sigmf_writer::Sigmf_writer(fs::path const& path, Metadata const& metadata)
  : writer_(std::make_unique<Writer>(path, metadata))
{}
Sigmf_writer::Sigmf_writer(Sigmf_writer&&) noexcept = default;
Sigmf_writer& Sigmf_writer::operator=(Sigmf_writer&&) noexcept = default;
Sigmf_writer::~Sigmf_writer() = default;

void Sigmf_writer::write_array(impl::Host_array const& view) { writer_->write(io::as_frame(view)); }
void Sigmf_writer::commit() { writer_->commit(); }

} // namespace clvsip
