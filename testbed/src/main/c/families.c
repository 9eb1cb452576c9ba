/* Spawns, ports, names and sessions. The first argument names the trial; a child is told its part in the same way. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#define WORLD MPI_COMM_WORLD

static char *self, *trial, **words;
static int rank, size;
static MPI_Comm parent;

static int is(const char *name) { return !strcmp(trial, name); }

static void await_file(const char *name) {
  while (access(name, F_OK)) usleep(10000);
}

/* On an intercommunicator, this counts the other side. */
static int count(MPI_Comm comm) {
  int one = 1, sum = 0;
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm);
  return sum;
}

static int attribute(int key) {
  int *value, found;
  MPI_Comm_get_attr(WORLD, key, &value, &found);
  return found ? *value : -1;
}

static void return_errors(void) {
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

/* Of words such as host=n2. */
static MPI_Info info_of(char **pairs) {
  MPI_Info info;
  MPI_Info_create(&info);
  for (; *pairs; pairs++) {
    char *key = strdup(*pairs), *equals = strchr(key, '=');
    *equals = 0;
    MPI_Info_set(info, key, equals + 1);
  }
  return info;
}

static MPI_Comm spawn(MPI_Comm from, int ranks, MPI_Info info, char *part, char *argument) {
  char *arguments[] = {part, argument, NULL};
  MPI_Comm children = MPI_COMM_NULL;
  MPI_Comm_spawn(self, arguments, ranks, info, 0, from, &children, MPI_ERRCODES_IGNORE);
  return children;
}

static int meet_and_part(MPI_Comm *other) {
  int others = count(*other);
  MPI_Comm_disconnect(other);
  return others;
}

static void *spawn_in_thread(void *from) {
  MPI_Comm children = spawn(*(MPI_Comm *)from, 1, MPI_INFO_NULL, "quiet", NULL);
  printf("a thread met %d\n", meet_and_part(&children));
  return NULL;
}

static void descend(int generations) {
  if (generations > 0) {
    char left[16];
    snprintf(left, sizeof left, "%d", generations - 1);
    MPI_Comm child = spawn(WORLD, 1, MPI_INFO_NULL, "descend", left);
    meet_and_part(&child);
  }
  printf("%d generations below\n", generations);
}

#ifdef MPIX_ERR_PROC_FAILED
/* The last rank dies, and is replaced by one that is spawned; and then that one, until there have been so many. */
static void replace_the_dead(MPI_Comm all, int deaths) {
  for (; deaths > 0; deaths--) {
    MPI_Comm survivors, child;
    int own, members;
    char left[16];
    MPI_Comm_set_errhandler(all, MPI_ERRORS_RETURN);
    MPI_Comm_rank(all, &own);
    MPI_Comm_size(all, &members);
    MPI_Barrier(all);
    if (own == members - 1) raise(SIGKILL);
    if (MPI_Barrier(all) != MPI_SUCCESS) MPIX_Comm_revoke(all);
    MPIX_Comm_shrink(all, &survivors);
    if (all != WORLD) MPI_Comm_free(&all);
    snprintf(left, sizeof left, "%d", deaths - 1);
    child = spawn(survivors, 1, MPI_INFO_NULL, "replace", left);
    MPI_Intercomm_merge(child, 0, &all);
    MPI_Comm_free(&child);
    MPI_Comm_free(&survivors);
  }
  printf("%d again\n", count(all));
  MPI_Comm_free(&all);
}
#else
static void replace_the_dead(MPI_Comm all, int deaths) {}
#endif

static void be_child(void) {
  if (is("replace")) {
    MPI_Comm all;
    MPI_Intercomm_merge(parent, 1, &all);
    MPI_Comm_free(&parent);
    replace_the_dead(all, atoi(words[0]));
    return;
  } else if (is("report")) {
    char host[256], directory[4096];
    const char *colour = getenv("COLOUR");
    gethostname(host, sizeof host);
    printf("child %d of %d: program %d, universe %d, on %s in %s, colour %s, given '%s'\n", rank, size,
           attribute(MPI_APPNUM), attribute(MPI_UNIVERSE_SIZE), host, strrchr(getcwd(directory, sizeof directory), '/'),
           colour ? colour : "none", words[0] ? words[0] : "");
  } else if (is("descend")) {
    descend(atoi(words[0]));
  } else if (is("die")) {
    if (rank == size - 1) raise(SIGKILL);
  } else if (is("merge")) {
    MPI_Comm merged;
    MPI_Intercomm_merge(parent, 1, &merged);
    MPI_Comm_disconnect(&parent);
    count(merged);
    if (words[0]) raise(SIGKILL);
    MPI_Comm_free(&merged);
    return;
  }
  meet_and_part(&parent);
  if (is("die-apart")) raise(SIGKILL);
}

static void spawn_trials(void) {
  MPI_Comm children;
  if (is("spawn")) { /* PART RANKS KEY=VALUE... */
    children = spawn(WORLD, atoi(words[1]), info_of(words + 2), words[0], NULL);
    printf("parent %d met %d\n", rank, meet_and_part(&children));
    if (getenv("STAY")) await_file(getenv("STAY"));
  } else if (is("multiple")) {
    char *commands[] = {self, self}, *first[] = {"report", "a b=c", NULL}, *second[] = {"report", NULL};
    char **arguments[] = {first, second};
    int counts[] = {1, 2};
    MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_NULL};
    MPI_Comm_spawn_multiple(2, commands, arguments, counts, infos, 0, WORLD, &children, MPI_ERRCODES_IGNORE);
    printf("parent %d met %d\n", rank, meet_and_part(&children));
  } else if (is("descend")) {
    descend(atoi(words[0]));
  } else if (is("merge")) { /* As snow and Rmpi do. With an argument, the child dies. */
    MPI_Comm merged;
    children = spawn(WORLD, 1, MPI_INFO_NULL, "merge", words[0]);
    MPI_Intercomm_merge(children, 0, &merged);
    MPI_Comm_disconnect(&children);
    printf("merged %d\n", count(merged));
    if (words[0]) count(merged);
    MPI_Comm_free(&merged);
  } else if (is("repeat")) { /* TIMES RANKS. With PAUSE_AT, it waits for a file after so many, and after all. */
    int times = atoi(words[0]), pause = getenv("PAUSE_AT") ? atoi(getenv("PAUSE_AT")) : 0;
    for (int done = 1; done <= times; done++) {
      double start = MPI_Wtime();
      children = spawn(WORLD, atoi(words[1]), MPI_INFO_NULL, "quiet", NULL);
      if (getenv("TIMED")) printf("%.0f\n", 1e6 * (MPI_Wtime() - start));
      meet_and_part(&children);
      if (pause && (done == pause || done == times)) {
        char name[32];
        snprintf(name, sizeof name, "after-%d", done);
        puts(name);
        await_file(name);
      }
    }
  } else if (is("replace")) {
    replace_the_dead(WORLD, atoi(words[0]));
  } else if (is("threads")) {
    pthread_t threads[3];
    MPI_Comm own[3];
    for (int i = 0; i < 3; i++) MPI_Comm_dup(MPI_COMM_SELF, &own[i]);
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, spawn_in_thread, &own[i]);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
  } else if (is("try")) { /* PROGRAM RANKS KEY=VALUE..., and then a spawn that is in order */
    return_errors();
    int code = MPI_Comm_spawn(words[0], MPI_ARGV_NULL, atoi(words[1]), info_of(words + 2), 0, WORLD, &children,
                              MPI_ERRCODES_IGNORE);
    puts(code == MPI_SUCCESS ? "spawned" : "refused");
    children = spawn(WORLD, 1, MPI_INFO_NULL, "quiet", NULL);
    printf("parent %d met %d\n", rank, meet_and_part(&children));
  }
}

