module runner

go 1.27

require (
	gbtkit.invalid/gbtkit v0.0.0
	gbtkit.invalid/gbtkit/gbtarrow v0.0.0
	github.com/apache/arrow-go/v18 v18.9.0
)

require (
	github.com/goccy/go-json v0.12.0 // indirect
	github.com/google/flatbuffers v26.12.11+incompatible // indirect
	github.com/klauspost/compress v1.21.1 // indirect
	github.com/pierrec/lz4/v4 v4.2.1 // indirect
	github.com/zeebo/xxh3 v1.2.1 // indirect
	golang.org/x/exp v0.0.0-20261211212107-2c960c75c82f // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace (
	gbtkit.invalid/gbtkit => ../../bindings/go
	gbtkit.invalid/gbtkit/gbtarrow => ../../bindings/go/gbtarrow
)
