"""Fits a table with text and gaps, and prints the bucket ids of its rows. It needs only gbtkit."""

import gbtkit

table = {"origin": ["SFO", "JFK", "SFO", None], "delay": [-4, None, 25, 90]}
bucketizer = gbtkit.Bucketizer.fit(table, num_buckets=255)
print(bucketizer.bucketize(table).tolist())  # [[0, 0], [1, 3], [0, 1], [3, 2]]
