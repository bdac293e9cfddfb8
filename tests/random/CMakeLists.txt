add_executable(random_programs
  draft.cpp generator.cpp interludes.cpp listing.cpp loop_body.cpp loop_lines.cpp loops.cpp
  main.cpp model.cpp phrases.cpp program.cpp sections.cpp subject.cpp subject_math.cpp
  subject_signal.cpp trial.cpp)
target_include_directories(random_programs PRIVATE ..)
target_link_libraries(random_programs PRIVATE clvsip::clvsip fmt::fmt)
# Only the loops over whole blocks repay their optimisation.
target_compile_options(random_programs PRIVATE -O0 -UNDEBUG)
set_property(SOURCE model.cpp program.cpp trial.cpp PROPERTY COMPILE_OPTIONS -O2)
clvsip_compile_by_folder(random_programs)
