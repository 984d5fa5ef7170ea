core_sources += files('copy.cc', 'view.cc')
