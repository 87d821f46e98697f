#pragma once

// Random bodies and routines, and random changes to them.

#include "core/math/random.h"
#include "core/models/creatures/gym/world.h"
#include "core/models/creatures/ppo/routine.h"

namespace deme::codesign {

// All of a creature but its network.
struct Design {
  gym::Grid body;
  ppo::Routine routine;

  bool operator==(const Design&) const = default;
};

// Whether it is joined and has a muscle.
bool IsBody(const gym::Grid& grid);

// Whether over half of its grid is empty.
bool IsSmall(const gym::Grid& body);

// Blocks of material on a grid of this size. Cells drawn one by one seldom make a leg or an arm.
gym::Grid RandomBody(int width, int height, Random& random);
// One of those that fills at least half of its grid.
gym::Grid RandomLargeBody(int width, int height, Random& random);
// One act, in which neighbours move nearly in step.
ppo::Routine RandomRoutine(const gym::Grid& body, Random& random);

// These two leave a joined body with a muscle. A new muscle mostly moves as a neighbour does.

// Changes one cell, unless the grid allows no other body.
void ChangeCell(Random& random, Design& design);
// Changes a cell or a block, or shifts the whole body.
void ChangeBody(Random& random, Design& design);

// In these two, `stall` is the step at which the routine stops gaining.

// With a change or a few, each of which is to the body with that chance, or else to the routine.
Design Varied(Design design, double chance_of_body, int stall, Random& random);
// With a routine that goes on otherwise from shortly before that step.
Design WithOtherEnd(Design design, int stall, Random& random);

// Whether its last act leaves all muscles at rest, after others that do not.
bool EndsAtRest(const ppo::Routine& routine);
// Gives it such an act from that step on.
void EndAtRest(int step, ppo::Routine& routine);

// A muscle next to the cell, or else the cell itself.
size_t NeighbouringMuscle(const gym::Grid& body, size_t cell, Random& random);

}  // namespace deme::codesign
