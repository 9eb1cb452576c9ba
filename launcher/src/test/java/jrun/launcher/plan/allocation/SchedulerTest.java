package jrun.launcher.plan.allocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Shell;
import jrun.launcher.cli.UsageException;
import jrun.launcher.plan.Plan;
import jrun.start.Host;
import jrun.start.StartMethod;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchedulerTest {
    private Shell shell;

    @BeforeEach
    void open(@TempDir Path directory) {
        shell = new Shell(directory);
    }

    private Shell salloc() {
        return shell.export(
                "SLURM_JOB_ID=17",
                "SLURM_JOB_NODELIST=n[1-3]",
                "SLURM_TASKS_PER_NODE=2(x2),1",
                "SLURM_JOB_CPUS_PER_NODE=4(x2),2",
                "SLURM_CPUS_PER_TASK=2");
    }

    @Test
    void slurmsTasksAreTheSlots() throws UsageException {
        assertThat(salloc().hosts("true")).isEqualTo("n1 n1 n2 n2 n3");
        assertThat(shell.plan("true").startMethod()).isEqualTo(StartMethod.SLURM);
        assertThat(shell.plan("-np 3 true").hosts()).extracting(Host::name).containsExactly("n1", "n2");
        assertThat(shell.refusal("-np 6 true")).contains("Slurm job 17 has 5 (n1:2, n2:2, n3:1)", "--oversubscribe");
    }

    @Test
    void theOldNamesWork() throws UsageException {
        shell.export("SLURM_JOBID=1", "SLURM_NODELIST=n1", "SLURM_TASKS_PER_NODE=2");
        assertThat(shell.hosts("true")).isEqualTo("n1 n1");
    }

    @Test
    void aBatchScriptsNodeIsInTheStepUnlessAskedOrThereIsNoSrun() throws UsageException {
        salloc().export("SLURMD_NODENAME=n2");
        assertThat(shell.plan("true").hosts())
                .noneMatch(Host::local)
                .extracting(Host::own)
                .containsExactly(false, true, false);
        for (String option : List.of("--launcher-in-step=false", "--mca ras_base_launch_orted_on_hn 0")) {
            assertThat(shell.plan(option + " true").hosts())
                    .extracting(Host::local)
                    .containsExactly(false, true, false);
        }
        shell.export("PATH=/nowhere");
        assertThat(shell.plan("true").hosts()).extracting(Host::local).containsExactly(false, true, false);
        assertThat(shell.plan("true").warnings()).singleElement().asString().contains("no srun", "signals");
        assertThat(shell.hosts("--nolocal true")).isEqualTo("n1 n1 n3");
        assertThat(shell.hosts("-H localhost true")).isEqualTo("n2");
    }

    @Test
    void aShellInAStepGetsTheWholeJobAndNoLocalHost() throws UsageException {
        salloc().export("SLURM_STEP_ID=0", "SLURM_TASKS_PER_NODE=1", "SLURMD_NODENAME=n1");
        assertThat(shell.hosts("true")).isEqualTo("n1 n1 n2 n2 n3");
        assertThat(shell.plan("true").hosts()).noneMatch(Host::local);
        assertThat(shell.export("SLURM_TASKS_PER_NODE=3,1(x2)").hosts("true")).isEqualTo("n1 n1 n1 n2 n3");
    }

    @Test
    void hostsChooseAmongTheAllocated() throws UsageException {
        salloc().write("f", "n2.cluster.org\nn1 slots=1\n");
        assertThat(shell.hosts("-H n3,n1 true")).isEqualTo("n3 n1");
        assertThat(shell.hosts("--hostfile f true")).isEqualTo("n2 n2 n1");
        assertThat(shell.hosts("-H n3 -n 1 a : -n 3 b")).isEqualTo("n3 n1 n1 n2");
        assertThat(shell.hosts("-ppn 1 -n 4 true")).isEqualTo("n1 n2 n3 n1");
        assertThat(shell.refusal("-H n9 true")).contains("n9 is not among the hosts of Slurm job 17");
        assertThat(shell.hosts("-H n9 --launcher ssh true")).isEqualTo("n9");
    }

    @Test
    void aSlurmIdNeverLeadsToSshUnasked() throws UsageException {
        shell.export("SLURM_JOB_ID=17");
        assertThat(shell.refusal("true")).contains("SLURM_JOB_NODELIST", "--scheduler none");
        assertThat(shell.refusal("-H n1 true")).contains("SLURM_JOB_NODELIST");
        assertThat(shell.plan("--scheduler none -H n1 true").startMethod()).isEqualTo(StartMethod.SSH);

        Plan withAgent = salloc().plan("--launch-agent go true");
        assertThat(withAgent.startMethod()).isEqualTo(StartMethod.SLURM);
        assertThat(withAgent.warnings()).singleElement().asString().contains("--launch-agent is not used");
        assertThat(shell.plan("--mca plm rsh true").startMethod()).isEqualTo(StartMethod.SSH);
    }

    @Test
    void slurmsVariablesMustAgree() {
        assertThat(salloc().export("SLURM_TASKS_PER_NODE=2").refusal("true"))
                .isEqualTo("SLURM_TASKS_PER_NODE '2' describes 1 host, but SLURM_JOB_NODELIST 'n[1-3]' has 3");
        assertThat(shell.export("SLURM_JOB_NODELIST=n[1-").refusal("true")).contains("SLURM_JOB_NODELIST 'n[1-'");
    }

    @Test
    void aHeterogeneousJobIsAllItsComponents() throws UsageException {
        shell.export(
                "SLURM_JOB_ID=3",
                "SLURM_HET_SIZE=2",
                "SLURM_JOB_NODELIST_HET_GROUP_0=n3",
                "SLURM_TASKS_PER_NODE_HET_GROUP_0=2",
                "SLURM_JOB_NODELIST_HET_GROUP_1=n[1-2]",
                "SLURM_TASKS_PER_NODE_HET_GROUP_1=1(x2)");
        assertThat(shell.hosts("true")).isEqualTo("n3 n3 n1 n2");
        assertThat(shell.plan("true").hetGroups()).isEqualTo(Map.of("n3", 0, "n1", 1, "n2", 1));
        assertThat(shell.plan("-H n2 true").hetGroups()).containsEntry("n2", 1);
    }

    @Test
    void pbs() throws UsageException {
        shell.write("nodes", "here\nn2\nhere\n").export("PBS_NODEFILE=nodes");
        assertThat(shell.hosts("true")).isEqualTo("here here n2");
        assertThat(shell.hosts("--hostfile nodes true")).isEqualTo("here here n2");
        assertThat(shell.plan("true").startMethod()).isEqualTo(StartMethod.SSH);
        assertThat(shell.refusal("-rmk lsf true")).contains("LSB_MCPU_HOSTS is not set");
    }

    @Test
    void lsf() throws UsageException {
        assertThat(shell.export("LSB_HOSTS=n1 n1 n3").hosts("true")).isEqualTo("n1 n1 n3");
        assertThat(shell.export("LSB_MCPU_HOSTS=n1 1 n2 2 ").hosts("true")).isEqualTo("n1 n2 n2");
        assertThat(shell.export("LSB_MCPU_HOSTS=n1 1 n2").refusal("true"))
                .contains("'n2' is not followed by its slots");
    }

    @Test
    void gridEngine() throws UsageException {
        shell.write("pe", "n1 1 all.q@n1 UNDEFINED\nn2 1 all.q@n2 0,0\nn1 1 b.q@n1 <NULL>\n")
                .export("PE_HOSTFILE=pe");
        assertThat(shell.hosts("true")).isEqualTo("n1 n1 n2");
    }

    @Test
    void aPoolHasEveryHostsSlots() throws UsageException {
        Invocation in = shell.write("f", "n1\nn2:7").invocation("--pool --hostfile f -- make : all");
        Command.Pool pool = (Command.Pool) Command.parse(in);
        assertThat(pool.words()).containsExactly("make", ":", "all");
        assertThat(Plan.of(pool, List.of(), in)
                        .resources(Map.of("n1", Shell.NODE))
                        .pool()
                        .slots())
                .containsExactly(4, 7);
    }

    @Test
    void aJobInAPoolUsesItsFreeSlotsAndNoScheduler() throws UsageException {
        salloc();
        assertThat(inPool("true", false).hosts()).extracting(Host::name).containsExactly("first", "c");
        assertThat(inPool("-H localhost true", false).hosts())
                .extracting(Host::name)
                .containsExactly("first");
        assertThat(inPool("--radix 2 true", false).warnings())
                .singleElement()
                .asString()
                .startsWith("--radix has no effect");
        assertThat(inPool("-np 9 true", true).hosts()).hasSize(2);
        assertThatThrownBy(() -> inPool("-np 9 true", false)).hasMessageContaining("the pool has 3");
    }

    private Plan inPool(String line, boolean thisMachine) throws UsageException {
        List<Host> hosts = Stream.of("first", "b", "c")
                .map(name -> new Host(name, Optional.empty(), OptionalInt.empty(), name.equals("first"), false))
                .toList();
        return Plan.inPool(
                shell.run(line),
                shell.invocation(line),
                new Allocation.Pool(StartMethod.SSH, hosts, List.of(2, 0, 1), thisMachine));
    }

    @Test
    void theDoctorVisitsEveryHost() throws UsageException {
        Invocation in = salloc().invocation("--doctor --json -np 1 absent.jar");
        Command.Doctor doctor = (Command.Doctor) Command.parse(in);
        assertThat(doctor.json()).isTrue();
        assertThat(Plan.of(doctor, List.of(), in).hosts()).hasSize(3);
    }
}
