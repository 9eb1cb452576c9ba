package jrun.protocol.spec;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jrun.os.hardware.Level;
import jrun.os.hardware.Ranges;
import jrun.os.hardware.Topology;

/** CPUs by logical number, as a rankfile names them: {@code 0-3}, {@code 1:0,2}, {@code 0:*;1:0} or {@code *}. */
public record SlotList(List<Part> parts) {

    /** Without sockets, the CPUs are counted across the node. Without CPUs, all are meant. */
    record Part(Optional<BitSet> sockets, Optional<BitSet> cpus) {}

    /** Throws {@link IllegalArgumentException}, with a message fit for the user, if the text is no such list. */
    public static SlotList parse(String text) {
        List<Part> parts = new ArrayList<>();
        Optional<BitSet> sockets = Optional.empty();
        for (String item : text.replace(';', ',').split(",", -1)) {
            int colon = item.indexOf(':');
            if (colon >= 0) {
                sockets = Optional.of(Ranges.parse(item.substring(0, colon)));
            }
            String cpus = item.substring(colon + 1).strip();
            parts.add(new Part(sockets, cpus.equals("*") ? Optional.empty() : Optional.of(Ranges.parse(cpus))));
        }
        return new SlotList(parts);
    }

    BitSet threads(Topology node, Level cpu, String source) throws BindingException {
        BitSet threads = new BitSet();
        for (Part part : parts) {
            Level scope = part.sockets.isPresent() ? Level.SOCKET : Level.NODE;
            for (BitSet area : pick(node.objects(scope), part.sockets, source + " names socket ", Level.NODE)) {
                for (BitSet one :
                        pick(node.objects(cpu, area), part.cpus, source + " names " + cpu.word() + " ", scope)) {
                    threads.or(one);
                }
            }
        }
        return threads;
    }

    private static List<BitSet> pick(List<BitSet> objects, Optional<BitSet> numbers, String naming, Level scope)
            throws BindingException {
        if (numbers.isEmpty()) {
            return objects;
        }
        BitSet wanted = numbers.get();
        if (wanted.length() > objects.size()) {
            throw new BindingException(naming + (wanted.length() - 1) + ", but the job may use only " + objects.size()
                    + " on the " + scope.word() + ", numbered from 0");
        }
        return wanted.stream().mapToObj(objects::get).toList();
    }
}
