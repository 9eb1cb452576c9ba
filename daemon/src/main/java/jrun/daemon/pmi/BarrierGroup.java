package jrun.daemon.pmi;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import jrun.os.hardware.Ranges;
import jrun.protocol.FenceId;
import jrun.protocol.JobChannel;
import jrun.protocol.ProcessSet;

/** The {@code group} of a barrier in PMI 1.2: {@code WORLD}, {@code NODE} or ranks with commas, a colon and a tag. */
record BarrierGroup(FenceId fence, String tag) {
    static BarrierGroup parse(String text, JobChannel channel) throws ProtocolException {
        int colon = text.lastIndexOf(':');
        if (colon < 0) {
            throw new ProtocolException("a barrier's group without a tag");
        }
        BitSet ranks = new BitSet();
        try {
            switch (text.substring(0, colon)) {
                case "WORLD" -> ranks.set(0, channel.size());
                case "NODE" -> Arrays.stream(channel.ranks()).forEach(ranks::set);
                default -> ranks.or(Ranges.parse(text.substring(0, colon)));
            }
        } catch (IllegalArgumentException e) {
            throw new ProtocolException("a barrier's group that is no list of ranks");
        }
        String tag = text.substring(colon + 1);
        ProcessSet members = ProcessSet.of(new TreeMap<>(Map.of(channel.job(), ranks)));
        return new BarrierGroup(new FenceId(members, FenceId.Purpose.PLAIN, tag.equals("0") ? "" : tag), tag);
    }
}