static const char *outcome(int code) { return code == MPI_SUCCESS ? "done" : "refused"; }

static void name_trials(void) {
  char port[MPI_MAX_PORT_NAME] = "somewhere", found[MPI_MAX_PORT_NAME] = "";
  MPI_Comm other;
  if (is("names")) {
    return_errors();
    if (rank == 0) printf("lookup: %s\n", outcome(MPI_Lookup_name("service", MPI_INFO_NULL, found)));
    MPI_Barrier(WORLD);
    if (rank == size - 1) MPI_Publish_name("service", MPI_INFO_NULL, port);
    MPI_Barrier(WORLD);
    if (rank == 0) {
      MPI_Lookup_name("service", MPI_INFO_NULL, found);
      printf("found %s; again: %s\n", found, outcome(MPI_Publish_name("service", MPI_INFO_NULL, port)));
    }
    MPI_Barrier(WORLD);
    if (rank == size - 1) printf("unpublish: %s\n", outcome(MPI_Unpublish_name("service", MPI_INFO_NULL, port)));
    MPI_Barrier(WORLD);
    if (rank == 0) printf("later: %s\n", outcome(MPI_Lookup_name("service", MPI_INFO_NULL, found)));
  } else if (is("connect")) { /* Rank 0 accepts the others. */
    MPI_Comm side;
    MPI_Comm_split(WORLD, rank > 0, rank, &side);
    if (rank == 0) MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Bcast(port, sizeof port, MPI_CHAR, 0, WORLD);
    (rank == 0 ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, side, &other);
    printf("rank %d met %d\n", rank, meet_and_part(&other));
  } else if (is("server")) { /* It leaves its name published. */
    if (rank == 0) {
      MPI_Open_port(MPI_INFO_NULL, port);
      MPI_Publish_name("service", MPI_INFO_NULL, port);
      fclose(fopen("published", "w"));
    }
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, WORLD, &other);
    printf("server %d met %d\n", rank, meet_and_part(&other));
  } else if (is("client")) { /* With an argument, it dies once it is connected. */
    return_errors();
    await_file("published");
    if (MPI_Lookup_name("service", MPI_INFO_NULL, port) != MPI_SUCCESS) {
      puts("no service");
      return;
    }
    MPI_Comm_connect(port, MPI_INFO_NULL, 0, WORLD, &other);
    if (words[0]) raise(SIGKILL);
    printf("client %d met %d\n", rank, meet_and_part(&other));
  }
}

