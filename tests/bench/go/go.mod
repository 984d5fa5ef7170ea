module runner

go 1.24.0

require (
	gbtkit.invalid/gbtkit v0.0.0
	gbtkit.invalid/gbtkit/gbtarrow v0.0.0
	github.com/apache/arrow-go/v18 v18.5.2
)

require (
	github.com/goccy/go-json v0.10.5 // indirect
	github.com/google/flatbuffers v25.12.19+incompatible // indirect
	github.com/klauspost/compress v1.18.4 // indirect
	github.com/klauspost/cpuid/v2 v2.3.0 // indirect
	github.com/pierrec/lz4/v4 v4.1.25 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/exp v0.0.0-20260112195511-716be5621a96 // indirect
	golang.org/x/mod v0.33.0 // indirect
	golang.org/x/sync v0.19.0 // indirect
	golang.org/x/sys v0.41.0 // indirect
	golang.org/x/telemetry v0.0.0-20260209163413-e7419c687ee4 // indirect
	golang.org/x/tools v0.42.0 // indirect
	golang.org/x/xerrors v0.0.0-20240903120638-7835f813f4da // indirect
)

replace (
	gbtkit.invalid/gbtkit => ../../../bindings/go
	gbtkit.invalid/gbtkit/gbtarrow => ../../../bindings/go/gbtarrow
)
