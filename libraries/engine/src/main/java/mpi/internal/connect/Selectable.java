package mpi.internal.connect;

/** What a key of the connector's selector has attached. */
interface Selectable {
    void onReady();
}
