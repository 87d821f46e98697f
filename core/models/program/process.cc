#include "core/models/program/process.h"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/refusal.h"
#include "core/base/unicode.h"
#include "core/models/program/program_limits.h"
#include "core/models/program/scratch.h"

namespace deme::program {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kPulseMilliseconds = 40;
// For a program that has answered its only request to end by itself.
constexpr double kSecondsToExit = 1;

// More than a failure shows, since paths and spaces are taken out.
constexpr size_t kKeptLogBytes = 8 * kLogTailBytes;

absl::Status Failed(const std::string& cause) { return absl::AbortedError(cause); }

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

absl::StatusOr<Pipe> MakePipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) == 0) return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
  return CannotStart(errno);
}

Descriptor NonBlocking(Descriptor stream) {
  fcntl(stream.get(), F_SETFL, O_NONBLOCK);
  return stream;
}

}  // namespace

absl::StatusOr<Answer> Process::Ask(const Question& question, Watch& watch) {
  const bool was_running = running_;
  reply_ = {};
  absl::Status status = Converse(question, watch);
  // A program may end between requests, so one that did so in good order starts afresh.
  if (status.ok() && !reply_.answer && was_running) return Ask(question, watch);
  if (status.ok() && !reply_.answer)
    status = Failed("ended with exit status 0, but gave no answer");
  if (!status.ok() || (running_ && !question.reuse)) Stop();
  if (status.ok()) return *std::move(reply_.answer);
  if (absl::IsCancelled(status)) return status;
  if (absl::IsNotFound(status)) {
    status = question.is_function ? absl::UnavailableError(status.message())
                                  : absl::AbortedError(status.message());
  }
  return absl::Status(status.code(), absl::StrCat("the program ", status.message(), LogText()));
}

absl::Status Process::Launch(const Question& question) {
  if (!keeper_) {
    DEME_ASSIGN_OR_RETURN(keeper_, Keeper::Start());
  }
  DEME_ASSIGN_OR_RETURN(Pipe input, MakePipe());
  DEME_ASSIGN_OR_RETURN(Pipe output, MakePipe());
  DEME_ASSIGN_OR_RETURN(Pipe errors, MakePipe());
  DEME_RETURN_IF_ERROR(
      keeper_->Launch(question.arguments, question.files,
                      {input.reader.get(), output.writer.get(), errors.writer.get()}));
  input_ = NonBlocking(std::move(input.writer));
  input_reader_ = std::move(input.reader);
  output_ = NonBlocking(std::move(output.reader));
  errors_ = NonBlocking(std::move(errors.reader));
  running_ = true;
  return absl::OkStatus();
}

absl::Status Process::Converse(const Question& question, Watch& watch) {
  if (running_) {
    // An answer that is there before the request would be taken for this run's.
    DEME_RETURN_IF_ERROR(ReadOutput().status());
    if (reply_.answer) return Failed("answered one request twice");
  } else {
    DEME_RETURN_IF_ERROR(Launch(question));
  }
  std::string_view unsent = question.request;
  // Time within `Pulse` does not count, since a task may be held there.
  double seconds_left = question.timeout_seconds;
  while (running_ && !(question.reuse && reply_.answer && unsent.empty())) {
    if (!watch.Pulse()) {
      // A task that was set aside has not looked for a while.
      for (bool more = true; more && !reply_.answer;) {
        DEME_ASSIGN_OR_RETURN(more, ReadOutput());
      }
      if (!reply_.answer) return Cancelled();
      Stop();
      break;
    }
    const bool had_answer = reply_.answer.has_value();
    const Clock::time_point start = Clock::now();
    absl::Status exchanged = Exchange(unsent);
    watch.AddCpuSeconds(keeper_->TakeCpuSeconds());
    DEME_RETURN_IF_ERROR(exchanged);
    if (unsent.empty() && !question.reuse) input_ = Descriptor();
    seconds_left -= std::chrono::duration<double>(Clock::now() - start).count();
    if (reply_.answer && !had_answer) seconds_left = kSecondsToExit;
    if (seconds_left > 0) continue;
    if (!reply_.answer) {
      return Failed(absl::StrCat("gave no answer for ", question.timeout_seconds,
                                 " s (task_timeout), and was killed",
                                 question.must_flush ? " (does it flush each answer?)" : ""));
    }
    Stop();
  }
  return absl::OkStatus();
}

