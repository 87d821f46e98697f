#include "core/models/creatures/evolution/niche.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "core/base/refusal.h"
#include "core/models/creatures/evolution/measures.h"

namespace deme::evolution {
namespace {

using MapElites = v1::Evolution::MapElites;

// A descriptor's value, from 0 to 1. As a fraction, it falls in the right bin on a bin's edge too.
struct Share {
  double part;
  int whole;
};

Share Describe(MapElites::Descriptor descriptor, const voxel::Body& body,
               const TrialResult& outcome) {
  const int filled = body.size() - body.Count(voxel::Material::kEmpty);
  switch (descriptor) {
    case MapElites::MUSCLE_SHARE:
      return {static_cast<double>(body.muscles()), filled};
    case MapElites::RIGID_SHARE:
      return {static_cast<double>(body.Count(voxel::Material::kRigid)), filled};
    case MapElites::HORIZONTAL_SHARE:
      return {static_cast<double>(body.Count(voxel::Material::kHorizontalMuscle)), body.muscles()};
    case MapElites::CONTACT:
      return {outcome.mean_contact, 1};
    case MapElites::HEIGHT:
      return {outcome.mean_height, body.height};
    case MapElites::CELLS:
      break;
  }
  return {static_cast<double>(filled), body.size()};
}

ArchiveAxis AxisOf(const v1::Evolution& settings, MapElites::Descriptor descriptor,
                   const std::string& measure, double min, double max) {
  if (measure.empty())
    return {absl::AsciiStrToLower(std::string(MapElites::Descriptor_Name(descriptor))), descriptor};
  const std::vector<std::string> names = MeasureNames(settings);
  return {measure, descriptor, static_cast<int>(std::ranges::find(names, measure) - names.begin()),
          min, max};
}

absl::Status CheckAxis(const v1::Evolution& settings, const ArchiveAxis& axis, const char* side,
                       bool has_max) {
  const std::string key = absl::StrCat("evolution.map_elites.", side);
  const std::vector<std::string> names = MeasureNames(settings);
  if (axis.measure < 0) {
    if (!settings.has_task() ||
        (axis.descriptor != MapElites::CONTACT && axis.descriptor != MapElites::HEIGHT))
      return absl::OkStatus();
    return Refusal(key,
                   ": a task measures neither `contact` nor `height`; choose `cells`, "
                   "`muscle_share`, `rigid_share`, `horizontal_share` or one of `rules.measures`");
  }
  if (axis.measure == std::ssize(names)) {
    return Refusal(key, "_measure: `", axis.name,
                   "` is no descriptor (`cells`, `muscle_share`, `rigid_share`, "
                   "`horizontal_share`, `contact` or `height`), and `rules.measures` has ",
                   names.empty() ? "none" : "only " + absl::StrJoin(names, ", "));
  }
  if (!has_max)
    return Refusal(key, "_max: missing; the archive needs to know how far `", axis.name,
                   "` runs, from `", side, "_min` to this");
  return axis.max > axis.min ? absl::OkStatus()
                             : Refusal(key, "_max: must be above `", side, "_min`");
}

}  // namespace

std::array<ArchiveAxis, 2> AxesOf(const v1::Evolution& settings) {
  const MapElites& map = settings.map_elites();
  return {AxisOf(settings, map.x(), map.x_measure(), map.x_min(), map.x_max()),
          AxisOf(settings, map.y(), map.y_measure(), map.y_min(), map.y_max())};
}

absl::Status CheckAxes(const v1::Evolution& settings) {
  const auto [x, y] = AxesOf(settings);
  DEME_RETURN_IF_ERROR(CheckAxis(settings, x, "x", settings.map_elites().has_x_max()));
  return CheckAxis(settings, y, "y", settings.map_elites().has_y_max());
}

uint32_t NicheOf(const std::array<ArchiveAxis, 2>& axes, uint32_t bins, const voxel::Body& body,
                 const TrialResult& outcome) {
  const auto bin = [&](const ArchiveAxis& axis) {
    const Share share =
        axis.measure < 0
            ? Describe(axis.descriptor, body, outcome)
            : Share{(outcome.episode->measures[axis.measure] - axis.min) / (axis.max - axis.min),
                    1};
    // A mean of enormous measures may be no number.
    return static_cast<uint32_t>(
        share.part > 0 ? std::min(share.part * bins / share.whole, bins - 1.0) : 0);
  };
  return bin(axes[1]) * bins + bin(axes[0]);
}

}  // namespace deme::evolution
