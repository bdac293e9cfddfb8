// Output_file and Sigmf_writer.

#include "io/recordings/interleaving.hpp"
#include "io/recordings/sigmf_metadata.hpp"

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
  }

  void write(io::Host_array const& frame)
  {
    io::require_channels(call, name_, channels_, frame);
    io::write_interleaved(call, name_, frame, format_, data_);
    length_ += frame.size[1] * frame.size[2];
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

  std::string name_;
  io::Sample_format format_;
  std::size_t channels_;
  std::uint64_t last_start_;
  std::uint64_t length_ = 0;
  io::Atomic_file data_;
  io::Atomic_file metadata_;
};

Sigmf_writer::Sigmf_writer(fs::path const& path, Metadata const& metadata)
  : writer_(std::make_unique<Writer>(path, metadata))
{}
Sigmf_writer::Sigmf_writer(Sigmf_writer&&) noexcept = default;
Sigmf_writer& Sigmf_writer::operator=(Sigmf_writer&&) noexcept = default;
Sigmf_writer::~Sigmf_writer() = default;

void Sigmf_writer::impl_write(impl::Host_array const& view) { writer_->write(io::as_frame(view)); }
void Sigmf_writer::commit() { writer_->commit(); }

} // namespace clvsip
