"""Fits a small table, and serves a row from the saved model. It needs only gbtkit."""

import gbtkit

table = {
    "origin": ["SFO", "JFK", "SFO", None],
    "delay": [-4, 3, 25, 90],
}
bucketizer = gbtkit.Bucketizer.fit(table, num_buckets=255)
ids = bucketizer.bucketize(table)  # A NumPy array of rows by features.

server = gbtkit.Bucketizer.load(bucketizer.save())
row_ids = server.bucketize_row({"origin": "JFK", "delay": 20})

print("ids:", ids.tolist())
print("one row:", row_ids)
