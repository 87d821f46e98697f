#include "core/models/program/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <optional>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/models/program/after_fork.h"
#include "core/models/program/launch.h"
#include "core/models/program/scratch.h"
#include "program.pb.h"

namespace deme::program {
namespace {

// In the keeper.
constexpr int kSocket = 3;
constexpr char kCouldNotStart[] = "could not start: ";
constexpr std::chrono::milliseconds kCpuLookInterval{20};

// The keeper answers a launch with the program's id, or 0, and later with its ending: a status code
// in one byte, the microseconds that all its programs have spent, a space, and the message.
std::string EndingBytes(const absl::Status& ending) {
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  const int64_t microseconds = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1'000'000 +
                               used.ru_utime.tv_usec + used.ru_stime.tv_usec;
  return static_cast<char>(ending.code()) + absl::StrCat(microseconds, " ", ending.message());
}

// Room for the descriptors that go with a message.
struct alignas(cmsghdr) Ancillary {
  std::array<char, CMSG_SPACE(sizeof(Keeper::Streams))> bytes{};
};

// A message is its size and then its bytes. `streams` may be null.
bool Send(int socket, const std::string& message, const Keeper::Streams* streams) {
  const uint64_t size = message.size();
  std::string bytes(sizeof size, '\0');
  std::memcpy(bytes.data(), &size, sizeof size);
  bytes += message;
  Ancillary ancillary;
  for (size_t sent = 0; sent < bytes.size();) {
    iovec rest{bytes.data() + sent, bytes.size() - sent};
    msghdr header{.msg_iov = &rest, .msg_iovlen = 1};
    if (streams != nullptr && sent == 0) {
      header.msg_control = ancillary.bytes.data();
      header.msg_controllen = ancillary.bytes.size();
      cmsghdr* rights = CMSG_FIRSTHDR(&header);
      rights->cmsg_len = CMSG_LEN(sizeof *streams);
      rights->cmsg_level = SOL_SOCKET;
      rights->cmsg_type = SCM_RIGHTS;
      std::memcpy(CMSG_DATA(rights), streams, sizeof *streams);
    }
    const ssize_t count = sendmsg(socket, &header, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) sent += count;
  }
  return true;
}

// Nothing once the other end has closed.
std::optional<std::string> Receive(int socket, Keeper::Streams* streams) {
  uint64_t size = 0;
  iovec start{&size, sizeof size};
  Ancillary ancillary;
  msghdr header{.msg_iov = &start,
                .msg_iovlen = 1,
                .msg_control = ancillary.bytes.data(),
                .msg_controllen = ancillary.bytes.size()};
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_WAITALL | MSG_CMSG_CLOEXEC)) != sizeof size) {
    return std::nullopt;
  }
  if (streams != nullptr) {
    const cmsghdr* rights = CMSG_FIRSTHDR(&header);
    if (rights == nullptr) return std::nullopt;
    std::memcpy(streams, CMSG_DATA(rights), sizeof *streams);
  }
  std::string message(size, '\0');
  for (size_t received = 0; received < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(socket, &message[received], size - received));
    if (count <= 0) return std::nullopt;
    received += count;
  }
  return message;
}

// Leaves the keeper with its socket alone, and out of reach of what is meant for its parent.
void Detach(int socket) {
  setsid();
  prctl(PR_SET_NAME, "program-keeper");
  // When memory runs out, the kernel should end a program and not its worker.
  std::ignore = write(Descriptor(open("/proc/self/oom_score_adj", O_WRONLY)).get(), "1000", 4);
  // Its memory is a copy of its parent's, secrets included.
  prctl(PR_SET_DUMPABLE, 0);
  // Orphans among its descendants become its children, even those that have left their session.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  dup2(socket, kSocket);
  fcntl(kSocket, F_SETFD, FD_CLOEXEC);
  const int nothing = open("/dev/null", O_RDWR);
  for (int stream = 0; stream < kSocket; ++stream) dup2(nothing, stream);
  CloseDescriptorsFrom(kSocket + 1);
}

// The program's wait status, or nothing if the socket closes first.
std::optional<int> AwaitExit(pid_t program, int child_signals) {
  std::array<pollfd, 2> events = {{{kSocket, POLLIN}, {child_signals, POLLIN}}};
  while (poll(events.data(), events.size(), -1) < 0 || events[0].revents == 0) {
    signalfd_siginfo ignored{};
    while (read(child_signals, &ignored, sizeof ignored) > 0) {
    }
    int status = 0;
    for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (child == program) return status;
    }
  }
  return std::nullopt;
}

