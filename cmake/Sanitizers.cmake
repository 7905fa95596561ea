# Builds under AddressSanitizer and UndefinedBehaviorSanitizer: see docs/testing.md.
# What is linked into users' programs has no sanitizer library to call, so it only traps.
string(JOIN "$<SEMICOLON>" linked_in warptidyRuntime warptidyProfile warptidyStorage warptidyRunnerCore
  warptidyEmulatedRunner warptidyRecorder)
set(in_programs $<IN_LIST:$<TARGET_PROPERTY:NAME>,${linked_in}>)
add_compile_options(-fsanitize=undefined -fno-sanitize=vptr -fno-sanitize-recover=all
  $<IF:${in_programs},-fsanitize-trap=undefined,-fsanitize=address$<COMMA>fuzzer-no-link>)
add_link_options(-fsanitize=address,undefined)

# Stock clang-tidy must load it before the plugin.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE WARPTIDY_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
