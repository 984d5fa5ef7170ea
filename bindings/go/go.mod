module gbtkit.invalid/gbtkit

go 1.27
