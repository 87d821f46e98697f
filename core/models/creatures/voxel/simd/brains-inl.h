// Brains, and how their commands set rest lengths.

#if defined(DEME_VOXEL_BRAINS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEME_VOXEL_BRAINS_INL_H
#undef DEME_VOXEL_BRAINS_INL_H
#else
#define DEME_VOXEL_BRAINS_INL_H
#endif

#include <vector>

#include "core/models/creatures/voxel/simd/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deme::voxel::HWY_NAMESPACE {

HWY_INLINE Floats Cubic(const std::array<float, 4>& terms, Floats x) {
  return ((All(terms[0]) * x + All(terms[1])) * x + All(terms[2])) * x + All(terms[3]);
}

HWY_INLINE Floats Tanh(Floats x) {
  x = hn::Max(hn::IfThenElse(x < All(kTanhLimit), x, All(kTanhLimit)), All(-kTanhLimit));
  return x * Cubic(kTanhNumerator, x * x) / Cubic(kTanhDenominator, x * x);
}

// Sums `kUnits` units side by side, since each sum alone waits for its own additions.
template <int kUnits>
HWY_INLINE void SumUnits(const StoredFloats* weights, const StoredFloats* inputs, ptrdiff_t count,
                         StoredFloats* outputs) {
  Floats sums[kUnits];
  HWY_UNROLL(4)
  for (int unit = 0; unit < kUnits; ++unit) sums[unit] = *weights[unit * (count + 1) + count];
  for (ptrdiff_t i = 0; i < count; ++i) {
    const Floats input = *inputs[i];
    HWY_UNROLL(4)
    for (int unit = 0; unit < kUnits; ++unit) {
      sums[unit] = sums[unit] + *weights[unit * (count + 1) + i] * input;
    }
  }
  HWY_UNROLL(4)
  for (int unit = 0; unit < kUnits; ++unit) outputs[unit] = sums[unit];
}

inline void Layer(const StoredFloats* weights, const StoredFloats* inputs, ptrdiff_t count,
                  StoredFloats* outputs, int units) {
  int unit = 0;
  for (; unit + 4 <= units; unit += 4) {
    SumUnits<4>(weights + unit * (count + 1), inputs, count, outputs + unit);
  }
  for (; unit < units; ++unit) {
    SumUnits<1>(weights + unit * (count + 1), inputs, count, outputs + unit);
  }
  for (unit = 0; unit < units; ++unit) outputs[unit] = Tanh(*outputs[unit]);
}

class Brains {
 public:
  // The rest lengths of the springs of a `Site`.
  struct Rests {
    StoredFloats right;
    StoredFloats down;
    StoredFloats diagonals;
  };

  explicit Brains(const StepConstants& rules)
      : rules_(rules),
        weights_(rules.brain.weights()),
        inputs_(rules.brain.inputs),
        hidden_(rules.brain.hidden_units),
        tremors_(rules.noise.muscles > 0 ? rules.brain.outputs : 0),
        lengths_(rules.brain.outputs + 2 * rules.width + 1),
        rests_(static_cast<size_t>(rules.width + 1) * (rules.height + 1)) {}

  void Load(int lane, const std::vector<float>& weights) {
    for (size_t i = 0; i < weights_.size(); ++i) weights_[i][lane] = weights[i];
    for (Rests& rests : rests_) {
      rests.right[lane] = rests.down[lane] = 1;
      rests.diagonals[lane] = std::sqrt(2.0F);
    }
  }

  StoredFloats* inputs() { return inputs_.data(); }
  // With noise on the muscles, what is added to each cell's command.
  StoredFloats* tremors() { return tremors_.data(); }
  Rests& rests(int corner) { return rests_[corner]; }

