#include "measure/outputs.hpp"

#include <fmt/format.h>

namespace measure
{

Outputs::File::File(std::filesystem::path path) : path_(std::move(path)), open_(path_)
{
  // An interrupted run must leave no draft behind. A pipe has none, and ends if it is closed.
  if (!std::filesystem::is_other(path_))
    open_.reset();
}

void Outputs::File::replace(std::string const& content)
{
  if (!open_)
    open_.emplace(path_);
  open_->write(content);
  open_->commit();
}

Outputs::Outputs(std::optional<std::string> const& json, std::optional<std::string> const& plots,
                 std::vector<std::string> const& plot_names)
{
  if (plots)
  {
    std::error_code error;
    std::filesystem::create_directories(*plots, error);
    if (error)
      throw std::runtime_error(
          fmt::format("{}: cannot make the directory: {}", *plots, error.message()));
    for (auto const& name : plot_names)
      plots_.try_emplace(name, std::filesystem::path(*plots) / (name + ".svg"));
  }
  if (json)
    json_.emplace(*json);
}

void Outputs::write(Json const& results, std::function<Figure(std::string const&)> const& draw)
{
  if (json_)
    json_->replace(to_text(results));
  for (auto& [name, file] : plots_)
    file.replace(to_svg(draw(name)));
}

} // namespace measure
