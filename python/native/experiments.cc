#include "python/native/experiments.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <map>
#include <optional>

#include "core/experiment/formats/encoding.h"
#include "core/experiment/reader.h"
#include "core/experiment/writer.h"
#include "core/folder/resumption.h"
#include "python/native/bindings.h"
#include "python/native/unlocked.h"
#include "python/native/values.h"

namespace deme::python {
namespace {

using Overrides = std::vector<std::string>;
// Files that are not where their names say, by those names.
using Sources = std::map<std::string, std::filesystem::path>;
// The folder whose job it is to carry on, if any.
using Resumed = std::optional<std::filesystem::path>;

ReadPurpose PurposeOf(const Resumed& resumed) {
  return {.continues = resumed ? ExperimentToResume(*resumed) : std::nullopt};
}

// Its warnings are about names such as `NA` in CSV files, which DataFrames keep.
Experiment ExperimentOf(const Design& design) {
  return {design.experiment(), design.runs_programs()};
}

// `file` is where the text came from, or empty. Other files are relative to it.
absl::StatusOr<Design> ReadWithSources(const std::string& text, const std::filesystem::path& file,
                                       const Overrides& overrides, const Sources& sources,
                                       const Resumed& resumed) {
  const FileLoader load = [&](const std::string& name) {
    const auto source = sources.find(name);
    return input::ReadBytes(source != sources.end() ? source->second : file.parent_path() / name);
  };
  return ReadExperiment(text, {file, overrides, load, PurposeOf(resumed)});
}

Experiment FromText(const std::string& text, const Overrides& overrides, const Sources& sources,
                    const Resumed& resumed) {
  return ExperimentOf(WithoutGil(
      [&](Unlocked&) { return ReadWithSources(text, {}, overrides, sources, resumed); }));
}

Experiment FromFile(const std::filesystem::path& file, const Overrides& overrides,
                    const Sources& sources, const Resumed& resumed) {
  return ExperimentOf(WithoutGil([&](Unlocked&) -> absl::StatusOr<Design> {
    if (sources.empty()) return ReadExperimentFile(file, overrides, PurposeOf(resumed));
    DEME_ASSIGN_OR_RETURN(const std::string text, input::ReadBytes(file));
    return ReadWithSources(text, file, overrides, sources, resumed);
  }));
}

}  // namespace

void BindExperiments(nb::module_& module) {
  nb::class_<Experiment>(module, "Experiment")
      .def_static("from_text", FromText, nb::arg(), nb::arg(), nb::arg(),
                  nb::arg("resumed") = nb::none())
      .def_static("from_file", FromFile, nb::arg(), nb::arg(), nb::arg(),
                  nb::arg("resumed") = nb::none())
      .def("json", [](const Experiment& self) { return Text(ExperimentJson(self.message)); });
}

}  // namespace deme::python
