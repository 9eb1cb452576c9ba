package mpi;

/** Kept and given back, but errors are always thrown. */
public class Errhandler {
    Errhandler() {}
}
