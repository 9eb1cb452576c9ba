package jrun.daemon.pmix.helper;

import java.util.ArrayList;
import java.util.List;

/** The data of a {@link HelperMessage.Kind#FENCE}: all of the node's members have entered, and bring this. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed over, never shared or compared.
public record Collective(Call call, String tag, List<Proc> members, byte[] data) {
    /** Which of libpmix's calls it is. */
    public enum Call {
        FENCE,
        CONNECT,
        DISCONNECT,
        GROUP
    }

    byte[] toBytes() {
        Fields.Writer out = new Fields.Writer().text(call.name()).text(tag).number(members.size());
        members.forEach(member -> member.write(out));
        return out.bytes(data).toBytes();
    }

    public static Collective of(byte[] bytes) {
        Fields.Reader in = new Fields.Reader(bytes);
        Call call = Call.valueOf(in.text());
        String tag = in.text();
        List<Proc> members = new ArrayList<>();
        for (int left = in.number(); left > 0; left--) {
            members.add(Proc.read(in));
        }
        return new Collective(call, tag, members, in.bytes());
    }
}
