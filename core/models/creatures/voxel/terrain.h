#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace deme::voxel {

inline constexpr int kMaxWorldSide = 4096;
inline constexpr int kMaxWorldCells = 1 << 20;

// Ground made of solid unit cells. Cell (x, y) covers x to x + 1 and y to y + 1.
struct CellWorld {
  struct Start {
    int x = 0;
    int y = 0;
  };

  int width = 0;
  int height = 0;
  // 1 where solid, indexed y * width + x with y = 0 at the bottom.
  std::vector<uint8_t> solid;
  // The lower left corner of the body's grid. By default it stands on the ground near the left end.
  std::optional<Start> start;
};

// The keys of evolution.proto's `Terrain`, which describes them.
struct Terrain {
  enum class Kind { kFlat, kSlope, kStairsUp, kStairsDown, kBumps, kHurdles, kGaps };

  Kind kind = Kind::kFlat;
  double run_up = 2;
  double gradient = 0.2;
  double height = 0.5;
  double width = 2;
  double spacing = 6;
  // In place of all the above.
  std::optional<CellWorld> world;
};

}  // namespace deme::voxel
