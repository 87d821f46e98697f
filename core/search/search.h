#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/random.h"

namespace deme::search {

// What is searched for. Most algorithms hand these on, and never look inside.
class Genotype {
 public:
  virtual ~Genotype() = default;

  // In the format of `Request::proposal`.
  virtual const std::string& genome() = 0;
};

inline constexpr double kNoFitness = std::numeric_limits<double>::quiet_NaN();

// What a fitness counts as in selection.
inline double Merit(double fitness, double invalid_merit) {
  return std::isnan(fitness) ? invalid_merit : fitness;
}

struct Member {
  std::shared_ptr<Genotype> genotype;
  // `kNoFitness` after an invalid trial.
  double fitness = kNoFitness;
  // Generations since its line began.
  uint32_t age = 0;
  uint32_t niche = 0;

  bool valid() const { return !std::isnan(fitness); }
};

// A wish for a mutated copy of `parent` or, without one, for a founder, unless the algorithm
// proposes a genome itself. A proposal's parent serves only its lineage.
struct Request {
  // Counts from 0 in each generation.
  uint32_t ticket = 0;
  std::shared_ptr<Genotype> parent;
  std::string proposal;
  // Unless null, another member to cross the parent with first.
  std::shared_ptr<Genotype> mate;
};

struct Result {
  uint32_t ticket = 0;
  std::shared_ptr<Genotype> genotype;
  double fitness = kNoFitness;
  // Whether it differs from its parent in structure, and not only in degree.
  bool innovative = false;
  // The cell of an archive that it belongs in.
  uint32_t niche = 0;
};

enum class Algorithm { kGa, kAfpo, kMapElites };

struct Settings {
  Algorithm algorithm = Algorithm::kGa;
  uint32_t population = 64;
  // What an invalid trial counts as in selection.
  double invalid_merit = -std::numeric_limits<double>::infinity();
  // The chance that a child has a mate, who is chosen as parents are.
  double crossover = 0;
  // Members who are tried again in each generation, so that a lucky score does not last.
  uint32_t retrials = 0;
  // GA. There are fewer elites than the population.
  uint32_t elites = 2;
  uint32_t tournament = 3;
  // AFPO. There are fewer newcomers than the population.
  uint32_t newcomers = 1;
  bool protect_innovation = false;
  // MAP-Elites.
  uint32_t niches = 1;
  double tournament_growth = 0;
};

// A search alternates `Ask` and `Tell`, once for each generation. Between a `Tell` and the next
// `Ask`, its members and its `State` are all that it has. Among equals, the member with the lower
// index wins.
class Search {
 public:
  // Starts a search or, given the members of an earlier one, carries it on.
  static std::unique_ptr<Search> Create(const Settings& settings, std::vector<Member> members = {});

  virtual ~Search() = default;

  // In order of ticket. A parent's children are neighbours. Founders follow, and proposals come
  // last.
  virtual std::vector<Request> Ask(int64_t generation, Random& random);
  // Takes one result for each request, in any order.
  void Tell(std::vector<Result> results);
  // The indexes of the members to try again beside a generation's requests: by default, the best.
  virtual std::vector<uint32_t> Retrials(int64_t generation) const;
  // Gives one of those its new fitness, between `Ask` and `Tell`.
  void Rescore(uint32_t member, double fitness) { members_[member].fitness = fitness; }
  // Takes in members of another search, fewer than the population.
  virtual void Admit(std::vector<Member> migrants) { Select(std::move(migrants)); }

  // What it has learnt beyond its members, such as a covariance.
  virtual std::string State() const { return {}; }
  // False if `State` could not have given this.
  virtual bool Restore(std::string_view state) { return state.empty(); }

  const std::vector<Member>& members() const { return members_; }
  // At most `count` valid members, the best first.
  std::vector<Member> Best(uint32_t count) const;

  // How many requests `Ask` gives for a generation.
  virtual uint32_t Requests(int64_t /*generation*/) const { return settings_.population; }
  // The most members that it ever holds.
  virtual uint32_t Capacity() const { return settings_.population; }
  // Whether a `Tell` could have left these members. Ask this of any that come from outside.
  virtual bool Plausible() const { return members_.size() == Capacity(); }

 protected:
  Search(const Settings& settings, std::vector<Member> members)
      : settings_(settings), members_(std::move(members)) {}

  // An index into the members, of which there is at least one, for each child. Founders make up the
  // rest of the generation's requests.
  virtual std::vector<uint32_t> ChooseParents(int64_t generation, Random& random) const = 0;
  // Decides who lives on, of the members and `offspring`.
  virtual void Select(std::vector<Member> offspring) = 0;

  Settings settings_;
  std::vector<Member> members_;

 private:
  // For each ticket, the age of its line.
  std::vector<uint32_t> ages_;
};

}  // namespace deme::search
