find_package(GTest REQUIRED)
include(GoogleTest)
# A shared LLVM needs the C++ library that came with it.
link_directories(${LLVM_LIBRARY_DIR})

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(warptidyUnitTests ${unit_sources})
warptidy_unity_build(warptidyUnitTests ${unit_sources})
target_link_libraries(warptidyUnitTests PRIVATE
  warptidyPipeline warptidyProfile warptidyRuntime $<TARGET_FILE:clangTidy>
  GTest::gmock GTest::gtest_main clang-cpp LLVM)
set_target_properties(warptidyUnitTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
gtest_discover_tests(warptidyUnitTests DISCOVERY_MODE PRE_TEST)

# Repairs in the tests' folders must not take on this project's own style.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/.clang-format "DisableFormat: true\n")
add_subdirectory(driver)
add_subdirectory(fuzz)
configure_file(tidy-with-plugin.in tidy-with-plugin @ONLY)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
find_program(WARPTIDY_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_test(NAME lit COMMAND ${WARPTIDY_LIT} -sv --show-unsupported ${CMAKE_CURRENT_BINARY_DIR})
