#include "coordinator/client/download.h"

#include <memory>
#include <utility>

#include "core/base/refusal.h"
#include "core/folder/folder.h"
#include "web/assets.h"

namespace deme {

absl::StatusOr<Downloaded> Download(JobClient& client, int64_t id, DraftFolder& draft,
                                    Watch& watch) {
  v1::Job job;
  std::unique_ptr<Store> store;
  const auto take = [&](const v1::JobPart& part) -> absl::Status {
    if (!watch.Pulse()) return Cancelled();
    if (part.has_stretch() && store) return store->PutStretch(job.status().id(), part.stretch());
    if (!part.has_job()) return absl::DataLossError("the coordinator's answer makes no sense");
    store.reset();
    DEME_RETURN_IF_ERROR(draft.Clear());
    DEME_ASSIGN_OR_RETURN(store, Store::Open(draft.path() / kCheckpointName));
    job = part.job();
    return store->PutJob(job);
  };
  DEME_RETURN_IF_ERROR(client.Fetch(id, take));
  if (!store) return absl::DataLossError("the coordinator's answer is empty");
  DEME_RETURN_IF_ERROR(store->Commit());
  DEME_ASSIGN_OR_RETURN(
      results::Overview overview,
      WriteResults(draft.path(), job, *store->Results(job.status().id()), web::ReportPage()));
  store.reset();
  DEME_RETURN_IF_ERROR(draft.Publish(kManifestName));
  return Downloaded{std::move(job), std::move(overview)};
}

}  // namespace deme
