#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/film/canvas.h"

namespace deme::film {

struct Animation {
  int width = 0;
  int height = 0;
  // At most 254 colours. A pixel gets the nearest.
  std::vector<Colour> palette;
  // For how long each frame shows, in hundredths of a second.
  std::vector<int> delays;
  // Gives the frame's `Pixels`.
  std::function<absl::StatusOr<std::vector<Colour>>(size_t frame)> draw;
};

// The bytes of a GIF that repeats for ever.
absl::StatusOr<std::string> EncodeGif(const Animation& animation);

}  // namespace deme::film
