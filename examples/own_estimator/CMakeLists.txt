cmake_minimum_required(VERSION 3.25)
project(own_estimator LANGUAGES CXX)

find_package(mgmoments 0.1 REQUIRED)

add_executable(own_estimator main.cpp)
target_link_libraries(own_estimator PRIVATE mgmoments::bench)
