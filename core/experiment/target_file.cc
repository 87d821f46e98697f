#include "core/experiment/target_file.h"

#include <cmath>
#include <map>
#include <set>

#include "absl/strings/match.h"
#include "core/experiment/formats/dates.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/target_cells.h"
#include "core/model/target_course.h"

namespace deme::input {
namespace {

constexpr uint64_t kMaxStep = 10'000'000;

absl::Status ReadSteps(const Node& list, const std::string& key, v1::Target& target) {
  std::set<uint64_t> seen;
  for (const Node& cell : list.items) {
    DEME_ASSIGN_OR_RETURN(const uint64_t step, ReadWhole(cell, key, 0, kMaxStep));
    if (!seen.insert(step).second) {
      return cell.place.Error(key, absl::StrCat(step, " is given twice; `times` may repeat"));
    }
    target.add_steps(step);
  }
  return absl::OkStatus();
}

Change::File Unread(const std::string& file, const std::string& content) {
  const auto target = std::make_shared<v1::Target>();
  target->mutable_text()->set_file(file);
  target->mutable_text()->set_content(content);
  return target;
}

class Form final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const override {
    if (node.is_scalar()) return Unread("its table", node.text);
    DEME_RETURN_IF_ERROR(
        CheckKeys(node, key, {"time", "zone", "times", "steps", "series", "source"}));
    const Node* steps = node.Find("steps");
    const Node* rows = steps != nullptr ? steps : node.Find("times");
    const Node* lists = node.Find("series");
    if (rows == nullptr || !rows->is_list() || (steps != nullptr && node.Find("times")) ||
        lists == nullptr || !lists->is_mapping() || lists->items.empty() ||
        lists->items.size() > kMaxTargetSeries) {
      return node.place.Error(key, absl::StrCat("expected a file's name, or `times` and from 1 to ",
                                                kMaxTargetSeries, " `series`"));
    }
    const auto target = std::make_shared<v1::Target>();
    if (const Node* heading = node.Find("time")) ReadTimeHeading(heading->text, *target);
    if (const Node* zone = node.Find("zone")) {
      const std::optional<double> ahead = ParseZone(zone->text);
      if (!ahead) {
        return zone->place.Error(JoinKey(key, "zone"),
                                 "expected one such as UTC+02:00, but found " + zone->Describe());
      }
      target->set_zone(*ahead);
    }
    DEME_RETURN_IF_ERROR(steps != nullptr ? ReadSteps(*steps, JoinKey(key, "steps"), *target)
                                          : ReadTargetTimes(*rows, *target));
    for (const Node& list : lists->items) DEME_RETURN_IF_ERROR(ReadTargetSeries(list, *target));
    return Change::File(target);
  }

  Node Write(const Message& content) const override {
    const auto& target = static_cast<const v1::Target&>(content);
    Node node = Node::Mapping();
    if (target.has_time_heading()) node.Add("time", Node::String(target.time_heading()));
    if (target.has_zone()) node.Add("zone", Node::String(ZoneText(target.zone())));
    Node rows = Node::List();
    for (const uint32_t step : target.steps()) rows.items.push_back(Node::Whole(step));
    for (const double time : target.times()) {
      rows.items.push_back(target.has_dates() ? Node::String(DataTimeText(target, time))
                                              : Node::Literal(PlainText(time)));
    }
    node.Add(HasTimes(target) ? "times" : "steps", std::move(rows));
    Node lists = Node::Mapping();
    for (const v1::Target::Series& series : target.series()) {
      const std::string& column = series.has_column() ? series.column() : series.name();
      if (lists.Find(column) != nullptr) continue;
      Node values = Node::List();
      for (const double value : series.values()) {
        values.items.push_back(std::isnan(value) ? Node() : Node::Literal(PlainText(value)));
      }
      lists.Add(column, std::move(values));
    }
    node.Add("series", std::move(lists));
    return node;
  }

  absl::StatusOr<Change::File> ReadBytes(const std::string& bytes,
                                         const Place& file) const override {
    return Unread(*file.file, bytes);
  }

  bool IsContent(const std::string& text) const override { return absl::StrContains(text, '\n'); }
};

}  // namespace

const FileForm& TargetForm() {
  static const Form form;
  return form;
}

}  // namespace deme::input
