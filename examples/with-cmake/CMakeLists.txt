cmake_minimum_required(VERSION 4.4)
project(quickstart C)

find_package(gbtkit 0.2 REQUIRED)

add_executable(quickstart quickstart.c)
target_link_libraries(quickstart PRIVATE gbtkit::gbtkit)

add_executable(quickstart-static quickstart.c)
target_link_libraries(quickstart-static PRIVATE gbtkit::static)
