#include "core/search/pareto.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <ranges>

namespace deme::search {
namespace {

bool Dominates(const Objectives& a, const Objectives& b) {
  return std::ranges::equal(a, b, std::greater_equal()) && a != b;
}

// Adds to each one's room the gap between its two neighbours in one objective.
void AddRoom(const std::vector<Objectives>& scores, size_t objective, std::vector<uint32_t> front,
             std::vector<double>& room) {
  // Halves, whose differences cannot overflow.
  const auto value = [&](uint32_t index) { return scores[index][objective] / 2; };
  std::ranges::stable_sort(front, std::less(), value);
  room[front.front()] = room[front.back()] = std::numeric_limits<double>::infinity();
  const double span = value(front.back()) - value(front.front());
  for (size_t i = 1; span > 0 && i + 1 < front.size(); ++i) {
    room[front[i]] += (value(front[i + 1]) - value(front[i - 1])) / span;
  }
}

}  // namespace

std::vector<std::vector<uint32_t>> ParetoFronts(const std::vector<Objectives>& scores) {
  std::vector<uint32_t> order;
  for (uint32_t index = 0; index < scores.size(); ++index) {
    if (!scores[index].empty()) order.push_back(index);
  }
  // In this order, nothing is dominated by what follows it.
  std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) { return scores[a] > scores[b]; });
  std::vector<std::vector<uint32_t>> fronts;
  for (const uint32_t index : order) {
    const auto beats = [&](uint32_t other) { return Dominates(scores[other], scores[index]); };
    const auto home = std::ranges::partition_point(fronts, [&](const std::vector<uint32_t>& front) {
      return std::ranges::any_of(std::views::reverse(front), beats);
    });
    (home == fronts.end() ? fronts.emplace_back() : *home).push_back(index);
  }
  return fronts;
}

std::vector<uint32_t> CrowdedOrder(const std::vector<Objectives>& scores) {
  std::vector<uint32_t> order;
  std::vector<double> room(scores.size());
  for (std::vector<uint32_t>& front : ParetoFronts(scores)) {
    // Of equal scores only the first has room.
    std::vector<uint32_t> distinct = front;
    const auto same = [&](uint32_t a, uint32_t b) { return scores[a] == scores[b]; };
    distinct.erase(std::ranges::unique(distinct, same).begin(), distinct.end());
    for (size_t i = 0; i < scores[front[0]].size(); ++i) AddRoom(scores, i, distinct, room);
    std::ranges::sort(front, [&](uint32_t a, uint32_t b) {
      return room[a] != room[b] ? room[a] > room[b] : a < b;
    });
    order.insert(order.end(), front.begin(), front.end());
  }
  for (uint32_t index = 0; index < scores.size(); ++index) {
    if (scores[index].empty()) order.push_back(index);
  }
  return order;
}

}  // namespace deme::search
