package io.gbtkit.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/** A saved model: Spark's usual metadata, and the bucketizer as a plain file to serve from. */
final class ModelFiles {
  private static final String BUCKETIZER = "bucketizer.gbt";

  private ModelFiles() {}

  static final class Writer extends MLWriter {
    private final DiscretizerModel model;

    Writer(DiscretizerModel model) {
      this.model = model;
    }

    @Override
    public void saveImpl(String folder) {
      DefaultParamsWriter.saveMetadata(model, folder, sparkSession());
      var file = new Path(folder, BUCKETIZER);
      try (OutputStream out = fileSystem(file, sparkSession()).create(file)) {
        out.write(model.toBytes());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static final class Reader extends MLReader<DiscretizerModel> {
    @Override
    public DiscretizerModel load(String folder) {
      String expected = DiscretizerModel.class.getName();
      var metadata = DefaultParamsReader.loadMetadata(folder, sparkSession(), expected);
      var file = new Path(folder, BUCKETIZER);
      try (InputStream in = fileSystem(file, sparkSession()).open(file)) {
        var model = new DiscretizerModel(metadata.uid(), in.readAllBytes());
        // Saved defaults replace this one, unless they are from 0.1 and so lack it.
        model.setDefault(model.wideDecimalsAsDoubles(), true);
        metadata.getAndSetParams(model, Option.empty());
        return model;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static FileSystem fileSystem(Path file, SparkSession spark) throws IOException {
    return file.getFileSystem(spark.sessionState().newHadoopConf());
  }
}
