/*
 * What the tests of --with-ft ulfm run. Each argument is RANK:DEED, and makes that rank do one of these:
 *
 *   kill1, kill2, ...  die in that round of the work        quit    exit with 0 in round 1
 *   fork               die in round 2, and leave a child    abort   call MPI_Abort in round 2
 *   wait               idle in round 1, for the test to act
 *   before             die before MPI_Init                  late    die just before MPI_Finalize
 *   skip               never call MPI_Finalize
 *   fence1 to fence4   die at that PMIx fence of MPI_Init   final   die at that of MPI_Finalize
 *
 * The survivors shrink their communicator after each failure, and in the end print who is left in it.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>

#include <mpi-ext.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ROUNDS 3

static char **deeds;
static int rank, finalizing;

static int does(const char *deed) {
  char word[64];
  snprintf(word, sizeof word, "%d:%s", rank, deed);
  for (char **each = deeds; *each; each++) {
    if (strcmp(*each, word) == 0) {
      return 1;
    }
  }
  return 0;
}

static void die_if(const char *deed, int number) {
  char word[32];
  snprintf(word, sizeof word, deed, number);
  if (does(word)) {
    raise(SIGKILL);
  }
}

/* Open MPI calls this in place of libpmix's. */
int PMIx_Fence_nb(void *procs, size_t proc_count, void *infos, size_t info_count, void *done, void *context) {
  static int fences;
  int (*real)(void *, size_t, void *, size_t, void *, void *) = dlsym(RTLD_NEXT, "PMIx_Fence_nb");
  die_if(finalizing ? "final" : "fence%d", ++fences);
  return real(procs, proc_count, infos, info_count, done, context);
}

static void misbehave(int round) {
  die_if("kill%d", round);
  if (round == 1 && does("quit")) {
    exit(0);
  } else if (round == 2 && does("fork")) {
    if (fork() == 0) {
      pause();
    }
    raise(SIGKILL);
  } else if (round == 1 && does("wait")) {
    puts("ready");
    for (;;) {
      pause();
    }
  } else if (round == 2 && does("abort")) {
    MPI_Abort(MPI_COMM_WORLD, 42);
  }
}

/* Returns a bit for each rank that took part, once all that are left agree that the sum has worked. */
static int count_off(MPI_Comm *team) {
  for (;;) {
    int mine = 1 << rank, all = 0;
    int worked = MPI_Allreduce(&mine, &all, 1, MPI_INT, MPI_SUM, *team) == MPI_SUCCESS;
    if (!worked) {
      MPIX_Comm_revoke(*team);
    }
    if (MPIX_Comm_agree(*team, &worked) == MPI_SUCCESS && worked) {
      return all;
    }
    MPIX_Comm_shrink(*team, team);
  }
}

int main(int argc, char **argv) {
  MPI_Comm team = MPI_COMM_WORLD;
  int left;
  deeds = argv + 1;
  rank = atoi(getenv("OMPI_COMM_WORLD_RANK"));
  setvbuf(stdout, NULL, _IOLBF, 0);
  /* Open MPI may write to the connection of a rank that has just died. */
  signal(SIGPIPE, SIG_IGN);
  die_if("before", 0);
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  left = count_off(&team);
  for (int round = 1; round <= ROUNDS; round++) {
    misbehave(round);
    left = count_off(&team);
  }
  die_if("late", 0);
  finalizing = 1;
  if (!does("skip")) {
    MPI_Finalize();
  }
  printf("rank %d has finished with", rank);
  for (int other = 0; left >> other; other++) {
    if (left >> other & 1) {
      printf(" %d", other);
    }
  }
  puts("");
  return 0;
}
