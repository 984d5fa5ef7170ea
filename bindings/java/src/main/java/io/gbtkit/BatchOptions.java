package io.gbtkit;

import java.util.List;

/** What a batch of any form may have besides its values. Weights and their column may be null. */
record BatchOptions(
    TensorView weights, String weightColumn, List<Unit> units, boolean absentFeaturesAreMissing) {
  static final BatchOptions NONE = new BatchOptions(null, null, List.of(), false);

  /** All but the weights, for native code, or null if they are the defaults. */
  byte[] encode() {
    if (weightColumn == null && units.isEmpty() && !absentFeaturesAreMissing) return null;
    var request = new Request().putName(weightColumn, "the weight column");
    request.putLong(absentFeaturesAreMissing ? 1 : 0).putLong(units.size());
    units.forEach(unit -> request.putLong(Native.number(unit)));
    return request.toArray();
  }
}
