core_sources += files('parallel.cc')
