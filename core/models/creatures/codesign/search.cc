// The coordinator's side of codesign.h.

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "core/math/float_mode.h"
#include "core/models/creatures/codesign/codesign.h"
#include "core/models/creatures/codesign/line.h"
#include "core/models/creatures/codesign/stock.h"
#include "core/models/creatures/codesign/timetable.h"
#include "core/models/creatures/ppo/training.h"
#include "core/models/creatures/trial/genome_bytes.h"

namespace deme::codesign {
namespace {

using search::Member;

constexpr uint8_t kStateVersion = 1;

// Of a generation's turns, those that lines share: while each has few, while they race or lead, and
// otherwise.
constexpr uint32_t kFirstLessons = Timetable::kMostLines;
constexpr uint32_t kManyLessons = 18;
constexpr uint32_t kFewLessons = 8;
// Exams take a turn each, so they wait until this many lines are left.
constexpr size_t kMostExams = 3;
// With fewer, newcomers would get nowhere.
constexpr size_t kLeastTurnsOfCohort = 6;
constexpr int kGambles = 2;
// The usual noise would drown a gait that keeps time with its body.
constexpr double kLogOfQuietNoise = -1.2;

// Its members are the latest creature of each line, in the lines' order, and then the stock.
class Codesign final : public search::Search {
 public:
  Codesign(const Brief& brief, const evolution::Physics& physics, std::vector<Member> members)
      : Search({.population = kTurns}, std::move(members)),
        brief_(brief),
        setup_(physics.setup()),
        layout_(setup_.layout().policy()),
        format_(physics) {}

  std::vector<search::Request> Ask(int64_t generation, Random& random) override {
    const StandardFloatMode float_mode;
    requests_ = Search::Ask(generation, random);
    turns_.clear();
    const Stock stock = StockOf(StockMembers());
    if (stock.by_score().empty() && stock.trained().empty()) return std::move(requests_);
    const Timetable timetable = Timetable::At(generation, FirstOfLines(stock));
    DropLines(timetable.lines);
    AddLines(timetable.lines, stock, random);
    PlanLines(timetable, stock, random);
    if (timetable.gambles && !setup_.has_draws() && !setup_.has_noise()) {
      for (int i = 0; i < kGambles; ++i) PlanGamble(stock, random);
    }
    PlanLeaders(timetable, stock);
    PlanCohort(timetable, stock, random);
    while (turns_.size() < kTurns) PlanClimb(timetable, stock, random);
    return std::move(requests_);
  }

  uint32_t Capacity() const override { return Timetable::kMostLines + Stock::kCapacity; }
  bool Plausible() const override {
    return members_.size() > lines_.size() && members_.size() <= Capacity();
  }

  std::string State() const override {
    ppo::Writer writer;
    writer.Fixed(kStateVersion);
    writer.One(static_cast<uint8_t>(lines_.size()));
    for (const Line& line : lines_) line.Write(writer);
    return writer.Sealed();
  }

  bool Restore(std::string_view state) override {
    ppo::Reader reader(state);
    uint8_t lines = 0;
    reader.Fixed(kStateVersion);
    reader.One(lines);
    if (lines > Timetable::kMostLines) return false;
    lines_.assign(lines,
                  Line({gym::Grid::Filled(setup_.width, setup_.height, {})}, ppo::Agent(layout_)));
    return std::ranges::all_of(lines_, [&](Line& line) { return line.Read(reader); }) &&
           reader.fits() && reader.at_end();
  }

 private:
  voxel::Genome GenomeOf(const Member& member) const {
    return format_.GenomeIn(member.genotype->genome());
  }
  voxel::Genome GenomeOf(const Line& line, const Design& design) const {
    return {evolution::BodyOf(design.body),
            PolicyOf(line.agent(), line.agent().parts().actor, brief_.recipe, design.routine)};
  }
  Slip SlipOf(const voxel::Genome& genome) const {
    return Slip::In(genome.memory, layout_).value_or(Slip());
  }

  std::vector<Member> StockMembers() const {
    return {members_.begin() + std::ssize(lines_), members_.end()};
  }

  Stock StockOf(std::vector<Member> members) const {
    std::vector<Keeper> keepers;
    // A turn may give back its creature as it was. That copy stays which has had the most episodes.
    std::map<std::pair<std::string, bool>, size_t> places;
    for (Member& member : members) {
      const voxel::Genome genome = GenomeOf(member);
      Slip slip = SlipOf(genome);
      const auto [entry, is_new] = places.try_emplace(
          {member.genotype->genome().substr(0, format_.Size()), slip.is_gamble()}, keepers.size());
      if (is_new) keepers.emplace_back();
      Keeper& keeper = keepers[entry->second];
      if (slip.score.count < keeper.slip.score.count) continue;
      keeper = {std::move(member), evolution::GridOf(genome.body),
                !ppo::Policy::In(layout_, genome.weights).is_blank(), std::move(slip)};
    }
    return {std::move(keepers), AimsFor(setup_.scene->task())};
  }

