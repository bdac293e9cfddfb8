#include "measure/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace measure
{
namespace
{

// In pixels.
constexpr double width = 920;
constexpr double margin = 20;
constexpr double line_height = 18;
constexpr double panel_height = 300;
constexpr double letter_width = 7.2;

/// Okabe and Ito's, which colour-blind readers can tell apart. The dashes tell them apart in grey.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#555555"};
constexpr std::array dashes{"none", "7 3", "2 3", "9 3 2 3", "4 4"};

std::string escaped(std::string_view text)
{
  std::string result;
  for (char const c : text)
    switch (c)
    {
    case '&': result += "&amp;"; break;
    case '<': result += "&lt;"; break;
    case '>': result += "&gt;"; break;
    // A driver's strings may be in any encoding.
    default: result += c >= ' ' && c <= '~' ? c : '?';
    }
  return result;
}

/// The y axis.
class Scale
{
public:
  explicit Scale(Figure const& figure) : is_logarithmic_(figure.style == Figure::Style::lines)
  {
    auto least = std::numeric_limits<double>::infinity();
    auto most = 0.0;
    for (auto const& panel : figure.panels)
      for (auto const& series : panel.series)
        for (auto const value : series)
          if (value > 0)
          {
            least = std::min(least, *value);
            most = std::max(most, *value);
          }
    if (most == 0)
      least = most = 1;

    if (is_logarithmic_)
    {
      low_ = std::floor(std::log10(least));
      steps_ = std::max(static_cast<int>(std::ceil(std::log10(most)) - low_), 1);
      return;
    }
    auto const decade = std::pow(10, std::floor(std::log10(most)));
    step_ = decade * (most > 5 * decade ? 1 : most > 2 * decade ? 0.5 : 0.2);
    steps_ = static_cast<int>(std::ceil(most / step_));
  }

  int steps() const { return steps_; }
  double tick(int n) const { return is_logarithmic_ ? std::pow(10, low_ + n) : n * step_; }
  std::string label(int n) const
  {
    return is_logarithmic_ && std::abs(low_ + n) > 3 ? fmt::format("10^{}", low_ + n)
                                                     : fmt::format("{:g}", tick(n));
  }
  double fraction(double value) const
  {
    return (is_logarithmic_ ? std::log10(value) - low_ : value / step_) / steps_;
  }

private:
  bool is_logarithmic_;
  double low_ = 0;
  double step_ = 1;
  int steps_ = 1;
};

struct Box
{
  double left, top, right, bottom;
};

class Drawing
{
public:
  explicit Drawing(Figure const& figure) : figure_(figure), scale_(figure)
  {
    auto y = margin + 12;
    text(margin, y, figure.title, R"(font-size="17" font-weight="bold")");
    for (y += 4; auto const& note : figure.notes)
      text(margin, y += line_height, note, R"(fill="#555555")");
    legend(y += line_height + 8);

    std::size_t const columns = figure.panels.size() > 1 ? 2 : 1;
    auto const panel_width = (width - margin) / columns;
    for (std::size_t n = 0; n != figure.panels.size(); ++n)
    {
      std::size_t const row = n / columns;
      auto const left = n % columns * panel_width;
      auto const top = y + row * panel_height;
      panel(figure.panels[n], {left + 78, top + 44, left + panel_width, top + panel_height - 44});
      height_ = top + panel_height + 8;
    }
  }

  std::string svg() const
  {
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" )"
                       R"(viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" )"
                       R"(fill="#1a1a1a" role="img">)"
                       "\n<title>{2}</title>\n"
                       R"(<rect width="{0}" height="{1}" rx="6" fill="#ffffff"/>)"
                       "\n{3}</svg>\n",
                       width, height_, escaped(figure_.title), body_);
  }

private:
  template <typename... Values>
  void add(fmt::format_string<Values...> element, Values&&... values)
  {
    body_ += fmt::format(element, std::forward<Values>(values)...) + '\n';
  }

  void markup(double x, double y, std::string const& content, std::string_view attributes)
  {
    add(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes, content);
  }

  void text(double x, double y, std::string_view content, std::string_view attributes = "")
  {
    markup(x, y, escaped(content), attributes);
  }

  void tick_label(double x, double y, std::string_view label, std::string_view anchor)
  {
    auto content = escaped(label);
    if (auto const caret = content.find('^'); caret != content.npos)
      content.replace(caret, 1, R"(<tspan dy="-5" font-size="9">)") += "</tspan>";
    markup(x, y, content, fmt::format(R"(text-anchor="{}" font-size="11")", anchor));
  }

  void stroke(std::string const& path, std::size_t series)
  {
    add(R"(<path d="{}" fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}"/>)", path,
        colours[series % colours.size()], dashes[series % dashes.size()]);
  }

  void bar(Box const& box, std::size_t series)
  {
    add(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", box.left,
        box.top, box.right - box.left, box.bottom - box.top, colours[series % colours.size()]);
  }

  void legend(double y)
  {
    auto x = margin;
    for (std::size_t series = 0; series != figure_.legend.size(); ++series)
    {
      if (figure_.style == Figure::Style::lines)
        stroke(fmt::format("M{:.1f} {:.1f}h26", x, y - 4), series);
      else
        bar({x + 12, y - 11, x + 26, y + 2}, series);
      text(x + 31, y, figure_.legend[series]);
      x += 44 + letter_width * figure_.legend[series].size();
    }
  }

  double slot_width(Box const& box) const { return (box.right - box.left) / figure_.ticks.size(); }
  double x_of(Box const& box, std::size_t tick) const
  {
    return box.left + (tick + 0.5) * slot_width(box);
  }
  double y_of(Box const& box, double value) const
  {
    return box.bottom - scale_.fraction(value) * (box.bottom - box.top);
  }

  void axes(Box const& box)
  {
    for (int n = 0; n <= scale_.steps(); ++n)
    {
      auto const y = y_of(box, scale_.tick(n));
      add(R"(<path d="M{:.1f} {:.1f}H{:.1f}" stroke="{}"/>)", box.left, y, box.right,
          n == 0 ? "#555555" : "#dddddd");
      tick_label(box.left - 6, y + 4, scale_.label(n), "end");
    }
    for (std::size_t tick = 0; tick != figure_.ticks.size(); ++tick)
      tick_label(x_of(box, tick), box.bottom + 17, figure_.ticks[tick], "middle");
    text((box.left + box.right) / 2, box.bottom + 36, figure_.x_label, R"(text-anchor="middle")");
    text(-(box.top + box.bottom) / 2, box.left - 48, figure_.y_label,
         R"x(text-anchor="middle" transform="rotate(-90)")x");
  }

  void line(Box const& box, Series const& values, std::size_t series)
  {
    std::string path;
    for (std::size_t tick = 0; tick != values.size(); ++tick)
      if (values[tick] > 0)
      {
        auto const x = x_of(box, tick);
        auto const y = y_of(box, *values[tick]);
        path += fmt::format("{}{:.1f} {:.1f}", tick != 0 && values[tick - 1] > 0 ? 'L' : 'M', x, y);
        add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"/>)", x, y,
            colours[series % colours.size()]);
      }
    if (!path.empty())
      stroke(path, series);
  }

  void bars(Box const& box, Series const& values, std::size_t series)
  {
    auto const group = 0.8 * slot_width(box);
    auto const each = group / figure_.legend.size();
    for (std::size_t tick = 0; tick != values.size(); ++tick)
      if (auto const left = x_of(box, tick) - group / 2 + series * each; values[tick] > 0)
        bar({left, y_of(box, *values[tick]), left + each - 1, box.bottom}, series);
  }

  void panel(Panel const& panel, Box const& box)
  {
    text((box.left + box.right) / 2, box.top - 12, panel.title,
         R"(text-anchor="middle" font-weight="bold")");
    axes(box);
    for (std::size_t series = 0; series != panel.series.size(); ++series)
      if (figure_.style == Figure::Style::lines)
        line(box, panel.series[series], series);
      else
        bars(box, panel.series[series], series);
  }

  Figure const& figure_;
  Scale scale_;
  std::string body_;
  double height_ = panel_height;
};

} // namespace

std::string to_svg(Figure const& figure) { return Drawing(figure).svg(); }

} // namespace measure
