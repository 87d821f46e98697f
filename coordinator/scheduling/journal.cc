#include "coordinator/scheduling/journal.h"

#include <bit>
#include <utility>

#include "coordinator/scheduling/limits.h"

namespace deme {

void Journal::Add(Entry entry) {
  effects_.notes.push_back({entry.is_warning, entry.text});
  Keep(std::move(entry));
}

void Journal::AddRoutine(Entry entry, int64_t count) {
  if (count > limits::kRoutineEvents && !std::has_single_bit(static_cast<uint64_t>(count))) return;
  if (count >= limits::kRoutineEvents) {
    absl::StrAppend(&entry.text, " (number ", count, "; the next to be listed is ", 2 * count, ")");
  }
  Keep(std::move(entry));
}

void Journal::Keep(Entry entry) {
  v1::Event event;
  event.set_unix_seconds(unix_seconds_);
  event.set_kind(std::move(entry.kind));
  event.set_text(std::move(entry.text));
  event.set_job(entry.job);
  event.set_worker(std::move(entry.worker));
  *event.mutable_user() = std::move(entry.user);
  // A ledger that cannot write fails the commit too, and that stops the coordinator.
  ledger_.AddEvent(event).IgnoreError();
}

std::string By(const v1::User& user) { return user.name().empty() ? "" : " by " + user.name(); }

}  // namespace deme
