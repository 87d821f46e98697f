#pragma once

// The parts of the module `deme._native`. python/deme/_native.pyi has their types.

#include <nanobind/nanobind.h>

namespace deme::python {

void BindErrors();
void BindExperiments(nanobind::module_& module);
void BindFolders(nanobind::module_& module);
void BindClient(nanobind::module_& module);
void BindScene(nanobind::module_& module);
void BindEpisodes(nanobind::module_& module);
void BindBatch(nanobind::module_& module);
void BindSandbox(nanobind::module_& module);
void UseOwnPython();

}  // namespace deme::python
