# The tests run under the interpreter that the module was built for.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME python.${name} COMMAND ${Python_EXECUTABLE} -m pytest -q -rs ${script})
  set_tests_properties(python.${name} PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;MGMOMENTS=$<TARGET_FILE:mgmoments>;OMP_WAIT_POLICY=passive")
endforeach()
