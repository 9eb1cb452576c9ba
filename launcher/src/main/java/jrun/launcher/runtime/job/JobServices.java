package jrun.launcher.runtime.job;

/** What all the jobs of a cluster share. */
record JobServices(FenceGroups groups, PublishedNames names, Relations relations, RequestServer requests) {}
