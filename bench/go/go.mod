module runner

go 1.27

require (
	gbtkit.invalid/gbtkit v0.0.0
	gbtkit.invalid/gbtkit/gbtarrow v0.0.0
	github.com/apache/arrow-go/v18 v18.9.0
)

require (
	github.com/goccy/go-json v0.12.0 // indirect
	github.com/google/flatbuffers v25.12.19+incompatible // indirect
	github.com/klauspost/compress v1.20.3 // indirect
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	github.com/pierrec/lz4/v4 v4.1.33 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/exp v0.0.0-20260112195511-716be5621a96 // indirect
	golang.org/x/sys v0.49.0 // indirect
)

replace (
	gbtkit.invalid/gbtkit => ../../bindings/go
	gbtkit.invalid/gbtkit/gbtarrow => ../../bindings/go/gbtarrow
)
