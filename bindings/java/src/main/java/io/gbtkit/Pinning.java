package io.gbtkit;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Objects;

/**
 * Which arrays may stay pinned for a whole call. G1 collects around a pinned array's region (JEP
 * 423), where most other collectors wait for the pin to end.
 */
final class Pinning {
  /** Fewer are quick to copy, and their pin would keep a whole region from being compacted. */
  static final int LEAST_ELEMENTS = 1 << 17;

  private Pinning() {}

  /** Whether to read these views in place. Nulls are skipped. */
  static boolean suits(TensorView[] views) {
    return views.length > 0
        && views[0].size() >= LEAST_ELEMENTS
        && Arrays.stream(views).filter(Objects::nonNull).noneMatch(Pinning::mayBeMisaligned)
        && Arrays.stream(views).anyMatch(view -> view != null && view.array != null)
        && Collector.IS_G1;
  }

  // Where a JVM puts an array's elements need only suit the array's own type.
  private static boolean mayBeMisaligned(TensorView view) {
    return view.array instanceof byte[] && view.dtype().size() > 1;
  }

  /** A class of its own, so that only a large batch in the heap loads the JVM's management. */
  private static final class Collector {
    static final boolean IS_G1 =
        ModuleLayer.boot().findModule("java.management").isPresent()
            && ManagementFactory.getGarbageCollectorMXBeans().stream()
                .anyMatch(collector -> collector.getName().startsWith("G1 "));
  }
}
