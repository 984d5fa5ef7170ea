package io.gbtkit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ObjectInputStream;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What programs that were compiled against release 0.1 rely on. */
class CompatibilityTest {
  private static final List<String> NAMES = List.of("age");
  private static final List<FeatureSpec> SPECS = List.of(FeatureSpec.named("age"));

  /** A compiled call names the return type too. */
  @Test
  void fitReturnsNothing() throws Exception {
    var fit = QuantileResource.class.getMethod("fit", Batch.class, Cuts.class);
    assertEquals(void.class, fit.getReturnType());
  }

  @Test
  void optionsAreConstructedFromNames() {
    assertEquals(SPECS, new QuantileOptions(0, 0, 0, false, null, NAMES).specs());
    assertEquals(SPECS, new BucketizerOptions(Rule.UPPER_EDGE, null, NAMES).specs());
  }

  @Test
  void serializedOptionsKeepTheirNames() throws Exception {
    String writtenByRelease01 =
        """
        rO0ABXNyABlpby5nYnRraXQuUXVhbnRpbGVPcHRpb25zAAAAAAAAAAACAAZEAAdlcHNpbG9uWgAFZXhhY3RJAApt
        YXhCdWNrZXRzSQAKbWF4VGhyZWFkc0wADGZlYXR1cmVOYW1lc3QAEExqYXZhL3V0aWwvTGlzdDtMAAltaXNzaW5n
        SWR0ABNMamF2YS9sYW5nL0ludGVnZXI7eHAAAAAAAAAAAAAAAAAAAAAAAHNyABFqYXZhLnV0aWwuQ29sbFNlcleO
        q7Y6G6gRAwABSQADdGFneHAAAAABdwQAAAABdAADYWdleHBzcgAbaW8uZ2J0a2l0LkJ1Y2tldGl6ZXJPcHRpb25z
        AAAAAAAAAAACAANMAAxmZWF0dXJlTmFtZXNxAH4AAUwACW1pc3NpbmdJZHEAfgACTAAEcnVsZXQAEExpby9nYnRr
        aXQvUnVsZTt4cHNxAH4ABAAAAAF3BAAAAAFxAH4ABnhwfnIADmlvLmdidGtpdC5SdWxlAAAAAAAAAAASAAB4cgAO
        amF2YS5sYW5nLkVudW0AAAAAAAAAABIAAHhwdAAKVVBQRVJfRURHRQ==
        """;
    byte[] bytes = Base64.getMimeDecoder().decode(writtenByRelease01);
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      assertEquals(QuantileOptions.DEFAULT.withSpecs(SPECS), in.readObject());
      assertEquals(BucketizerOptions.DEFAULT.withSpecs(SPECS), in.readObject());
    }
  }
}
