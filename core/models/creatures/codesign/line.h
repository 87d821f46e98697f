#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/models/creatures/codesign/turn.h"
#include "core/models/creatures/ppo/archives.h"

namespace deme::codesign {

// One network in training, with its body. In each generation several turns train copies of it, and
// are then pooled. Some of them have a body that differs in a cell, so that trying bodies costs no
// steps of its own. One that keeps doing better takes the place of the line's.
class Line {
 public:
  // What one of its turns came to.
  struct Lesson {
    gym::Grid body;
    Slip slip;
  };

  Line(Design design, ppo::Agent agent, bool is_newcomer = false);

  // The designs for this many turns, each of which trains `agent()`.
  std::vector<Design> Plan(uint32_t turns, bool evolves_body, Random& random);
  // Takes what came of those.
  void Learn(std::vector<Lesson> lessons);

  const Design& design() const { return design_; }
  const ppo::Agent& agent() const { return agent_; }
  // Whether its first body was drawn at random, and not evolved with a routine.
  bool is_newcomer() const { return is_newcomer_; }
  // Takes what its network has scored without the noise of training.
  void NoteExam(const Tally& score);
  // From its recent trainings and exams.
  double merit() const { return exams_.count > 0 ? (score_.mean + exams_.mean) / 2 : score_.mean; }

  void Write(ppo::Writer& writer) const;
  // False if `Write` could not have given this, for the layout that this line has.
  bool Read(ppo::Reader& reader);

 private:
  struct Variant {
    gym::Grid body;
    // Of its turns' scores over those of the line's own body.
    Tally lead;
  };

  void AddVariant(Random& random);
  void JudgeVariants();
  // By how many standard errors it leads.
  double Certainty(const Variant& variant) const;

  Design design_;
  ppo::Agent agent_;
  bool is_newcomer_;
  std::vector<float> velocity_;
  Tally score_;
  Tally exams_;
  // Of the scores of the turns of one generation, with the line's own body.
  Tally variance_;
  std::vector<Variant> variants_;
};

}  // namespace deme::codesign
