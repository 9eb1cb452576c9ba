package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A pool as {@code --doctor} starts it, which tries every host whatever becomes of the others. */
class ExaminationTest {
    @Test
    void hungLoginsDoNotKeepOtherHostsFromBeingTried() {
        Seeds.each(3, (seed, random) -> {
            Simulation run = new Simulation(
                    Scenario.of(5, false, 1, 64).with("--concurrent-logins", "2"), seed, Simulation.Mode.EXAMINING);
            run.cluster().nodes().forEach(Fault.HOST_CUT_OFF::strike);

            assertThat(run.finish().messages())
                    .singleElement()
                    .asString()
                    .startsWith("cannot start a daemon on n[1-5]: the login timed out");
        });
    }
}
