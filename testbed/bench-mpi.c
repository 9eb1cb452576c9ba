/* The loops of MpiBenchmark.java, in C. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCHES = 31 };
static const double WARM_UP_SECONDS = 0.3, BATCH_SECONDS = 0.01;

static int rank, reducing, count;
static double *in, *out;

static double timed(int rounds) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int round = 0; round < rounds; round++) {
    if (reducing) {
      MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    } else if (rank == 0) {
      MPI_Send(in, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
      MPI_Recv(out, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
      MPI_Recv(out, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      MPI_Send(out, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    }
  }
  double seconds = MPI_Wtime() - start;
  MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return seconds;
}

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

static void prepare(int bytes) {
  count = bytes / sizeof(double);
  in = malloc(bytes);
  out = calloc(1, bytes);
  for (int i = 0; i < count; i++) in[i] = 1;
}

static void measure_cold(int bytes) {
  prepare(bytes);
  int rounds = count == 1 ? 150000 : 500;
  double micros = timed(rounds) * 1e6 / (reducing ? rounds : 2 * rounds);
  if (rank == 0) printf("%s-%d %.3f\n", reducing ? "allreduce" : "ping-pong", bytes, micros);
}

static void measure(int bytes) {
  prepare(bytes);
  int rounds = 1;
  for (double spent = 0; spent < WARM_UP_SECONDS;) {
    double seconds = timed(rounds), fitting = rounds * BATCH_SECONDS / seconds;
    spent += seconds;
    rounds = fitting < 1 ? 1 : fitting > 2.0 * rounds ? 2 * rounds : (int)fitting;
  }
  double micros[BATCHES];
  for (int batch = 0; batch < BATCHES; batch++) micros[batch] = timed(rounds) * 1e6 / (reducing ? rounds : 2 * rounds);
  qsort(micros, BATCHES, sizeof(double), ascending);
  if (out[count - 1] != (reducing ? 2 : 1)) MPI_Abort(MPI_COMM_WORLD, 1);
  if (rank == 0) printf("%s-%d %.3f\n", reducing ? "allreduce" : "ping-pong", bytes, micros[BATCHES / 2]);
  free(in);
  free(out);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc == 3) {
    reducing = strcmp(argv[1], "allreduce") == 0;
    measure_cold(atoi(argv[2]));
    return MPI_Finalize();
  }
  for (reducing = 0; reducing < 2; reducing++) {
    measure(8);
    measure(1 << 20);
  }
  MPI_Finalize();
}
