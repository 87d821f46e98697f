// CMA-ES with the active update, and the constants of Hansen's tutorial (arXiv:1604.00772). The
// separable form is that of Ros and Hansen (2008). Once it has converged it starts again elsewhere.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <variant>

#include "core/math/elementary.h"
#include "core/math/exponential.h"
#include "core/search/eigen.h"
#include "core/search/ranking.h"
#include "core/search/real_search.h"

namespace deme::search {
namespace {

constexpr double kStateVersion = 1;
// These are parts of the cube's side.
constexpr double kMargin = 0.05;
constexpr double kWidestDeviation = 1.0 / 3;
constexpr double kConvergedDeviation = 1e-14;
// Of the longest axis to the shortest.
constexpr double kMostElongation = 1e7;
// Of a fitness.
constexpr double kRounding = 1e-14;
// The draws of a generation with more coordinates are made again when needed, instead of being
// kept.
constexpr size_t kMostKeptCoordinates = size_t{1} << 18;

double SquaredLength(std::span<const double> vector) {
  return std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0);
}

// The distribution is unbounded, and its points are folded into the cube: mirrored just outside
// each face, and bent into a parabola near it. An optimum on a face is thus as smooth as any other.
double Folded(double x) {
  constexpr double kPeriod = 2 * (1 + 2 * kMargin);
  x -= kPeriod * std::floor((x + kMargin) / kPeriod);
  if (x > 1 + kMargin) x = 2 * (1 + kMargin) - x;
  const auto bent = [](double inside) {
    return (inside + kMargin) * (inside + kMargin) / (4 * kMargin);
  };
  if (x < kMargin) return bent(x);
  return x > 1 - kMargin ? 1 - bent(1 - x) : x;
}

// The effective number of equal weights.
double Mass(std::span<const double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  return sum * sum / SquaredLength(weights);
}

void ScaleTo(double total, std::span<double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight *= total / sum;
}

struct Constants {
  explicit Constants(const RealSettings& settings)
      : parents(std::max<size_t>(2, settings.population * settings.parent_share)) {
    const auto n = static_cast<double>(settings.dimensions());
    const double neutral_rank = settings.parent_share < 0.5 ? static_cast<double>(parents) + 0.5
                                                            : (settings.population + 1) / 2.0;
    for (uint32_t rank = 1; rank <= settings.population; ++rank) {
      weights.push_back(Logarithm(neutral_rank) - Logarithm(rank));
    }
    const std::span<double> better = std::span(weights).first(parents);
    const std::span<double> worse = std::span(weights).subspan(parents);
    mass = Mass(better);
    step_path_rate = (mass + 2) / (n + mass + 5);
    shape_path_rate = (4 + mass / n) / (n + 4 + 2 * mass / n);
    damping = 1 + 2 * std::max(0.0, std::sqrt((mass - 1) / (n + 1)) - 1) + step_path_rate;
    // With fewer numbers to learn, it can learn them faster.
    const double haste = settings.separable ? (n + 2) / 3 : 1;
    rank_one_rate = haste * 2 / ((n + 1.3) * (n + 1.3) + mass);
    rank_mu_rate = std::min(1 - rank_one_rate,
                            haste * 2 * (mass - 1.75 + 1 / mass) / ((n + 2) * (n + 2) + mass));
    const double against =
        std::min({1 + rank_one_rate / rank_mu_rate, 1 + 2 * Mass(worse) / (mass + 2),
                  (1 - rank_one_rate - rank_mu_rate) / (n * rank_mu_rate)});
    ScaleTo(1, better);
    ScaleTo(-against, worse);
    weight_sum = 1 - against;
    usual_length = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    if (!settings.separable) {
      axes_interval = std::max(1.0, std::floor(0.5 / (n * (rank_one_rate + rank_mu_rate))));
    }
  }

  size_t parents;
  // By rank. Those after the parents' are negative.
  std::vector<double> weights;
  double weight_sum;
  double mass;
  double step_path_rate;
  double shape_path_rate;
  double damping;
  double rank_one_rate;
  double rank_mu_rate;
  // Of a standard normal vector.
  double usual_length;
  // Generations between decompositions.
  double axes_interval = 1;
};

// All that is learnt since the last start.
struct Distribution {
  // 0 until the first point is drawn.
  double step_size = 0;
  double axes_age = 0;
  // The part of the step path's variance that it has yet to gain.
  double path_shortfall = 1;
  Point mean;
  Point step_path;
  Point shape_path;
  // The whole matrix, or in the separable form its diagonal.
  std::vector<double> covariance;
  // The roots of its eigenvalues and, unless separable, a row for each eigenvector.
  Point lengths;
  std::vector<double> axes;