  // A routine cannot answer what a task draws.
  int64_t FirstOfLines(const Stock& stock) const {
    if (stock.by_score().empty()) return 1;
    return setup_.has_draws() ? 4 : 18;
  }

  // Evolved bodies start sooner, but newcomers may get further. So until the last cut, each kind
  // races by itself.
  void DropLines(size_t kept) {
    while (lines_.size() > kept) {
      const size_t newcomers = std::ranges::count_if(lines_, &Line::is_newcomer);
      const bool drops_newcomer = newcomers > kept * 2 / 3;
      const auto standing = [&](const Line& line) {
        return std::pair(kept > 1 && line.is_newcomer() != drops_newcomer, line.merit());
      };
      const auto worst = std::ranges::min_element(lines_, {}, standing) - lines_.begin();
      lines_.erase(lines_.begin() + worst);
      members_.erase(members_.begin() + worst);
    }
  }

  // One line builds on the best routine. That is a head start, but a network which learns from
  // nothing mostly overtakes it, so the others take only a body.
  void AddLines(size_t wanted, const Stock& stock, Random& random) {
    if (lines_.size() < wanted && !stock.by_score().empty())
      AddLine(*stock.by_score().front(), /*keeps_brain=*/true, random);
    const size_t evolved = brief_.evolves_body && !brief_.has_founders ? wanted / 3 : wanted;
    const Stock::Shelf seeds = stock.Seeds();
    for (size_t i = 0; lines_.size() < wanted; ++i) {
      const Keeper& seed = *seeds[i % seeds.size()];
      if (lines_.size() < evolved) {
        AddLine(seed, seed.has_network, random);
      } else {
        AddLine(seed, /*keeps_brain=*/false, random,
                RandomLargeBody(setup_.width, setup_.height, random));
      }
    }
  }

  void AddLine(const Keeper& seed, bool keeps_brain, Random& random,
               const std::optional<gym::Grid>& newcomer = {}) {
    const voxel::Genome genome = GenomeOf(seed.member);
    Design design = DesignOf(genome, layout_);
    if (newcomer) design.body = *newcomer;
    design.routine.wait = 0;
    if (EndsAtRest(design.routine)) design.routine.acts.pop_back();
    if (!keeps_brain) design.routine = ppo::Routine::Still(layout_.cells());
    ppo::Settings recipe = brief_.recipe;
    if (keeps_brain)
      recipe.log_std_init =
          std::max<double>(recipe.log_std_init + kLogOfQuietNoise, ppo::kLeastLogStd);
    ppo::Training training({.settings = recipe,
                            .scene = setup_.scene.get(),
                            .body = design.body,
                            .seed = {random.Bits()}});
    if (seed.has_network && keeps_brain) training.Adopt(genome.weights);
    members_.insert(members_.begin() + std::ssize(lines_), seed.member);
    lines_.emplace_back(std::move(design), training.agent(), newcomer.has_value());
  }

  // `line` is the one that the turn trains or examines.
  void Plan(const Member& parent, voxel::Genome genome, const Slip& slip,
            std::optional<size_t> line = {}) {
    genome.memory = slip.Bytes();
    requests_[turns_.size()].parent = parent.genotype;
    requests_[turns_.size()].proposal = evolution::GenomeBytes(genome);
    turns_.push_back(line);
  }

  void Plan(const Keeper& keeper, Errand errand, const Stock& stock, Aim aim = Aim::kPeak) {
    Plan(keeper.member, GenomeOf(keeper.member),
         {.errand = errand,
          .aim = aim,
          .cohort = keeper.slip.cohort,
          .bar = stock.bar(),
          .hopes = keeper.slip.hopes,
          .score = keeper.slip.score,
          .luck = errand == Errand::kGamble ? keeper.slip.luck : 0});
  }

  void PlanLines(const Timetable& timetable, const Stock& stock, Random& random) {
    if (timetable.winner_must_lead && !stock.is_led_by_network()) return;
    uint32_t lessons = lines_.size() > 1 || stock.is_led_by_network() ? kManyLessons : kFewLessons;
    if (lines_.size() > kMostExams) lessons = kFirstLessons;
    for (size_t i = 0; i < lines_.size(); ++i) {
      Line& line = lines_[i];
      if (lines_.size() <= kMostExams)
        Plan(members_[i], GenomeOf(line, line.design()), {.errand = Errand::kExamine}, i);
      for (const Design& design : line.Plan(lessons / lines_.size(), brief_.evolves_body, random)) {
        Plan(members_[i], GenomeOf(line, design),
             {.errand = Errand::kTrain, .teaching = timetable.teaching, .agent = line.agent()}, i);
      }
    }
    if (lines_.size() <= 2 && !stock.trained().empty())
      Plan(Draw(stock.trained(), random), Errand::kPolish, stock);
  }

