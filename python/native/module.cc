#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include <cstdlib>

#include "cli/terminal/logging.h"
#include "core/base/version.h"
#include "core/models/program/model.h"
#include "python/native/bindings.h"
#include "worker/default_threads.h"

NB_MODULE(_native, module) {
  namespace nb = nanobind;
  // Objects that a script still holds at its end are no fault.
  nb::set_leak_warnings(false);
  const char* level = std::getenv("DEME_LOG_LEVEL");
  if (level == nullptr || !deme::cli::ConfigureLogging(level, /*json=*/false).ok()) {
    deme::cli::ConfigureLogging("warning", /*json=*/false).IgnoreError();
  }
  // Functions then find the packages that their caller has. An embedded Python may not know its
  // path.
  const nb::object python = nb::module_::import_("sys").attr("executable");
  if (nb::bool_(python)) deme::SetUsualPython(nb::cast<std::filesystem::path>(python));

  module.attr("VERSION") = deme::ProgramVersion();
  module.attr("MAX_THREADS") = deme::kMaxThreads;
  module.def("default_threads", deme::DefaultThreads);
  deme::python::BindErrors();
  deme::python::BindExperiments(module);
  deme::python::BindFolders(module);
  deme::python::BindClient(module);
  deme::python::BindScene(module);
  deme::python::BindEpisodes(module);
  deme::python::BindLineup(module);
}
