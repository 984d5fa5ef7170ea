package gbtkit

// This links the C library that is installed. The packaged module adds a file that links its own.

// #cgo pkg-config: gbtkit
import "C"