  // A climb needs dozens of turns, one after another, so the best miss no generation.
  void PlanLeaders(const Timetable& timetable, const Stock& stock) {
    const auto plan = [&](const Stock::Shelf& shelf, Errand errand, Aim aim = Aim::kPeak) {
      if (!shelf.empty() && turns_.size() < kTurns) Plan(*shelf.front(), errand, stock, aim);
    };
    plan(stock.promising(), Errand::kPolish);
    for (const Aim aim : kAims) plan(stock.by(aim), Errand::kClimb, aim);
    if (timetable.extends) plan(stock.by_score(), Errand::kExtend);
    plan(stock.by_score(), Errand::kPolish);
  }

  void PlanGamble(const Stock& stock, Random& random) {
    const Stock::Shelf* shelf = random.Chance(0.5) ? &stock.by_score() : &stock.by(Aim::kLevel);
    if (!stock.trained().empty() && (shelf->empty() || random.Chance(0.5)))
      shelf = &stock.trained();
    if (!stock.gambles().empty() && random.Chance(0.65)) shelf = &stock.gambles();
    Plan(Draw(*shelf, random), Errand::kGamble, stock);
  }

  void PlanClimbOrLeap(const Stock::Shelf& shelf, Aim aim, const Stock& stock, Random& random) {
    const Errand errand = random.Chance(0.3) ? Errand::kLeap : Errand::kClimb;
    Plan(Draw(shelf, random), errand, stock, aim);
  }

  // Half of the turns that are left go to the latest cohort, which has one aim. The first cohort is
  // the whole stock, and gets only its further founders here.
  void PlanCohort(const Timetable& timetable, const Stock& stock, Random& random) {
    const size_t turns = (kTurns - turns_.size()) / 2;
    if (turns < kLeastTurnsOfCohort || brief_.has_founders || stock.by_score().empty()) return;
    const int64_t cohort = timetable.cohort;
    const std::span<const Aim> aims = AimsFor(setup_.scene->task());
    size_t founders = timetable.is_founding ? turns / (cohort == 0 ? 2 : 3) : 0;
    if (stock.latest_cohort() < cohort) founders = turns;
    for (size_t i = 0; i < founders; ++i) {
      Plan({}, {evolution::BodyOf(stock.by_score().front()->body), ppo::Policy::Blank(layout_)},
           {.aim = cohort == 0 ? aims[i % aims.size()] : AimOfCohort(cohort, aims),
            .cohort = cohort,
            .bar = stock.bar()});
    }
    for (size_t i = founders; cohort > 0 && i < turns; ++i) {
      PlanClimbOrLeap(stock.young(), AimOfCohort(cohort, aims), stock, random);
    }
  }

  void PlanClimb(const Timetable& timetable, const Stock& stock, Random& random) {
    if (stock.by_score().empty())
      return Plan(Draw(stock.trained(), random), Errand::kPolish, stock);
    const Aim aim = RandomAim(setup_.scene->task(), random);
    const double lot = random.Uniform();
    if (lot < 0.12) {
      Plan(Draw(stock.by_score(), random), Errand::kPolish, stock);
    } else if (lot < 0.37 && timetable.extends) {
      Plan(Draw(random.Chance(0.3) ? stock.by(Aim::kLevel) : stock.by_score(), random),
           Errand::kExtend, stock);
    } else {
      PlanClimbOrLeap(random.Chance(0.2) ? stock.by_score() : stock.by(aim), aim, stock, random);
    }
  }

  std::vector<uint32_t> ChooseParents(int64_t /*generation*/, Random& /*random*/) const override {
    return {};
  }

  void Select(std::vector<Member> offspring) override {
    const StandardFloatMode float_mode;
    turns_.resize(offspring.size());
    std::vector<Member> stock = StockMembers();
    std::vector<std::vector<Line::Lesson>> lessons(lines_.size());
    for (size_t i = 0; i < offspring.size(); ++i) {
      const std::optional<size_t> line = turns_[i];
      const voxel::Genome genome = GenomeOf(offspring[i]);
      Slip slip = SlipOf(genome);
      if (line && slip.trains()) {
        lessons[*line].push_back({evolution::GridOf(genome.body), std::move(slip)});
        // The last of a line's turns has its own body.
        members_[*line] = std::move(offspring[i]);
        continue;
      }
      if (line) lines_[*line].NoteExam(slip.score);
      stock.push_back(std::move(offspring[i]));
    }
    turns_.clear();
    for (size_t i = 0; i < lines_.size(); ++i) lines_[i].Learn(std::move(lessons[i]));
    members_.resize(lines_.size());
    std::ranges::move(StockOf(std::move(stock)).Members(), std::back_inserter(members_));
  }

  Brief brief_;
  const evolution::TrialSetup& setup_;
  ppo::Layout layout_;
  evolution::GenomeFormat format_;
  std::vector<Line> lines_;
  // During `Ask`.
  std::vector<search::Request> requests_;
  // From `Ask` until `Tell`, the line of each turn that has one.
  std::vector<std::optional<size_t>> turns_;
};

}  // namespace

std::unique_ptr<search::Search> MakeSearch(const Brief& brief, const evolution::Physics& physics,
                                           std::vector<Member> members) {
  return std::make_unique<Codesign>(brief, physics, std::move(members));
}

}  // namespace deme::codesign
