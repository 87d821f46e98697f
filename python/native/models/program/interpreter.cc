#include <nanobind/stl/filesystem.h>

#include "core/models/program/model.h"
#include "python/native/bindings.h"

namespace deme::python {

// Functions then find the packages that their caller has. An embedded Python may not know its path.
void UseOwnPython() {
  const nanobind::object python = nanobind::module_::import_("sys").attr("executable");
  if (nanobind::bool_(python)) SetUsualPython(nanobind::cast<std::filesystem::path>(python));
}

}  // namespace deme::python
