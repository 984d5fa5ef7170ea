"""Fits a table with text and gaps on Spark, and prints the bucket ids of its rows."""

from gbtkit.spark import Discretizer
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
table = spark.sql("VALUES ('SFO', -4), ('JFK', null), ('SFO', 25), (null, 90) t(origin, delay)")
ids = ["origin_id", "delay_id"]
discretizer = Discretizer(
    inputCols=["origin", "delay"], outputCols=ids, numBuckets=255, handleInvalid="keep"
)
rows = discretizer.fit(table).transform(table).select(ids).collect()
print([[int(bucket) for bucket in row] for row in rows])
