#include "python/native/folders.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "coordinator/local/run_experiment.h"
#include "core/experiment/writer.h"
#include "core/folder/folder.h"
#include "core/folder/new_folder.h"
#include "core/model/permission.h"
#include "core/results/tables.h"
#include "core/views/status_json.h"
#include "python/native/bindings.h"
#include "python/native/experiments.h"
#include "python/native/typed_table.h"
#include "python/native/unlocked.h"
#include "python/native/values.h"

namespace deme::python {
namespace {

nb::object RunInto(const Experiment& experiment, const std::filesystem::path& folder, int threads,
                   bool resume, const nb::callable& on_progress) {
  // As with `deme run`, naming a program is consent.
  if (experiment.runs_programs) AllowPrograms();
  const RunOutcome outcome = WithoutGil([&](Unlocked& unlocked) {
    RunOptions options = {
        .folder = folder, .resume = resume, .resume_name = "resume=True", .threads = threads};
    options.on_progress = [&](const v1::JobStatus& job) {
      unlocked.WithGil(
          [&] { CallPython(on_progress, nb::make_tuple(FromJson(views::JobJson(job)))); });
    };
    options.should_stop = [&] { return !unlocked.Pulse(); };
    return RunExperiment(experiment.message, options);
  });
  return Describe(outcome.job, experiment.message, outcome.overview);
}

// A folder is open only for the length of a call, since a run cannot resume in one that is.
nb::object OpenFolder(const std::filesystem::path& path) {
  v1::Job job;
  const results::Overview overview =
      WithoutGil([&](Unlocked&) -> absl::StatusOr<results::Overview> {
        DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(path));
        job = folder.job;
        return results::MakeOverview(folder.design, *folder.results);
      });
  return Describe(job.status(), job.experiment(), overview);
}

nb::tuple ReadTable(const std::filesystem::path& path, const std::string& name) {
  v1::JobStatus status;
  std::vector<TypedColumn> columns =
      WithoutGil([&](Unlocked& unlocked) -> absl::StatusOr<std::vector<TypedColumn>> {
        DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(path));
        status = folder.job.status();
        return TypedTable(name, folder.design, *folder.results, unlocked);
      });
  nb::list list;
  for (TypedColumn& column : columns) {
    nb::list texts;
    for (const std::string& text : column.texts) texts.append(Text(text));
    list.append(nb::make_tuple(Text(column.name), ToArray(std::move(column.kinds)),
                               ToArray(std::move(column.values)), texts));
  }
  return nb::make_tuple(FromJson(views::JobJson(status)), list);
}

}  // namespace

nb::object Describe(const v1::JobStatus& status, const v1::Experiment& experiment,
                    const results::Overview& overview) {
  const Design design = WithoutGil([&](Unlocked&) { return Design::Create(experiment); });
  std::vector<std::string> tables;
  for (const results::Table& table : results::TablesOf(design)) tables.push_back(table.name);
  const bool is_done = status.state() == v1::JOB_STATE_DONE;
  return FromJson({{"status", views::JobJson(status)},
                   {"experiment", ExperimentJson(design.experiment())},
                   {"digest", views::TextOrNull(is_done ? overview.digest : "")},
                   {"tables", tables},
                   {"columns", overview.columns},
                   {"rows", overview.rows},
                   {"notes", overview.notes}});
}

void BindFolders(nb::module_& module) {
  module.def("run", RunInto).def("open_folder", OpenFolder).def("read_table", ReadTable);
  module.def("check_vacant",
             [](const std::filesystem::path& folder) { Take(CheckVacant(folder)); });
}

}  // namespace deme::python
