#pragma once

// How voxels look, and the key that explains them.

#include <string>
#include <vector>

#include "core/models/creatures/film/canvas.h"

namespace deme::film {

// Of a muscle, to either side of its plain colour.
inline constexpr int kShades = 5;

// A muscle darkens as it contracts, towards a command of -1.
Colour CellColour(int material, double command);

// A muscle has a bar along the way that it pulls, so that colour is not needed to tell. The corners
// run clockwise from the top left, and `side` is a voxel's.
void DrawMuscleBar(int material, const Polygon& corners, double side, double command,
                   Canvas& canvas);

// One at rest, with a gap to its neighbours.
void DrawVoxel(int material, Spot top_left, double side, Canvas& canvas);

// What stands under a figure: a key to the materials and to any load, and then some sentences.
class Footer {
 public:
  Footer(const std::vector<std::string>& sentences, double width, const std::string& load = "");

  double height() const { return items_.back().at.y + kLineHeight; }
  void Draw(Spot top_left, Canvas& canvas) const;

 private:
  static constexpr double kLineHeight = 18;

  struct Item {
    // 0 for a sentence, and `voxel::kMaterials` for the load.
    int material = 0;
    std::string text;
    Spot at;
  };

  std::vector<Item> items_;
};

}  // namespace deme::film
