/* Rank 1 waits for a message that never comes, and the others for it. */
#include <mpi.h>
#include <stdio.h>

static void stuck_in_halo_exchange(void) {
  int halo;
  MPI_Recv(&halo, 1, MPI_INT, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  puts("begun");
  if (rank == 1) stuck_in_halo_exchange();
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
