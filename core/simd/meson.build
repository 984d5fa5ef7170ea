core_sources += files('target.cc')
