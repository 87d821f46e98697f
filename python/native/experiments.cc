#include "python/native/experiments.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <map>

#include "core/experiment/formats/encoding.h"
#include "core/experiment/reader.h"
#include "core/experiment/writer.h"
#include "python/native/bindings.h"
#include "python/native/unlocked.h"
#include "python/native/values.h"

namespace deme::python {
namespace {

using Overrides = std::vector<std::string>;
// Files that are not where their names say, by those names.
using Sources = std::map<std::string, std::filesystem::path>;

// Its warnings are about names such as `NA` in CSV files, which DataFrames keep.
Experiment ExperimentOf(const Design& design) {
  return {design.experiment(), design.runs_programs()};
}

// `file` is where the text came from, or empty. Other files are relative to it.
absl::StatusOr<Design> ReadWithSources(const std::string& text, const std::filesystem::path& file,
                                       const Overrides& overrides, const Sources& sources) {
  const FileLoader load = [&](const std::string& name) {
    const auto source = sources.find(name);
    return input::ReadBytes(source != sources.end() ? source->second : file.parent_path() / name);
  };
  return ReadExperiment(text, {file, overrides, load});
}

Experiment FromText(const std::string& text, const Overrides& overrides, const Sources& sources) {
  return ExperimentOf(
      WithoutGil([&](Unlocked&) { return ReadWithSources(text, {}, overrides, sources); }));
}

Experiment FromFile(const std::filesystem::path& file, const Overrides& overrides,
                    const Sources& sources) {
  return ExperimentOf(WithoutGil([&](Unlocked&) -> absl::StatusOr<Design> {
    if (sources.empty()) return ReadExperimentFile(file, overrides);
    DEME_ASSIGN_OR_RETURN(const std::string text, input::ReadBytes(file));
    return ReadWithSources(text, file, overrides, sources);
  }));
}

}  // namespace

void BindExperiments(nb::module_& module) {
  nb::class_<Experiment>(module, "Experiment")
      .def_static("from_text", FromText)
      .def_static("from_file", FromFile)
      .def("json", [](const Experiment& self) { return Text(ExperimentJson(self.message)); });
}

}  // namespace deme::python
