core_sources += files('json.cc', 'sql.cc', 'sql_dialect.cc', 'steps.cc', 'trainer_files.cc')
