module buckets

go 1.24

require gbtkit.invalid/gbtkit v0.0.0

replace gbtkit.invalid/gbtkit => ../../bindings/go
