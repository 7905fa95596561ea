# The driver with more checks, whose findings, witnesses and repairs the tests dictate.
add_library(warptidyMarker OBJECT MarkerCheck.cpp WitnessCheck.cpp)
target_link_libraries(warptidyMarker PRIVATE warptidyCheckers)
target_precompile_headers(warptidyMarker REUSE_FROM warptidyPrecompiled)
get_target_property(program_parts warptidy LINK_LIBRARIES)
add_executable(warptidy-with-markers)
target_link_libraries(warptidy-with-markers PRIVATE warptidyMarker ${program_parts})