#if MPI_VERSION >= 4 || defined(MPI_SESSION_NULL)
static void count_group(MPI_Group group, const char *name) {
  MPI_Comm comm;
  int own;
  MPI_Group_rank(group, &own);
  if (own != MPI_UNDEFINED) {
    MPI_Comm_create_from_group(group, name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    int members = count(comm);
    if (own == 0) printf("%s has %d\n", name, members);
    MPI_Comm_free(&comm);
  }
}

/* Makes a communicator of the world, of all but its first rank, and of each set that is named. */
static int session_trial(void) {
  MPI_Session session;
  MPI_Group group, rest;
  int first = 0, sets;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  count_group(group, "world");
  MPI_Group_excl(group, 1, &first, &rest);
  count_group(rest, "rest");
  MPI_Group_free(&rest);
  MPI_Group_free(&group);
  MPI_Session_get_num_psets(session, MPI_INFO_NULL, &sets);
  if (sets < 2) puts("too few sets");
  for (; *words; words++) {
    MPI_Group_from_session_pset(session, *words, &group);
    count_group(group, *words);
    MPI_Group_free(&group);
  }
  return MPI_Session_finalize(&session);
}
#else
static int session_trial(void) { return 2; }
#endif

int main(int argc, char **argv) {
  int provided;
  setvbuf(stdout, NULL, _IOLBF, 0);
  self = realpath(argv[0], NULL);
  trial = argc > 1 ? argv[1] : "quiet";
  words = argv + (argc > 1 ? 2 : 1);
  if (is("session")) return session_trial();
  if (is("sessions")) return session_trial() || session_trial();

  MPI_Init_thread(NULL, NULL, is("threads") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  MPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) {
    be_child();
  } else if (is("tour")) {
    char *stops[] = {"multiple", "names", "connect"};
    for (int i = 0; i < 3; i++) {
      trial = stops[i];
      spawn_trials();
      name_trials();
    }
  } else if (is("universe")) {
    printf("universe %d\n", attribute(MPI_UNIVERSE_SIZE));
  } else {
    spawn_trials();
    name_trials();
  }
  MPI_Finalize();
  return is("fail-late") ? 3 : 0;
}
