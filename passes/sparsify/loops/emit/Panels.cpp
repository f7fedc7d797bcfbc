#include "passes/sparsify/loops/emit/Generator.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// The variables of the read's reduction that it depends on.
static Values panelVariables(Schedule &schedule, ReadOp read) {
  return llvm::filter_to_vector(Nest(read->getParentOp()).variables(), [&](Value variable) {
    return schedule.dependencies.has(read, variable);
  });
}

static Value tileSize(TileBuilder &builder, Schedule &schedule) {
  return builder.index(schedule.unrolling(schedule.panels.laneVariable).steps());
}

Tile Generator::offsetInPanel(ReadOp read) {
  Tile offset = builder.index(0);
  for (Value variable : panelVariables(schedule, read))
    offset = builder.linearize(offset, extentOf(variable), evaluate(variable));
  return builder.linearize(offset, tileSize(builder, schedule),
                           Tile(builder.index(0), Motion::Consecutive));
}

void Generator::pack(ReadOp read, ValueRange variables) {
  Scope scope(*this);
  if (variables.empty()) {
    Tile lanes = builder.spread(evaluate(read.getResult()), /*byRow=*/false, /*byLane=*/true);
    builder.shape.useAllLanes();
    builder.storeTile(lanes, panels[read], offsetInPanel(read), builder.boolean(true));
    return;
  }
  builder.forLoop(builder.index(0), extentOf(variables.front()), builder.index(1), {},
                  [&](Value step, ValueRange) {
                    bind(variables.front(), step);
                    pack(read, variables.drop_front());
                    return Values();
                  });
}

void Generator::packPanels() {
  for (ReadOp read : schedule.panels.reads) {
    Values variables = panelVariables(schedule, read);
    auto cells = [&] {
      return builder.multiply(builder.product(llvm::map_to_vector(variables, extentOf)),
                              tileSize(builder, schedule));
    };
    if (!panels.contains(read))
      panels[read] = scratch(cells, read.getType());
    pack(read, variables);
  }
  builder.shape.hasPanels = true;
}

} // namespace spcc::loops
