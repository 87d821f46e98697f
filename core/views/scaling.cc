#include "core/views/scaling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "absl/strings/str_format.h"

namespace deme::views {
namespace {

constexpr double kPanelWidth = 400;
constexpr double kPanelHeight = 330;
// The plot's edges within its panel.
constexpr double kPlotLeft = 62;
constexpr double kPlotRight = 380;
constexpr double kPlotTop = 44;
constexpr double kPlotBottom = 276;
// Between two labels of the threads' axis.
constexpr double kLeastLabelGap = 30;

struct Panel {
  const char* title;
  std::function<double(const ScalingPoint&)> measured;
  std::function<double(const ScalingPoint&)> ideal;
  // Ascending. The first and last are the axis' ends.
  std::vector<double> ticks;
  bool is_logarithmic = false;
  const char* unit = "";
};

// How far `value` is from `low` to `high`.
double Along(double value, double low, double high, bool is_logarithmic) {
  if (low == high) return 0.5;
  return is_logarithmic ? std::log(value / low) / std::log(high / low)
                        : (value - low) / (high - low);
}

std::string Label(double x, double y, const char* anchor, const std::string& text) {
  return absl::StrFormat(R"(<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>)", x, y, anchor,
                         text);
}

std::string PanelSvg(const Panel& panel, const std::vector<ScalingPoint>& points, double left) {
  const auto x_of = [&](const ScalingPoint& point) {
    const auto threads = [](const ScalingPoint& one) { return static_cast<double>(one.threads); };
    return std::lerp(kPlotLeft, kPlotRight,
                     Along(threads(point), threads(points.front()), threads(points.back()), true));
  };
  const auto y_of = [&](double value) {
    return std::lerp(kPlotBottom, kPlotTop,
                     Along(value, panel.ticks.front(), panel.ticks.back(), panel.is_logarithmic));
  };
  std::string svg = absl::StrFormat(R"svg(<g transform="translate(%g)">)svg", left);
  absl::StrAppendFormat(&svg, R"(<text x="%g" y="24" font-size="15" font-weight="bold">%s</text>)",
                        kPlotLeft, panel.title);
  svg += Label(kPlotRight, 24, "end", "dashed: ideal");
  svg += Label((kPlotLeft + kPlotRight) / 2, kPlotBottom + 42, "middle", "Threads");
  for (const double tick : panel.ticks) {
    absl::StrAppendFormat(&svg, R"(<path d="M%g %.1fH%g" stroke="#ddd"/>)", kPlotLeft, y_of(tick),
                          kPlotRight);
    svg += Label(kPlotLeft - 10, y_of(tick) + 4, "end", absl::StrCat(tick, panel.unit));
  }
  std::string ideal;
  std::string measured;
  double labelled = -kLeastLabelGap;
  for (const ScalingPoint& point : points) {
    const double x = x_of(point);
    absl::StrAppendFormat(&ideal, "%.1f,%.1f ", x, y_of(panel.ideal(point)));
    absl::StrAppendFormat(&measured, "%.1f,%.1f ", x, y_of(panel.measured(point)));
    if (x - labelled < kLeastLabelGap) continue;
    svg += Label(labelled = x, kPlotBottom + 20, "middle", absl::StrCat(point.threads));
  }
  absl::StrAppendFormat(
      &svg,
      R"(<polyline points="%s" fill="none" stroke="#777" stroke-dasharray="5 4"/>)"
      R"(<polyline points="%s" fill="none" stroke="#0072b2" stroke-width="2"/>)",
      ideal, measured);
  for (const ScalingPoint& point : points) {
    absl::StrAppendFormat(&svg, R"(<circle cx="%.1f" cy="%.1f" r="4" fill="#0072b2"/>)",
                          x_of(point), y_of(panel.measured(point)));
  }
  return svg + "</g>\n";
}

}  // namespace

void AddSpeedups(std::vector<ScalingPoint>& points) {
  for (ScalingPoint& point : points) {
    point.speedup =
        static_cast<double>(points.front().threads) * points.front().seconds / point.seconds;
    point.efficiency = point.speedup / static_cast<double>(point.threads);
  }
}

absl::Status WriteScalingTable(const std::vector<ScalingPoint>& points, results::RowSink& sink) {
  DEME_RETURN_IF_ERROR(
      sink.Begin({"threads", "seconds", "speedup", "efficiency", "cpu_seconds", "digest"}));
  for (const ScalingPoint& point : points) {
    DEME_RETURN_IF_ERROR(
        sink.Add(std::array<results::Cell, 6>{point.threads, point.seconds, point.speedup,
                                              point.efficiency, point.cpu_seconds, point.digest}));
  }
  return absl::OkStatus();
}

std::string ScalingSvg(const std::vector<ScalingPoint>& points) {
  Panel speedup = {"Speed-up", &ScalingPoint::speedup, &ScalingPoint::threads, {}, true};
  Panel efficiency = {"Efficiency",
                      [](const ScalingPoint& point) { return 100 * point.efficiency; },
                      [](const ScalingPoint&) { return 100; },
                      {0},
                      false,
                      "%"};
  const auto [least, most] = std::ranges::minmax(points, {}, &ScalingPoint::speedup);
  const double highest = std::max(most.speedup, static_cast<double>(points.back().threads));
  speedup.ticks = {std::exp2(std::floor(std::log2(least.speedup)))};
  while (speedup.ticks.back() < highest) speedup.ticks.push_back(2 * speedup.ticks.back());
  const double best = std::ranges::max(points, {}, &ScalingPoint::efficiency).efficiency;
  // A hair above the ideal is noise, and needs no further tick.
  while (efficiency.ticks.back() < 100 * best - 2) {
    efficiency.ticks.push_back(efficiency.ticks.back() + 25 * std::max(1.0, std::floor(best)));
  }
  return absl::StrFormat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %g %g" font-family="sans-serif" )"
      R"(font-size="13" fill="#222"><title>Speed-up and efficiency by threads</title>)"
      R"(<rect width="100%%" height="100%%" fill="#fff"/>)"
      "\n%s%s</svg>\n",
      2 * kPanelWidth, kPanelHeight, PanelSvg(speedup, points, 0),
      PanelSvg(efficiency, points, kPanelWidth));
}

}  // namespace deme::views
