#include <nanobind/stl/string.h>

#include <cstdlib>

#include "core/base/log.h"
#include "core/base/version.h"
#include "python/native/bindings.h"
#include "worker/default_threads.h"

NB_MODULE(_native, module) {
  namespace nb = nanobind;
  // Objects that a script still holds at its end are no fault.
  nb::set_leak_warnings(false);
  const char* level = std::getenv("DEME_LOG_LEVEL");
  if (level == nullptr || !deme::StartLog(level).ok()) deme::StartLog("warning").IgnoreError();
  deme::python::UseOwnPython();

  module.attr("VERSION") = deme::ProgramVersion();
  module.attr("MAX_THREADS") = deme::kMaxThreads;
  module.def("default_threads", deme::DefaultThreads);
  deme::python::BindErrors();
  deme::python::BindExperiments(module);
  deme::python::BindFolders(module);
  deme::python::BindClient(module);
  deme::python::BindScene(module);
  deme::python::BindEpisodes(module);
  deme::python::BindBatch(module);
  deme::python::BindSandbox(module);
}