  // Sets all rest lengths, and gives `Observation::work` if the objective needs it. Muscles stay
  // passive outside the `awake` lanes.
  Floats Control(Mask awake, Lattice& lattice) {
    const BrainShape& shape = rules_.brain;
    StoredFloats* const lengths = &lengths_[rules_.width];
    Layer(weights_.data(), inputs_.data(), shape.inputs, hidden_.data(), shape.hidden_units);
    Layer(&weights_[shape.hidden_weights()], hidden_.data(), shape.hidden_units, lengths,
          shape.outputs);
    for (size_t cell = 0; cell < tremors_.size(); ++cell) {
      lengths[cell] = hn::Min(hn::Max(*lengths[cell] + *tremors_[cell], All(-1)), All(1));
    }
    const Floats middle = hn::IfThenElse(awake, All(rules_.middle_length), All(1));
    const Floats swing = hn::IfThenElseZero(awake, All(rules_.length_swing));
    for (int cell = 0; cell < shape.outputs; ++cell)
      lengths[cell] = middle + swing * *lengths[cell];

    const bool counts_work = rules_.objective == Objective::kEfficiency;
    if (counts_work) rests_before_ = rests_;
    SetEdges(lengths, lattice);
    SetDiagonals(lattice);
    return counts_work ? Work(lattice) : All(0);
  }

 private:
  // The shares are 0, 1/2 or 1, so this rounds just as the reference's mean does.
  static HWY_INLINE Floats Blend(const StoredFloats* shares, Floats first, Floats second) {
    return *shares[0] * first + *shares[1] * second + (All(1) - *shares[0] - *shares[1]);
  }

  void SetEdges(const StoredFloats* lengths, Lattice& lattice) {
    const int width = lattice.width;
    Site* site = lattice.sites.data();
    const Layout* layout = lattice.layouts.data();
    Rests* rests = rests_.data();
    for (int row = lattice.height; row >= 0; --row, lengths += width) {
      for (int column = 0; column <= width; ++column, ++site, ++layout, ++rests) {
        const Floats right =
            Blend(layout->right_shares, *lengths[column - width], *lengths[column]);
        const Floats down = Blend(layout->down_shares, *lengths[column - 1], *lengths[column]);
        rests->right = right;
        rests->down = down;
        site->right.preload = *site->right.stiffness * right;
        site->down.preload = *site->down.stiffness * down;
      }
    }
  }

  void SetDiagonals(Lattice& lattice) {
    const int width = lattice.width;
    Site* site = lattice.sites.data();
    Rests* rests = rests_.data();
    for (int row = lattice.height; row > 0; --row, ++site, ++rests) {
      for (int column = 0; column < width; ++column, ++site, ++rests) {
        const Points sides = {*rests->right + *rests[width + 1].right,
                              *rests->down + *rests[1].down};
        const Floats rest = Length(sides * All(0.5F));
        rests->diagonals = rest;
        site->diagonals.preload = *site->diagonals.stiffness * rest;
      }
    }
  }

  static HWY_INLINE Floats WorkOn(const Spring& spring, const Site& from, const Site& to,
                                  const StoredFloats& before, const StoredFloats& after) {
    const Floats length = Length(*to.position - *from.position);
    const Floats was = length - *before;
    const Floats is = length - *after;
    return *spring.stiffness * hn::Max(is * is - was * was, All(0));
  }

  Floats Work(const Lattice& lattice) const {
    Floats work = All(0);
    for (int row = 0, index = 0; row <= lattice.height; ++row) {
      for (int column = 0; column <= lattice.width; ++column, ++index) {
        const Site* const top = &lattice.sites[index];
        const Rests& was = rests_before_[index];
        const Rests& is = rests_[index];
        const bool has_right = column < lattice.width;
        if (has_right) work = work + WorkOn(top->right, top[0], top[1], was.right, is.right);
        if (row == lattice.height) continue;
        const Site* const bottom = top + lattice.stride;
        work = work + WorkOn(top->down, top[0], bottom[0], was.down, is.down);
        if (!has_right) continue;
        work = work + WorkOn(top->diagonals, top[0], bottom[1], was.diagonals, is.diagonals);
        work = work + WorkOn(top->diagonals, bottom[0], top[1], was.diagonals, is.diagonals);
      }
    }
    return work;
  }

  const StepConstants& rules_;
  std::vector<StoredFloats> weights_;
  std::vector<StoredFloats> inputs_;
  std::vector<StoredFloats> hidden_;
  std::vector<StoredFloats> tremors_;
  // By cell, with a margin on either side for the cells outside the grid, whose shares are 0.
  std::vector<StoredFloats> lengths_;
  // By corner.
  std::vector<Rests> rests_;
  std::vector<Rests> rests_before_;
};

}  // namespace deme::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
