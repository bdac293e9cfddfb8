// Finds the metadata and the samples of a SigMF recording, in a folder or in an archive.

#include "io/recordings/sigmf_metadata.hpp"
#include "io/recordings/tar.hpp"

namespace clvsip::io
{
namespace
{

namespace fs = std::filesystem;

constexpr std::string_view meta_suffix = ".sigmf-meta";

Sigmf_fields fields_of(Input& file)
{
  if (!file.size())
    reject_file(file.name(), "it is not a regular file, as metadata must be");
  return read_sigmf_fields(file, 0, *file.size(), file.name());
}

fs::path data_path(fs::path metadata, Sigmf_fields const& fields)
{
  return fields.dataset ? metadata.replace_filename(*fields.dataset)
                        : metadata.replace_extension(".sigmf-data");
}

/// The samples are in `extent` of the last input, less the headers and the trailer.
Dataset dataset_of(std::string kind, std::vector<Shared_input> const& inputs, Extent extent,
                   Sigmf_fields fields)
{
  auto const& data = inputs.back();
  if (fields.trailing_bytes != 0)
  {
    data->make_seekable();
    auto const bytes = extent.bytes.value_or(*data->size());
    if (fields.trailing_bytes > bytes)
      reject_file(data->name(), "its data has {} bytes, fewer than its {} trailing bytes", bytes,
                  fields.trailing_bytes);
    extent.bytes = bytes - fields.trailing_bytes;
  }
  extent.gaps = std::move(fields.headers);
  auto source = interleaved_source(data, extent, fields.format, fields.metadata.channels);
  return {std::move(kind), inputs, fields.format, std::move(fields.metadata), std::move(source)};
}

Dataset without_samples(std::string const& kind, Shared_input const& input, Sigmf_fields fields,
                        Recording_options const& options)
{
  if (!options.describe_only)
    reject_file(
        input->name(),
        "it is marked core:metadata_only and has no dataset, so there are no samples to read");
  fields.headers.clear();
  fields.trailing_bytes = 0;
  return dataset_of(kind + ", metadata only", {input}, {0, 0}, std::move(fields));
}

std::string list_of(std::vector<std::string> const& stems)
{
  constexpr std::size_t most = 8;
  std::string list;
  for (std::size_t i = 0; i != std::min(stems.size(), most); ++i)
    list += fmt::format("{}\"{}\"", i == 0 ? "" : ", ", excerpt(stems[i]));
  return stems.size() > most ? list + ", ..." : list;
}

/// The stem of the one recording, or of the one that is named by its path or by the end of it.
std::string choose_recording(Input const& archive, Tar_members const& members,
                             std::optional<std::string> const& name)
{
  std::vector<std::string> stems;
  for (auto const& [path, member] : members)
    // macOS adds a ._NAME for the attributes of each file.
    if (path.ends_with(meta_suffix) && !fs::path(path).filename().string().starts_with("._"))
      stems.push_back(path.substr(0, path.size() - meta_suffix.size()));
  if (stems.empty())
    reject_file(archive.name(), "the archive holds no .sigmf-meta file, or is cut short before it");

  auto matches = stems;
  if (name)
  {
    auto wanted = fs::path(*name).lexically_normal().string();
    if (auto const metadata = sigmf_metadata_of(wanted))
      wanted = fs::path(*metadata).replace_extension();
    if (members.contains(wanted + meta_suffix.data()))
      return wanted;
    std::erase_if(matches, [&](std::string const& stem) { return !stem.ends_with('/' + wanted); });
  }
  if (matches.empty())
    reject_file(archive.name(), "it holds no recording \"{}\", but {}", *name, list_of(stems));
  if (matches.size() > 1)
    reject_file(archive.name(), "it holds {} recordings; choose a member (--member) from {}",
                matches.size(), list_of(matches));
  return matches.front();
}

Tar_member member_of(Input const& archive, Tar_members const& members, std::string const& path)
{
  auto const found = members.find(path);
  if (found == members.end())
    reject_file(archive.name(), "the archive has no {}, or is cut short before it", excerpt(path));
  if (!found->second.is_plain)
    reject_file(archive.name(), "{} is a link or a sparse file; unpack the archive with tar -xf",
                excerpt(path));
  return found->second;
}

} // namespace

std::optional<fs::path> sigmf_metadata_of(fs::path path)
{
  auto const extension = path.extension();
  // The last is where a shell's completion stops.
  if (extension == meta_suffix || extension == ".sigmf-data" || extension == ".sigmf-")
    return path.replace_extension(meta_suffix);
  return std::nullopt;
}

bool sigmf_describes(fs::path const& metadata, std::string const& dataset)
{
  if (std::error_code unreadable; !fs::is_regular_file(metadata, unreadable))
    return false;
  Input file(metadata);
  try
  {
    return fields_of(file).dataset == dataset;
  }
  catch (std::runtime_error const&)
  {
    return file.text(0, 1 << 20).find(dataset + '"') != std::string::npos;
  }
}

Dataset open_sigmf(fs::path const& metadata, fs::path const& named,
                   Recording_options const& options)
{
  auto const file = std::make_shared<Input>(metadata, options.on_warning);
  auto fields = fields_of(*file);
  auto path = data_path(metadata, fields);
  if (std::error_code reported_on_opening; !fields.dataset && named != metadata &&
                                           !fs::exists(path, reported_on_opening) &&
                                           fs::is_regular_file(named, reported_on_opening))
    path = named;
  if (std::error_code absent; fields.metadata_only && !fs::exists(path, absent))
    return without_samples("SigMF", file, std::move(fields), options);
  // A dataset that is called "-" is a file like any other.
  auto const data = std::make_shared<Input>(path == "-" ? "./-" : path, options.on_warning);
  return dataset_of("SigMF", {file, data}, {}, std::move(fields));
}

Dataset open_sigmf_archive(Shared_input const& archive, Recording_options const& options)
{
  // The samples usually come before their metadata, and a second recording may follow both.
  archive->make_seekable();
  auto const members = list_tar(*archive);
  auto const stem = choose_recording(*archive, members, options.member);
  auto const path = stem + meta_suffix.data();
  auto const metadata = member_of(*archive, members, path);
  auto fields = read_sigmf_fields(*archive, metadata.first_byte, metadata.bytes,
                                  fmt::format("{}: {}", archive->name().string(), excerpt(path)));
  auto const kind = fmt::format("SigMF archive, member {}", excerpt(stem));
  // sigmf-python 1.2 renames the samples as it packs them, but leaves core:dataset as it was.
  if (!members.contains(data_path(path, fields)) && members.contains(stem + ".sigmf-data"))
    fields.dataset.reset();
  if (fields.metadata_only && !members.contains(data_path(path, fields)))
    return without_samples(kind, archive, std::move(fields), options);
  auto const data = member_of(*archive, members, data_path(path, fields));
  return dataset_of(kind, {archive}, {data.first_byte, data.bytes}, std::move(fields));
}

} // namespace clvsip::io
