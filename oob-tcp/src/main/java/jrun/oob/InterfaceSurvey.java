package jrun.oob;

import java.io.IOException;
import jrun.net.InterfaceFilter;
import jrun.net.Interfaces;
import jrun.net.LocalAddress;

/** Lists this host's interfaces, and traces them. It does not load Netty. */
public final class InterfaceSurvey {
    private InterfaceSurvey() {}

    /** As {@link Interfaces#survey}, and traces each address that was found or skipped. */
    public static Interfaces traced(InterfaceFilter filter) throws IOException {
        Interfaces interfaces = Interfaces.survey(filter);
        for (LocalAddress address : interfaces.usable()) {
            Trace.LOG.debug("interface {} found", address.describe());
        }
        for (Interfaces.Skipped skipped : interfaces.skipped()) {
            Trace.LOG.debug("interface {} skipped: {}", skipped.address().describe(), skipped.reason());
        }
        return interfaces;
    }
}
