project('quickstart', 'c')

executable('quickstart', 'quickstart.c', dependencies: dependency('gbtkit'))
executable('quickstart-static', 'quickstart.c', dependencies: dependency('gbtkit', static: true))
