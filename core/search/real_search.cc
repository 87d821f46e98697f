#include "core/search/real_search.h"

#include <cstring>
#include <utility>

#include "core/math/elementary.h"
#include "core/search/pareto.h"

namespace deme::search {

std::string Packed(std::span<const double> numbers) {
  std::string bytes(numbers.size_bytes(), '\0');
  if (!numbers.empty()) std::memcpy(bytes.data(), numbers.data(), bytes.size());
  return bytes;
}

std::vector<double> Unpacked(std::string_view bytes) {
  std::vector<double> numbers(bytes.size() / sizeof(double));
  if (!numbers.empty()) std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(double));
  return numbers;
}

uint32_t UsualPopulation(RealSettings::Method method, size_t dimensions) {
  if (method == RealSettings::Method::kGa) return 50;
  if (method == RealSettings::Method::kNsga2) return 100;
  return 4 + static_cast<uint32_t>(3 * Logarithm(static_cast<double>(dimensions)));
}

std::unique_ptr<RealSearch> RealSearch::Create(const RealSettings& settings,
                                               std::vector<Member> members) {
  const auto make = settings.method == RealSettings::Method::kCmaEs ? MakeCmaEs : MakeBreeding;
  return make(settings, std::move(members));
}

RealSearch::RealSearch(RealSettings settings, std::vector<Member> members)
    : Search({.population = settings.population}, std::move(members)), real_(std::move(settings)) {}

std::vector<Request> RealSearch::Ask(int64_t generation, Random& random) {
  std::vector<Request> requests = Search::Ask(generation, random);
  auto next = requests.begin();
  Propose(random, [&](const Point& point) { next++->proposal = Packed(point); });
  return requests;
}

void RealSearch::AskEach(Random& random, const PointTaker& take) {
  Search::Ask(0, random);
  Propose(random, take);
}

void RealSearch::Select(std::vector<Member> offspring) {
  newest_ = std::move(offspring);
  Learn(newest_);
}

Point RealSearch::PointOf(const Member& member) const {
  Point point = Unpacked(member.genotype->genome());
  point.resize(real_.dimensions());
  return point;
}

std::vector<double> RealSearch::ObjectivesOf(const Member& member) const {
  if (!member.valid()) return {};
  if (real_.objectives == 1) return {member.fitness};
  const std::vector<double> numbers = Unpacked(member.genotype->genome());
  if (numbers.size() != real_.dimensions() + real_.objectives) return {};
  return {numbers.begin() + std::ssize(real_.cells), numbers.end()};
}

std::vector<Member> RealSearch::Front() const {
  std::vector<Objectives> scores;
  for (const Member& member : members_) scores.push_back(ObjectivesOf(member));
  const std::vector<std::vector<uint32_t>> fronts = ParetoFronts(scores);
  std::vector<Member> front;
  if (fronts.empty()) return front;
  for (const uint32_t index : fronts.front()) front.push_back(members_[index]);
  return front;
}

}  // namespace deme::search
