package jrun.daemon.pmix.helper;

import java.util.ArrayList;
import java.util.List;
import jrun.daemon.wireup.Nodes;
import jrun.protocol.JobOutline;

/** What libpmix has to know of any job, its own or another. */
public record Layout(String namespace, Nodes nodes, List<Integer> programSizes) {
    public static Layout of(JobOutline job) {
        return new Layout(job.namespace(), Nodes.of(job), job.programSizes());
    }

    int size() {
        return nodes.ofRank().length;
    }

    public Fields.Writer write(Fields.Writer out) {
        out.text(namespace).texts(nodes.names()).numbers(nodes.ofRank()).number(programSizes.size());
        programSizes.forEach(out::number);
        return out;
    }

    static Layout read(Fields.Reader in) {
        String namespace = in.text();
        Nodes nodes = new Nodes(in.texts(), in.numbers());
        List<Integer> sizes = new ArrayList<>();
        for (int size : in.numbers()) {
            sizes.add(size);
        }
        return new Layout(namespace, nodes, sizes);
    }
}
