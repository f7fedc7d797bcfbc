spcc_tablegen(Loops Passes.td Passes.h.inc -gen-pass-decls)
target_sources(spcc_compiler PRIVATE
  Access.cpp Appender.cpp ArraySink.cpp Drivers.cpp EntrySink.cpp Evaluate.cpp GenerateLoops.cpp
  Iterate.cpp Locate.cpp Panels.cpp Pull.cpp RareCases.cpp
  RowVisit.cpp RuntimeAppender.cpp Stage.cpp WholeReductions.cpp Reduce.cpp ScalarOps.cpp Schedule.cpp ScheduleSlices.cpp
  Slices.cpp Threads.cpp Tile.cpp TileMemory.cpp Unions.cpp Walker.cpp)
