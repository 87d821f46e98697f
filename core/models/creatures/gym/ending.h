#pragma once

#include <string>

namespace deme::gym {

// Why an episode is over: one of those below, or a rule of its task such as "goal" or "tipped".
struct Ending {
  static const Ending kNo;
  static const Ending kStepLimit;
  // The body folded into itself. The step is undone, and costs 3.
  static const Ending kCollapsed;
  // A position became enormous or not a number. It is paid like a collapse.
  static const Ending kDiverged;
  // A formula had no number to give. The step is paid nothing.
  static const Ending kNoNumber;

  std::string name;

  bool operator==(const Ending&) const = default;
};

inline const Ending Ending::kNo{""};
inline const Ending Ending::kStepLimit{"step limit"};
inline const Ending Ending::kCollapsed{"collapsed"};
inline const Ending Ending::kDiverged{"diverged"};
inline const Ending Ending::kNoNumber{"no number"};

}  // namespace deme::gym
