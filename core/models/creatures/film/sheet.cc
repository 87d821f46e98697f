#include "core/models/creatures/film/sheet.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/models/creatures/film/palette.h"
#include "core/models/creatures/film/voxels.h"
#include "core/models/creatures/film/words.h"

namespace deme::film {
namespace {

constexpr double kSheetMargin = 10;
constexpr double kCardGap = 8;
constexpr double kCardPadding = 4;
constexpr double kNarrowestCard = 112;
constexpr double kWidestCard = 168;
// Of a card's width, what the largest body takes.
constexpr double kBodyShare = 0.72;
constexpr double kAboveBody = 14;
constexpr double kLabelHeight = 15;
constexpr Lettering kLabel = {12, kInk, Lettering::Anchor::kMiddle};
constexpr Lettering kSheetScore = {15, kInk, Lettering::Anchor::kMiddle, true};

// The part of a body's grid that is not empty, in cells.
Area FilledPart(const voxel::Body& body) {
  int left = body.width;
  int top = body.height;
  int right = 0;
  int bottom = 0;
  for (int cell = 0; cell < body.size(); ++cell) {
    if (body.cells[cell] == voxel::Material::kEmpty) continue;
    left = std::min(left, cell % body.width);
    top = std::min(top, cell / body.width);
    right = std::max(right, cell % body.width + 1);
    bottom = cell / body.width + 1;
  }
  return {1.0 * left, 1.0 * top, 1.0 * (right - left), 1.0 * (bottom - top)};
}

// `foot` is under its middle.
void DrawBody(const voxel::Body& body, Spot foot, double side, Canvas& canvas) {
  const Area filled = FilledPart(body);
  for (int row = 0; row < body.height; ++row) {
    for (int column = 0; column < body.width; ++column) {
      if (body.at(row, column) == voxel::Material::kEmpty) continue;
      const Spot corner = {foot.x + (column - filled.left - filled.width / 2) * side,
                           foot.y + (row - filled.bottom()) * side};
      DrawVoxel(static_cast<int>(body.at(row, column)), corner, side, canvas);
    }
  }
}

// About twice as many as rows, and so that the last row is full if that is near.
size_t ColumnsFor(size_t count) {
  constexpr size_t kMostInOneRow = 6;
  if (count <= kMostInOneRow) return count;
  const auto wanted = static_cast<size_t>(std::ceil(std::sqrt(2.0 * static_cast<double>(count))));
  for (const size_t columns : {wanted, wanted - 1, wanted + 1, wanted - 2, wanted + 2}) {
    if (count % columns == 0 && columns * columns >= count) return columns;
  }
  return wanted;
}

struct Card {
  voxel::Body body;
  std::string score;
  std::vector<std::string> lines;
};

}  // namespace

Figure SheetFigure(const Sheet& sheet) {
  double longest_side = 1;
  double tallest = 1;
  double largest_score = 0;
  double card_width = kNarrowestCard;
  bool has_scores = false;
  for (const auto& [body, score, labels] : sheet.entries) {
    const Area filled = FilledPart(body);
    longest_side = std::max({longest_side, filled.width, filled.height});
    tallest = std::max(tallest, filled.height);
    largest_score = std::max(largest_score, std::abs(score.value_or(0)));
    has_scores |= score.has_value();
    for (const std::string& label : labels) {
      for (const std::string& line : Wrapped(label, kLabel, kWidestCard - 2 * kCardPadding))
        card_width = std::max(card_width, std::ceil(RoomFor(line, kLabel)) + 2 * kCardPadding);
    }
  }
  std::vector<Card> cards;
  size_t most_lines = 0;
  for (const auto& [body, score, labels] : sheet.entries) {
    Card& card = cards.emplace_back(Card{body, has_scores ? "no score" : ""});
    if (score) card.score = ScoreText(*score, largest_score);
    for (const std::string& label : labels) {
      std::ranges::move(Wrapped(label, kLabel, card_width - 2 * kCardPadding),
                        std::back_inserter(card.lines));
    }
    most_lines = std::max(most_lines, card.lines.size());
  }

  const double side = kBodyShare * card_width / longest_side;
  const double foot = std::round(kAboveBody + tallest * side);
  const double score_line = foot + 22 + static_cast<double>(most_lines) * kLabelHeight;
  const double card_height = score_line + (has_scores ? 10 : -10);
  const size_t columns = ColumnsFor(cards.size());
  const auto area_of = [=](size_t index) {
    const size_t row = index / columns;
    return Area{kSheetMargin + static_cast<double>(index % columns) * (card_width + kCardGap),
                kSheetMargin + static_cast<double>(row) * (card_height + kCardGap), card_width,
                card_height};
  };
  const double width = std::max(area_of(columns - 1).right(), kWidestCard) + kSheetMargin;
  const Spot below = {kSheetMargin, area_of(cards.size() - 1).bottom() + kSheetMargin};
  const Footer footer(sheet.notes, width - 2 * kSheetMargin);

  return {width, below.y + footer.height() + kSheetMargin / 2, [=](Canvas& canvas) {
            for (size_t index = 0; index < cards.size(); ++index) {
              const auto& [body, score, lines] = cards[index];
              const Area area = area_of(index);
              const double middle = area.left + area.width / 2;
              canvas.Tile(area, 8, kSky);
              DrawBody(body, {middle, area.top + foot}, side, canvas);
              double baseline = area.top + foot + 4;
              for (const std::string& line : lines)
                canvas.Write(line, {middle, baseline += kLabelHeight}, kLabel);
              if (!score.empty()) canvas.Write(score, {middle, area.top + score_line}, kSheetScore);
            }
            footer.Draw(below, canvas);
          }};
}

}  // namespace deme::film
