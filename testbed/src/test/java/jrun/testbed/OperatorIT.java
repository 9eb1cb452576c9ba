package jrun.testbed;

import jrun.testbed.harness.Command;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The hostfile and the variables that Kubeflow's mpi-operator gives its launcher. Namespaces stand in for its pods. */
@SystemTest
class OperatorIT {
    private static final String ARGUMENTS = "-o ConnectionAttempts=10";

    private static Command launcher(Site site, String words, String... more) {
        return site.jrun(words, more).env("K_MPI_JOB_ROLE", "launcher").env("NVIDIA_VISIBLE_DEVICES", "");
    }

    @Test
    void theLauncherWaitsForAWorkerWhoseNameDoesNotResolveYet(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2");
        Run job = launcher(site, "sh -c", "echo $(hostname) ${K_MPI_JOB_ROLE-unset} ${NVIDIA_VISIBLE_DEVICES-unset}")
                .env(
                        "OMPI_MCA_orte_default_hostfile",
                        site.write("hostfile", "n1\npi-worker-1.pi.default.svc slots=1\n"))
                .env("OMPI_MCA_orte_keep_fqdn_hostnames", "true")
                .env("OMPI_MCA_orte_set_default_slots", "3")
                .env("OMPI_MCA_plm_rsh_args", ARGUMENTS)
                .start()
                .awaitErr("pi-worker-1.pi.default.svc (login)");

        site.shell("echo 10.128.128.2 pi-worker-1.pi.default.svc >>/etc/hosts")
                .run()
                .assertSuccess();

        job.await().assertSuccess().assertLines("n1 unset unset", "n1 unset unset", "n1 unset unset", "n2 unset unset");
    }

    @ParameterizedTest
    @CsvSource({
        "HYDRA_HOST_FILE, HYDRA_LAUNCH_EXTRA_ARGS",
        "I_MPI_HYDRA_HOST_FILE, I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS"
    })
    void hydrasVariablesDrawNoWarning(String hostfile, String arguments, Testbed testbed) {
        Site site = testbed.cluster();

        launcher(site, "printenv JRUN_LOCAL_SIZE")
                .env(hostfile, site.write("hostfile", "n1:2\nn2\n"))
                .env(arguments, ARGUMENTS)
                .env("I_MPI_PERHOST", "2")
                .run()
                .assertSuccess()
                .assertLines("2", "2", "2", "2");
    }

    @Test
    void aHostThatNeverComesIsReportedInSshsWords(Testbed testbed) {
        testbed.cluster()
                .jrun("--wait-for-hosts 1s -H nonesuch true")
                .run()
                .assertFailure(125, "unknown host", "Could not resolve");
    }
}
