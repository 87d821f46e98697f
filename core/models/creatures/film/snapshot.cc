#include "core/models/creatures/film/snapshot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/base/refusal.h"
#include "core/models/creatures/film/picture.h"
#include "core/models/creatures/gym/laws.h"

namespace deme::film {
namespace {

// As measured on Evolution Gym's pictures, so that a legend written for those stays true.
constexpr Colour kSnapshotBackground = 0xf4f5f7;
constexpr Colour kSnapshotGrid = 0xcccccc;
constexpr Colour kSnapshotEdge = 0x023e61;
constexpr Colour kSnapshotHard = 0x262626;
constexpr Colour kSnapshotSoft = 0xbfbfbf;
// At a muscle's shortest, natural and longest length.
constexpr std::array<Colour, 3> kSnapshotHorizontal = {0xf16913, 0xfd8d3c, 0xfdae6c};
constexpr std::array<Colour, 3> kSnapshotVertical = {0x4292c6, 0x6dafd6, 0x9ecae1};

Colour SnapshotColour(const gym::Cell& cell, std::span<const gym::Vector> positions) {
  if (!IsMuscle(cell.material)) {
    return cell.material == gym::Material::kSoft ? kSnapshotSoft : kSnapshotHard;
  }
  const bool across = cell.material == gym::Material::kHorizontalMuscle;
  const auto length = [&](int side) {
    return Length(positions[cell.corner(side + 1)] - positions[cell.corner(side)]);
  };
  const double stretch = (length(across ? 0 : 1) + length(across ? 2 : 3)) / (2 * gym::kVoxel) - 1;
  const std::array<Colour, 3>& shades = across ? kSnapshotHorizontal : kSnapshotVertical;
  return Mixed(shades[1], shades[stretch < 0 ? 0 : 2],
               std::min(1.0, std::abs(stretch) / (gym::kSpringLimit.most - 1)));
}

Spot InView(const Viewfinder& view, gym::Vector point) {
  // Cairo's coordinates wrap round not far beyond this.
  constexpr double kFarthestPixel = 1e6;
  const auto pixel = [&](double share, int pixels) {
    return std::clamp(share * pixels, -kFarthestPixel, kFarthestPixel);
  };
  return {pixel(0.5 + (point.x - view.centre.x) / view.size.x, view.width),
          pixel(0.5 - (point.y - view.centre.y) / view.size.y, view.height)};
}

void DrawVoxelGrid(const Viewfinder& view, const gym::Box& seen, Canvas& canvas) {
  // Lines that are closer than two pixels would hide all else.
  if (view.size.x / gym::kVoxel > view.width / 2.0 || view.size.y / gym::kVoxel > view.height / 2.0)
    return;
  const auto first = [](double low) { return static_cast<int>(std::ceil(low / gym::kVoxel)); };
  for (int i = first(seen.low.x); i * gym::kVoxel <= seen.high.x; ++i) {
    const double x = std::round(InView(view, {i * gym::kVoxel, 0}).x);
    canvas.Fill({Box(x - 1, 0, x, view.height)}, kSnapshotGrid);
  }
  for (int i = first(seen.low.y); i * gym::kVoxel <= seen.high.y; ++i) {
    const double y = std::round(InView(view, {0, i * gym::kVoxel}).y);
    canvas.Fill({Box(0, y - 1, view.width, y)}, kSnapshotGrid);
  }
}

void DrawMesh(const gym::Mesh& mesh, std::span<const gym::Vector> positions, const Viewfinder& view,
              Canvas& canvas) {
  if (view.background) canvas.Fill({Box(0, 0, view.width, view.height)}, kSnapshotBackground);
  const gym::Box seen{view.centre - view.size / 2, view.centre + view.size / 2};
  if (view.grid) DrawVoxelGrid(view, seen, canvas);

  for (const gym::Part& part : mesh.parts) {
    std::map<Colour, std::vector<Polygon>> shapes;
    std::vector<Polygon> edges;
    for (const gym::Cell& cell : part.cells.of(mesh.cells)) {
      if (!cell.BoxAt(positions.data()).Touches(seen)) continue;
      Polygon shape;
      for (const int point : cell.corners) shape.push_back(InView(view, positions[point]));
      for (int side = 0; view.edges && side < 4; ++side) {
        if ((cell.outer_sides >> side & 1) != 0)
          edges.push_back({shape[side], shape[(side + 1) % 4]});
      }
      if (view.cells) shapes[SnapshotColour(cell, positions)].push_back(std::move(shape));
    }
    for (const auto& [colour, polygons] : shapes) canvas.Fill(polygons, colour);
    for (const Polygon& edge : edges) canvas.Line(edge, {1, kSnapshotEdge});
  }
}

}  // namespace

absl::StatusOr<std::vector<Colour>> Snapshot(const gym::Mesh& mesh,
                                             std::span<const gym::Vector> positions,
                                             const Viewfinder& view) {
  if (std::min(view.width, view.height) < 1 || std::max(view.width, view.height) > kMaxSnapshotSide)
    return Refusal("a picture's sides must have from 1 to ", kMaxSnapshotSide, " pixels");
  if (!gym::AreBounded(std::array{view.centre, view.size}) || view.size.x <= 0 ||
      view.size.y <= 0) {
    return Refusal("a view's size must be positive, and it and its centre at most ",
                   gym::kFarthest);
  }
  return Pixels({1.0 * view.width, 1.0 * view.height,
                 [&](Canvas& canvas) { DrawMesh(mesh, positions, view, canvas); }});
}

}  // namespace deme::film
