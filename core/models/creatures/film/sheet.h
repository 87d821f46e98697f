#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/models/creatures/film/canvas.h"
#include "core/models/creatures/voxel/body.h"

namespace deme::film {

struct Sheet {
  struct Entry {
    voxel::Body body;
    std::optional<double> score;
    // Each starts a new line.
    std::vector<std::string> labels;
  };

  // At least one.
  std::vector<Entry> entries;
  // Sentences about them all.
  std::vector<std::string> notes;
};

// The bodies in rows, all to one scale.
Figure SheetFigure(const Sheet& sheet);

}  // namespace deme::film
