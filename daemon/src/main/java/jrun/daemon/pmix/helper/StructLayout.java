package jrun.daemon.pmix.helper;

import java.util.ArrayList;
import java.util.List;
import jrun.daemon.wireup.Nodes;
import jrun.protocol.JobOutline;

/** What libpmix has to know of any job, its own or another. */
public record StructLayout(String namespace, Nodes nodes, List<Integer> programSizes) {
    public static StructLayout of(JobOutline job) {
        return new StructLayout(job.namespace(), Nodes.of(job), job.programSizes());
    }

    int size() {
        return nodes.ofRank().length;
    }

    public Fields.Writer write(Fields.Writer out) {
        out.text(namespace).texts(nodes.names()).numbers(nodes.ofRank()).number(programSizes.size());
        programSizes.forEach(out::number);
        return out;
    }

    static StructLayout read(Fields.Reader in) {
        String namespace = in.text();
        Nodes nodes = new Nodes(in.texts(), in.numbers());
        List<Integer> sizes = new ArrayList<>();
        for (int size : in.numbers()) {
            sizes.add(size);
        }
        return new StructLayout(namespace, nodes, sizes);
    }
}
