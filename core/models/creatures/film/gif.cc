#include "core/models/creatures/film/gif.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

namespace deme::film {
namespace {

constexpr int kColourBits = 8;
constexpr int kColours = 1 << kColourBits;
// Transparent, for a pixel that is as in the frame before. Runs of them take little room.
constexpr GifPixelType kUnchanged = kColours - 1;

GifColorType Channels(Colour colour) {
  return {static_cast<GifByteType>(colour >> 16), static_cast<GifByteType>(colour >> 8),
          static_cast<GifByteType>(colour)};
}

int SquaredDistance(GifColorType a, GifColorType b) {
  const auto square = [](int value) { return value * value; };
  return square(a.Red - b.Red) + square(a.Green - b.Green) + square(a.Blue - b.Blue);
}

class Palette {
 public:
  explicit Palette(const std::vector<Colour>& colours) {
    std::ranges::transform(colours, entries_.begin(), Channels);
  }

  ColorMapObject map() { return {kColours, kColourBits, false, entries_.data()}; }

  std::vector<GifPixelType> Indices(const std::vector<Colour>& pixels) {
    std::vector<GifPixelType> indices(pixels.size());
    for (size_t i = 0; i < pixels.size(); ++i) {
      indices[i] = i > 0 && pixels[i] == pixels[i - 1] ? indices[i - 1] : Nearest(pixels[i]);
    }
    return indices;
  }

 private:
  GifPixelType Nearest(Colour colour) {
    const auto [found, is_new] = nearest_.try_emplace(colour);
    if (is_new) {
      const auto distance = [&](GifColorType entry) {
        return SquaredDistance(entry, Channels(colour));
      };
      found->second = std::ranges::min_element(entries_, {}, distance) - entries_.begin();
    }
    return found->second;
  }

  std::array<GifColorType, kColours> entries_{};
  std::unordered_map<Colour, GifPixelType> nearest_;
};

int Append(GifFileType* gif, const GifByteType* bytes, int count) {
  static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
  return count;
}

bool PutEndlessLoop(GifFileType* gif) {
  constexpr std::string_view kApplication = "NETSCAPE2.0";
  constexpr GifByteType kForEver[] = {1, 0, 0};
  return EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
         EGifPutExtensionBlock(gif, kApplication.size(), kApplication.data()) &&
         EGifPutExtensionBlock(gif, sizeof kForEver, kForEver) && EGifPutExtensionTrailer(gif);
}

// Also brings `shown` up to date.
std::vector<GifPixelType> Changes(std::vector<GifPixelType> indices,
                                  std::vector<GifPixelType>& shown) {
  for (size_t i = 0; i < indices.size(); ++i) {
    if (std::exchange(shown[i], indices[i]) == indices[i]) indices[i] = kUnchanged;
  }
  return indices;
}

bool PutFrame(GifFileType* gif, std::vector<GifPixelType> indices, int delay) {
  const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, delay, kUnchanged};
  GifByteType extension[4];
  const int size = static_cast<int>(EGifGCBToExtension(&control, extension));
  return EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, size, extension) &&
         EGifPutImageDesc(gif, 0, 0, gif->SWidth, gif->SHeight, false, nullptr) &&
         EGifPutLine(gif, indices.data(), static_cast<int>(indices.size()));
}

}  // namespace

absl::StatusOr<std::string> EncodeGif(const Animation& animation) {
  std::string bytes;
  int error = 0;
  if (GifFileType* gif = EGifOpen(&bytes, Append, &error)) {
    Palette palette(animation.palette);
    const ColorMapObject map = palette.map();
    EGifSetGifVersion(gif, true);
    bool written =
        EGifPutScreenDesc(gif, animation.width, animation.height, kColourBits, 0, &map) &&
        PutEndlessLoop(gif);
    std::vector<GifPixelType> shown(static_cast<size_t>(animation.width) * animation.height,
                                    kUnchanged);
    for (size_t i = 0; written && i < animation.delays.size(); ++i) {
      const absl::StatusOr<std::vector<Colour>> pixels = animation.draw(i);
      if (!pixels.ok()) {
        EGifCloseFile(gif, nullptr);
        return pixels.status();
      }
      written = PutFrame(gif, Changes(palette.Indices(*pixels), shown), animation.delays[i]);
    }
    error = gif->Error;
    if (EGifCloseFile(gif, nullptr) && written) return bytes;
  }
  return absl::InternalError(absl::StrCat("could not make a GIF: giflib's error ", error));
}

}  // namespace deme::film
