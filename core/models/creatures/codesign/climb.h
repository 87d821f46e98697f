#pragma once

// The errands in which a design evolves. Each changes the design and fills in the slip.

#include "core/models/creatures/codesign/stage.h"

namespace deme::codesign {

struct Climber {
  // These go by the slip's aim, in rehearsals.
  void Found(bool keeps_body);
  void Leap();
  void Climb();
  void Examine();

  // These go by the score of whole episodes.
  void Polish();
  void Extend();
  void Gamble();

  bool evolves_body;
  Stage& stage;
  Random& random;
  Design& design;
  Slip& slip;
};

}  // namespace deme::codesign
