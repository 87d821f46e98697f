#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

#include "absl/strings/match.h"
#include "cli/commands/commands.h"
#include "cli/commands/replacement.h"
#include "cli/models/creatures/trial_options.h"
#include "cli/terminal/output.h"
#include "core/base/number_text.h"
#include "core/base/refusal.h"
#include "core/models/creatures/film/captions.h"
#include "core/models/creatures/film/picture.h"
#include "core/models/creatures/film/strip.h"
#include "core/models/creatures/film/svg.h"
#include "core/models/creatures/film/trial_film.h"

namespace deme::cli {
namespace {

constexpr int64_t kMinWidth = 200;
constexpr int64_t kMaxPictureWidth = 10'000;
constexpr int64_t kMaxFilmWidth = 3840;
constexpr int kGifWidth = 800;
constexpr int kMp4Width = 1280;
// Of a figure's own size, which makes 288 pixels to the inch.
constexpr double kPngZoom = 3;
constexpr int64_t kMostStills = 60;

struct RenderFlags {
  bool Writes(const char* ending) const { return absl::EndsWithIgnoreCase(out, ending); }
  bool is_film() const { return Writes(".gif") || Writes(".mp4"); }
  bool is_picture() const { return Writes(".png") || Writes(".svg") || Writes(".pdf"); }
  int WidthOr(double usual) const {
    return static_cast<int>(
        width.value_or(std::min<int64_t>(std::lround(usual), kMaxPictureWidth)));
  }

  std::vector<std::string> sources;
  evolution::TrialRequest creature;
  std::string out;
  bool bodies = false;
  int64_t stills = 6;
  int64_t terrain = 0;
  std::optional<int64_t> width;
};

absl::Status CheckRenderFlags(const RenderFlags& flags) {
  if (flags.bodies && !flags.is_picture())
    return Refusal("--out: with --bodies, the name must end in .png, .svg or .pdf");
  if (!flags.is_picture() && !flags.is_film()) {
    return Refusal(
        "--out: the name must end in .png, .svg or .pdf for stills, or in .gif or .mp4 for a film");
  }
  const int64_t widest = flags.is_film() ? kMaxFilmWidth : kMaxPictureWidth;
  if (flags.width && (*flags.width < kMinWidth || *flags.width > widest))
    return Refusal("--width: must be from ", kMinWidth, " to ", widest);
  if (flags.stills < 2 || flags.stills > kMostStills)
    return Refusal("--stills: must be from 2 to ", kMostStills);
  if (!flags.bodies && flags.sources.size() > 1)
    return Refusal(
        "a trial is of one creature; give one FILE, or --bodies for a sheet of them all");
  return absl::OkStatus();
}

absl::StatusOr<std::string> BytesOfFigure(const film::Figure& figure, const RenderFlags& flags) {
  if (flags.Writes(".png")) return film::Png(figure, flags.WidthOr(kPngZoom * figure.width));
  if (flags.Writes(".pdf")) return film::Pdf(figure, flags.WidthOr(figure.width));
  return film::Svg(figure, flags.WidthOr(figure.width));
}

absl::Status RenderBodies(const RenderFlags& flags) {
  evolution::TrialRequest request = flags.creature;
  request.choice.body_will_do = true;
  DEME_ASSIGN_OR_RETURN(const auto creatures, request.Find(flags.sources));
  const bool is_of_results = std::ranges::all_of(flags.sources, evolution::IsResultFolder);
  if (request.choice.replicate && !is_of_results)
    return Refusal("with --bodies, --replicate needs a result folder");
  DEME_ASSIGN_OR_RETURN(film::Sheet sheet, film::SheetOf(creatures));
  if (request.choice.first) sheet.notes.emplace_back("These are the best of generation 0.");
  DEME_RETURN_IF_ERROR(
      Replace(flags.out, [&] { return BytesOfFigure(film::SheetFigure(sheet), flags); }));
  Note(absl::StrCat("Wrote ", flags.out, ": ", creatures.size(),
                    creatures.size() == 1 ? " body" : " bodies"));
  return absl::OkStatus();
}

absl::Status RenderTrial(const RenderFlags& flags) {
  DEME_ASSIGN_OR_RETURN(const evolution::TrialPlan plan,
                        flags.creature.ReadOne(flags.sources.front()));
  const evolution::TrialGroup& group = plan.groups.front();
  DEME_ASSIGN_OR_RETURN(const evolution::Replay replay,
                        evolution::ReplayTrial(group.setup, plan.TrialOf(0, group), flags.terrain));
  DEME_RETURN_IF_ERROR(Replace(flags.out, [&] {
    if (flags.Writes(".gif")) return film::TrialGif(replay, flags.WidthOr(kGifWidth));
    if (flags.Writes(".mp4")) return film::TrialMp4(replay, flags.WidthOr(kMp4Width));
    return BytesOfFigure(film::StripFigure(replay, flags.stills), flags);
  }));

  const evolution::TrialResult& outcome = replay.result;
  Note(absl::StrCat("Wrote ", flags.out, ": ",
                    outcome.valid()
                        ? "this trial scores " + NumberText(static_cast<float>(outcome.fitness))
                        : "invalid, " + outcome.cause()));
  return absl::OkStatus();
}

absl::Status Render(const RenderFlags& flags) {
  DEME_RETURN_IF_ERROR(CheckRenderFlags(flags));
  return flags.bodies ? RenderBodies(flags) : RenderTrial(flags);
}

}  // namespace

Command RenderCommand() {
  auto flags = std::make_shared<RenderFlags>();
  Command command{
      .name = "render",
      .summary = "Draw a champion's trial as stills or a film, or draw a sheet of bodies.",
      .examples = {"deme render results --out strip.png",
                   "deme render results --bodies --out bodies.svg",
                   "deme render results --condition 1 --replicate 3 --first --out first.gif",
                   "deme render champion.json --set evolution.terrain.kind=bumps --out bumps.mp4"},
      .options = {{"FILE", "",
                   "A creature file or a result folder. With --bodies, any number of them.",
                   &flags->sources, true},
                  {"--out", "FILE",
                   "A picture (.png, .svg or .pdf) or a film (.gif, or .mp4 if ffmpeg is "
                   "installed). One that exists is replaced.",
                   &flags->out, true},
                  {"--bodies", "", "Draw every creature's body and score, and no trial.",
                   &flags->bodies},
                  {"--stills", "N", "How many stills a picture of a trial has.", &flags->stills},
                  {"--terrain", "N", "Which terrain, if there are several.", &flags->terrain},
                  {"--width", "N",
                   absl::StrCat("In pixels. Default: ", kGifWidth, ". An MP4 has ", kMp4Width,
                                ", a sheet grows with its bodies, and a PNG has ", kPngZoom,
                                " times as many."),
                   &flags->width}},
      .provisos = {{{"--stills", "--terrain", "--experiment", "--actions", "--draws", "--set"},
                    [flags] { return !flags->bodies; },
                    "with --bodies, which plays no trial"},
                   {{"--stills"}, [flags] { return !flags->is_film(); }, "on a film"}},
      .run = [flags] { return Render(*flags); }};
  flags->creature.is_one_plain_trial = true;
  AddTrialOptions(flags->creature, command);
  return command;
}

}  // namespace deme::cli
