#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/models/ecosystem/simulation/script.h"

namespace deme::ecosystem {

// The walkers bound for one food item. The latest few are in the list itself, and the rest in
// pages that all lists share, so that reading even a crowd waits little for memory.
struct GuestList {
  static constexpr uint32_t kPageSize = 8;
  using Page = std::array<int32_t, kPageSize>;

  uint32_t count = 0;
  int32_t full_pages = kNone;
  Page latest{};
};

class GuestPages {
 public:
  void Reset() {
    pages_.clear();
    free_ = kNone;
  }

  void Add(int32_t guest, GuestList& list) {
    const uint32_t place = list.count % GuestList::kPageSize;
    // As one comparison, since an empty list is too common to predict.
    if (std::max(list.count, 1U) % GuestList::kPageSize == 0) Spill(list);
    list.latest[place] = guest;
    ++list.count;
  }

  // Visits the guests of a list that has some, and leaves it empty.
  template <typename Visit>
  void Drain(GuestList& list, Visit visit) {
    const uint32_t latest = (std::exchange(list.count, 0) - 1) % GuestList::kPageSize + 1;
    for (uint32_t i = 0; i < latest; ++i) visit(list.latest[i]);
    while (list.full_pages != kNone) {
      for (const int32_t guest : pages_[list.full_pages].guests) visit(guest);
      MoveFirstPage(list.full_pages, free_);
    }
  }

 private:
  struct LinkedPage {
    GuestList::Page guests{};
    int32_t next = kNone;
  };

  void Spill(GuestList& list) {
    if (free_ == kNone) {
      free_ = static_cast<int32_t>(pages_.size());
      pages_.emplace_back();
    }
    pages_[free_].guests = list.latest;
    MoveFirstPage(free_, list.full_pages);
  }

  void MoveFirstPage(int32_t& from, int32_t& to) {
    const int32_t page = from;
    from = std::exchange(pages_[page].next, to);
    to = page;
  }

  std::vector<LinkedPage> pages_;
  int32_t free_ = kNone;
};

}  // namespace deme::ecosystem
