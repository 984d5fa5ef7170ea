core_sources += files('bucket_weights.cc', 'compare.cc', 'distance.cc', 'sketched.cc')
