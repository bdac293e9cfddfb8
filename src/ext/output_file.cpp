// Writes a draft beside the file, and renames it over the file once all of it is on the disk.

#include "ext/file.hpp"

#include <clvsip/files.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <random>

namespace clvsip
{

namespace fs = std::filesystem;

class Output_file::Writer
{
public:
  explicit Writer(fs::path path) : path_(std::move(path))
  {
    std::error_code reported_by_fopen;
    auto const old = fs::status(path_, reported_by_fopen);
    bool const replaces = fs::is_regular_file(old);
    if (replaces || !fs::exists(old))
    {
      // A link stays a link.
      target_ = replaces ? fs::canonical(path_) : path_;
      draft_ = target_.parent_path() / fmt::format(".clvsip-{:08x}.part", std::random_device()());
    }
    stream_.reset(draft_.empty() ? std::fopen(path_.c_str(), "wbe")
                                 : std::fopen(draft_.c_str(), "wbxe"));
    if (!stream_)
      ext::reject_errno(path_, "write");
    std::error_code not_on_every_file_system;
    if (replaces)
      fs::permissions(draft_, old.permissions(), not_on_every_file_system);
  }

  Writer(Writer const&) = delete;
  Writer& operator=(Writer const&) = delete;

  ~Writer()
  {
    if (!draft_.empty())
      std::remove(draft_.c_str());
  }

  void write(std::string_view bytes)
  {
    if (std::fwrite(bytes.data(), 1, bytes.size(), open_stream()) != bytes.size() ||
        (draft_.empty() && std::fflush(stream_.get()) != 0))
      fail();
  }

  void commit()
  {
    if (std::fflush(open_stream()) != 0 || (!draft_.empty() && fsync(fileno(stream_.get())) != 0) ||
        std::fclose(stream_.release()) != 0 ||
        (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0))
      fail();
    draft_.clear();
  }

private:
  std::FILE* open_stream() const
  {
    if (!stream_)
      ext::reject_file(path_, "cannot write after commit() or after a failure");
    return stream_.get();
  }

  /// Closes the stream, so that a draft with a hole in it can never be committed.
  [[noreturn]] void fail()
  {
    auto const closed_on_the_way_out = std::move(stream_);
    ext::reject_errno(path_, "write");
  }

  fs::path path_;
  fs::path target_;
  /// Empty for a pipe or a device, and once it is committed.
  fs::path draft_;
  ext::File stream_;
};

Output_file::Output_file(fs::path const& path) : writer_(std::make_unique<Writer>(path)) {}
Output_file::Output_file(Output_file&&) noexcept = default;
Output_file& Output_file::operator=(Output_file&&) noexcept = default;
Output_file::~Output_file() = default;

void Output_file::write(std::string_view bytes) { writer_->write(bytes); }
void Output_file::commit() { writer_->commit(); }

} // namespace clvsip
