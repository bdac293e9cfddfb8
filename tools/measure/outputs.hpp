// The files of a run. They are tried before it, so that a bad path costs no measurements.
#pragma once

#include "measure/machine.hpp"
#include "measure/plot.hpp"

#include <clvsip/files.hpp>

#include <functional>
#include <map>

namespace measure
{

class Outputs
{
public:
  /// Either path may be absent. Each distinct name is a NAME.svg in `plots`, which is made if need
  /// be.
  Outputs(std::optional<std::string> const& json, std::optional<std::string> const& plots,
          std::vector<std::string> const& plot_names);

  /// Replaces each file whole.
  void write(Json const& results, std::function<Figure(std::string const& name)> const& draw);

private:
  class File
  {
  public:
    explicit File(std::filesystem::path);
    void replace(std::string const& content);

  private:
    std::filesystem::path path_;
    std::optional<clvsip::Output_file> open_;
  };

  std::optional<File> json_;
  std::map<std::string, File> plots_;
};

} // namespace measure
