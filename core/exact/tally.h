// What one pass counts of one feature: its rows, in the finest cells that there is room for.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "core/exact/cells.h"
#include "core/exact/histogram.h"

namespace gbt::exact {

// How many cells a tally may have. More rows never need less room, so the finest shift that fits
// depends on the rows alone, and not on how they were added up.
struct Room {
  int64_t cells;

  // The first pass keeps `cells` distinct values, and past that whatever a Histogram fits.
  bool paged = false;

  static constexpr Room FirstPass() { return {4096, true}; }

  // For cells that are at `shift` now.
  int FinestShift(const Cells& list, int shift) const;
};

// A tally's result.
struct Counts {
  Cells cells;
  int shift = 0;
};

class Tally {
 public:
  Tally(Room room, Counts counts) : room_(room), counts_(std::move(counts)) {}
  explicit Tally(Room room = Room::FirstPass()) : room_(room) {}

  Room room() const { return room_; }

  // In all of these, the scale holds every row that the tally has been given.
  template <class Key>
  void Add(RankedRows<Key> rows, Scale scale, Workspace& workspace);
  void Add(Counts other, Scale scale, Workspace& workspace);

  Counts Result(Scale scale, Workspace& workspace) const;

 private:
  template <class Key>
  void Wait(RankedRows<Key> rows);

  // Makes these the whole tally.
  void Settle(Counts counts);

  // Both at one scale.
  Counts Joined(const Counts& a, Counts b) const;

  Room room_;
  Counts counts_;
  std::optional<Histogram> histogram_;  // If there is one, it has taken the cells of counts_.
  std::tuple<std::vector<int32_t>, std::vector<int64_t>> waiting_keys_;  // One is empty.
  std::vector<double> waiting_weights_;                                  // Empty while each is 1.
};

}  // namespace gbt::exact
