import io.gbtkit.conformance.Conformance;
import java.io.IOException;
import java.security.Provider;
import java.security.SecureRandomSpi;
import java.security.Security;
import java.util.Random;

/**
 * Runs the conformance cases under Wine 8, where Java's own SecureRandom crashes the JVM: its seed
 * includes the network interfaces, and Wine lacks GetAnycastIpAddressTable. The jar meets it in
 * Files.createTempDirectory, so this gives the JVM another source of names.
 */
public final class OnWine extends SecureRandomSpi {
  private final Random random = new Random();

  public static void main(String[] args) throws IOException {
    var provider = new Provider("OnWine", "1", "Not secure") {};
    provider.put("SecureRandom.OnWine", OnWine.class.getName());
    Security.insertProviderAt(provider, 1);
    Conformance.main(args);
  }

  @Override
  protected void engineNextBytes(byte[] bytes) {
    random.nextBytes(bytes);
  }

  @Override
  protected void engineSetSeed(byte[] seed) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected byte[] engineGenerateSeed(int size) {
    throw new UnsupportedOperationException();
  }
}
