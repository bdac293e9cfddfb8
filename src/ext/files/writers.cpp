// The public classes that write piece by piece.

#include "ext/files/draft.hpp"
#include "ext/files/sigmf_metadata.hpp"
#include "ext/files/view_lines.hpp"

#include <clvsip/files.hpp>

namespace clvsip
{

namespace fs = std::filesystem;
using namespace vsip;

class Output_file::Writer : public ext::Draft
{
  using Draft::Draft;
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
    metadata_.write(ext::sigmf_json(metadata, format_));
    chunk_.resize(std::max<std::size_t>(1 << 17, channels_ * format_.bytes()));
  }

  void write(ext::Host_array const& frame)
  {
    ext::require_channels(call, name_, channels_, frame);
    if (frame.complex && !format_.complex)
      ext::reject_view(call, "{} holds {}, so the view must be real", name_, format_.name());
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
      ext::reject_view("clvsip::Sigmf_writer::commit",
                       "a capture of {} starts at sample {}, but only {} "
                       "have been written",
                       name_, last_start_, length_);
    ext::Draft::commit_pair(data_, metadata_);
  }

private:
  static constexpr char const* call = "clvsip::Sigmf_writer::write";

  static fs::path metadata_path(fs::path const& path)
  {
    if (!path.has_filename() || path == "-" || path.extension() == ".sigmf")
      ext::reject_view("clvsip::Sigmf_writer",
                       "it writes a pair of files, so \"{}\" must be their stem, "
                       "not a folder, a pipe or an archive",
                       path.string());
    return ext::sigmf_metadata_of(path).value_or(fs::path(path) += ".sigmf-meta");
  }

  static ext::Sample_format format_of(Metadata const& metadata)
  {
    auto const format = ext::find_sample_format(metadata.datatype);
    if (!format || !format->is_sigmf())
      ext::reject_view("clvsip::Sigmf_writer", "the datatype is \"{}\", but must be {}",
                       metadata.datatype, ext::sigmf_datatypes);
    return *format;
  }

  void write_pulse(ext::Host_array const& frame, index_type pulse)
  {
    auto const step = channels_ * format_.bytes();
    for (index_type done = 0; done != frame.size[2];)
    {
      auto const count = std::min(frame.size[2] - done, chunk_.size() / step);
      for (index_type channel = 0; channel != channels_; ++channel)
        ext::convert_or_reject(
            call, name_, ext::line_at(frame, channel, pulse, done),
            {format_, &chunk_[channel * format_.bytes()], static_cast<std::ptrdiff_t>(step)},
            count);
      data_.write({reinterpret_cast<char const*>(chunk_.data()), count * step});
      done += count;
      length_ += count;
    }
  }

  std::string name_;
  ext::Sample_format format_;
  std::size_t channels_;
  std::uint64_t last_start_;
  std::uint64_t length_ = 0;
  ext::Draft data_;
  ext::Draft metadata_;
  std::vector<std::byte> chunk_;
};

Sigmf_writer::Sigmf_writer(fs::path const& path, Metadata const& metadata)
  : writer_(std::make_unique<Writer>(path, metadata))
{}
Sigmf_writer::Sigmf_writer(Sigmf_writer&&) noexcept = default;
Sigmf_writer& Sigmf_writer::operator=(Sigmf_writer&&) noexcept = default;
Sigmf_writer::~Sigmf_writer() = default;

void Sigmf_writer::write_array(impl::Host_array const& view)
{
  writer_->write(ext::as_frame(view));
}
void Sigmf_writer::commit() { writer_->commit(); }

} // namespace clvsip