absl::Status EndingOf(int status) {
  if (status == 0) return absl::OkStatus();
  if (WIFSIGNALED(status)) {
    return absl::AbortedError(
        absl::StrCat("was killed by signal ", WTERMSIG(status), " (", SignalName(WTERMSIG(status)),
                     ")", WTERMSIG(status) == SIGKILL ? ", as when it uses up the memory" : ""));
  }
  // Shells, `env` and the dynamic loader give these for what they cannot find or run.
  const bool lacks_something = WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127;
  return {lacks_something ? absl::StatusCode::kNotFound : absl::StatusCode::kAborted,
          absl::StrCat("ended with exit status ", WEXITSTATUS(status))};
}

// The keeper's life. It is a fork of a process with threads, so it uses nothing with a lock of its
// own, apart from the allocator, which the C library keeps usable.
[[noreturn]] void Keep(int socket) {
  Detach(socket);
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  const int child_signals = signalfd(-1, &child_signal, SFD_NONBLOCK | SFD_CLOEXEC);
  v1::Program::Files files;
  Keeper::Streams streams{};
  while (const std::optional<std::string> message = Receive(kSocket, &streams)) {
    v1::ProgramLaunch launch;
    if (!launch.ParseFromString(*message)) break;
    if (launch.has_files() && !files.ParseFromString(launch.files())) break;
    Scratch scratch;
    const absl::Status filled = scratch.Create(files);
    const absl::StatusOr<pid_t> program =
        filled.ok()
            ? Spawn({launch.arguments().begin(), launch.arguments().end()}, scratch.path(), streams)
            : filled;
    for (const int stream : streams) close(stream);
    Send(kSocket, absl::StrCat(program.value_or(0)), nullptr);
    if (!program.ok()) {
      Send(kSocket,
           EndingBytes(absl::UnavailableError(kCouldNotStart + MessageOf(program.status()))),
           nullptr);
      continue;
    }
    const std::optional<int> status = AwaitExit(*program, child_signals);
    EndDescendants();
    if (!status) break;
    Send(kSocket, EndingBytes(EndingOf(*status)), nullptr);
  }
  _exit(0);
}

}  // namespace

absl::Status CannotStart(int error) {
  return absl::UnavailableError(kCouldNotStart + std::generic_category().message(error));
}

absl::StatusOr<std::unique_ptr<Keeper>> Keeper::Start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return CannotStart(errno);
  }
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  // The keeper goes on with every signal blocked: only its socket tells it to end.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t id = fork();
  if (id == 0) Keep(theirs.get());
  const int error = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (id < 0) return CannotStart(error);
  return std::unique_ptr<Keeper>(new Keeper(id, std::move(ours)));
}

Keeper::~Keeper() {
  shutdown(socket(), SHUT_RDWR);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  if (WIFSIGNALED(status)) ClearAbandonedScratch();
}

absl::Status Keeper::Launch(const std::vector<std::string>& arguments, const Parcel& files,
                            const Streams& streams) {
  v1::ProgramLaunch launch;
  for (const std::string& argument : arguments) launch.add_arguments(argument);
  if (std::exchange(files_key_, files.key) != files.key) launch.set_files(files.bytes);
  if (!Send(socket(), launch.SerializeAsString(), &streams)) return CannotStart(errno);
  // If the keeper is lost, `TakeEnding` says so.
  program_ = std::atoi(Receive(socket(), nullptr).value_or("0").c_str());
  looked_at_ = std::chrono::steady_clock::now();
  return absl::OkStatus();
}

absl::Status Keeper::TakeEnding() {
  const std::optional<std::string> ending = Receive(socket(), nullptr);
  if (!ending) return absl::UnavailableError("lost the process that started it");
  program_ = 0;
  ended_cpu_seconds_ = 1e-6 * static_cast<double>(std::atoll(ending->c_str() + 1));
  return {static_cast<absl::StatusCode>(ending->front()), ending->substr(ending->find(' ', 1) + 1)};
}

double Keeper::TakeCpuSeconds() {
  double total = ended_cpu_seconds_;
  const auto now = std::chrono::steady_clock::now();
  if (program_ != 0 && now - looked_at_ >= kCpuLookInterval) {
    looked_at_ = now;
    total += CpuSecondsOf(program_);
  }
  const double more = std::max(0.0, total - taken_cpu_seconds_);
  taken_cpu_seconds_ += more;
  return more;
}

}  // namespace deme::program
