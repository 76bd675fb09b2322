"""A real SLURM of two nodes on the loopback interface, with all of its state in one folder."""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

PROGRAMS = ["munged", "slurmctld", "slurmd", "sbatch", "srun", "mpirun", "setpriv"]
NODES = ["north", "south"]
CARDS = 4

CONFIGURATION = """
ClusterName=seaheat
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/%n
TmpFS={folder}/%n
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=5
GresTypes=dcu
NodeName=DEFAULT CPUs=8 RealMemory=4000 Gres=dcu:{cards}
NodeName={nodes[0]} NodeAddr=127.0.0.1 Port={ports[1]}
NodeName={nodes[1]} NodeAddr=127.0.0.1 Port={ports[2]}
PartitionName=normal Nodes=ALL Default=YES
"""

# The nodes share one host, so Open MPI must keep to loopback and out of shared memory.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    # Otherwise, under load, a rank may leave MPI_Init early, and its first message crash another.
    "SLURM_PMIX_FENCE": "tree",
    "SLURM_PMIX_DIRECT_CONN": "false",
}


def free_ports(count):
    with contextlib.ExitStack() as held:
        servers = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SLURM", "SBATCH"))
        }
        self.environment = {**inherited, **OPEN_MPI, "SLURM_CONF": str(folder / "slurm.conf")}

    def run(self, *command, **options):
        done = subprocess.run(
            command, env=self.environment, capture_output=True, timeout=120, **options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, (self.folder / "daemons.log").read_text()
            time.sleep(0.05)

    def wait_for_jobs(self):
        self.wait_until(lambda: not self.run("squeue", "--noheader"))

    def cancel_jobs(self):
        self.run("scancel", "--partition=normal")
        self.wait_for_jobs()

    def configure(self):
        self.folder.chmod(0o755)
        (self.folder / "munge.key").touch(0o600)
        (self.folder / "munge.key").write_bytes(os.urandom(128))
        (self.folder / "slurm.conf").write_text(
            CONFIGURATION.format(folder=self.folder, ports=free_ports(3), nodes=NODES, cards=CARDS)
        )
        # SLURM gives a step only the cards that have a device file. Any file will do.
        for card in range(CARDS):
            (self.folder / f"card{card}").touch()
        (self.folder / "gres.conf").write_text(f"Name=dcu File={self.folder}/card[0-{CARDS - 1}]\n")

    @contextlib.contextmanager
    def daemon(self, *command):
        """setpriv ends it even if this process is killed."""
        with open(self.folder / "daemons.log", "a") as log:
            process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *command],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        try:
            yield
        finally:
            process.kill()
            process.wait()


@contextlib.contextmanager
def running():
    # The path of a socket must be short, and open to all from the root down.
    with tempfile.TemporaryDirectory(dir="/tmp") as name, contextlib.ExitStack() as started:
        cluster = Cluster(Path(name))
        cluster.configure()
        files = [f"--{kind}-file={name}/munge.{kind}" for kind in ("key", "pid", "seed")]
        started.enter_context(
            cluster.daemon("munged", "--foreground", f"--socket={name}/munge.socket", *files)
        )
        cluster.wait_until(Path(name, "munge.socket").exists)
        started.enter_context(cluster.daemon("slurmctld", "-D"))
        for node in NODES:
            started.enter_context(cluster.daemon("slurmd", "-D", "-N", node))
        cluster.wait_until(lambda: cluster.run("sinfo", "-ho", "%D %t") == "2 idle\n")
        started.callback(cluster.cancel_jobs)
        yield cluster
