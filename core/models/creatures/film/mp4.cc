#include "core/models/creatures/film/mp4.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

namespace deme::film {
namespace {

// What players show. ffmpeg drops frames beyond it.
constexpr double kMostFramesPerSecond = 60;

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

absl::Status CannotStart(int error) {
  if (error == ENOENT) {
    return absl::FailedPreconditionError(
        "an .mp4 film needs the program ffmpeg, which is not on the PATH; install it, or write a "
        ".gif");
  }
  return absl::InternalError("could not start ffmpeg: " + std::generic_category().message(error));
}

std::vector<std::string> FfmpegArguments(const Video& video) {
  return absl::StrSplit(
      absl::StrCat(
          // Without -xerror, it may report success though the disk was full.
          "ffmpeg -xerror -loglevel error -y -f rawvideo -pixel_format bgr0 -video_size ",
          video.width, "x", video.height, " -framerate ", video.frames_per_second, " -i pipe:0",
          // Browsers and slides play only this kind of pixels, of which there are even numbers.
          " -vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,scale=out_color_matrix=bt709",
          ":flags=accurate_rnd", " -pix_fmt yuv420p -colorspace bt709 -r ",
          std::min(video.frames_per_second, kMostFramesPerSecond),
          // The quality is for an ffmpeg without H.264, whose other encoder blurs by default.
          " -q:v 2 -movflags +faststart -f mp4 file:/dev/stdout"),
      ' ');
}

absl::StatusOr<pid_t> StartFfmpeg(const Video& video, const std::array<std::FILE*, 3>& streams) {
  std::vector<std::string> arguments = FfmpegArguments(video);
  std::vector<char*> pointers(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
  pid_t process = 0;
  const int error = posix_spawnp(&process, "ffmpeg", &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return CannotStart(error);
  return process;
}

// False if ffmpeg stopped reading.
absl::StatusOr<bool> SendFrames(const Video& video, Stream pipe) {
  for (size_t frame = 0; frame < video.frames; ++frame) {
    DEME_ASSIGN_OR_RETURN(const std::vector<Colour> pixels, video.draw(frame));
    if (std::fwrite(pixels.data(), sizeof(Colour), pixels.size(), pipe.get()) != pixels.size())
      return false;
  }
  return std::fflush(pipe.get()) == 0;
}

std::string ContentOf(const Stream& file) {
  std::string bytes(std::max<off_t>(0, lseek(fileno(file.get()), 0, SEEK_END)), '\0');
  if (pread(fileno(file.get()), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) bytes.clear();
  return bytes;
}

}  // namespace

absl::StatusOr<std::string> EncodeMp4(const Video& video) {
  // These have no names, so nothing is left of them however this process ends.
  const Stream film(std::tmpfile());
  const Stream log(std::tmpfile());
  std::array<int, 2> ends{};
  if (!film || !log || pipe2(ends.data(), O_CLOEXEC) != 0) return CannotStart(errno);
  Stream theirs(fdopen(ends[0], "r"));
  Stream ours(fdopen(ends[1], "w"));
  DEME_ASSIGN_OR_RETURN(const pid_t process,
                        StartFfmpeg(video, {theirs.get(), film.get(), log.get()}));
  theirs.reset();
  const absl::StatusOr<bool> took_all = SendFrames(video, std::move(ours));
  int ending = 0;
  waitpid(process, &ending, 0);
  DEME_RETURN_IF_ERROR(took_all.status());

  std::string bytes = ContentOf(film);
  if (ending == 0 && *took_all && !bytes.empty()) return bytes;
  const std::string said(absl::StripAsciiWhitespace(ContentOf(log).substr(0, 1000)));
  return absl::InternalError(
      absl::StrCat("ffmpeg failed, and said", said.empty() ? " nothing" : ": ", said));
}

}  // namespace deme::film
