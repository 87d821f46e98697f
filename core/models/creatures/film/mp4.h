#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/film/canvas.h"

namespace deme::film {

struct Video {
  int width = 0;
  int height = 0;
  size_t frames = 0;
  double frames_per_second = 0;
  // Gives the frame's `Pixels`.
  std::function<absl::StatusOr<std::vector<Colour>>(size_t frame)> draw;
};

// The bytes of an MP4, from the `ffmpeg` on the PATH. That is given numbers and pixels, and no name
// of a file. Requires SIGPIPE to be ignored.
absl::StatusOr<std::string> EncodeMp4(const Video& video);

}  // namespace deme::film
