package jrun.launcher.runtime.job;

import jrun.launcher.text.Text;
import jrun.os.hardware.Ranges;
import jrun.protocol.Reply;
import jrun.protocol.Request;

/** Serves what ranks ask of the launcher: spawns, names and connections. */
final class RequestServer {
    private final FenceGroups groups;
    private final PublishedNames names;
    private final Relations relations;

    RequestServer(FenceGroups groups, PublishedNames names, Relations relations) {
        this.groups = groups;
        this.names = names;
        this.relations = relations;
    }

    Reply describe(JobRun job) {
        return new Reply.Described(
                job.outline(), Ranges.format(groups.departed(job.launch().job())));
    }

    void serve(JobRun job, PublishedNames.Asker asker, Request request) {
        if (request instanceof Request.Spawn spawn) {
            job.listener().onSpawn(asker.rank(), spawn, asker.reply());
        } else if (request instanceof Request.Publish publish) {
            names.publish(asker, publish);
        } else if (request instanceof Request.Lookup lookup) {
            names.lookUp(asker, lookup);
        } else if (request instanceof Request.Unpublish unpublish) {
            names.unpublish(asker, unpublish.name());
        } else if (request instanceof Request.Describe wanted) {
            asker.reply().accept(introduce(job, wanted.id()));
        } else if (request instanceof Request.Connect connect) {
            relations.setConnected(job.launch().job(), connect.other(), connect.connected());
            asker.reply().accept(new Reply.Done());
        } else {
            throw new IllegalArgumentException("no handler for " + request.getClass());
        }
    }

    private Reply introduce(JobRun asker, String id) {
        for (JobRun other : relations.all()) {
            if (other.launch().uniqueId().equals(id)) {
                relations.introduce(asker.launch().job(), other.launch().job());
                return describe(other);
            }
        }
        return new Reply.Refused(
                Reply.Reason.NOT_FOUND,
                "the job " + Text.quote(id) + " has ended, or is under another jrun; jobs can meet only in one pool");
    }
}
