module conformance

go 1.27

require gbtkit.invalid/gbtkit v0.0.0

replace gbtkit.invalid/gbtkit => ../../../bindings/go
