package jrun.daemon.wireup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SocketOwnersTest {
    private static final String LISTENER = "0100007F:1F90";

    @Property(tries = 50)
    void onlyALiveClientOfTheListenerHasAnOwner(@ForAll int user) {
        String table = "  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout\n"
                + line(LISTENER, "00000000:0000", "0A", 7)
                + line(LISTENER, "0100007F:A001", "01", 7)
                + line("0100007F:A001", LISTENER, "01", user)
                // A closed socket is shown as root's.
                + line("0100007F:A002", LISTENER, "06", 0)
                + line("0100007F:A003", "0100007F:0016", "01", 7);
        assertThat(SocketOwners.ownersOfClients(table, LISTENER)).containsExactly(entry("0100007F:A001", user));
    }

    private static String line(String local, String remote, String state, int user) {
        return "   0: %s %s %s 00000000:00000000 00:00000000 00000000 %5s        0 1312 1\n"
                .formatted(local, remote, state, Integer.toUnsignedString(user));
    }
}
