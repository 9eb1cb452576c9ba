package jrun.launcher.allocation;

import java.util.Optional;
import java.util.OptionalInt;

/**
 * A host that can run a daemon.
 *
 * @param name as the user or the scheduler wrote it; never looks like an option, and means nothing to a shell
 * @param user whom to log in as
 * @param port where its sshd listens
 * @param local whether the launcher serves it in-process
 */
public record Host(String name, Optional<String> user, OptionalInt port, boolean local) {}
