package jrun.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jrun.protocol.Bootstrap.Member;

/**
 * Daemons whose names, and whose hosts' last numbers, count up together. srun gives every node the same list, which is
 * short in this form.
 */
public record MemberRun(Member first, int count) {
    private static final int MAX_DIGITS = 9;

    public static List<MemberRun> of(List<Member> members) {
        List<MemberRun> runs = new ArrayList<>();
        for (Member member : members) {
            MemberRun last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
            MemberRun longer = last == null ? null : new MemberRun(last.first, last.count + 1);
            Member next = longer == null ? null : longer.find(member.host()).orElse(null);
            if (last != null
                    && next != null
                    && next.name() == member.name()
                    && member.name() == last.first.name() + last.count
                    && next.listens() == member.listens()) {
                runs.set(runs.size() - 1, longer);
            } else {
                runs.add(new MemberRun(member, 1));
            }
        }
        return runs;
    }

    Optional<Member> find(String host) {
        int from = first.host().length() - digitsAtTheEnd(first.host());
        int digits = digitsAtTheEnd(host);
        if (host.equals(first.host())) {
            return Optional.of(first);
        } else if (from == first.host().length()
                || digits != host.length() - from
                || !host.regionMatches(0, first.host(), 0, from)
                || digits < first.host().length() - from
                || (digits > first.host().length() - from && host.charAt(from) == '0')) {
            return Optional.empty();
        }
        int offset = Integer.parseInt(host.substring(from))
                - Integer.parseInt(first.host().substring(from));
        return offset > 0 && offset < count
                ? Optional.of(new Member(host, first.name() + offset, first.listens()))
                : Optional.empty();
    }

    private static int digitsAtTheEnd(String name) {
        int digits = 0;
        while (digits < Math.min(MAX_DIGITS, name.length())
                && Character.isDigit(name.charAt(name.length() - 1 - digits))) {
            digits++;
        }
        return digits;
    }
}
