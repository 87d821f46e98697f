#include "core/models/creatures/film/voxels.h"

#include <array>
#include <cmath>

#include "core/models/creatures/film/palette.h"
#include "core/models/creatures/film/words.h"
#include "core/models/creatures/voxel/body.h"

namespace deme::film {
namespace {

using voxel::Material;

constexpr std::array kMaterialNames = {"", "Rigid", "Soft", "Horizontal muscle", "Vertical muscle"};
constexpr double kSwatch = 14;
constexpr double kPastSwatch = kSwatch + 5;

Spot Between(Spot a, Spot b, double part) {
  return {std::lerp(a.x, b.x, part), std::lerp(a.y, b.y, part)};
}

}  // namespace

Colour CellColour(int material, double command) {
  const double shade = std::round(command * kShades) / kShades;
  return Mixed(kMaterialColours[material], shade < 0 ? 0x280014 : kWhite, 0.26 * std::abs(shade));
}

void DrawMuscleBar(int material, const Polygon& corners, double side, double command,
                   Canvas& canvas) {
  if (!IsMuscle(static_cast<Material>(material))) return;
  const bool across = static_cast<Material>(material) == Material::kHorizontalMuscle;
  const Spot from = Between(corners[0], corners[across ? 3 : 1], 0.5);
  const Spot to = Between(corners[2], corners[across ? 1 : 3], 0.5);
  canvas.Line({Between(from, to, 0.3), Between(from, to, 0.7)},
              {side * (0.11 - 0.06 * command), kWhite});
}

void DrawVoxel(int material, Spot top_left, double side, Canvas& canvas) {
  const Area area = {top_left.x + 0.03 * side, top_left.y + 0.03 * side, 0.94 * side, 0.94 * side};
  canvas.Tile(area, 0.12 * side, kMaterialColours[material]);
  DrawMuscleBar(material, area.Corners(), side, 0, canvas);
}

Footer::Footer(const std::vector<std::string>& sentences, double width, const std::string& load) {
  Spot next;
  const auto add = [&](int material, const std::string& text, double gap) {
    const double length = (material > 0 ? kPastSwatch : 0) + RoomFor(text, kSmallPrint);
    if (next.x > 0 && next.x + length > width) next = {0, next.y + kLineHeight};
    items_.push_back({material, text, next});
    next.x += length + gap;
  };
  for (int material = 1; material < voxel::kMaterials; ++material)
    add(material, kMaterialNames[material], 10);
  if (const auto lines = Wrapped(load, kSmallPrint, width / 2); !lines.empty())
    add(voxel::kMaterials, lines.front(), 10);
  next.x += 8;
  std::string paragraph;
  for (const std::string& sentence : sentences)
    paragraph += (paragraph.empty() || sentence.empty() ? "" : " ") + sentence;
  for (const std::string& line : Wrapped(paragraph, kSmallPrint, width)) add(0, line, width);
}

void Footer::Draw(Spot top_left, Canvas& canvas) const {
  for (const auto& [material, text, at] : items_) {
    const Spot corner = {top_left.x + at.x, top_left.y + at.y};
    if (material == voxel::kMaterials) {
      canvas.Fill({Area{corner.x, corner.y, kSwatch, kSwatch}.Corners()}, kLoad);
    } else if (material > 0) {
      DrawVoxel(material, corner, kSwatch, canvas);
    }
    canvas.Write(text, {corner.x + (material > 0 ? kPastSwatch : 0), corner.y + 11}, kSmallPrint);
  }
}

}  // namespace deme::film
