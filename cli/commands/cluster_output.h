#pragma once

#include <vector>

#include "deme/v1/job.pb.h"

// Lists of what a coordinator has, for people or as JSON.
namespace deme::cli {

void PrintJobs(const std::vector<v1::JobStatus>& jobs, bool json);
void PrintWorkers(const std::vector<v1::WorkerStatus>& workers, bool json);
void PrintEvents(const std::vector<v1::Event>& events, bool json);
void PrintPeople(const std::vector<v1::Person>& people, bool json);

}  // namespace deme::cli
