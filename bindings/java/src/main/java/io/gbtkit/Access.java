package io.gbtkit;

/** What a call does to a slice, or to rows. Native code takes the ordinal. */
enum Access {
  ASSIGN,
  READ,
  ADD
}
