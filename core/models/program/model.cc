#include "core/models/program/model.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/model/parcel.h"
#include "core/model/permission.h"
#include "core/models/program/pool.h"
#include "core/models/program/record.h"
#include "core/models/program/reporting.h"
#include "core/models/program/schema.h"
#include "core/models/program/scratch.h"
#include "core/models/program/series.h"
#include "core/models/program/serve_function.h"

namespace deme {
namespace program {
namespace {

constexpr int64_t kMaxBlockRuns = 4096;
// A block comes back early once its record has this many values, which is 2 MB.
constexpr size_t kFullRecord = size_t{1} << 18;

std::string& UsualPython() {
  static std::string python = v1::Program::default_instance().python();
  return python;
}

absl::StatusOr<std::vector<std::string>> ArgumentsOf(const v1::Program& program, uint32_t seed,
                                                     int64_t replicate) {
  if (!program.has_function()) return FilledArguments(program, seed, replicate);
  DEME_ASSIGN_OR_RETURN(const Function function, ReadFunction(program.function()));
  const bool is_usual = program.python() == v1::Program::default_instance().python();
  // -B, since nothing outlasts the scratch folder.
  return std::vector<std::string>{is_usual ? UsualPython() : program.python(), "-Bc",
                                  kServeFunction, function.source, function.name};
}

absl::StatusOr<Answer> Run(const v1::BlockTask& task, int64_t replicate, const Parcel& files,
                           Watch& watch) {
  const v1::Program& program = task.model().GetExtension(v1::program_settings);
  const uint32_t seed = SeedOf(task.seed(), replicate);
  DEME_ASSIGN_OR_RETURN(std::vector<std::string> arguments, ArgumentsOf(program, seed, replicate));
  const v1::Target& target = task.model().target();
  if (program.has_function() && HasTimes(target)) arguments.emplace_back("times");
  DEME_ASSIGN_OR_RETURN(
      Answer answer,
      AskAnyProcess({.arguments = std::move(arguments),
                     .files = files,
                     .request = RequestLine(program, seed, replicate),
                     .reuse = program.reuse(),
                     .must_flush = program.reuse() && !program.has_function(),
                     .is_function = program.has_function(),
                     .timeout_seconds = task.model().GetExtension(v1::answer_timeout)},
                    watch));
  DEME_RETURN_IF_ERROR(SuitToTarget(target, answer));
  return answer;
}

// The size of a record, in which every run has a place for every name.
class RecordSize {
 public:
  void Add(const Answer& answer) {
    ++runs_;
    for (const auto& [name, value] : answer.measures) names_.insert(name);
    for (const auto& [name, values] : answer.series) {
      names_.insert(name);
      series_values_ += values.size();
    }
  }
  size_t values() const { return runs_ * names_.size() + series_values_; }

 private:
  size_t runs_ = 0;
  size_t series_values_ = 0;
  std::set<std::string> names_;
};

class ProgramSimulator final : public Simulator {
 public:
  absl::Status Validate(const v1::Model& settings) const override {
    return program::Validate(settings.GetExtension(v1::program_settings));
  }

  RunShape Shape(const v1::Model& /*settings*/, const v1::Record& /*record*/) const override {
    return {.max_runs = kMaxBlockRuns, .runs_programs = true};
  }

  absl::StatusOr<v1::TaskResult> Advance(const v1::BlockTask& task, Watch& watch) const override {
    if (!ProgramsAllowed()) {
      return absl::PermissionDeniedError("programs are run only with --allow-programs");
    }
    DEME_RETURN_IF_ERROR(Validate(task.model()));
    const auto files = FindParcel(task.model().GetExtension(v1::program_settings).files().parcel());
    if (!files) return absl::FailedPreconditionError("the program's files have not arrived");

    const bool may_return_early = task.budget_seconds() > 0;
    std::vector<Answer> answers;
    RecordSize size;
    v1::TaskResult result;
    v1::Stretch& stretch = *result.mutable_stretch();
    while (std::ssize(answers) < task.block().runs()) {
      absl::StatusOr<Answer> answer =
          Run(task, task.block().first_replicate() + std::ssize(answers), *files, watch);
      if (!answer.ok() && may_return_early && !answers.empty()) {
        // The runs before a failure or a recall are kept.
        if (!absl::IsCancelled(answer.status())) stretch.set_failure(MessageOf(answer.status()));
        break;
      }
      DEME_RETURN_IF_ERROR(answer.status());
      size.Add(answers.emplace_back(*std::move(answer)));
      watch.AddDone(1);
      if (may_return_early && (size.values() >= kFullRecord || watch.BudgetSpent())) break;
    }

    *stretch.mutable_block() = task.block();
    stretch.mutable_block()->set_runs(std::ssize(answers));
    stretch.set_end_step(1);
    RecordAnswers(answers, stretch);
    result.set_work(static_cast<double>(answers.size()));
    return result;
  }

  absl::Status CheckRecord(const v1::Model& /*settings*/, const v1::Record& /*record*/,
                           const v1::Stretch& stretch) const override {
    return program::CheckRecord(stretch);
  }
};

// Runs no program. It shows that seeds, and the hashes of answers, are the same as elsewhere.
std::string ComputeProof() {
  const auto answer = ReadAnswer(absl::StrCat(R"({"measures": {"seed": )", SeedOf(1, 0),
                                              R"(}, "series": {"x": [0.1, null, true, -0.0]}})"));
  return Hex((*answer)->Hash().bytes());
}

std::vector<Proof> Proofs() {
  Proof proof{.engine = "program",
              .golden_hash = "3cb928100c90f46800432d5aed7174f8",
              .compute = ComputeProof};
  proof.settings.set_version(1);
  proof.settings.MutableExtension(v1::program_settings);
  return {proof};
}

}  // namespace
}  // namespace program

void SetUsualPython(const std::string& interpreter) { program::UsualPython() = interpreter; }

const Model& ProgramModel() {
  static const program::ProgramSimulator simulator;
  static const Model model = {
      .name = "program",
      .settings_type = v1::Program::descriptor(),
      .simulator = simulator,
      .proofs = program::Proofs,
      .measures = [](const v1::Model& /*settings*/) { return std::vector<Measure>(); },
      .schema = program::Schema(),
      .reporting = program::ProgramReporting(),
      .open_measure = program::AnswerMeasure,
      .series_course = program::SeriesCourse,
      .tidy_up = program::ClearAbandonedScratch};
  return model;
}

}  // namespace deme