  // Visits every number in the order of the saved state.
  static void ForEach(auto& self, const auto& visit) {
    for (auto* number : {&self.step_size, &self.axes_age, &self.path_shortfall}) visit(*number);
    for (auto* list : {&self.mean, &self.step_path, &self.shape_path, &self.covariance,
                       &self.lengths, &self.axes}) {
      for (auto& number : *list) visit(number);
    }
  }
};

class CmaEs final : public RealSearch {
 public:
  CmaEs(const RealSettings& settings, std::vector<Member> members)
      : RealSearch(settings, std::move(members)), n_(settings.dimensions()), constants_(settings) {
    Forget();
  }

  std::string State() const override {
    std::vector<double> numbers = {kStateVersion};
    Distribution::ForEach(now_, [&](double number) { numbers.push_back(number); });
    return Packed(numbers);
  }

  bool Restore(std::string_view state) override {
    const std::vector<double> numbers = Unpacked(state);
    if (state.size() != State().size() || numbers[0] != kStateVersion) return false;
    size_t read = 0;
    Distribution::ForEach(now_, [&](double& number) { number = numbers[++read]; });
    return IsSound() || now_.step_size == 0;
  }

 private:
  // A candidate before the step size: as drawn, and after the covariance has shaped it.
  struct Draw {
    Point normal;
    Point shaped;
  };

  // A draw that was kept, or the generator that gives it again.
  using Sample = std::variant<Draw, Random>;

  void Forget() {
    now_ = {.mean = Point(n_), .step_path = Point(n_), .shape_path = Point(n_)};
    now_.lengths = now_.covariance = Point(n_, 1);
    if (real_.separable) return;
    now_.axes.resize(n_ * n_);
    for (size_t i = 0; i < n_; ++i) now_.axes[i * n_ + i] = 1;
    now_.covariance = now_.axes;
  }

  bool is_bounded() const { return real_.start.empty(); }

  double Deviation(size_t i) const {
    return now_.step_size * std::sqrt(now_.covariance[real_.separable ? i : i * n_ + i]);
  }

  // The step size along each dimension. It keeps whole numbers changing now and then, and points
  // from being folded many times.
  Point Strides() const {
    if (!is_bounded()) return Point(n_, now_.step_size);
    const double cell_share = std::min(0.2, constants_.mass / static_cast<double>(n_));
    Point strides(n_);
    for (size_t i = 0; i < n_; ++i) {
      const double wanted = std::clamp(Deviation(i), cell_share * real_.cells[i], kWidestDeviation);
      strides[i] = now_.step_size * (wanted / Deviation(i));
    }
    return strides;
  }

  // From amounts along the axes to the cube's dimensions.
  Point Turned(const Point& amounts) const {
    if (real_.separable) return amounts;
    Point sum(n_);
    for (size_t axis = 0; axis < n_; ++axis) {
      for (size_t i = 0; i < n_; ++i) sum[i] += amounts[axis] * now_.axes[axis * n_ + i];
    }
    return sum;
  }

  Draw NextDraw(Random& random) const {
    Draw draw{Point(n_), Point(n_)};
    for (size_t i = 0; i < n_; ++i) {
      draw.normal[i] = random.Normal();
      draw.shaped[i] = draw.normal[i] * now_.lengths[i];
    }
    if (!real_.separable) draw.shaped = Turned(draw.shaped);
    return draw;
  }

  // Until the axes change. The answer may lie in `room`.
  const Draw& DrawOf(const Sample& sample, Draw& room) const {
    if (const Draw* kept = std::get_if<Draw>(&sample)) return *kept;
    Random random = std::get<Random>(sample);
    return room = NextDraw(random);
  }

  void Propose(Random& random, const PointTaker& take) override {
    if (now_.step_size == 0) {
      Forget();
      now_.step_size = real_.step_size;
      for (size_t i = 0; i < n_; ++i) {
        now_.mean[i] = is_bounded() ? 0.2 + 0.6 * random.Uniform() : real_.start[i];
      }
    }
    const Point strides = Strides();
    const bool keeps_draws = real_.population * n_ <= kMostKeptCoordinates;
    samples_.clear();
    Point point(n_);
    while (samples_.size() < real_.population) {
      Sample& sample = samples_.emplace_back(random);
      Draw draw = NextDraw(random);
      for (size_t i = 0; i < n_; ++i) point[i] = now_.mean[i] + strides[i] * draw.shaped[i];
      if (is_bounded()) std::ranges::transform(point, point.begin(), Folded);
      take(point);
      if (keeps_draws) sample = std::move(draw);
    }
  }

