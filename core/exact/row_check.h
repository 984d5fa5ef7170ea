// Refusing rows that are not those of the earlier passes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/error.h"
#include "core/base/exact_sum.h"
#include "core/format/format.h"

namespace gbt::exact {

[[noreturn]] inline void RefuseChanged(std::string_view how, int64_t feature = -1) {
  Fail(GBT_FAILED_PRECONDITION, Culprit{.feature = feature},
       "the data changed since the first pass: ", how,
       "; redo this pass from a copy saved before it, or start with a new resource");
}

[[noreturn]] inline void RefuseOtherPlan() {
  Fail(GBT_FAILED_PRECONDITION,
       "the other resource follows another plan: its earlier passes had other rows or flush "
       "arguments");
}

[[noreturn]] inline void RefuseOtherValues(int64_t feature) {
  RefuseChanged(Text("feature ", feature, " has other values, or they have other weights"),
                feature);
}

// What two passes over the same rows agree on, for one feature.
struct RowCheck {
  void operator+=(const RowCheck& other) {
    rows += other.rows;
    missing_rows += other.missing_rows;
    fingerprint = fingerprint && other.fingerprint
                      ? std::optional(*fingerprint + *other.fingerprint)
                      : std::nullopt;
  }
  bool operator==(const RowCheck&) const = default;

  int64_t present_rows() const { return rows - missing_rows; }

  // Refuses rows that differ from the first pass's.
  void CheckAgainst(const RowCheck& first, int64_t feature) const {
    if (missing_rows != first.missing_rows) {
      RefuseChanged(Text("feature ", feature, " is missing in ", missing_rows, " rows, but was in ",
                         first.missing_rows),
                    feature);
    }
    if (fingerprint && fingerprint != first.fingerprint) RefuseOtherValues(feature);
  }

  void Save(Writer& writer) const {
    writer.Varint(missing_rows);
    writer.Optional(fingerprint);
  }
  static RowCheck Load(Reader& reader, int64_t rows) {
    return {rows, reader.Integer(0, rows, "a count of missing rows"),
            reader.version() > 1 ? reader.Optional<uint64_t>() : reader.Fixed<uint64_t>()};
  }

  int64_t rows = 0;
  int64_t missing_rows = 0;
  std::optional<uint64_t> fingerprint;
};

// The rows of a pass, missing or not.
struct PassTotals {
  int64_t rows = 0;
  ExactTotal weight;

  bool operator==(const PassTotals&) const = default;
};

}  // namespace gbt::exact
