// From a Parquet file to a saved model to single rows: Parquet.java TABLE MODEL
// It needs DuckDB's JDBC driver, which reads the file, and Arrow: see docs/java.md.

import io.gbtkit.ArrowBatch;
import io.gbtkit.Bucketizer;
import io.gbtkit.QuantileResource;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

void main(String[] args) throws IOException, SQLException {
  try (var allocator = new RootAllocator();
      var db = DriverManager.getConnection("jdbc:duckdb:");
      var query = db.prepareStatement("from read_parquet(?)")) {
    query.setString(1, args[0]);
    var table = query.executeQuery().unwrap(DuckDBResultSet.class);
    try (var resource = QuantileResource.create(table.getMetaData().getColumnCount())) {
      var reader = (ArrowReader) table.arrowExportStream(allocator, 65_536);
      ArrowBatch.addAll(resource, reader, allocator, null);
      resource.flush(255);
      try (Bucketizer fitted = resource.bucketizer()) {
        Files.write(Path.of(args[1]), fitted.save());
      }
    }
  }
  try (Bucketizer model = Bucketizer.load(Files.readAllBytes(Path.of(args[1])))) {
    var row = Map.of("carrier", "UA", "dep_delay", 12, "time_hour", Instant.now());
    IO.println(Arrays.toString(model.bucketizeRow(row)));
  }
}
