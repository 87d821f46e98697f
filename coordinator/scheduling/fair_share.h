#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "deme/v1/job.pb.h"

namespace deme {

// Whose turn it is. Owners get equal thread time, and an owner's jobs divide theirs by priority.
// All jobs under the client secret count as one owner's.
class FairShare {
  struct Owner {
    // Thread time received.
    double virtual_seconds = 0;
    // The account of its job that was served last.
    double jobs_now = 0;
    // The sum over its open accounts.
    int64_t priorities = 0;
  };

 public:
  // The job with the least is served next.
  using Standing = std::pair<double, double>;

  // Of one job that is at work.
  class Account {
   public:
    Standing standing() const { return {owner_->virtual_seconds, virtual_seconds_}; }

   private:
    friend class FairShare;

    Owner* owner_ = nullptr;
    uint32_t priority_ = 0;
    // Thread time received, divided by priority.
    double virtual_seconds_ = 0;
  };

  Account Open(const v1::JobStatus& job);
  // 0 closes the account.
  void SetPriority(Account& account, uint32_t priority);

  // Of all threads, if every job could use its part.
  double Part(const Account& account) const;
  // Whether nobody has a better claim.
  bool HasTurn(const Account& account) const;

  // The job was chosen for a new task.
  void NoteServed(const Account& account);
  // Comes with each lease. Whoever had nothing to run cannot save up a claim on the whole cluster.
  void CatchUp(Account& account) const;
  static void Charge(Account& account, double seconds);
  // Time moves on for those who hold threads, although nobody is served anew.
  void Advance(const std::vector<const Account*>& at_work);

 private:
  // By person, and under "" for the client secret.
  std::map<std::string, Owner> owners_;
  int active_owners_ = 0;
  // The account of the owner who was served last.
  double owners_now_ = 0;
};

}  // namespace deme
