package jrun.daemon.pmix;

import jrun.protocol.Reply;

/** The statuses that libpmix is answered with. */
final class Status {
    static final int SUCCESS = 0;
    static final int UNREACHABLE = -25;
    static final int NOT_FOUND = -46;

    private static final int EXISTS = -11;
    private static final int TIMEOUT = -24;
    private static final int OUT_OF_RESOURCE = -29;
    private static final int FAILED_TO_LAUNCH = -181;

    private Status() {}

    static int of(Reply reply) {
        if (!(reply instanceof Reply.Refused refused)) {
            return SUCCESS;
        }
        return switch (refused.reason()) {
            case NOT_FOUND -> NOT_FOUND;
            case DUPLICATE -> EXISTS;
            case TIMED_OUT -> TIMEOUT;
            case OVER_LIMIT -> OUT_OF_RESOURCE;
            case CANNOT_START -> FAILED_TO_LAUNCH;
        };
    }
}
