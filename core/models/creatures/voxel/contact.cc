#include "core/models/creatures/voxel/contact.h"

namespace deme::voxel {
namespace {

// What a contact adds to the position and to the velocity of the point that it acts on.
struct Response {
  Point shift;
  Point kick;
};

Response Respond(Point normal, float depth, Point velocity, float friction) {
  const Point tangent = {normal.y, -normal.x};
  const float impulse = std::clamp(-Dot(velocity, normal), 0.0F, depth);
  const float grip = friction * impulse;
  const Point braking = tangent * std::clamp(Dot(velocity, tangent), -grip, grip);
  return {normal * depth - braking, normal * impulse - braking};
}

void Apply(const Response& response, float share, Mass& mass) {
  mass.position += response.shift * share;
  mass.velocity += response.kick * share;
  mass.pushed = true;
}

}  // namespace

void CollideMass(const Ground& ground, float friction, Mass& mass) {
  const Point p = mass.position;
  const Room& room = ground.RoomAt(p);
  const float depth = room.Depth(p);
  if (depth > 0 && depth < std::min({kPlainDepth, p.x - room.left, room.right - p.x})) {
    Apply(Respond(room.normal, depth, mass.velocity, friction), 1, mass);
    if (room.Spans(mass.position.x)) return;
  } else if (depth > 0 || p.y > room.ceiling) {
    const Point way_out = ground.NearestAir(p) - p;
    const float length = Length(way_out);
    if (length > 0) Apply(Respond(way_out / length, length, mass.velocity, friction), 1, mass);
  } else {
    return;
  }
  // Friction may have held it back into another face.
  mass.position = ground.NearestAir(mass.position);
}

float CollideEdge(const Ground& ground, float friction, Mass& from, Mass& to) {
  Box box = kEmptyBox;
  box.Include(from.position);
  box.Include(to.position);
  float deepest = 0;
  ground.ForEachTip(box.Grown(kTipReach), [&](const Tip& tip) {
    const Point edge = to.position - from.position;
    const Point offset = tip.at - from.position;
    const float square = Dot(edge, edge);
    const float along = Dot(edge, offset);
    const float behind = Cross(edge, offset);
    if (!(along > 0 && along < square && behind > 0)) return;
    const float length = std::sqrt(square);
    const float depth = behind / length;
    const Point normal = Point{-edge.y, edge.x} / length;
    if (depth >= kTipReach || Dot(normal, tip.faces[0]) > 0 || Dot(normal, tip.faces[1]) > 0)
      return;

    const float to_share = along / square;
    const float from_share = 1 - to_share;
    const Point velocity = from.velocity * from_share + to.velocity * to_share;
    const Response response = Respond(normal, depth, velocity, friction);
    const float mobility = from_share * from_share + to_share * to_share;
    Apply(response, from_share / mobility, from);
    Apply(response, to_share / mobility, to);
    CollideMass(ground, friction, from);
    CollideMass(ground, friction, to);
    deepest = std::max(deepest, depth);
  });
  return deepest;
}

}  // namespace deme::voxel
