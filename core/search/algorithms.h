#pragma once

#include <memory>
#include <vector>

#include "core/search/search.h"

// What `Search::Create` chooses from.
namespace deme::search {

std::unique_ptr<Search> MakeGa(const Settings& settings, std::vector<Member> members);
std::unique_ptr<Search> MakeAfpo(const Settings& settings, std::vector<Member> members);
std::unique_ptr<Search> MakeMapElites(const Settings& settings, std::vector<Member> members);

}  // namespace deme::search
