"""Fits buckets in Python, and gets the same ids from a database."""

import duckdb
import gbtkit
import pyarrow as pa

orders = pa.table({"price": [4.5, 12.0, None, 80.25], "city": ["Oslo", "L'Aquila", "Oslo", None]})
bucketizer = gbtkit.Bucketizer.fit(orders, num_buckets=3)

ids = ", ".join(bucketizer.to_sql("duckdb"))
served = duckdb.sql(f"SELECT {ids} FROM orders").fetchall()

print("DuckDB:", *served)
print("gbtkit:", *map(tuple, bucketizer.bucketize(orders).tolist()))
