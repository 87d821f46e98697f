// What the store knows of the cluster around its jobs: workers, people and the history.

#include <algorithm>

#include "core/store/store.h"

namespace deme {
namespace {

int64_t Milliseconds(double seconds) { return static_cast<int64_t>(seconds * 1000); }

}  // namespace

absl::Status Store::ShutOut(const std::string& worker, const std::string& reason) {
  const std::lock_guard lock(mutex_);
  return Write("REPLACE INTO shut_out VALUES (?, ?)", {worker, reason});
}

absl::StatusOr<std::map<std::string, std::string>> Store::ShutOutWorkers() {
  const std::lock_guard lock(mutex_);
  std::map<std::string, std::string> reasons;
  DEME_RETURN_IF_ERROR(
      database_.Run("SELECT worker, reason FROM shut_out", {}, [&](const Row& row) {
        reasons.emplace(row.Bytes(0), row.Bytes(1));
        return true;
      }));
  return reasons;
}

absl::Status Store::PutWorker(const v1::WorkerStatus& worker) {
  const std::lock_guard lock(mutex_);
  return Write("REPLACE INTO workers VALUES (?, ?)", {worker.name(), Blob{Seal(worker)}});
}

absl::Status Store::DropWorker(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return Write("DELETE FROM workers WHERE name = ?", {name});
}

absl::StatusOr<std::vector<v1::WorkerStatus>> Store::Workers() {
  return ReadAll<v1::WorkerStatus>("SELECT body FROM workers");
}

absl::Status Store::PutPerson(const v1::Person& person) {
  const std::lock_guard lock(mutex_);
  return Write("REPLACE INTO people VALUES (?, ?)", {person.name(), Blob{Seal(person)}});
}

absl::Status Store::DropPerson(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return Write("DELETE FROM people WHERE name = ?", {name});
}

absl::StatusOr<std::vector<v1::Person>> Store::People() {
  return ReadAll<v1::Person>("SELECT body FROM people");
}

absl::Status Store::AddEvent(const v1::Event& event) {
  const std::lock_guard lock(mutex_);
  DEME_ASSIGN_OR_RETURN(const int64_t last, database_.Integer("SELECT max(id) FROM events"));
  v1::Event numbered = event;
  numbered.set_id(last + 1);
  DEME_RETURN_IF_ERROR(Write("INSERT INTO events VALUES (?, ?, ?, ?, ?)",
                             {numbered.id(), Milliseconds(event.unix_seconds()), event.job(),
                              event.worker(), Blob{Seal(numbered)}}));
  return Write("DELETE FROM events WHERE id <= ?", {numbered.id() - kKeptEvents});
}

absl::StatusOr<std::vector<v1::Event>> Store::Events(const EventFilter& filter) {
  DEME_ASSIGN_OR_RETURN(
      std::vector<v1::Event> events,
      ReadAll<v1::Event>(
          "SELECT body FROM events WHERE milliseconds >= ?1 AND ?2 IN (0, job)"
          " AND ?3 IN ('', worker) ORDER BY id DESC LIMIT ?4",
          {Milliseconds(filter.from_unix_seconds), filter.job, filter.worker, filter.limit}));
  std::ranges::reverse(events);
  return events;
}

}  // namespace deme
