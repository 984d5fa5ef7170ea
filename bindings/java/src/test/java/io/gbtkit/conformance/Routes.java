package io.gbtkit.conformance;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.Cuts;
import io.gbtkit.GbtException;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Every way to fit the batches of a case.
 *
 * @param finish takes the bucketizer from a resource that has been fitted
 * @param check checks a bucketizer that was saved and loaded
 */
record Routes(
    Case test,
    List<Batch> batches,
    QuantileOptions options,
    Cuts cuts,
    Function<QuantileResource, Bucketizer> finish,
    Consumer<Bucketizer> check) {
  void checkAll() {
    check("in order", () -> inPasses(resource -> batches.forEach(resource::add)));
    check("in reverse", () -> inPasses(resource -> batches.reversed().forEach(resource::add)));
    check("merged", () -> inPasses(this::mergeClones));
    check("in a transaction", () -> inPasses(resource -> resource.addAll(batches)));
    if (batches.size() == 1 && !test.has("select")) { // One call leaves no resource to narrow.
      check("in one call", () -> Bucketizer.fit(batches.getFirst(), cuts, options));
    }
  }

  private void mergeClones(QuantileResource resource) {
    try (QuantileResource start = resource.clone()) {
      for (Batch batch : batches) {
        try (QuantileResource worker = start.clone()) {
          worker.add(batch);
          resource.merge(worker);
        }
      }
    }
  }

  private Bucketizer inPasses(Consumer<QuantileResource> feed) {
    int features =
        options.specs().isEmpty() ? batches.getFirst().numFeatures() : options.specs().size();
    try (var resource = QuantileResource.create(features, options)) {
      do {
        feed.accept(resource);
        resource.flush(cuts);
      } while (resource.needsPass());
      return finish.apply(resource);
    }
  }

  private void check(String route, Supplier<Bucketizer> fit) {
    try {
      test.attempt(
          () -> {
            try (Bucketizer fitted = fit.get()) {
              if (test.flag("error")) return;
              try (Bucketizer loaded = Bucketizer.load(fitted.save())) {
                check.accept(loaded);
              }
            }
          });
    } catch (GbtException | AssertionError e) {
      throw new AssertionError(route + (options.exact() ? ", exactly: " : ": ") + e, e);
    }
  }
}
