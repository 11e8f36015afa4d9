cmake_minimum_required(VERSION 4.4)
project(Greeter C)
enable_testing()

add_executable(greet greet.c)
add_test(NAME short COMMAND greet Ann)
add_test(NAME long COMMAND greet Maximiliana)

find_package(Belay)
if(Belay_FOUND)
  belay_check(greet COVERAGE)
  belay_report_tests()
endif()
