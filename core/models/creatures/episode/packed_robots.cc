#include "core/models/creatures/episode/packed_robots.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "absl/strings/escaping.h"
#include "core/base/refusal.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/key_path.h"
#include "core/models/creatures/brains/brain.h"
#include "core/models/creatures/gym/world.h"

namespace deme::episode {
namespace {

using input::Node;

constexpr uint64_t kRobotsFormat = 1;

uint64_t TotalOf(const v1::Episode::Robots& robots) {
  return robots.has_total() ? robots.total() : robots.packed_size();
}

// What the readers of files see to for other robots, and `CheckRobot` counts on.
bool IsWellFormed(const v1::Episode& robot) {
  const v1::Creature& creature = robot.creature();
  const v1::Body& body = robot.has_creature() ? creature.body() : robot.body();
  if (std::min(body.width(), body.height()) == 0 ||
      std::cmp_greater(std::max(body.width(), body.height()), gym::kMaxBodySide)) {
    return false;
  }
  if (robot.has_creature()) {
    const input::Field* units = v1::Evolution::descriptor()->FindFieldByName("hidden_units");
    return creature.hidden_units() <= input::RulesOf(units).max() &&
           (creature.hidden_units() > 0) == IsNetwork(static_cast<brains::Kind>(creature.brain()));
  }
  const v1::Episode::Actions& actions = robot.actions();
  return actions.columns() > 0 && actions.values().size() % actions.columns() == 0 &&
         std::ranges::all_of(actions.values(), [](double one) { return std::isfinite(one); });
}

class PackedRobots final : public input::FileForm {
 public:
  absl::StatusOr<input::Change::File> Read(const Node& node,
                                           const std::string& key) const override {
    const Node* format = node.Find("format_version");
    const Node* list = node.Find("base64");
    if (format == nullptr || list == nullptr || !list->is_list() || list->items.empty()) {
      return node.place.Error(key, "expected `format_version` and a list in `base64`");
    }
    DEME_RETURN_IF_ERROR(CheckKeys(node, key, {"format_version", "base64", "source"}));
    DEME_RETURN_IF_ERROR(ReadWhole(*format, key + ".format_version", 1, kRobotsFormat).status());
    auto robots = std::make_shared<v1::Episode::Robots>();
    for (const Node& item : list->items) {
      if (absl::Base64Unescape(item.text, robots->add_packed())) continue;
      return item.place.Error(absl::StrCat(key, ".base64.", robots->packed_size() - 1),
                              "is not base64");
    }
    return input::Change::File(std::move(robots));
  }

  Node Write(const input::Message& content) const override {
    Node list = Node::List();
    for (const auto& robot : static_cast<const v1::Episode::Robots&>(content).packed())
      list.items.push_back(Node::String(absl::Base64Escape(robot)));
    Node node = Node::Mapping();
    node.Add("format_version", Node::Whole(kRobotsFormat));
    node.Add("base64", std::move(list));
    return node;
  }
};

}  // namespace

std::string Packed(v1::Episode robot) {
  if (robot.has_creature()) robot.mutable_creature()->clear_settings();
  return robot.SerializeAsString();
}

absl::StatusOr<Turn> TurnOf(const v1::Episode& settings, uint64_t run) {
  const v1::Episode::Robots& robots = settings.robots();
  const uint64_t total = std::max<uint64_t>(TotalOf(robots), 1);
  const uint64_t index = (run - robots.first_run()) % total;
  Turn turn = {.replicate = run / total};
  if (std::cmp_greater_equal(index, robots.packed_size()) ||
      !turn.robot.ParseFromString(robots.packed(static_cast<int>(index))) ||
      !IsWellFormed(turn.robot)) {
    return Refusal("episode.robots: robot ", run % total, " is damaged");
  }
  if (turn.robot.has_creature()) {
    turn.robot.mutable_creature()->set_task(settings.task());
    *turn.robot.mutable_creature()->mutable_settings()->mutable_rules() = settings.rules();
  }
  return turn;
}

v1::Episode ForRuns(const v1::Episode& settings, uint64_t first_run, uint64_t runs) {
  v1::Episode part;
  part.set_task(settings.task());
  if (settings.has_worlds()) *part.mutable_worlds() = settings.worlds();
  if (settings.has_world()) *part.mutable_world() = settings.world();
  *part.mutable_rules() = settings.rules();
  const uint64_t total = TotalOf(settings.robots());
  v1::Episode::Robots& robots = *part.mutable_robots();
  robots.set_total(total);
  robots.set_first_run(first_run);
  for (uint64_t run = first_run; run < first_run + std::min(runs, total); ++run)
    robots.add_packed(settings.robots().packed(static_cast<int>(run % total)));
  return part;
}

const input::FileForm& RobotsForm() {
  static const PackedRobots form;
  return form;
}

}  // namespace deme::episode
