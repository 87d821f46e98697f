#include "coordinator/scheduling/fair_share.h"

#include <algorithm>
#include <limits>

#include "coordinator/scheduling/limits.h"

namespace deme {

FairShare::Account FairShare::Open(const v1::JobStatus& job) {
  Account account;
  account.owner_ = &owners_[job.owner().personal() ? job.owner().name() : ""];
  SetPriority(account, std::max(job.priority(), 1U));
  return account;
}

void FairShare::SetPriority(Account& account, uint32_t priority) {
  int64_t& sum = account.owner_->priorities;
  if (sum > 0) --active_owners_;
  sum += int64_t{priority} - std::exchange(account.priority_, priority);
  if (sum > 0) ++active_owners_;
}

double FairShare::Part(const Account& account) const {
  return account.priority_ / static_cast<double>(account.owner_->priorities * active_owners_);
}

bool FairShare::HasTurn(const Account& account) const {
  const Owner& owner = *account.owner_;
  return (active_owners_ == 1 || owner.virtual_seconds <= owners_now_ + limits::kVirtualSlack) &&
         account.virtual_seconds_ <= owner.jobs_now + limits::kVirtualSlack;
}

void FairShare::NoteServed(const Account& account) {
  Owner& owner = *account.owner_;
  owners_now_ = std::max(owners_now_, owner.virtual_seconds);
  owner.jobs_now = std::max(owner.jobs_now, account.virtual_seconds_);
}

void FairShare::CatchUp(Account& account) const {
  Owner& owner = *account.owner_;
  owner.virtual_seconds = std::max(owner.virtual_seconds, owners_now_);
  account.virtual_seconds_ = std::max(account.virtual_seconds_, owner.jobs_now);
}

void FairShare::Charge(Account& account, double seconds) {
  account.owner_->virtual_seconds += seconds;
  account.virtual_seconds_ += seconds / account.priority_;
}

void FairShare::Advance(const std::vector<const Account*>& at_work) {
  std::map<Owner*, double> least_jobs;
  double least_owner = std::numeric_limits<double>::infinity();
  for (const Account* account : at_work) {
    double& least =
        least_jobs.try_emplace(account->owner_, account->virtual_seconds_).first->second;
    least = std::min(least, account->virtual_seconds_);
    least_owner = std::min(least_owner, account->owner_->virtual_seconds);
  }
  for (const auto& [owner, least] : least_jobs) owner->jobs_now = std::max(owner->jobs_now, least);
  if (!at_work.empty()) owners_now_ = std::max(owners_now_, least_owner);
}

}  // namespace deme
