/* PageRank, split by rows: each process holds only the links into its own pages. */
#include "step.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { PAGES = 100003, STEPS = 50 };

static void require(bool succeeded, const char *problem) {
  if (!succeeded) {
    fprintf(stderr, "%s\n", problem);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
  }
}

static void check(spcc_status status) { require(status == SPCC_OK, spcc_last_error()); }

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  require(memory != NULL, "out of memory");
  return memory;
}

/* Rows first .. first + count of the graph in which page p links to p + 1 and to p / 3. */
static spcc_tensor *make_links(int first, int count) {
  size_t most = 4 * (size_t)count;
  int32_t *rows = allocate(most, sizeof *rows);
  int32_t *columns = allocate(most, sizeof *columns);
  double *weights = allocate(most, sizeof *weights);
  int entries = 0;
  for (int row = 0; row < count; ++row) {
    int page = first + row;
    const int sources[] = {(page + PAGES - 1) % PAGES, 3 * page, 3 * page + 1, 3 * page + 2};
    for (int i = 0; i < 4 && sources[i] < PAGES; ++i, ++entries) {
      rows[entries] = row;
      columns[entries] = sources[i];
      weights[entries] = 0.5;
    }
  }
  spcc_tensor *links = NULL;
  check(spcc_tensor_from_coo(SPCC_F64, count, PAGES, entries, rows, columns, weights, &links));
  /* Frozen, it is converted to CSR once, and not in each step. */
  check(spcc_tensor_freeze(links));
  free(rows);
  free(columns);
  free(weights);
  return links;
}

int main(int argc, char **argv) {
  int threading = 0;
  int self = 0;
  int processes = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &self);
  MPI_Comm_size(MPI_COMM_WORLD, &processes);

  int *firsts = allocate(processes, sizeof *firsts);
  int *counts = allocate(processes, sizeof *counts);
  for (int i = 0, first = 0; i < processes; first += counts[i++]) {
    firsts[i] = first;
    counts[i] = (PAGES + i) / processes;
  }
  spcc_tensor *links = make_links(firsts[self], counts[self]);

  static double ranks[PAGES];
  for (int page = 0; page < PAGES; ++page)
    ranks[page] = 1.0 / PAGES;
  spcc_tensor *all = NULL;
  check(spcc_tensor_view_dense(SPCC_F64, 1, (int64_t[]){PAGES}, ranks, &all));

  const double damping = 0.85;
  const double teleport = (1 - damping) / PAGES;
  spcc_tensor *mine = NULL; /* made by the first step, and reused by the others */
  for (int step = 0; step < STEPS; ++step) {
    const void *values = NULL;
    check(step_main(links, all, &damping, &teleport, &mine));
    check(spcc_tensor_get_dense(mine, &values));
    MPI_Allgatherv(values, counts[self], MPI_DOUBLE, ranks, counts, firsts, MPI_DOUBLE,
                   MPI_COMM_WORLD);
  }
  if (self == 0)
    printf("%.9g %.9g ... %.9g\n", ranks[0], ranks[1], ranks[PAGES - 1]);

  spcc_tensor_free(mine);
  spcc_tensor_free(all);
  spcc_tensor_free(links);
  free(firsts);
  free(counts);
  MPI_Finalize();
  return 0;
}
