#pragma once

// Searches of the unit cube. They propose every genome themselves: a point, as `Packed` numbers.
// With several objectives, a valid candidate's trial appends the value of each to its genome, and
// its fitness is the first. Larger values are better.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/search/search.h"

namespace deme::search {

using Point = std::vector<double>;

std::string Packed(std::span<const double> numbers);
// Passes over bytes that do not make up a number.
std::vector<double> Unpacked(std::string_view bytes);

struct RealSettings {
  enum class Method : uint8_t { kCmaEs, kGa, kNsga2 };

  Method method = Method::kCmaEs;
  // At least 4.
  uint32_t population = 0;
  // For each dimension, the width of the part that one whole number takes; 0 if it is continuous.
  std::vector<double> cells;
  // More than one only for NSGA-II.
  size_t objectives = 1;
  // CMA-ES.
  double step_size = 0.25;
  bool separable = false;
  // The best part of a generation, up to a half, which the mean moves towards.
  double parent_share = 0.5;
  // Unless empty, CMA-ES starts here, and its points are not bound to the cube.
  Point start;

  size_t dimensions() const { return cells.size(); }
};

uint32_t UsualPopulation(RealSettings::Method method, size_t dimensions);

// Its members are in order of rank, the best first.
class RealSearch : public Search {
 public:
  static std::unique_ptr<RealSearch> Create(const RealSettings& settings,
                                            std::vector<Member> members = {});

  using PointTaker = std::function<void(const Point&)>;

  std::vector<Request> Ask(int64_t generation, Random& random) final;
  // The same one point at a time, in order of ticket, since a generation of them can be large.
  void AskEach(Random& random, const PointTaker& take);

  // The candidates of the last `Tell` to this object, in order of ticket.
  const std::vector<Member>& newest() const { return newest_; }

  Point PointOf(const Member& member) const;
  // One value for each objective; none for an invalid member.
  std::vector<double> ObjectivesOf(const Member& member) const;
  // The valid members that no other beats in one objective without being worse in another.
  std::vector<Member> Front() const;

 protected:
  RealSearch(RealSettings settings, std::vector<Member> members);

  // One point for each of the population.
  virtual void Propose(Random& random, const PointTaker& take) = 0;
  // Sets the members, given the candidates of those points.
  virtual void Learn(const std::vector<Member>& candidates) = 0;

  RealSettings real_;

 private:
  std::vector<uint32_t> ChooseParents(int64_t /*generation*/, Random& /*random*/) const final {
    return {};
  }
  void Select(std::vector<Member> offspring) final;

  std::vector<Member> newest_;
};

std::unique_ptr<RealSearch> MakeCmaEs(const RealSettings& settings, std::vector<Member> members);
// The GA, and NSGA-II.
std::unique_ptr<RealSearch> MakeBreeding(const RealSettings& settings, std::vector<Member> members);

}  // namespace deme::search