absl::Status Process::Exchange(std::string_view& unsent) {
  if (!unsent.empty()) {
    unsent.remove_prefix(std::max<ssize_t>(0, write(input_.get(), unsent.data(), unsent.size())));
    if (unsent.empty()) return absl::OkStatus();
  }
  std::array<pollfd, 4> events = {{{output_.get(), POLLIN},
                                   {errors_.get(), POLLIN},
                                   {keeper_->socket(), POLLIN},
                                   {unsent.empty() ? -1 : input_.get(), POLLOUT}}};
  if (poll(events.data(), events.size(), kPulseMilliseconds) <= 0) return absl::OkStatus();
  if (events[1].revents != 0) DEME_RETURN_IF_ERROR(ReadErrors().status());
  if (events[0].revents != 0) DEME_RETURN_IF_ERROR(ReadOutput().status());
  return events[2].revents != 0 ? TakeEnding() : absl::OkStatus();
}

absl::Status Process::TakeEnding() {
  running_ = false;
  absl::Status status = keeper_->TakeEnding();
  for (const auto read : {&Process::ReadOutput, &Process::ReadErrors}) {
    absl::StatusOr<bool> more = true;
    while (more.ok() && *more) more = (this->*read)();
    status.Update(more.status());
  }
  status.Update(TakeLine());
  return status;
}

void Process::Stop() {
  keeper_.reset();
  running_ = false;
}

std::string_view Process::Read(Descriptor& stream) {
  const ssize_t count = read(stream.get(), buffer_.data(), buffer_.size());
  if (count == 0) stream = Descriptor();
  return {buffer_.data(), static_cast<size_t>(std::max<ssize_t>(0, count))};
}

absl::StatusOr<bool> Process::ReadErrors() {
  const std::string_view text = Read(errors_);
  DEME_RETURN_IF_ERROR(Log(text));
  return !text.empty();
}

absl::StatusOr<bool> Process::ReadOutput() {
  std::string_view text = Read(output_);
  const bool has_any = !text.empty();
  while (!text.empty()) {
    const size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    reply_.open_line += text.substr(0, size);
    text.remove_prefix(size);
    if (reply_.open_line.size() > kMaxAnswerBytes) {
      return Failed(absl::StrCat("wrote a line of more than ", kMaxAnswerBytes >> 20,
                                 " MiB, and was killed"));
    }
    if (reply_.open_line.back() == '\n') DEME_RETURN_IF_ERROR(TakeLine());
  }
  return has_any;
}

absl::Status Process::TakeLine() {
  std::string& line = reply_.open_line;
  absl::StatusOr<std::optional<Answer>> answer = ReadAnswer(line);
  absl::Status status;
  if (!answer.ok()) {
    status = Failed("gave a malformed answer: " + MessageOf(answer.status()));
    Log(line).IgnoreError();
  } else if (!answer->has_value()) {
    status = Log(line);
  } else if (std::exchange(reply_.answer, *std::move(answer))) {
    status = Failed("answered one request twice");
  }
  line.clear();
  return status;
}

absl::Status Process::Log(std::string_view text) {
  std::string& tail = reply_.log_tail;
  tail += text.substr(text.size() - std::min(text.size(), kKeptLogBytes));
  if (tail.size() > 2 * kKeptLogBytes) tail.erase(0, tail.size() - kKeptLogBytes);
  reply_.log_bytes += text.size();
  if (reply_.log_bytes <= kMaxLogBytes) return absl::OkStatus();
  return Failed(
      absl::StrCat("wrote more than ", kMaxLogBytes >> 20, " MiB of log, and was killed"));
}

// As one line of valid UTF-8, which is what a worker can report.
std::string Process::LogText() {
  Log(reply_.open_line).IgnoreError();
  ReadErrors().IgnoreError();
  const std::string& all = reply_.log_tail;
  const std::string kept =
      WithoutScratchPaths(all.substr(all.size() - std::min(all.size(), kKeptLogBytes)));
  std::string_view tail = kept;
  std::string valid;
  while (!tail.empty()) {
    const std::string_view rest = tail;
    const std::optional<char32_t> letter = TakeCodePoint(tail);
    const bool is_shown =
        letter && (*letter >= ' ' || absl::ascii_isspace(static_cast<unsigned char>(*letter)));
    valid += is_shown ? rest.substr(0, rest.size() - tail.size()) : "?";
  }
  std::vector<std::string> lines =
      absl::StrSplit(valid, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  for (std::string& line : lines) absl::RemoveExtraAsciiWhitespace(&line);
  // Marks under a line mean nothing beside it.
  std::erase_if(lines, [](const auto& line) { return line.find_first_not_of("^~") == line.npos; });
  if (lines.empty()) return "";
  const std::string text = absl::StrJoin(lines, " | ");
  size_t start = text.size() - std::min(text.size(), kLogTailBytes);
  while (start > 0 && (text[start] & 0xc0) == 0x80) --start;
  const bool is_cut = start > 0 || reply_.log_bytes > kKeptLogBytes;
  return absl::StrCat("; its log ends: ", is_cut ? "..." : "", text.substr(start));
}

}  // namespace deme::program
