package io.gbtkit;

import java.util.ArrayList;
import java.util.List;

/** Keeps native memory from being freed during a call. Null stands for one that keeps nothing. */
interface Lease extends AutoCloseable {
  @Override
  void close();

  static Lease all(List<Handle> handles) {
    if (handles.isEmpty()) return null;
    if (handles.size() == 1) return handles.get(0).lease();
    List<Lease> held = new ArrayList<>();
    Lease all = () -> held.forEach(Lease::close);
    try {
      for (Handle handle : handles) held.add(handle.lease());
    } catch (RuntimeException e) {
      all.close();
      throw e;
    }
    return all;
  }
}
