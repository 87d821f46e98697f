#pragma once

#include <string>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"
#include "core/experiment/formats/numpy.h"
#include "core/experiment/model_schema.h"
#include "deme/v1/evolution.pb.h"

// Creatures, bodies and worlds, from their own files or from within an experiment. `key` stands in
// messages. The readers pass over `source`, which notes the file that something came from.
namespace deme::input {

absl::StatusOr<v1::Creature> ReadCreatureNode(const Node& node, const std::string& key);
Node CreatureNode(const v1::Creature& creature);

// A list of rows, a drawing, or a mapping with either as `rows`. The readers of bodies check only
// sizes and codes, since the other rules depend on the physics.
absl::StatusOr<v1::Body> ReadBodyNode(const Node& node, const std::string& key);
absl::StatusOr<v1::Body> CheckedBody(const Matrix& grid, const Place& place,
                                     const std::string& key);
// Evolution Gym's .npz, a .npy array, a creature file, a robot in its JSON, or a drawing.
absl::StatusOr<v1::Body> ReadBodyBytes(const std::string& bytes, const Place& file);
Node BodyNode(const v1::Body& body);
// Refuses Evolution Gym's `connections` unless they join all of the body's neighbours, and no more.
absl::Status CheckConnections(const v1::Body& body, const Matrix& connections, const Place& place,
                              const std::string& key);

// Evolution Gym's `objects`, or `rows` of `#` and `.` with an optional `start`.
absl::StatusOr<v1::World> ReadWorldNode(const Node& node, const std::string& key);
Node WorldNode(const v1::World& world);

// The same, for the experiment reader.
const FileForm& CreatureForm();
const FileForm& BodyForm();
const FileForm& WorldForm();

}  // namespace deme::input
