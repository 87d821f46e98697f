#include <memory>

#include "cli/commands/cluster_options.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_output.h"
#include "cli/terminal/output.h"

namespace deme::cli {
namespace {

struct ExtendFlags {
  std::vector<int64_t> jobs;
  std::optional<int64_t> replicates;
  std::vector<std::string> conditions;
  std::optional<int64_t> generations;
  std::optional<int64_t> max_steps;
  std::optional<int64_t> days;
  ClientFlags client;
};

absl::Status Extend(const ExtendFlags& flags) {
  if (!flags.replicates && !flags.generations && !flags.max_steps && !flags.days) {
    return absl::InvalidArgumentError(
        "say how far: --replicates N, --generations N, --max-steps N or --days N");
  }
  if (!flags.conditions.empty() && !flags.replicates) {
    return absl::InvalidArgumentError("--condition goes with --replicates");
  }
  if (flags.replicates.value_or(1) < 1 || flags.generations.value_or(1) < 1 ||
      flags.max_steps.value_or(1) < 1 || flags.days.value_or(1) < 1) {
    return absl::InvalidArgumentError("a count is the new total, and so at least 1");
  }
  v1::ExtendJobRequest request;
  request.set_replicates(flags.replicates.value_or(0));
  request.mutable_conditions()->Add(flags.conditions.begin(), flags.conditions.end());
  request.set_generations(flags.generations.value_or(0));
  request.set_max_steps(flags.max_steps.value_or(0));
  request.set_days(flags.days.value_or(0));
  DEME_ASSIGN_OR_RETURN(const std::unique_ptr<JobClient> client, flags.client.Connect());
  return ForEachJob(flags.jobs, [&](int64_t id) -> absl::Status {
    request.set_job(id);
    DEME_ASSIGN_OR_RETURN(const v1::JobStatus job, client->Extend(request));
    Note(JobSentence(job));
    return absl::OkStatus();
  });
}

}  // namespace

Command ExtendCommand() {
  auto flags = std::make_shared<ExtendFlags>();
  Command command = {
      .name = "extend",
      .summary = "Give a job more replicates, generations, steps or days, and set it going.",
      .examples = {"deme extend 7 --replicates 1000 --condition 3 --condition food=50",
                   "deme extend 8 --generations 500"},
      .options = {JobsOption(&flags->jobs),
                  {"--replicates", "N", "The new total per condition.", &flags->replicates},
                  {"--condition", "CONDITION",
                   "Only these get those replicates: a number, a name or KEY=VALUE.",
                   &flags->conditions},
                  {"--generations", "N", "The new length of an evolution.", &flags->generations},
                  {"--max-steps", "N", "The new budget of an evolution that has one.",
                   &flags->max_steps},
                  {"--days", "N", "The new length of an ecosystem run.", &flags->days}},
      .run = [flags] { return Extend(*flags); }};
  flags->client.AddTo(command);
  return command;
}

}  // namespace deme::cli
