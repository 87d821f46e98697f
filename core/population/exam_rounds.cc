#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/refusal.h"
#include "core/population/rounds.h"

namespace deme::population {
namespace {

class ExamRound final : public Round {
 public:
  ExamRound(Block& block, std::vector<Exam> exams) : block_(block), exams_(std::move(exams)) {}

  int64_t items() const override { return std::ssize(exams_); }

  void Cut(int64_t first, int64_t count, v1::PopulationPiece& piece) override {
    for (const Exam& exam : std::span(exams_).subspan(first, count)) {
      piece.mutable_exams()->add_genomes(exam.entrant.individual->genome());
      piece.mutable_exams()->add_kinds(exam.kind);
    }
  }

  absl::Status Accept(int64_t first, int64_t count, const std::string& result) override {
    v1::ExamsResult message;
    if (!message.ParseFromString(result) || message.verdicts_size() != count)
      return Refusal("the result is not that of ", count, " exams");
    for (int i = 0; i < count; ++i) {
      DEME_RETURN_IF_ERROR(
          block_.problem().CheckVerdict(exams_[first + i].kind, message.verdicts(i)));
    }
    for (int i = 0; i < count; ++i) exams_[first + i].verdict = message.verdicts(i);
    return absl::OkStatus();
  }

  void End() override {
    std::ranges::move(exams_, std::back_inserter(block_.runs().front().exams()));
  }

 private:
  Block& block_;
  std::vector<Exam> exams_;
};

}  // namespace

std::unique_ptr<Round> BeginExams(Block& block, std::vector<Exam> exams) {
  return std::make_unique<ExamRound>(block, std::move(exams));
}

absl::StatusOr<v1::TaskResult> ComputeExams(const v1::PopulationPiece& piece, Problem& problem,
                                            Watch& watch) {
  const v1::PopulationPiece::Exams& exams = piece.exams();
  if (exams.genomes_size() != exams.kinds_size()) return Refusal("an exam lacks its entrant");
  std::vector<Examinee> examinees;
  for (int i = 0; i < exams.kinds_size(); ++i) {
    DEME_RETURN_IF_ERROR(problem.CheckGenome(exams.genomes(i)));
    examinees.push_back({exams.genomes(i), {piece.seed(), piece.replicate()}, exams.kinds(i)});
  }
  DEME_ASSIGN_OR_RETURN(std::vector<std::string> verdicts, problem.Examine(examinees, watch));
  v1::ExamsResult message;
  for (std::string& verdict : verdicts) message.add_verdicts(std::move(verdict));
  // It has no `work`, since its time says nothing of a worker's pace in trials.
  v1::TaskResult result;
  result.set_piece(message.SerializeAsString());
  return result;
}

}  // namespace deme::population
