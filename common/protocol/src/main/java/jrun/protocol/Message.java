package jrun.protocol;

/** Anything that one endpoint says to another. The launcher orders and decides; daemons report. */
public sealed interface Message
        permits DaemonHello, ClusterOrder, ClusterReport, JobOrder, JobReport, FenceOrder, PeerMessage {}
