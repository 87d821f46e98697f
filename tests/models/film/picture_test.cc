#include "core/models/creatures/film/picture.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include "core/models/creatures/film/palette.h"

namespace deme::film {
namespace {

constexpr Colour kBlue = 0xff;

// In pixels, of blue on black.
double InkedArea(const Picture& picture) {
  const std::vector<Colour> pixels = *picture.Pixels();
  return std::accumulate(pixels.begin(), pixels.end(), 0.0) / kBlue;
}

TEST(Picture, CoversAPolygonsAreaWithoutSeams) {
  Picture picture(20, 20, 0);
  picture.Fill({{{2.5, 2}, {12.5, 2}, {12.5, 12}}, {{2.5, 2}, {12.5, 12}, {2.5, 12}}}, kBlue);
  EXPECT_NEAR(InkedArea(picture), 100, 0.1);
  EXPECT_EQ(std::ranges::count(*picture.Pixels(), kBlue), 90);
}

TEST(Picture, ALineHasRoundEnds) {
  Picture picture(100, 40, 0);
  picture.Line({{20, 20}, {80, 20}}, 20, kBlue);
  EXPECT_NEAR(InkedArea(picture), 60 * 20 + std::numbers::pi * 10 * 10, 5);
}

// Without a font, Cairo draws nothing or the same box for every character.
TEST(Picture, WritesDigitsThatDiffer) {
  const auto area = [](const std::string& text) {
    Picture picture(100, 60, 0);
    picture.Write(text, {50, 45}, 40, 0.5, kBlue);
    return InkedArea(picture);
  };
  EXPECT_GT(area("1"), 50);
  EXPECT_GT(area("8"), 1.3 * area("1"));
  EXPECT_NEAR(area("88"), 2 * area("8"), 5);
}

TEST(Palette, IsThatOfTheDashboard) {
  const auto file = nlohmann::json::parse(std::ifstream("core/models/creatures/palette.json"));
  const auto colour = [](const std::string& text) {
    return std::stoul(text.substr(1), nullptr, 16);
  };
  EXPECT_EQ(kSky, colour(file["sky"]));
  ASSERT_EQ(std::size(kMaterialColours), file["materials"].size());
  for (size_t code = 1; code < std::size(kMaterialColours); ++code) {
    EXPECT_EQ(kMaterialColours[code], colour(file["materials"][code]));
  }
}

}  // namespace
}  // namespace deme::film