  void Learn(const std::vector<Member>& candidates) override {
    std::vector<Sample> ranked;
    members_.clear();
    for (const uint32_t index :
         Ranking(candidates, settings_.invalid_merit).BestFirst(candidates.size())) {
      members_.push_back(candidates[index]);
      ranked.push_back(std::move(samples_[index]));
    }
    // Where all have failed, or differ only by rounding, there is nothing to learn.
    const double best = members_.front().fitness;
    if (std::isnan(best) || best - members_.back().fitness <= kRounding * std::abs(best)) {
      Forget();
      return;
    }
    Adapt(ranked);
    if (!IsSound()) Forget();
  }

  void Adapt(const std::vector<Sample>& ranked) {
    Draw mean{Point(n_), Point(n_)};
    Draw room;
    for (size_t rank = 0; rank < constants_.parents; ++rank) {
      const Draw& draw = DrawOf(ranked[rank], room);
      for (size_t i = 0; i < n_; ++i) {
        mean.normal[i] += constants_.weights[rank] * draw.normal[i];
        mean.shaped[i] += constants_.weights[rank] * draw.shaped[i];
      }
    }
    const Point strides = Strides();
    for (size_t i = 0; i < n_; ++i) now_.mean[i] += strides[i] * mean.shaped[i];

    const double rate = constants_.step_path_rate;
    Extend(now_.step_path, rate, Turned(mean.normal));
    now_.path_shortfall =
        now_.path_shortfall < 1e-20 ? 0 : now_.path_shortfall * (1 - rate) * (1 - rate);
    const double length = std::sqrt(SquaredLength(now_.step_path)) / constants_.usual_length;
    // While the step size is catching up, the path must not stretch the covariance as well.
    const bool stalls =
        length >= std::sqrt(1 - now_.path_shortfall) * (1.4 + 2 / static_cast<double>(n_ + 1));
    Extend(now_.shape_path, constants_.shape_path_rate, stalls ? Point(n_) : mean.shaped);
    Reshape(ranked, stalls);
    now_.step_size *= Exponential(std::min(1.0, rate / constants_.damping * (length - 1)));
    if (++now_.axes_age >= constants_.axes_interval) FindAxes();
  }

  void Extend(Point& path, double rate, const Point& step) const {
    const double share = std::sqrt(rate * (2 - rate) * constants_.mass);
    for (size_t i = 0; i < n_; ++i) path[i] = (1 - rate) * path[i] + share * step[i];
  }

  void Reshape(const std::vector<Sample>& ranked, bool stalls) {
    const double lost = stalls ? constants_.shape_path_rate * (2 - constants_.shape_path_rate) : 0;
    const double kept =
        1 - constants_.rank_one_rate * (1 - lost) - constants_.rank_mu_rate * constants_.weight_sum;
    for (double& entry : now_.covariance) entry *= kept;
    AddSquare(constants_.rank_one_rate, now_.shape_path);
    Draw room;
    for (size_t rank = 0; rank < ranked.size(); ++rank) {
      const Draw& draw = DrawOf(ranked[rank], room);
      double weight = constants_.rank_mu_rate * constants_.weights[rank];
      // However long a bad step was, it cannot take away more variance than there is.
      if (weight < 0) weight *= static_cast<double>(n_) / SquaredLength(draw.normal);
      AddSquare(weight, draw.shaped);
    }
  }

  void AddSquare(double weight, const Point& step) {
    for (size_t i = 0; i < n_; ++i) {
      if (real_.separable) {
        now_.covariance[i] += weight * (step[i] * step[i]);
        continue;
      }
      for (size_t j = 0; j < n_; ++j) now_.covariance[i * n_ + j] += weight * (step[i] * step[j]);
    }
  }

  void FindAxes() {
    Eigensystem system =
        real_.separable ? Eigensystem{now_.covariance, {}} : Decompose(now_.covariance, n_);
    for (size_t i = 0; i < n_; ++i) now_.lengths[i] = std::sqrt(system.values[i]);
    now_.axes = std::move(system.vectors);
    now_.axes_age = 0;
  }

  // False once it has converged, or its numbers have run out of range.
  bool IsSound() const {
    bool is_sound = true;
    Distribution::ForEach(now_, [&](double number) { is_sound &= std::abs(number) < 1e100; });
    double widest = 0;
    for (size_t i = 0; i < n_; ++i) {
      is_sound &= Deviation(i) > 0;
      widest = std::max(widest, Deviation(i));
    }
    if (!is_sound) return false;
    const auto [shortest, longest] = std::ranges::minmax(now_.lengths);
    return widest > kConvergedDeviation && shortest > 1e-50 && longest < kMostElongation * shortest;
  }

  size_t n_;
  Constants constants_;
  Distribution now_;
  // From `Propose` until `Learn`.
  std::vector<Sample> samples_;
};

}  // namespace

std::unique_ptr<RealSearch> MakeCmaEs(const RealSettings& settings, std::vector<Member> members) {
  return std::make_unique<CmaEs>(settings, std::move(members));
}

}  // namespace deme::search
