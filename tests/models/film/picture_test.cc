#include "core/models/creatures/film/picture.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <functional>
#include <iterator>
#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "core/models/creatures/film/palette.h"
#include "core/models/creatures/film/words.h"

namespace deme::film {
namespace {

constexpr Colour kBlue = 0xff;

// In pixels, of blue on black.
double InkedArea(const std::function<void(Canvas&)>& draw) {
  const std::vector<Colour> pixels = *Pixels({100, 60, [&](Canvas& canvas) {
                                                canvas.Fill({Box(0, 0, 100, 60)}, 0);
                                                draw(canvas);
                                              }});
  return std::accumulate(pixels.begin(), pixels.end(), 0.0) / kBlue;
}

TEST(Picture, CoversAPolygonsAreaWithoutSeams) {
  const auto draw = [](Canvas& canvas) {
    canvas.Fill({{{2.5, 2}, {12.5, 2}, {12.5, 12}}, {{2.5, 2}, {12.5, 12}, {2.5, 12}}}, kBlue);
  };
  EXPECT_NEAR(InkedArea(draw), 100, 0.1);
  EXPECT_EQ(std::ranges::count(*Pixels({20, 20, draw}), kBlue), 90);
}

TEST(Picture, ALineHasRoundEnds) {
  EXPECT_NEAR(InkedArea([](Canvas& canvas) { canvas.Line({{20, 20}, {80, 20}}, {20, kBlue}); }),
              60 * 20 + std::numbers::pi * 10 * 10, 5);
}

// Without a font, Cairo draws nothing or the same box for every character.
TEST(Picture, WritesDigitsThatDiffer) {
  const auto area = [](const std::string& text) {
    return InkedArea([&](Canvas& canvas) {
      canvas.Write(text, {50, 45}, {40, kBlue, Lettering::Anchor::kMiddle});
    });
  };
  EXPECT_GT(area("1"), 50);
  EXPECT_GT(area("8"), 1.3 * area("1"));
  EXPECT_NEAR(area("88"), 2 * area("8"), 5);
}

TEST(Words, WrapWithinTheirWidthAndLoseNothingUnmarked) {
  const std::array<std::string, 7> pieces = {"a", "W", " ", ",", "é", "-", "friction"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::string text;
    for (size_t i = random() % 40; i > 0; --i) text += pieces[random() % pieces.size()];
    std::string joined;
    for (const std::string& line : Wrapped(text, kSmallPrint, 90)) {
      EXPECT_LE(TextWidth(line, kSmallPrint), 90) << line;
      joined += line;
    }
    std::erase(text, ' ');
    std::erase(joined, ' ');
    if (joined.ends_with("…")) text = text.substr(0, joined.size() - 3) + "…";
    EXPECT_EQ(joined, text);
  }
}

TEST(Words, ShowTheDigitsOfSmallScores) {
  EXPECT_EQ(ScoreText(10.574, 10.574), "10.57");
  EXPECT_EQ(ScoreText(-0.001, 10.574), "0.00");
  EXPECT_EQ(ScoreText(-0.001, 0.0123), "-0.0010");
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
