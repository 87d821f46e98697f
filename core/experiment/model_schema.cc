#include "core/experiment/model_schema.h"

#include <algorithm>
#include <cstdint>
#include <ranges>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/experiment/factor_choices.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/target_file.h"
#include "core/math/checksum.h"
#include "core/model/registry.h"
#include "core/model/target.h"

namespace deme {
namespace input {
namespace {

using google::protobuf::Descriptor;

bool IsOneOf(const Field* field, std::initializer_list<int> numbers) {
  return field->containing_type() == v1::Experiment::descriptor() &&
         std::ranges::count(numbers, field->number()) > 0;
}

// The keys outside the models. Their mappings are `condition_replicates` and `target_columns`.
class GeneralSchema final : public ModelSchema {
  using Keys = v1::Experiment;

 public:
  // The name's default is the file's.
  bool IsDerived(const Field* field, const Message& /*section*/) const override {
    return IsOneOf(field, {Keys::kNameFieldNumber});
  }

  bool IsOptional(const Field* field) const override {
    return IsOneOf(field, {Keys::kTimeoutFieldNumber, Keys::kTaskTimeoutFieldNumber,
                           Keys::kStopWhenFieldNumber, Keys::kSampleFieldNumber,
                           Keys::kOptimizeFieldNumber, Keys::kTargetFieldNumber,
                           Keys::kTargetStartFieldNumber, Keys::kTargetColumnsFieldNumber,
                           Keys::kTargetMissingFieldNumber, Keys::kMaxThreadsFieldNumber});
  }

  const FileForm* FormOf(const Field* field) const override {
    if (field->message_type() == v1::Sample::Factor::Choices::descriptor()) return &ChoicesForm();
    return IsOneOf(field, {Keys::kTargetFieldNumber}) ? &TargetForm() : nullptr;
  }

  bool AffectsResults(const Field* field) const override {
    return !IsOneOf(field, {Keys::kNameFieldNumber, Keys::kTimeoutFieldNumber,
                            Keys::kTaskTimeoutFieldNumber, Keys::kMaxAttemptsFieldNumber,
                            Keys::kPriorityFieldNumber, Keys::kMaxThreadsFieldNumber});
  }

  std::string WhyUnused(const KeyPath& key, const Message& settings) const override {
    const auto& experiment = static_cast<const Keys&>(settings);
    const Model& model = ModelOf(experiment);
    if (key.text() == "replicates" && !experiment.conditions().empty() &&
        std::ranges::all_of(experiment.conditions(), &v1::NamedCondition::has_replicates)) {
      return "each of the `conditions` has a count of its own";
    }
    const v1::Optimize& search = experiment.optimize();
    if (key.text() == "target" && experiment.has_optimize() &&
        !absl::StrContains(PlainName(search.minimize() + "," + search.maximize()), kTargetError)) {
      return "the search's measures do not include `target_error`";
    }
    if (key.text() == "sample.levels" && experiment.sample().method() != v1::Sample::MORRIS)
      return "it is only for `method: morris`";
    if (key.text() == "record.every" && model.schema.length_key().empty() &&
        model.open_measure == nullptr) {
      return absl::StrCat("the runs of `", model.name, "` record no series");
    }
    return "";
  }

  const MappingRules& RulesOfMapping(const Field* mapping) const override {
    static const MappingRules numbered = {.noun = "n"};
    static const MappingRules of_series = {.noun = "series"};
    return IsOneOf(mapping, {Keys::kTargetColumnsFieldNumber}) ? of_series : numbered;
  }

  absl::StatusOr<std::string> ReadName(const Field* mapping,
                                       const std::string& typed) const override {
    const std::string name = PlainName(typed);
    if (IsOneOf(mapping, {Keys::kTargetColumnsFieldNumber})) return Excerpt(name);
    uint32_t number = 0;
    if (IsNumeral(name) && absl::SimpleAtoi(name, &number)) return std::to_string(number);
    return absl::InvalidArgumentError("expected a condition's number, counted from 0");
  }
};

// Every type of message that an experiment can hold.
struct Types {
  absl::flat_hash_map<const Descriptor*, const ModelSchema*> schemas;
  absl::flat_hash_set<const Descriptor*> entries;

  void Add(const Descriptor* type, const ModelSchema& schema) {
    if (!schemas.emplace(type, &schema).second) return;
    for (int i = 0; i < type->field_count(); ++i) {
      const Field* field = type->field(i);
      if (field->message_type() == nullptr) continue;
      if (RulesOf(field).form() == v1::Key::MAPPING) entries.insert(field->message_type());
      Add(field->message_type(), schema);
    }
  }
};

const Types& AllTypes() {
  static const GeneralSchema general;
  static const Types all = [] {
    Types types;
    // `optimize` has these too.
    types.Add(v1::Sample::Factor::descriptor(), general);
    // A section that two models have, even within a file, goes by the later one's schema.
    for (const Model* model : std::views::reverse(AllModels()))
      types.Add(model->settings_type, model->schema);
    types.Add(v1::Experiment::descriptor(), general);
    return types;
  }();
  return all;
}

}  // namespace

absl::StatusOr<Change::File> FileForm::ReadBytes(const std::string& bytes,
                                                 const Place& file) const {
  DEME_ASSIGN_OR_RETURN(const Node document, ParseDocument(bytes, file));
  if (document.is_null()) return file.Error("", "the file is empty");
  return Read(document, "");
}

std::string FileForm::Label(const Node& written) const {
  return "inline-" + Hex(Checksum(CompactJson(written)).bytes().substr(0, 4));
}

const ModelSchema& SchemaOf(const Descriptor* section) { return *AllTypes().schemas.at(section); }

bool IsEntry(const Descriptor* type) { return AllTypes().entries.contains(type); }

}  // namespace input

const input::MappingRules& ModelSchema::RulesOfMapping(const Field* /*mapping*/) const {
  static const input::MappingRules plain;
  return plain;
}

absl::StatusOr<std::string> ModelSchema::ReadName(const Field* /*mapping*/,
                                                  const std::string& typed) const {
  std::string name = input::PlainName(typed);
  const auto is_allowed = [](char letter) { return absl::ascii_isalnum(letter) || letter == '_'; };
  if (std::ranges::all_of(name, is_allowed)) return name;
  return absl::InvalidArgumentError("a name has only a-z, 0-9 and _");
}

}  // namespace deme
