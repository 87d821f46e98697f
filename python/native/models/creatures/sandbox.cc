#include "core/models/creatures/gym/sandbox.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cmath>
#include <optional>
#include <variant>

#include "core/base/refusal.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/node_text.h"
#include "core/models/creatures/film/snapshot.h"
#include "core/models/creatures/gym/world_file.h"
#include "python/native/bindings.h"
#include "python/native/errors.h"
#include "python/native/values.h"

namespace deme::python {
namespace {

using gym::Sandbox;
using TwoNumbers = std::array<double, 2>;

std::string ObjectKey(const std::string& name) { return "object \"" + name + "\""; }

absl::StatusOr<gym::Grid> SandboxGrid(const ArrayIn<double, 2>& codes) {
  if (std::max(codes.shape(0), codes.shape(1)) > gym::kMaxWorldSide) {
    return Refusal("it may have at most ", gym::kMaxWorldSide, " rows and columns");
  }
  gym::Grid grid{static_cast<int>(codes.shape(1)), static_cast<int>(codes.shape(0))};
  for (const double code : std::span(codes.data(), codes.size())) {
    if (!(code >= 0 && code <= 5) || code != std::floor(code)) {
      return Refusal("a cell's code must be a whole number from 0 to 5, not ", code);
    }
    grid.cells.push_back(static_cast<gym::Material>(static_cast<int>(code)));
  }
  return grid;
}

void AddToSandbox(Sandbox& sandbox, const std::string& name, const ArrayIn<double, 2>& codes,
                  const std::optional<std::vector<TwoNumbers>>& joins, TwoNumbers place,
                  bool is_robot) {
  const auto add = [&]() -> absl::Status {
    gym::Blueprint blueprint{.name = name, .place = {place[0], place[1]}, .is_robot = is_robot};
    DEME_ASSIGN_OR_RETURN(blueprint.grid, SandboxGrid(codes));
    if (joins) {
      DEME_ASSIGN_OR_RETURN(blueprint.cuts, gym::CutsLeftBy(*joins, blueprint.grid));
    }
    return sandbox.Add(blueprint);
  };
  Take(OfArgument(ObjectKey(name), add()));
}

// `world` is the JSON of a dict, or the name of a file.
void AddWorldToSandbox(Sandbox& sandbox, const std::variant<nb::str, nb::bytes>& world) {
  Fault fault{.key = "world"};
  std::string json;
  if (const auto* name = std::get_if<nb::bytes>(&world)) {
    fault = {.file = std::string(name->c_str(), name->size())};
    const absl::StatusOr<std::string> bytes = input::ReadBytes(fault.file);
    Take(OfArgument("world", bytes.status()));
    json = input::CompactJson(Take(input::ParseDocument(*bytes, input::Place::In(fault.file))));
  } else {
    json = std::get<nb::str>(world).c_str();
  }
  const auto add = [&]() -> absl::Status {
    DEME_ASSIGN_OR_RETURN(std::vector<gym::Blueprint> objects, gym::ReadBlueprints(json));
    for (gym::Blueprint& object : objects) {
      object.is_robot = object.grid.muscles() > 0;
      DEME_RETURN_IF_ERROR(WithContext(sandbox.Add(object), ObjectKey(object.name)));
    }
    return absl::OkStatus();
  };
  const absl::Status added = add();
  fault.cause = MessageOf(added);
  if (!added.ok()) Take(ToStatus(fault));
}

const gym::Part& PartNamed(const Sandbox& sandbox, std::string_view name) {
  return sandbox.mesh().parts[Take(sandbox.Find(name))];
}

// For each of the object's cells, its corners among the object's points.
nb::object CornerRows(const Sandbox& sandbox, std::string_view name) {
  const gym::Part& part = PartNamed(sandbox, name);
  std::vector<int64_t> corners;
  for (const gym::Cell& cell : part.cells.of(sandbox.mesh().cells)) {
    for (const int point : cell.corners) corners.push_back(point - part.points.begin);
  }
  return ToArray(std::move(corners), {static_cast<size_t>(part.cells.size()), 4});
}

// A row for each point of that object, or of all.
template <std::span<const gym::Vector> (Sandbox::Pose::*kVectors)() const>
nb::object PointRows(const Sandbox& sandbox, std::optional<std::string_view> name, int64_t time) {
  Take(sandbox.CheckTime(time));
  gym::Range parts{0, static_cast<int>(sandbox.mesh().parts.size())};
  if (name) {
    parts.begin = Take(sandbox.Find(*name));
    parts.end = parts.begin + 1;
  }
  std::vector<double> values;
  for (int part = parts.begin; part < parts.end; ++part) {
    const std::span<const gym::Vector> vectors = (Take(sandbox.PoseAt(part, time))->*kVectors)();
    size_t next = values.size();
    values.resize(next + 2 * vectors.size());
    for (const gym::Vector vector : vectors) {
      values[next++] = vector.x;
      values[next++] = vector.y;
    }
  }
  const size_t rows = values.size() / 2;
  return ToArray(std::move(values), {rows, 2});
}

nb::object SandboxPicture(const Sandbox& sandbox, TwoNumbers centre, TwoNumbers size,
                          std::array<int, 2> pixels, std::array<bool, 4> layers) {
  const film::Viewfinder view{{centre[0], centre[1]},
                              {size[0], size[1]},
                              pixels[0],
                              pixels[1],
                              layers[0],
                              layers[1],
                              layers[2],
                              layers[3]};
  return ToImage(Take(film::Snapshot(sandbox.mesh(), sandbox.state().positions, view)), view.width,
                 view.height);
}

}  // namespace

void BindSandbox(nb::module_& module) {
  nb::class_<Sandbox>(module, "Sandbox")
      .def(nb::init<>())
      .def_ro_static("MAX_PIXELS", &film::kMaxSnapshotSide)
      .def("add", AddToSandbox, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("add_world", AddWorldToSandbox)
      .def("names",
           [](const Sandbox& sandbox) {
             std::vector<std::string> names;
             for (const gym::Part& part : sandbox.mesh().parts) names.push_back(part.name);
             return names;
           })
      .def("muscles", [](const Sandbox& sandbox,
                         std::string_view name) { return PartNamed(sandbox, name).actions.size(); })
      .def("drive",
           [](Sandbox& sandbox, std::string_view robot, const ArrayIn<double, 1>& actions) {
             Take(sandbox.Drive(robot, {actions.data(), actions.size()}));
           })
      .def("step",
           [](Sandbox& sandbox) -> std::optional<std::string_view> {
             const gym::StepResult result = sandbox.Step();
             if (result == gym::StepResult::kSound) return std::nullopt;
             return result == gym::StepResult::kCollapsed ? "collapsed" : "diverged";
           })
      .def("move", [](Sandbox& sandbox, std::string_view name, double x,
                      double y) { Take(sandbox.Move(name, {x, y})); })
      .def("go_back", [](Sandbox& sandbox, int64_t time,
                         bool exactly) { Take(sandbox.GoBack(time, exactly)); })
      .def("time", &Sandbox::time)
      .def("positions", PointRows<&Sandbox::Pose::positions>, nb::arg().none(), nb::arg())
      .def("velocities", PointRows<&Sandbox::Pose::velocities>, nb::arg().none(), nb::arg())
      .def("orientation",
           [](const Sandbox& sandbox, std::string_view name, int64_t time) {
             return Take(sandbox.OrientationAt(Take(sandbox.Find(name)), time));
           })
      .def("corners", CornerRows)
      .def("picture", SandboxPicture);
}

}  // namespace deme::python
