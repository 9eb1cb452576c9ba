package jrun.daemon.message;

/** Anything that one endpoint says to another. The launcher orders and decides; daemons report. */
public sealed interface Message permits Hello, PoolOrder, PoolReport, JobOrder, JobReport, PeerMessage {}
