/* What the tests of native MPI run. The first argument chooses the trial. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank, size;

static int ring(void) {
  int token = 0;
  if (rank > 0) {
    MPI_Recv(&token, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  token++;
  MPI_Send(&token, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Recv(&token, 1, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return token;
}

/* Adds up rank + 1 over the ranks of this node, by reading one another's memory. */
static int sum_through_shared_memory(MPI_Comm node) {
  int *mine, *theirs, neighbours, unit, sum = 0;
  MPI_Aint bytes;
  MPI_Win window;
  MPI_Comm_size(node, &neighbours);
  MPI_Win_allocate_shared(sizeof(int), sizeof(int), MPI_INFO_NULL, node, &mine, &window);
  MPI_Win_fence(0, window);
  *mine = rank + 1;
  MPI_Win_fence(0, window);
  for (int i = 0; i < neighbours; i++) {
    MPI_Win_shared_query(window, i, &bytes, &unit, &theirs);
    sum += *theirs;
  }
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  return sum;
}

static void survey(void) {
  int token = ring(), mine = rank + 1, sum, *program, known;
  MPI_Comm node;
  MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &program, &known);
  printf("rank %d of %d: program %d, token %d, sum %d, node sum %d\n", rank, size, known ? *program : -1, token, sum,
         sum_through_shared_memory(node));
  MPI_Comm_free(&node);
}

#ifdef OPEN_MPI
/* How many ranks the library believes to share this kind of hardware with this one. */
static int sharing(int kind) {
  int count;
  MPI_Comm part;
  MPI_Comm_split_type(MPI_COMM_WORLD, kind, 0, MPI_INFO_NULL, &part);
  MPI_Comm_size(part, &count);
  return count;
}
#endif

/* The last rank does the deed, while the others wait for it. */
static void misbehave(const char *deed) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank < size - 1) {
    MPI_Barrier(MPI_COMM_WORLD);
  } else if (strcmp(deed, "abort") == 0) {
    MPI_Abort(MPI_COMM_WORLD, 42);
  } else if (strcmp(deed, "quit") == 0) {
    exit(0);
  } else if (strcmp(deed, "die") == 0) {
    raise(SIGKILL);
  } else if (strcmp(deed, "send") == 0) {
    MPI_Send(&rank, 1, MPI_INT, size, 0, MPI_COMM_WORLD);
  } else {
    exit(2);
  }
}

int main(int argc, char **argv) {
  const char *trial = argc > 1 ? argv[1] : "ring";
  setvbuf(stdout, NULL, _IOLBF, 0);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (strcmp(trial, "ring") == 0) {
    printf("rank %d of %d: token %d\n", rank, size, ring());
  } else if (strcmp(trial, "survey") == 0) {
    survey();
#ifdef OPEN_MPI
  } else if (strcmp(trial, "neighbours") == 0) {
    printf("%d on the core, %d on the socket\n", sharing(OMPI_COMM_TYPE_CORE), sharing(OMPI_COMM_TYPE_SOCKET));
#endif
  } else if (strcmp(trial, "leave") == 0) {
    MPI_Barrier(MPI_COMM_WORLD);
    return 0;
  } else if (strcmp(trial, "idle") == 0) {
    ring();
    puts("ready");
    pause();
  } else if (strcmp(trial, "linger") == 0) {
    if (rank == size - 1) {
      pause();
    }
  } else {
    misbehave(trial);
  }
  MPI_Finalize();
  return 0;
}
